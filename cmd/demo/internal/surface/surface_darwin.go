package surface

import (
	"github.com/ebitengine/purego"
	"github.com/ebitengine/purego/objc"
)

// Metal gives an NSWindow a layer that Metal can draw on, and returns that. Call it on the main thread.
func Metal(window uintptr) (Native, error) {
	if _, err := purego.Dlopen("/System/Library/Frameworks/QuartzCore.framework/QuartzCore", purego.RTLD_NOW|purego.RTLD_GLOBAL); err != nil {
		return Native{}, err
	}
	layer, view := objc.ID(objc.GetClass("CAMetalLayer")).Send(objc.RegisterName("layer")), objc.ID(window).Send(objc.RegisterName("contentView"))
	layer.Send(objc.RegisterName("setContentsScale:"), objc.Send[float64](objc.ID(window), objc.RegisterName("backingScaleFactor")))
	view.Send(objc.RegisterName("setLayer:"), layer)
	view.Send(objc.RegisterName("setWantsLayer:"), true)
	return Native{"VK_EXT_metal_surface", "vkCreateMetalSurfaceEXT", createInfo{sType: 1000217000, handles: [2]uintptr{uintptr(layer)}}}, nil
}
