// Package spatial holds the geometry that picking rests on: affine maps, boxes and the
// hierarchy over them, the lens that maps space to pixels, screen regions, and the exact
// float64 outline of a primitive. It knows nothing of scenes or of Vulkan.
package spatial
