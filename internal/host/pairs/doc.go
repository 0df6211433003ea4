// Package pairs finds the objects of two sets that come near each other, and says how they lie: apart, touching,
// crossing or one inside the other. It works on the host, in float64 and in the world's coordinates.
// docs/world.md defines the answers.
package pairs
