package script

import (
	"slices"

	"github.com/vkpick/vkpick/internal/device/gpu"
	"github.com/vkpick/vkpick/shaders"
	"github.com/vkpick/vkpick/vk"
)

// A Program is a compute shader, or a pair of graphics shaders, with its specialization constants.
type Program struct {
	Shader    string // PASS/NAME: of NAME.comp, or with Draws, of NAME.vert and NAME.frag
	Draws     bool
	Constants Constants
}

// Constants are the values of a shader's specialization constants, by their IDs.
type Constants [4]uint32

// A variant is the key of a pipeline: a program and, if it draws, the format of its attachment.
type variant struct {
	Program
	format Format
	canvas vk.Format // replaces format for a program that blends over a canvas
}

// Compile makes a program's pipeline ahead of its first use.
func (d *Device) Compile(p Program, f Format) error {
	_, err := d.pipeline(variant{Program: p, format: f})
	return err
}

func (d *Device) pipeline(v variant) (vk.Pipeline, error) {
	if !v.Draws {
		v.format = Flat // so that one pipeline serves every format
	}
	d.mu.Lock()
	made, ok := d.pipelines[v]
	d.mu.Unlock()
	if ok {
		return made, nil
	}
	made, err := d.compile(v)
	if err != nil {
		return 0, err
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	if first, ok := d.pipelines[v]; ok {
		d.gpu.VK.DestroyPipeline(made)
		return first, nil
	}
	d.pipelines[v] = made
	return made, nil
}

func (d *Device) compile(v variant) (vk.Pipeline, error) {
	constants := slices.Clone(v.Constants[:]) // the copy escapes to the heap, so that v does not
	if !v.Draws {
		code, err := shaders.SPIRV.ReadFile(v.Shader + ".comp.spv")
		if err != nil {
			return 0, err
		}
		return d.gpu.NewComputePipeline(d.cache, d.layout, code, constants...)
	}
	var stages []vk.PipelineShaderStageCreateInfo
	for i, suffix := range [...]string{".vert.spv", ".frag.spv"} {
		code, err := shaders.SPIRV.ReadFile(v.Shader + suffix)
		if err != nil {
			return 0, err
		}
		module, err := d.gpu.NewShader(code)
		if err != nil {
			return 0, err
		}
		defer d.gpu.VK.DestroyShaderModule(module)
		stage := [2]vk.ShaderStageFlags{vk.ShaderStageVertexBit, vk.ShaderStageFragmentBit}[i]
		stages = append(stages, gpu.Stage(stage, module, constants...))
	}
	return d.newGraphicsPipeline(v, stages)
}

func (d *Device) newGraphicsPipeline(v variant, stages []vk.PipelineShaderStageCreateInfo) (p vk.Pipeline, err error) {
	const channels = vk.ColorComponentRBit | vk.ColorComponentGBit | vk.ColorComponentBBit | vk.ColorComponentABit
	dynamic := []vk.DynamicState{vk.DynamicStateViewport, vk.DynamicStateScissor}
	pass := d.renderPasses[v.format][0]
	blending := vk.PipelineColorBlendAttachmentState{
		SrcColorBlendFactor: vk.BlendFactorOne, DstColorBlendFactor: vk.BlendFactorOneMinusSrcAlpha,
		SrcAlphaBlendFactor: vk.BlendFactorOne, DstAlphaBlendFactor: vk.BlendFactorOneMinusSrcAlpha, ColorWriteMask: channels,
	}
	if v.canvas != vk.FormatUndefined {
		blending.BlendEnable = vk.True
		pass, err = d.canvasPass(CanvasKind{v.canvas, vk.ImageLayoutColorAttachmentOptimal})
		if err != nil {
			return 0, err
		}
	}
	err = d.gpu.VK.CreateGraphicsPipelines(d.cache, 1, &vk.GraphicsPipelineCreateInfo{
		SType: vk.StructureTypeGraphicsPipelineCreateInfo, StageCount: uint32(len(stages)), PStages: &stages[0],
		PVertexInputState: &vk.PipelineVertexInputStateCreateInfo{SType: vk.StructureTypePipelineVertexInputStateCreateInfo},
		PInputAssemblyState: &vk.PipelineInputAssemblyStateCreateInfo{
			SType: vk.StructureTypePipelineInputAssemblyStateCreateInfo, Topology: vk.PrimitiveTopologyTriangleList,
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
			AttachmentCount: 1, PAttachments: &blending,
		},
		PDynamicState: &vk.PipelineDynamicStateCreateInfo{
			SType:             vk.StructureTypePipelineDynamicStateCreateInfo,
			DynamicStateCount: uint32(len(dynamic)), PDynamicStates: &dynamic[0],
		},
		Layout: d.layout, RenderPass: pass,
	}, &p)
	return gpu.Made(d.gpu, p, err)
}
