// Package shaders embeds the SPIR-V of the picking passes, which `make shaders` compiles from
// the GLSL in the folder of each pass. Its interface belongs to this module and may change in any release.
package shaders

import "embed"

// SPIRV holds PASS/NAME.STAGE.spv for each shader.
//
//go:embed */*.spv
var SPIRV embed.FS
