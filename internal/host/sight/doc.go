// Package sight holds the probes that look through a view, on the host.
//
// A Clicker finds who owns a pixel. The others prepare work for the device, and stand on a Viewer, which bounds boxes
// on screen. A Narrower finds the few primitives that may own some pixels, or that a snap may land on, or the backdrop
// behind which nothing shows. A DepthFitter finds the range of depths in view. Those are conservative: they may keep
// what turns out to miss, and never drop what the rules of selection take.
package sight
