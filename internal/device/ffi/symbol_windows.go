package ffi

import (
	"fmt"
	"syscall"
)

func findSymbol(library, name string) (uintptr, error) {
	handle, err := syscall.LoadLibrary(library)
	if err != nil {
		return 0, fmt.Errorf("%s: %w", library, err)
	}
	return syscall.GetProcAddress(handle, name)
}
