package script

import (
	"sync"

	"github.com/vkpick/vkpick/internal/device/gpu"
	"github.com/vkpick/vkpick/vk"
)

const (
	vertex, fragment, compute = vk.ShaderStageVertexBit, vk.ShaderStageFragmentBit, vk.ShaderStageComputeBit
	allStages                 = vertex | fragment | compute
)

// bufferBindings is descriptor set 0. Each binding names only the stages that read it, as a driver may pay for each
// whenever the set is bound.
var bufferBindings = [...]gpu.Binding{
	{Type: vk.DescriptorTypeUniformBuffer, Stages: allStages},
	{Type: vk.DescriptorTypeStorageBuffer, Stages: compute},
	{Type: vk.DescriptorTypeStorageBuffer, Stages: compute},
	{Type: vk.DescriptorTypeStorageBuffer, Stages: compute | vertex},
	{Type: vk.DescriptorTypeStorageBuffer, Stages: allStages},
	{Type: vk.DescriptorTypeUniformTexelBuffer, Stages: allStages},
	{Type: vk.DescriptorTypeUniformTexelBuffer, Stages: allStages},
	{Type: vk.DescriptorTypeUniformTexelBuffer, Stages: allStages},
	{Type: vk.DescriptorTypeUniformTexelBuffer, Stages: compute | fragment},
}

// Device holds the pipelines on one Vulkan device. Several slots may use it at once.
type Device struct {
	gpu *gpu.Device
	*objects
	borrowed bool // the objects are another Device's to destroy
}

type objects struct {
	bufferLayout, imageLayout vk.DescriptorSetLayout
	layout                    vk.PipelineLayout
	renderPasses              [formats][passKinds]vk.RenderPass
	cache                     vk.PipelineCache

	mu           sync.Mutex
	pipelines    map[variant]vk.Pipeline
	canvasPasses map[CanvasKind]vk.RenderPass
}

// NewDevice makes the layouts and render passes. Pipelines are compiled on first use, with the help
// of a cache that was saved, if there is one.
func NewDevice(g *gpu.Device, savedCache []byte) (*Device, error) {
	own := &objects{pipelines: map[variant]vk.Pipeline{}, canvasPasses: map[CanvasKind]vk.RenderPass{}}
	d := &Device{gpu: g, objects: own}
	if err := d.init(savedCache); err != nil {
		d.Destroy()
		return nil, err
	}
	return d, nil
}

// Borrow returns a Device that shares this one's pipelines, and must not outlive it. g must be the same Vulkan
// device, with the same depth format.
func (d *Device) Borrow(g *gpu.Device) *Device {
	return &Device{gpu: g, objects: d.objects, borrowed: true}
}

func (d *Device) init(savedCache []byte) (err error) {
	if err := d.openCache(savedCache); err != nil {
		return err
	}
	d.bufferLayout, err = d.gpu.NewSetLayout(bufferBindings[:]...)
	if err != nil {
		return err
	}
	d.imageLayout, err = d.gpu.NewSetLayout(gpu.Binding{Type: vk.DescriptorTypeSampledImage, Stages: compute})
	if err != nil {
		return err
	}
	d.layout, err = d.gpu.NewPipelineLayout(allStages, 4*pushWords, d.bufferLayout, d.imageLayout)
	if err != nil {
		return err
	}
	for f := range formats {
		for kind := range passKinds {
			d.renderPasses[f][kind], err = d.newRenderPass(f, kind)
			if err != nil {
				return err
			}
		}
	}
	return nil
}

// Destroy frees everything. The slots must have been destroyed.
func (d *Device) Destroy() {
	if d.borrowed {
		return
	}
	t := d.gpu.VK
	for _, p := range d.pipelines {
		t.DestroyPipeline(p)
	}
	for _, kinds := range d.renderPasses {
		for _, pass := range kinds {
			t.DestroyRenderPass(pass)
		}
	}
	for _, p := range d.canvasPasses {
		t.DestroyRenderPass(p)
	}
	t.DestroyPipelineCache(d.cache)
	t.DestroyPipelineLayout(d.layout)
	t.DestroyDescriptorSetLayout(d.imageLayout)
	t.DestroyDescriptorSetLayout(d.bufferLayout)
}
