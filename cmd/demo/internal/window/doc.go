// Package window is the demo's GLFW window with its swapchain. It needs cgo.
package window
