//go:build cgo

// Capi is the C library, which "make lib" builds. It translates the calls of vkpick.h into those of
// the public Go packages, and has no behaviour of its own.
//
// Every exported function runs inside [call]. The helpers that read its arguments panic with a [codedError] if one is
// bad, which call turns into a code and a message. So a function reads all its arguments first, and only then changes
// anything.
package main

func main() {}
