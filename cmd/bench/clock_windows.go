package main

import (
	"syscall"
	"time"
	"unsafe"
)

var (
	kernel32       = syscall.NewLazyDLL("kernel32.dll")
	queryCounter   = kernel32.NewProc("QueryPerformanceCounter").Addr()
	ticksPerSecond = query(kernel32.NewProc("QueryPerformanceFrequency").Addr())
)

// query makes a call that cannot fail, and returns what it stores.
func query(call uintptr) (n int64) {
	_, _, _ = syscall.SyscallN(call, uintptr(unsafe.Pointer(&n)))
	return n
}

// now reads the performance counter: on Windows, one tick of time.Now is longer than a pick.
func now() time.Duration {
	ticks := query(queryCounter)
	seconds, rest := time.Duration(ticks/ticksPerSecond), time.Duration(ticks%ticksPerSecond)
	return seconds*time.Second + rest*time.Second/time.Duration(ticksPerSecond)
}
