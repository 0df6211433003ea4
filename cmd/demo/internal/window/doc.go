// Package window is the demo's GLFW window with its swapchain. Opening one needs cgo.
package window
