package geom

import "github.com/go-gl/mathgl/mgl32"

// MaxCluster is the most primitives, and MaxClusterVertices the most corners, in a leaf of a set whose
// positions are on the host.
const (
	MaxCluster         = 128
	MaxClusterVertices = 128
)

// clusterSize is the most primitives in a leaf, by DrawnArity. Smaller clusters cull tighter;
// these keep the hierarchy to a few bytes a primitive.
var clusterSize = [4]int{0: 32, 1: MaxCluster, 2: 24, 3: 24}

// Fetch returns the corners of at most a leaf's worth of primitives, at the start of room.
// Reading all the indices, and then all the positions, lets their cache misses overlap.
func (s *Set) Fetch(room []mgl32.Vec3, prims []uint32) []mgl32.Vec3 {
	var vertices [MaxClusterVertices + 2]uint32
	room, positions := room[:len(prims)*s.Arity], s.Part.Positions
	for i, v := range s.cornersOf(&vertices, prims) {
		room[i] = positions[v]
	}
	return room
}

// cornersOf returns the vertices of at most a leaf's worth of primitives, at the start of room.
func (s *Set) cornersOf(room *[MaxClusterVertices + 2]uint32, prims []uint32) []uint32 {
	for n, prim := range prims {
		i := n * s.Arity
		room[i], room[i+1], room[i+2] = s.Corners(prim)
	}
	return room[:len(prims)*s.Arity]
}
