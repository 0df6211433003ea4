package main

import (
	_ "embed"
	"encoding/binary"
	"math/bits"

	"github.com/vkpick/vkpick/vk"
)

const size = 100

var (
	//go:embed id.vert.spv
	vertexShader []byte
	//go:embed id.frag.spv
	fragmentShader []byte

	area = vk.Rect2D{Extent: vk.Extent2D{Width: size, Height: size}}
)

// An idPass draws three overlapping squares into an image of IDs.
type idPass struct {
	view        vk.ImageView
	pass        vk.RenderPass
	framebuffer vk.Framebuffer
	pipeline    vk.Pipeline
}

func (e *engine) newIDPass() *idPass {
	p := &idPass{view: e.newIDImage(), pass: e.newRenderPass()}
	p.framebuffer = keep(e, e.device.DestroyFramebuffer, must(e.device.CreateFramebuffer(&vk.FramebufferCreateInfo{
		SType: vk.StructureTypeFramebufferCreateInfo, RenderPass: p.pass,
		AttachmentCount: 1, PAttachments: &p.view, Width: size, Height: size, Layers: 1,
	})))
	p.pipeline = e.newPipeline(p.pass)
	return p
}

func (p *idPass) draw(d *vk.DeviceTable, cmd vk.CommandBuffer) {
	d.CmdBeginRenderPass(cmd, &vk.RenderPassBeginInfo{
		SType: vk.StructureTypeRenderPassBeginInfo, RenderPass: p.pass, Framebuffer: p.framebuffer, RenderArea: area,
		ClearValueCount: 1, PClearValues: &vk.ClearValue{}, // 0 is the background
	}, vk.SubpassContentsInline)
	d.CmdBindPipeline(cmd, vk.PipelineBindPointGraphics, p.pipeline)
	d.CmdDraw(cmd, 4, 3, 0, 0)
	d.CmdEndRenderPass(cmd)
}

// newIDImage makes what pickpass asks for: R32_UINT, one sample, and sampled usage.
func (e *engine) newIDImage() vk.ImageView {
	d := e.device
	img := keep(e, d.DestroyImage, must(d.CreateImage(&vk.ImageCreateInfo{
		SType: vk.StructureTypeImageCreateInfo, ImageType: vk.ImageType2D,
		Extent: vk.Extent3D{Width: size, Height: size, Depth: 1}, MipLevels: 1, ArrayLayers: 1,
		Format: vk.FormatR32Uint, Samples: vk.SampleCount1Bit,
		Usage: vk.ImageUsageColorAttachmentBit | vk.ImageUsageSampledBit,
	})))
	var needs vk.MemoryRequirements
	d.GetImageMemoryRequirements(img, &needs)
	memory := keep(e, d.FreeMemory, must(d.AllocateMemory(&vk.MemoryAllocateInfo{
		SType: vk.StructureTypeMemoryAllocateInfo, AllocationSize: needs.Size,
		MemoryTypeIndex: uint32(bits.TrailingZeros32(needs.MemoryTypeBits)),
	})))
	check(d.BindImageMemory(img, memory, 0))
	return keep(e, d.DestroyImageView, must(d.CreateImageView(&vk.ImageViewCreateInfo{
		SType: vk.StructureTypeImageViewCreateInfo, Image: img, ViewType: vk.ImageViewType2D, Format: vk.FormatR32Uint,
		SubresourceRange: vk.ImageSubresourceRange{AspectMask: vk.ImageAspectColorBit, LevelCount: 1, LayerCount: 1},
	})))
}

// newRenderPass leaves the image in a layout that pickpass can read.
func (e *engine) newRenderPass() vk.RenderPass {
	return keep(e, e.device.DestroyRenderPass, must(e.device.CreateRenderPass(&vk.RenderPassCreateInfo{
		SType: vk.StructureTypeRenderPassCreateInfo, AttachmentCount: 1, SubpassCount: 1,
		PAttachments: &vk.AttachmentDescription{
			Format: vk.FormatR32Uint, Samples: vk.SampleCount1Bit, LoadOp: vk.AttachmentLoadOpClear,
			StoreOp: vk.AttachmentStoreOpStore, FinalLayout: vk.ImageLayoutShaderReadOnlyOptimal,
		},
		PSubpasses: &vk.SubpassDescription{
			ColorAttachmentCount: 1, PColorAttachments: &vk.AttachmentReference{Layout: vk.ImageLayoutColorAttachmentOptimal},
		},
	})))
}

func (e *engine) newStage(stage vk.ShaderStageFlags, spirv []byte) vk.PipelineShaderStageCreateInfo {
	words := make([]uint32, len(spirv)/4)
	must(binary.Decode(spirv, binary.LittleEndian, words))
	module := keep(e, e.device.DestroyShaderModule, must(e.device.CreateShaderModule(&vk.ShaderModuleCreateInfo{
		SType: vk.StructureTypeShaderModuleCreateInfo, CodeSize: uintptr(len(spirv)), PCode: &words[0],
	})))
	return vk.PipelineShaderStageCreateInfo{
		SType: vk.StructureTypePipelineShaderStageCreateInfo, Stage: stage, Module: module, PName: vk.CString("main"),
	}
}

func (e *engine) newPipeline(pass vk.RenderPass) (pipeline vk.Pipeline) {
	d := e.device
	stages := []vk.PipelineShaderStageCreateInfo{
		e.newStage(vk.ShaderStageVertexBit, vertexShader), e.newStage(vk.ShaderStageFragmentBit, fragmentShader),
	}
	noBindings := vk.PipelineLayoutCreateInfo{SType: vk.StructureTypePipelineLayoutCreateInfo}
	layout := keep(e, d.DestroyPipelineLayout, must(d.CreatePipelineLayout(&noBindings)))
	check(d.CreateGraphicsPipelines(0, 1, &vk.GraphicsPipelineCreateInfo{
		SType:             vk.StructureTypeGraphicsPipelineCreateInfo,
		StageCount:        2,
		PStages:           &stages[0],
		Layout:            layout,
		RenderPass:        pass,
		PVertexInputState: &vk.PipelineVertexInputStateCreateInfo{SType: vk.StructureTypePipelineVertexInputStateCreateInfo},
		PInputAssemblyState: &vk.PipelineInputAssemblyStateCreateInfo{
			SType: vk.StructureTypePipelineInputAssemblyStateCreateInfo, Topology: vk.PrimitiveTopologyTriangleStrip,
		},
		PViewportState: &vk.PipelineViewportStateCreateInfo{
			SType:         vk.StructureTypePipelineViewportStateCreateInfo,
			ViewportCount: 1, PViewports: &vk.Viewport{Width: size, Height: size, MaxDepth: 1},
			ScissorCount: 1, PScissors: &area,
		},
		PRasterizationState: &vk.PipelineRasterizationStateCreateInfo{
			SType: vk.StructureTypePipelineRasterizationStateCreateInfo, LineWidth: 1,
		},
		PMultisampleState: &vk.PipelineMultisampleStateCreateInfo{
			SType: vk.StructureTypePipelineMultisampleStateCreateInfo, RasterizationSamples: vk.SampleCount1Bit,
		},
		PColorBlendState: &vk.PipelineColorBlendStateCreateInfo{
			SType:           vk.StructureTypePipelineColorBlendStateCreateInfo,
			AttachmentCount: 1, PAttachments: &vk.PipelineColorBlendAttachmentState{ColorWriteMask: vk.ColorComponentRBit},
		},
	}, &pipeline))
	return keep(e, d.DestroyPipeline, pipeline)
}
