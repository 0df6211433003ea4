// Package gputest gives tests a validated Vulkan device, and a way to watch
// Vulkan calls and make them fail.
package gputest
