package passes

import (
	"errors"
	"strings"

	"github.com/vkpick/vkpick/internal/cull"
	"github.com/vkpick/vkpick/internal/gpu"
	"github.com/vkpick/vkpick/vk"
)

const allStages = vk.ShaderStageVertexBit | vk.ShaderStageFragmentBit | vk.ShaderStageComputeBit

// Device holds the pipelines and the geometry on one Vulkan device.
type Device struct {
	gpu *gpu.Device

	bufferLayout, imageLayout vk.DescriptorSetLayout
	layout                    vk.PipelineLayout
	renderPasses              [formats]vk.RenderPass
	pipelines                 map[variant]vk.Pipeline

	store
	serial uint64 // of the last recording
}

// NewDevice makes what a plain pick needs. Other pipelines are compiled on first use.
func NewDevice(g *gpu.Device) (*Device, error) {
	d := &Device{gpu: g, pipelines: map[variant]vk.Pipeline{}, store: newStore(g)}
	if err := d.init(); err != nil {
		d.Destroy()
		return nil, err
	}
	return d, nil
}

func (d *Device) init() (err error) {
	const uniform, storage, image = vk.DescriptorTypeUniformBuffer, vk.DescriptorTypeStorageBuffer, vk.DescriptorTypeSampledImage
	if d.bufferLayout, err = d.gpu.NewSetLayout(allStages, uniform, storage, storage, storage, storage); err != nil {
		return err
	}
	if d.imageLayout, err = d.gpu.NewSetLayout(allStages, image, image); err != nil {
		return err
	}
	if d.layout, err = d.gpu.NewPipelineLayout(allStages, pushBytes, d.bufferLayout, d.imageLayout); err != nil {
		return err
	}
	for f := range formats {
		if d.renderPasses[f], err = d.newRenderPass(f); err != nil {
			return err
		}
	}
	for _, v := range []variant{{program: streamProgram}, {program: probeProgram}} {
		if _, err := d.pipeline(v); err != nil {
			return err
		}
	}
	return d.keepScratch()
}

// keepScratch spares lavapipe half the time of a large draw. It frees its bins after each one, and
// glibc returns them to the kernel, to be faulted in again, until it has seen a larger block freed.
// The block is never touched, so it costs nothing. Glibc ignores those over 32 MiB.
func (d *Device) keepScratch() error {
	if !strings.HasPrefix(d.gpu.Name, "llvmpipe") {
		return nil
	}
	block, err := d.gpu.NewBuffer(30<<20, vk.BufferUsageTransferDstBit, gpu.DeviceLocal)
	block.Destroy()
	return err
}

// Traits returns what culling must know of the device.
func (d *Device) Traits() cull.Device {
	t := cull.Device{SubPixelBits: d.gpu.Limits.SubPixelBits, FixedDepth: d.gpu.DepthFormat != vk.FormatD32Sfloat}
	if d.gpu.Software {
		t.Sift = cull.SiftAlways
	}
	return t
}

// Destroy frees everything. The slots must have been destroyed.
func (d *Device) Destroy() {
	t := d.gpu.VK
	d.destroy()
	for _, p := range d.pipelines {
		t.DestroyPipeline(p)
	}
	for _, p := range d.renderPasses {
		t.DestroyRenderPass(p)
	}
	t.DestroyPipelineLayout(d.layout)
	t.DestroyDescriptorSetLayout(d.imageLayout)
	t.DestroyDescriptorSetLayout(d.bufferLayout)
}

// rangeWords returns the most words that one binding can hold.
func rangeWords(g *gpu.Device) int { return int(min(g.Limits.StorageRange, 1<<30) / 4) }

// ErrUnfinished says that a slot's answer is not that of its last recording.
var ErrUnfinished = errors.New("the commands did not run to their end")
