package draw

import (
	"github.com/vkpick/vkpick/internal/device/gpu"
	"github.com/vkpick/vkpick/vk"
)

// A pipelineKey is all that tells one pipeline from another.
type pipelineKey struct {
	program
	arity           int
	holed, oneSided bool
	variant         uint32
}

var topologies = [...]vk.PrimitiveTopology{
	1: vk.PrimitiveTopologyPointList,
	2: vk.PrimitiveTopologyLineList,
	3: vk.PrimitiveTopologyTriangleList,

	quadCorners: vk.PrimitiveTopologyTriangleStrip,
}

// pipeline returns the pipeline for a key, which it compiles on first use. It is null after a failure.
func (p *Painter) pipeline(r pipelineKey) vk.Pipeline {
	if p.pipelines[r] == 0 && p.err == nil {
		constants := []uint32{bit(r.arity < 3), bit(r.holed), r.variant, bit(r.oneSided)}
		stages := []vk.PipelineShaderStageCreateInfo{
			gpu.Stage(vk.ShaderStageVertexBit, p.shader(r.vertex+".vert"), constants...),
			gpu.Stage(vk.ShaderStageFragmentBit, p.shader(r.fragment+".frag"), constants...),
		}
		if p.err == nil {
			p.pipelines[r] = own(&p.resources, p.VK.DestroyPipeline)(p.compile(r, stages))
		}
	}
	return p.pipelines[r]
}

func (p *Painter) shader(name string) vk.ShaderModule {
	code, err := spirv.ReadFile("shaders/" + name + ".spv")
	p.note(err)
	return own(&p.resources, p.VK.DestroyShaderModule)(p.NewShader(code))
}

func (p *Painter) compile(r pipelineKey, stages []vk.PipelineShaderStageCreateInfo) (pipeline vk.Pipeline, err error) {
	dynamic := []vk.DynamicState{vk.DynamicStateViewport, vk.DynamicStateScissor}
	info := vk.GraphicsPipelineCreateInfo{
		SType: vk.StructureTypeGraphicsPipelineCreateInfo, Layout: p.bindings.layout, RenderPass: p.canvasPass.handle,
		StageCount: uint32(len(stages)), PStages: &stages[0],
		PVertexInputState: r.vertexInput(),
		PColorBlendState:  r.blending(),
		PInputAssemblyState: &vk.PipelineInputAssemblyStateCreateInfo{
			SType: vk.StructureTypePipelineInputAssemblyStateCreateInfo, Topology: topologies[r.arity],
		},
		PViewportState: &vk.PipelineViewportStateCreateInfo{
			SType: vk.StructureTypePipelineViewportStateCreateInfo, ViewportCount: 1, ScissorCount: 1,
		},
		PRasterizationState: &vk.PipelineRasterizationStateCreateInfo{
			SType: vk.StructureTypePipelineRasterizationStateCreateInfo, CullMode: r.cull, LineWidth: 1,
		},
		PMultisampleState: &vk.PipelineMultisampleStateCreateInfo{
			SType: vk.StructureTypePipelineMultisampleStateCreateInfo, RasterizationSamples: vk.SampleCount1Bit,
		},
		PDynamicState: &vk.PipelineDynamicStateCreateInfo{
			SType: vk.StructureTypePipelineDynamicStateCreateInfo, DynamicStateCount: 2, PDynamicStates: &dynamic[0],
		},
	}
	if !r.onCanvas {
		info.RenderPass = p.clearPass.handle
		info.PDepthStencilState = &vk.PipelineDepthStencilStateCreateInfo{
			SType: vk.StructureTypePipelineDepthStencilStateCreateInfo, DepthCompareOp: vk.CompareOpGreaterOrEqual,
			DepthTestEnable: vk.True, DepthWriteEnable: vk.True,
		}
	}
	err = p.VK.CreateGraphicsPipelines(0, 1, &info, &pipeline)
	return pipeline, err
}
