package draw

import (
	"embed"
	"unsafe"

	"github.com/vkpick/vkpick/vk"
)

//go:embed shaders/*.spv
var spirv embed.FS

// A program is a pair of shaders.
type program struct {
	vertex, fragment string
	// onCanvas programs blend onto the canvas. The others draw into a layer.
	onCanvas bool
	// opaque ones do not blend after all.
	opaque bool
	cull   vk.CullModeFlags
	// variants has the bits of a batch's variant that the program heeds.
	variants uint32
}

var (
	flatProgram      = program{vertex: "mesh", fragment: "flat"}
	studioProgram    = program{vertex: "mesh", fragment: "studio"}
	ellipsoidProgram = program{vertex: "ellipsoid", fragment: "ellipsoid"}
	harbourProgram   = program{vertex: "harbour", fragment: "harbour", variants: inBeam | broad}
	waterProgram     = program{vertex: "harbour", fragment: "water"}
	skyProgram       = program{vertex: "sky", fragment: "sky"}
	compositeProgram = program{vertex: "screen", fragment: "composite", onCanvas: true, opaque: true}
	beamProgram      = program{vertex: "beam", fragment: "beam", onCanvas: true, cull: vk.CullModeFrontBit}
	haloProgram      = program{vertex: "halo", fragment: "halo", onCanvas: true}
	markProgram      = program{vertex: "mark", fragment: "mark", onCanvas: true}
	shapeProgram     = program{vertex: "shape", fragment: "shape", onCanvas: true}
)

// A field is one input of a vertex shader.
type field struct {
	format vk.Format
	bytes  uint32
}

// then returns the field with some bytes after it that the shader does not read.
func (f field) then(unread uint32) field { return field{f.format, f.bytes + unread} }

var (
	float1 = field{vk.FormatR32Sfloat, 4}
	float3 = field{vk.FormatR32G32B32Sfloat, 12}
	float4 = field{vk.FormatR32G32B32A32Sfloat, 16}
	uint1  = field{vk.FormatR32Uint, 4}
	uint2  = field{vk.FormatR32G32Uint, 8}
	rgba   = field{vk.FormatR8G8B8A8Unorm, 4}
	share2 = field{vk.FormatR16G16Unorm, 4}
)

// The bindings of vertex buffers.
const (
	vertexBinding = iota
	instanceBinding
)

var meshInputs = [2][]field{
	vertexBinding:   {float3, rgba, share2},
	instanceBinding: {float4, float4, float4, uint1, float1},
}

// inputs lists the fields of each vertex shader's bindings, in the order of their locations.
var inputs = map[string][2][]field{
	"mesh":    meshInputs,
	"harbour": meshInputs,
	"beam":    {vertexBinding: {float3.then(8)}, instanceBinding: {float4, float4, float4.then(8)}},
	"ellipsoid": {
		vertexBinding:   {float4, float4, float4, uint1.then(4)},
		instanceBinding: {float3, float3, float4, rgba},
	},
	"mark":  {instanceBinding: {float3, float3, rgba, float1}},
	"shape": {instanceBinding: {float4, float1, rgba, uint2}},
}

func (p program) vertexInput() *vk.PipelineVertexInputStateCreateInfo {
	var bindings []vk.VertexInputBindingDescription
	var attributes []vk.VertexInputAttributeDescription
	for i, fields := range inputs[p.vertex] {
		b := vk.VertexInputBindingDescription{Binding: uint32(i)}
		if i == instanceBinding {
			b.InputRate = vk.VertexInputRateInstance
		}
		for _, f := range fields {
			attributes = append(attributes, vk.VertexInputAttributeDescription{
				Location: uint32(len(attributes)), Binding: b.Binding, Format: f.format, Offset: b.Stride,
			})
			b.Stride += f.bytes
		}
		if len(fields) > 0 {
			bindings = append(bindings, b)
		}
	}
	return &vk.PipelineVertexInputStateCreateInfo{
		SType:                         vk.StructureTypePipelineVertexInputStateCreateInfo,
		VertexBindingDescriptionCount: uint32(len(bindings)), PVertexBindingDescriptions: unsafe.SliceData(bindings),
		VertexAttributeDescriptionCount: uint32(len(attributes)), PVertexAttributeDescriptions: unsafe.SliceData(attributes),
	}
}

// blending lays premultiplied colour over the canvas, and replaces what is in a layer.
func (p program) blending() *vk.PipelineColorBlendStateCreateInfo {
	state := vk.PipelineColorBlendAttachmentState{
		BlendEnable:         vk.Bool32(bit(p.onCanvas && !p.opaque)),
		SrcColorBlendFactor: vk.BlendFactorOne, DstColorBlendFactor: vk.BlendFactorOneMinusSrcAlpha,
		SrcAlphaBlendFactor: vk.BlendFactorOne, DstAlphaBlendFactor: vk.BlendFactorOneMinusSrcAlpha,
		ColorWriteMask: vk.ColorComponentRBit | vk.ColorComponentGBit | vk.ColorComponentBBit | vk.ColorComponentABit,
	}
	states := []vk.PipelineColorBlendAttachmentState{state, state}
	return &vk.PipelineColorBlendStateCreateInfo{
		SType:           vk.StructureTypePipelineColorBlendStateCreateInfo,
		AttachmentCount: 2 - bit(p.onCanvas),
		PAttachments:    &states[0],
	}
}

func bit(on bool) uint32 {
	if on {
		return 1
	}
	return 0
}
