package ffi

import (
	"errors"
	"fmt"
	"runtime"
	"sync"
)

// SystemLoader returns the address of vkGetInstanceProcAddr in the system's
// Vulkan loader, which then stays in the process for good.
var SystemLoader = sync.OnceValues(func() (uintptr, error) {
	var errs []error
	for _, library := range loaderNames() {
		addr, err := findSymbol(library, "vkGetInstanceProcAddr")
		if err == nil {
			return addr, nil
		}
		errs = append(errs, err)
	}
	return 0, fmt.Errorf("open the Vulkan loader: %w", errors.Join(errs...))
})

func loaderNames() []string {
	switch runtime.GOOS {
	case "windows":
		return []string{"vulkan-1.dll"}
	case "darwin":
		// dlopen does not search where the Vulkan SDK and Homebrew install.
		return []string{
			"libvulkan.1.dylib", "/usr/local/lib/libvulkan.1.dylib", "/opt/homebrew/lib/libvulkan.1.dylib",
			"libMoltenVK.dylib", "/usr/local/lib/libMoltenVK.dylib", "/opt/homebrew/lib/libMoltenVK.dylib",
		}
	case "android":
		return []string{"libvulkan.so"}
	default:
		return []string{"libvulkan.so.1"}
	}
}
