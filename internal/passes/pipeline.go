package passes

import (
	"github.com/vkpick/vkpick/internal/gpu"
	"github.com/vkpick/vkpick/shaders"
	"github.com/vkpick/vkpick/vk"
)

// A program is a compute shader, or a pair of graphics shaders.
type program uint8

const (
	streamProgram program = iota
	streamPointProgram
	faceProgram
	thinProgram
	markProgram
	probeProgram
	bestProgram
	countProgram
	gatherProgram
	fetchProgram
	throughProgram
	subpixelProgram
)

var sources = [...][]string{
	streamProgram:      {"stream.vert", "stream.frag"},
	streamPointProgram: {"stream.vert", "stream.frag"},
	faceProgram:        {"face.vert", "face.frag"},
	thinProgram:        {"thin.vert", "thin.frag"},
	markProgram:        {"thin.vert", "mark.frag"},
	probeProgram:       {"probe.comp"},
	bestProgram:        {"best.comp"},
	countProgram:       {"count.comp"},
	gatherProgram:      {"gather.comp"},
	fetchProgram:       {"fetch.comp"},
	throughProgram:     {"through.comp"},
	subpixelProgram:    {"subpixel.comp"},
}

// A variant is a program with its first specialization constant and, for graphics, its format.
type variant struct {
	program  program
	constant uint8
	format   format
}

func (v variant) bindPoint() vk.PipelineBindPoint {
	if v.program <= markProgram {
		return vk.PipelineBindPointGraphics
	}
	return vk.PipelineBindPointCompute
}

func (d *Device) pipeline(v variant) (vk.Pipeline, error) {
	if p, ok := d.pipelines[v]; ok {
		return p, nil
	}
	p, err := d.compile(v)
	if err == nil {
		d.pipelines[v] = p
	}
	return p, err
}

func (d *Device) compile(v variant) (vk.Pipeline, error) {
	var stages []vk.PipelineShaderStageCreateInfo
	for i, name := range sources[v.program] {
		code, err := shaders.SPIRV.ReadFile(name + ".spv")
		if err != nil {
			return 0, err
		}
		if v.bindPoint() == vk.PipelineBindPointCompute {
			return d.gpu.NewComputePipeline(d.layout, code, uint32(v.constant))
		}
		module, err := d.gpu.NewShader(code)
		if err != nil {
			return 0, err
		}
		defer d.gpu.VK.DestroyShaderModule(module)
		stage := [2]vk.ShaderStageFlags{vk.ShaderStageVertexBit, vk.ShaderStageFragmentBit}[i]
		stages = append(stages, gpu.Stage(stage, module, uint32(v.constant), uint32(v.format)))
	}
	return d.newGraphicsPipeline(v, stages)
}

func (d *Device) newGraphicsPipeline(v variant, stages []vk.PipelineShaderStageCreateInfo) (vk.Pipeline, error) {
	channels := vk.ColorComponentRBit | vk.ColorComponentGBit | vk.ColorComponentBBit
	if v.program == faceProgram || v.program == streamProgram {
		channels |= vk.ColorComponentABit // only faces make a veil
	}
	input, topology := vertexInput(v.program)
	dynamic := []vk.DynamicState{vk.DynamicStateViewport, vk.DynamicStateScissor}
	var p vk.Pipeline
	err := d.gpu.VK.CreateGraphicsPipelines(0, 1, &vk.GraphicsPipelineCreateInfo{
		SType: vk.StructureTypeGraphicsPipelineCreateInfo, StageCount: uint32(len(stages)), PStages: &stages[0],
		PVertexInputState: input,
		PInputAssemblyState: &vk.PipelineInputAssemblyStateCreateInfo{
			SType: vk.StructureTypePipelineInputAssemblyStateCreateInfo, Topology: topology,
		},
		PViewportState: &vk.PipelineViewportStateCreateInfo{
			SType: vk.StructureTypePipelineViewportStateCreateInfo, ViewportCount: 1, ScissorCount: 1,
		},
		PRasterizationState: &vk.PipelineRasterizationStateCreateInfo{
			SType: vk.StructureTypePipelineRasterizationStateCreateInfo, FrontFace: vk.FrontFaceCounterClockwise, LineWidth: 1,
		},
		PMultisampleState: &vk.PipelineMultisampleStateCreateInfo{
			SType: vk.StructureTypePipelineMultisampleStateCreateInfo, RasterizationSamples: vk.SampleCount1Bit,
		},
		PDepthStencilState: &vk.PipelineDepthStencilStateCreateInfo{
			SType:           vk.StructureTypePipelineDepthStencilStateCreateInfo,
			DepthTestEnable: 1, DepthWriteEnable: 1, DepthCompareOp: vk.CompareOpGreaterOrEqual,
		},
		PColorBlendState: &vk.PipelineColorBlendStateCreateInfo{
			SType:           vk.StructureTypePipelineColorBlendStateCreateInfo,
			AttachmentCount: 1, PAttachments: &vk.PipelineColorBlendAttachmentState{ColorWriteMask: channels},
		},
		PDynamicState: &vk.PipelineDynamicStateCreateInfo{
			SType: vk.StructureTypePipelineDynamicStateCreateInfo, DynamicStateCount: uint32(len(dynamic)), PDynamicStates: &dynamic[0],
		},
		Layout: d.layout, RenderPass: d.renderPasses[v.format],
	}, &p)
	return gpu.Made(d.gpu, p, err)
}

// vertexInput describes the stream. Other programs fetch their own vertices.
func vertexInput(p program) (*vk.PipelineVertexInputStateCreateInfo, vk.PrimitiveTopology) {
	input := &vk.PipelineVertexInputStateCreateInfo{SType: vk.StructureTypePipelineVertexInputStateCreateInfo}
	if p <= streamPointProgram {
		attributes := []vk.VertexInputAttributeDescription{
			{Format: vk.FormatR32G32B32Sfloat}, {Location: 1, Format: vk.FormatR32Uint, Offset: 12},
		}
		input.VertexBindingDescriptionCount, input.PVertexBindingDescriptions = 1, &vk.VertexInputBindingDescription{Stride: 4 * streamWords}
		input.VertexAttributeDescriptionCount, input.PVertexAttributeDescriptions = 2, &attributes[0]
	}
	if p == streamPointProgram {
		return input, vk.PrimitiveTopologyPointList
	}
	return input, vk.PrimitiveTopologyTriangleList
}
