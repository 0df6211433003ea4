package surface

import (
	"github.com/ebitengine/purego"
	"github.com/ebitengine/purego/objc"
)

// Metal gives an NSWindow a layer that Metal can draw on, and returns that. Call it on the main thread.
func Metal(window uintptr) (Native, error) {
	const quartzCore = "/System/Library/Frameworks/QuartzCore.framework/QuartzCore"
	if _, err := purego.Dlopen(quartzCore, purego.RTLD_NOW|purego.RTLD_GLOBAL); err != nil {
		return Native{}, err
	}
	layer := objc.ID(objc.GetClass("CAMetalLayer")).Send(objc.RegisterName("layer"))
	view := objc.ID(window).Send(objc.RegisterName("contentView"))
	scale := objc.Send[float64](objc.ID(window), objc.RegisterName("backingScaleFactor"))
	layer.Send(objc.RegisterName("setContentsScale:"), scale)
	view.Send(objc.RegisterName("setLayer:"), layer)
	view.Send(objc.RegisterName("setWantsLayer:"), true)
	info := createInfo{sType: 1000217000, handles: [2]uintptr{uintptr(layer)}}
	return Native{"VK_EXT_metal_surface", "vkCreateMetalSurfaceEXT", info}, nil
}
