// Package cull turns a query into the list of primitives that the GPU must look at, at a cost
// that follows the aperture and not the scene.
//
// It walks three hierarchies (placements, instances, clusters) and may then sift single
// primitives. It is conservative: it may keep what turns out to miss, and never drops what
// the rules of selection would take.
package cull
