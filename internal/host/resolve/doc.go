// Package resolve turns what the passes found into a selection: it joins triangles into
// elements and objects, applies the window, range and limit, and intersects primitives again in
// float64. It reads only the snapshot that culling took.
package resolve
