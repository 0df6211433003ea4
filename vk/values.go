package vk

import "unsafe"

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
