package draw

import (
	"slices"
	"unsafe"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/vkpick/vkpick/internal/device/gpu"
	"github.com/vkpick/vkpick/vk"
)

const (
	maxLamps  = 16
	allStages = vk.ShaderStageVertexBit | vk.ShaderStageFragmentBit
)

// uniforms is Frame in frame.glsl.
type uniforms struct {
	toBeam                mgl32.Mat4
	beam                  mgl32.Vec4
	lamps                 [maxLamps]mgl32.Vec4
	section, up           mgl32.Vec4
	size                  mgl32.Vec2
	unit, time            float32
	beamAspect, beamHover float32
}

// camera is Camera in frame.glsl.
type camera struct {
	toClip mgl32.Mat4
	eye    mgl32.Vec3
	lowest float32
	cutout cutout
}

// bindingTypes lists the bindings of frame.glsl.
var bindingTypes = append(
	[]vk.DescriptorType{vk.DescriptorTypeUniformBuffer, vk.DescriptorTypeStorageBuffer, vk.DescriptorTypeStorageBuffer},
	slices.Repeat([]vk.DescriptorType{vk.DescriptorTypeCombinedImageSampler}, 5)...)

// bindings is the one descriptor set that all programs share.
type bindings struct {
	layout          vk.PipelineLayout
	set             vk.DescriptorSet
	nearest, linear vk.Sampler
}

func newBindings(k *resources) (b bindings) {
	b.nearest = newSampler(k, vk.FilterNearest)
	b.linear = newSampler(k, vk.FilterLinear)
	var sizes []vk.DescriptorPoolSize
	var list []gpu.Binding
	for _, t := range bindingTypes {
		list = append(list, gpu.Binding{Type: t, Stages: allStages})
		sizes = append(sizes, vk.DescriptorPoolSize{Type: t, DescriptorCount: 1})
	}
	pool := own(k, k.VK.DestroyDescriptorPool)(k.VK.CreateDescriptorPool(&vk.DescriptorPoolCreateInfo{
		SType:         vk.StructureTypeDescriptorPoolCreateInfo,
		MaxSets:       1,
		PoolSizeCount: uint32(len(sizes)),
		PPoolSizes:    &sizes[0],
	}))
	setLayout := own(k, k.VK.DestroyDescriptorSetLayout)(k.NewSetLayout(list...))
	if k.err != nil {
		return b
	}
	pushBytes := uint32(unsafe.Sizeof(camera{}))
	b.layout = own(k, k.VK.DestroyPipelineLayout)(k.NewPipelineLayout(allStages, pushBytes, setLayout))
	k.note(k.VK.AllocateDescriptorSets(&vk.DescriptorSetAllocateInfo{
		SType:              vk.StructureTypeDescriptorSetAllocateInfo,
		DescriptorPool:     pool,
		DescriptorSetCount: 1,
		PSetLayouts:        &setLayout,
	}, &b.set))
	return b
}

func newSampler(k *resources, filter vk.Filter) vk.Sampler {
	const clamp = vk.SamplerAddressModeClampToEdge
	return own(k, k.VK.DestroySampler)(k.VK.CreateSampler(&vk.SamplerCreateInfo{
		SType: vk.StructureTypeSamplerCreateInfo, MagFilter: filter, MinFilter: filter,
		AddressModeU: clamp, AddressModeV: clamp, AddressModeW: clamp,
	}))
}

// bind points the set at a model's cutouts and the painter's buffers and layers.
func (p *Painter) bind(m *Model) {
	b := &p.bindings
	var writes []vk.WriteDescriptorSet
	add := func(buffer *vk.DescriptorBufferInfo, image *vk.DescriptorImageInfo) {
		writes = append(writes, vk.WriteDescriptorSet{
			SType: vk.StructureTypeWriteDescriptorSet, DstSet: b.set, DstBinding: uint32(len(writes)),
			DescriptorCount: 1, DescriptorType: bindingTypes[len(writes)], PBufferInfo: buffer, PImageInfo: image,
		})
	}
	for _, buffer := range []*gpu.Buffer{p.uniforms.Buffer, m.cutouts, p.glyphs.Buffer} {
		add(&vk.DescriptorBufferInfo{Buffer: buffer.Handle, Range: vk.WholeSize}, nil)
	}
	sample := func(l *layer, attachment int, sampler vk.Sampler) {
		add(nil, &vk.DescriptorImageInfo{
			Sampler:     sampler,
			ImageView:   l.images[attachment].View,
			ImageLayout: vk.ImageLayoutShaderReadOnlyOptimal,
		})
	}
	sample(&p.scene, colourAttachment, b.nearest)
	sample(&p.scene, idAttachment, b.nearest)
	sample(&p.scene, depthAttachment, b.nearest)
	sample(&p.mirror, colourAttachment, b.linear)
	sample(&p.shadow, depthAttachment, b.nearest)
	p.VK.UpdateDescriptorSets(writes, nil)
}
