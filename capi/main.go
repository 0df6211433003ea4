//go:build cgo

// Capi is the C library, which "make lib" builds. It translates the calls of vkpick.h into those of
// the public Go packages, and has no behaviour of its own.
//
// Each function of the header, such as vkpick_release, is defined in guard.c and calls its namesake here, go_release.
// After a change to those that it declares, run go generate.
//
// Every exported function runs inside [call]. The helpers that read its arguments panic with a [codedError] if one is
// bad, which call turns into a code and a message. So a function reads all its arguments first, and only then changes
// anything.
package main

//go:generate sh -c "awk -f guard.awk vkpick.h >guarded.h"

func main() {}
