// Package cull turns a query into draw lists, at a cost that follows what can be seen in the
// aperture and not the scene.
//
// A Culler is the probe that takes the host's walker down to blocks of objects and chunks of large
// meshes. It has the device cull those, near to far. For a few pixels the host may walk on, down to
// the primitives, and make a HostList. Both are conservative: they may keep what turns out to
// miss, and never drop what the rules of selection would take.
package cull
