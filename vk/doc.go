// Package vk is the part of Vulkan that vkpick uses, generated from the Khronos
// registry and called without cgo. It holds no policy and no global table.
//
// It serves vkpick, its commands and its examples, and is no general binding: it has only the
// commands, types and constants that they use. An engine keeps its own binding, and gives vkpick raw handles.
// To use another type or constant in this module, name it in the code and run `go generate ./vk`.
// A command also needs a line in commands.txt.
//
// Commands are methods of a [Loader], an [InstanceTable] or a [DeviceTable].
// Names lose their prefix, and parameters follow C, except that:
//
//   - the table supplies its own instance or device, and no allocator;
//   - a count with one array is a slice;
//   - a single handle or number that the command writes is returned;
//   - an enumeration returns a new slice;
//   - a failing VkResult is a [*CallError], and a command that can succeed in
//     several ways also returns its [Result].
//
// Tables are safe to share between goroutines; Vulkan's own rules on external
// synchronization still hold. What an argument points to escapes to the heap.
// A call allocates nothing if that memory is there already.
//
// A command of an extension that is not enabled, or of a later Vulkan than the device's,
// does nothing, and fails with [ErrorExtensionNotPresent] if it can fail.
package vk

//go:generate go run ../internal/dev/vkgen
