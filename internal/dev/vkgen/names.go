package main

import (
	"go/token"
	"regexp"
	"slices"
	"strings"
)

// builtin maps the C types that are not generated: Go or package vk declares them.
var builtin = map[string]string{
	"void": "byte", "char": "byte", "float": "float32", "size_t": "uintptr", "int32_t": "int32",
	"uint8_t": "uint8", "uint16_t": "uint16", "uint32_t": "uint32", "uint64_t": "uint64",
	"VkBool32": "Bool32", "VkDeviceSize": "DeviceSize", "VkSampleMask": "SampleMask",
	"VkClearValue": "ClearValue", "VkClearColorValue": "ClearColorValue",
	"VkAllocationCallbacks": "byte", // never passed
}

var (
	acronyms    = []string{"KHR", "EXT", "CPU", "GPU", "UUID", "ID", "API"}
	word        = regexp.MustCompile(`^[A-Z]{2}`) // not R8G8B8A8, 2D or 4x4
	brackets    = regexp.MustCompile(`\[\d*\]`)
	pointerName = regexp.MustCompile(`^p+([A-Z])`)
)

// flagsOf folds a FlagBits type into its Flags type, so that bits combine without a conversion.
func flagsOf(name string) string { return strings.Replace(name, "FlagBits", "Flags", 1) }

func typeName(c string) string {
	if name := builtin[c]; name != "" {
		return name
	}
	if strings.HasPrefix(c, "PFN_") {
		return "uintptr"
	}
	return strings.TrimPrefix(flagsOf(c), "Vk")
}

// constName turns VK_FORMAT_R32_UINT into FormatR32Uint.
func constName(c string) string {
	parts := strings.Split(strings.ToUpper(c), "_")[1:]
	for i, p := range parts {
		if word.MatchString(p) && !slices.Contains(acronyms, p) {
			parts[i] = p[:1] + strings.ToLower(p[1:])
		}
	}
	return strings.Join(parts, "")
}

// extensionName turns VK_KHR_surface into KHRSurfaceExtensionName.
func extensionName(c string) string { return constName(c) + "ExtensionName" }

func fieldName(c string) string { return strings.ToUpper(c[:1]) + c[1:] }

// paramName turns pCreateInfo into createInfo.
func paramName(c string) string {
	name := pointerName.ReplaceAllString(c, "$1")
	name = strings.ToLower(name[:1]) + name[1:]
	if token.IsKeyword(name) {
		return name + "_"
	}
	return name
}

func goType(d decl) string {
	name, stars := typeName(d.Type), d.stars()
	if d.Type == "void" {
		name = "unsafe.Pointer"
		stars--
	}
	bounds := strings.Join(brackets.FindAllString(d.Text, -1), "")
	if d.Bound != "" {
		bounds = "[" + constName(d.Bound) + "]"
	}
	return bounds + strings.Repeat("*", stars) + name
}
