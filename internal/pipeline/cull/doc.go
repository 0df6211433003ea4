// Package cull turns a query into draw lists, at a cost that follows what can be seen in the
// aperture and not the scene.
//
// A Culler walks the top of the hierarchies on the host, down to blocks of objects and chunks of
// large meshes, and has the device cull those, near to far. For a few pixels a Narrower may walk
// on, down to the primitives under them. Both are conservative: they may keep what turns out to
// miss, and never drop what the rules of selection would take.
package cull
