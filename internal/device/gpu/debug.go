package gpu

import (
	"sync"
	"unsafe"

	"github.com/ebitengine/purego"

	"github.com/vkpick/vkpick/vk"
)

// listener receives the validation messages of one instance.
type listener struct{ report func(string) }

// listeners keeps alive the listeners whose addresses C holds.
var listeners sync.Map

func listen(report func(string)) *listener {
	l := &listener{report}
	listeners.Store(l, nil)
	return l
}

func (l *listener) stop() { listeners.Delete(l) }

// debugCallback is made once, as callbacks are few and never freed.
var debugCallback = sync.OnceValue(func() uintptr {
	return purego.NewCallback(func(_, _ uintptr, data *vk.DebugUtilsMessengerCallbackDataEXT, l *listener) uintptr {
		// The loader's remarks are about other drivers and layers on the machine.
		if vk.GoString(data.PMessageIdName) != "Loader Message" {
			l.report(vk.GoString(data.PMessage))
		}
		return vk.False
	})
})

func (l *listener) createInfo() *vk.DebugUtilsMessengerCreateInfoEXT {
	return &vk.DebugUtilsMessengerCreateInfoEXT{
		SType:           vk.StructureTypeDebugUtilsMessengerCreateInfoEXT,
		MessageSeverity: vk.DebugUtilsMessageSeverityWarningBitEXT | vk.DebugUtilsMessageSeverityErrorBitEXT,
		MessageType: vk.DebugUtilsMessageTypeGeneralBitEXT | vk.DebugUtilsMessageTypeValidationBitEXT |
			vk.DebugUtilsMessageTypePerformanceBitEXT,
		PfnUserCallback: debugCallback(),
		PUserData:       unsafe.Pointer(l),
	}
}
