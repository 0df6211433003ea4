package gpu

import (
	"errors"
	"fmt"

	"github.com/vkpick/vkpick/vk"
)

// Failures that a caller can act on. Each wraps its cause.
var (
	ErrNoDriver = errors.New("no Vulkan driver found: install your GPU's driver, " +
		"or mesa-vulkan-drivers for a software one")
	ErrNoLayer     = errors.New("no Vulkan validation layer found: install vulkan-validationlayers or the Vulkan SDK")
	ErrDeviceLost  = errors.New("the Vulkan device was lost")
	ErrOutOfMemory = errors.New("out of memory for Vulkan")
	// ErrNoRoom is the ErrOutOfMemory that freeing buffers or images would cure.
	ErrNoRoom = fmt.Errorf("%w", ErrOutOfMemory)
)

// classify marks a Vulkan error with the sentinel that it stands for, if any.
func classify(err error) error {
	if err == nil || errors.Is(err, ErrDeviceLost) || errors.Is(err, ErrOutOfMemory) {
		return err
	}
	result, _ := errors.AsType[vk.Result](err)
	switch result {
	case vk.ErrorDeviceLost:
		return fmt.Errorf("%w: %w", ErrDeviceLost, err)
	case vk.ErrorOutOfHostMemory, vk.ErrorOutOfDeviceMemory, vk.ErrorOutOfPoolMemory,
		vk.ErrorFragmentedPool, vk.ErrorTooManyObjects, vk.ErrorMemoryMapFailed:
		return fmt.Errorf("%w: %w", ErrOutOfMemory, err)
	}
	return err
}

// Check passes on the error of a call on d.VK, marked with ErrDeviceLost or
// ErrOutOfMemory where they apply. A loss is remembered.
func (d *Device) Check(err error) error {
	if err == nil {
		return nil
	}
	marked := classify(err)
	if errors.Is(marked, ErrDeviceLost) {
		d.lost.CompareAndSwap(nil, &marked)
	}
	return marked
}

// Err returns the error by which the device was lost, or nil. After a loss,
// a wait may report success over garbage, so every submit and wait fails with it.
func (d *Device) Err() error {
	if err := d.lost.Load(); err != nil {
		return *err
	}
	return nil
}
