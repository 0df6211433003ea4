// Package ffi makes all calls from Go into the Vulkan loader. It needs no cgo, allocates nothing in a call, and lets a
// test intercept calls.
package ffi
