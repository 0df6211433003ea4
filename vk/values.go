package vk

import (
	"math"
	"unsafe"
)

// DeviceSize is VkDeviceSize.
type DeviceSize = uint64

// Bool32 is VkBool32: True or False.
type Bool32 uint32

// SampleMask is VkSampleMask.
type SampleMask uint32

// ClearValue is the union VkClearValue, as its bits. As it stands it is an
// unsigned integer colour.
type ClearValue [4]uint32

// ClearColorValue is the union VkClearColorValue.
type ClearColorValue = ClearValue

// ClearColor returns the value that clears a float or normalized attachment.
func ClearColor(r, g, b, a float32) ClearValue {
	return ClearValue{math.Float32bits(r), math.Float32bits(g), math.Float32bits(b), math.Float32bits(a)}
}

// ClearDepth returns the value that clears a depth attachment, and its stencil to 0.
func ClearDepth(depth float32) ClearValue { return ClearValue{math.Float32bits(depth)} }

// APIVersion11 is VK_API_VERSION_1_1.
const APIVersion11 = 1<<22 | 1<<12

// CString returns a copy of s that ends in NUL. The garbage collector frees it.
func CString(s string) *byte { return &append([]byte(s), 0)[0] }

// CStrings returns an array of C strings, or nil if there are none.
func CStrings(list []string) **byte {
	if len(list) == 0 {
		return nil
	}
	array := make([]*byte, len(list))
	for i, s := range list {
		array[i] = CString(s)
	}
	return &array[0]
}

// GoString copies the string at p, which ends in NUL. A nil p is "".
func GoString(p *byte) string {
	n := 0
	for p != nil && *(*byte)(unsafe.Add(unsafe.Pointer(p), n)) != 0 {
		n++
	}
	return string(unsafe.Slice(p, n))
}

// Layouts of later versions and of extensions, in which an engine's image may be.
const (
	ImageLayoutSharedPresentKHR                 ImageLayout = 1000111000
	ImageLayoutReadOnlyOptimal                  ImageLayout = 1000314000
	ImageLayoutAttachmentOptimal                ImageLayout = 1000314001
	ImageLayoutAttachmentFeedbackLoopOptimalEXT ImageLayout = 1000339000
)
