//go:build !windows

package main

import "time"

var epoch = time.Now()

// now reads the finest monotonic clock.
func now() time.Duration { return time.Since(epoch) }
