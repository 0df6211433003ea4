// Package section cuts triangles with a plane, and fills the loops that the cut makes.
//
// What does not depend on the plane is worked out once: the [Shells] of each part, and the [Bodies] of a mesh. A
// [Slice] then takes these steps:
//
//  1. It links the segments of each body into loops, across small gaps and past flaws (loops.go, gaps.go, cells.go).
//  2. It tells holes from outer loops, and gives each hole to the loop round it (nest.go).
//  3. It trims the loops by the other planes, and triangulates their union (fill.go, sweep.go).
package section
