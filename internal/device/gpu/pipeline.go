package gpu

import (
	"encoding/binary"
	"errors"
	"unsafe"

	"github.com/vkpick/vkpick/vk"
)

// Made wraps the results of creating a Vulkan object: the error goes through Check, and after a failure the
// handle is null, so that it is always safe to destroy.
func Made[H ~uint64](d *Device, handle H, err error) (H, error) {
	if err != nil {
		return 0, d.Check(err)
	}
	return handle, nil
}

// NewShader creates a module from little-endian SPIR-V, which need not be aligned.
func (d *Device) NewShader(spirv []byte) (vk.ShaderModule, error) {
	const magic, headerBytes = 0x07230203, 20
	if len(spirv) < headerBytes || len(spirv)%4 != 0 || binary.LittleEndian.Uint32(spirv) != magic {
		return 0, errors.New("the shader is not SPIR-V")
	}
	words := make([]uint32, len(spirv)/4)
	for i := range words {
		words[i] = binary.LittleEndian.Uint32(spirv[4*i:])
	}
	module, err := d.VK.CreateShaderModule(&vk.ShaderModuleCreateInfo{
		SType: vk.StructureTypeShaderModuleCreateInfo, CodeSize: uintptr(len(spirv)), PCode: &words[0],
	})
	return Made(d, module, err)
}

// A Binding is one descriptor of a set, and the stages that may use it.
type Binding struct {
	Type   vk.DescriptorType
	Stages vk.ShaderStageFlags
}

// NewSetLayout creates a layout whose bindings are numbered from 0.
func (d *Device) NewSetLayout(list ...Binding) (vk.DescriptorSetLayout, error) {
	bindings := make([]vk.DescriptorSetLayoutBinding, len(list))
	for i, b := range list {
		bindings[i] = vk.DescriptorSetLayoutBinding{
			Binding: uint32(i), DescriptorType: b.Type, DescriptorCount: 1, StageFlags: b.Stages,
		}
	}
	layout, err := d.VK.CreateDescriptorSetLayout(&vk.DescriptorSetLayoutCreateInfo{
		SType:        vk.StructureTypeDescriptorSetLayoutCreateInfo,
		BindingCount: uint32(len(bindings)), PBindings: unsafe.SliceData(bindings),
	})
	return Made(d, layout, err)
}

// NewPipelineLayout creates a layout of sets, with pushBytes of push constants for pushStages.
func (d *Device) NewPipelineLayout(
	pushStages vk.ShaderStageFlags, pushBytes uint32, sets ...vk.DescriptorSetLayout,
) (vk.PipelineLayout, error) {
	layout, err := d.VK.CreatePipelineLayout(&vk.PipelineLayoutCreateInfo{
		SType:          vk.StructureTypePipelineLayoutCreateInfo,
		SetLayoutCount: uint32(len(sets)), PSetLayouts: unsafe.SliceData(sets),
		PushConstantRangeCount: min(pushBytes, 1),
		PPushConstantRanges:    &vk.PushConstantRange{StageFlags: pushStages, Size: pushBytes},
	})
	return Made(d, layout, err)
}

// Stage describes the function main of a module, with constants[i] as its constant_id i.
func Stage(stage vk.ShaderStageFlags, module vk.ShaderModule, constants ...uint32) vk.PipelineShaderStageCreateInfo {
	info := vk.PipelineShaderStageCreateInfo{
		SType: vk.StructureTypePipelineShaderStageCreateInfo, Stage: stage, Module: module, PName: vk.CString("main"),
	}
	if len(constants) == 0 {
		return info
	}
	entries := make([]vk.SpecializationMapEntry, len(constants))
	for i := range entries {
		entries[i] = vk.SpecializationMapEntry{ConstantID: uint32(i), Offset: uint32(4 * i), Size: 4}
	}
	info.PSpecializationInfo = &vk.SpecializationInfo{
		MapEntryCount: uint32(len(entries)), PMapEntries: &entries[0],
		DataSize: uintptr(4 * len(constants)), PData: unsafe.Pointer(&constants[0]),
	}
	return info
}

// NewComputePipeline compiles a compute shader, with constants as for Stage.
func (d *Device) NewComputePipeline(
	cache vk.PipelineCache, layout vk.PipelineLayout, spirv []byte, constants ...uint32,
) (vk.Pipeline, error) {
	module, err := d.NewShader(spirv)
	if err != nil {
		return 0, err
	}
	defer d.VK.DestroyShaderModule(module)
	var pipeline vk.Pipeline
	err = d.VK.CreateComputePipelines(cache, 1, &vk.ComputePipelineCreateInfo{
		SType: vk.StructureTypeComputePipelineCreateInfo, Layout: layout,
		Stage: Stage(vk.ShaderStageComputeBit, module, constants...),
	}, &pipeline)
	return Made(d, pipeline, err)
}
