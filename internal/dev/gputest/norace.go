//go:build !race

package gputest

// Race says that the race detector is on, so allocation counts mean nothing.
const Race = false
