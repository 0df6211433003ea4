package geom

import (
	"sync/atomic"

	"github.com/go-gl/mathgl/mgl32"
)

// MaxCluster is the most primitives, and MaxClusterVertices the most corners, in any leaf whose
// positions the host has.
const (
	MaxCluster         = 48
	MaxClusterVertices = 72
)

// clusterSize is the most primitives in a leaf, by arity. Smaller clusters cull tighter;
// these keep the hierarchy to a few bytes a primitive.
var clusterSize = [4]int{1: MaxCluster, 2: 24, 3: 24}

// A Cluster is the primitives of one leaf, with their vertices side by side.
type Cluster struct {
	Vertices []mgl32.Vec3
	// Corners indexes Vertices. The last repeats if a primitive has fewer than three.
	Corners [][3]uint8
}

// fetch returns the corners of some primitives, at the start of room. Reading all the indices, and
// then all the positions, lets their cache misses overlap.
func (s *Set) fetch(room []mgl32.Vec3, prims []uint32) []mgl32.Vec3 {
	var vertices [MaxClusterVertices + 2]uint32
	for n, prim := range prims {
		i := n * s.Arity
		vertices[i], vertices[i+1], vertices[i+2] = s.Corners(prim)
	}
	room, positions := room[:len(prims)*s.Arity], s.Part.Positions
	for i, v := range vertices[:len(room)] {
		room[i] = positions[v]
	}
	return room
}

// apart holds, by arity, the corners of primitives that share no vertex.
var apart = func() (corners [4][MaxCluster][3]uint8) {
	for arity := 1; arity <= 3; arity++ {
		for n := range clusterSize[arity] {
			corners[arity][n] = [3]uint8{uint8(n * arity), uint8(n*arity + arity/2), uint8(n*arity + arity - 1)}
		}
	}
	return corners
}()

// Gather returns a leaf's worth of primitives, with their vertices in room.
func (s *Set) Gather(room *[MaxClusterVertices]mgl32.Vec3, prims []uint32) Cluster {
	return Cluster{s.fetch(room[:], prims), apart[s.Arity][:len(prims)]}
}

// Welded returns a leaf of triangles with each vertex once. The first call makes it, for about
// 20 bytes a triangle, and later ones find a third of the vertices in a few lines of memory.
func (s *Set) Welded(leaf uint32) Cluster {
	clusters := s.Clusters()
	s.weld.Do(func() { s.welded = make([]atomic.Pointer[Cluster], len(clusters.Nodes)) })
	c := s.welded[leaf].Load()
	if c == nil {
		c = s.newWelded(clusters.Leaf(leaf))
		s.welded[leaf].Store(c)
	}
	return *c
}

func (s *Set) newWelded(prims []uint32) *Cluster {
	var (
		corners  [MaxCluster][3]uint32
		distinct [MaxClusterVertices]uint32
		places   [256]uint8 // an open hash table of places in distinct, counted from 1
		count    uint8
	)
	for n, prim := range prims {
		corners[n][0], corners[n][1], corners[n][2] = s.Corners(prim)
	}
	c := &Cluster{Corners: make([][3]uint8, len(prims))}
	for n := range prims {
		for i, v := range &corners[n] {
			slot := uint8(v * 2654435761 >> 24)
			for places[slot] != 0 && distinct[places[slot]-1] != v {
				slot++
			}
			if places[slot] == 0 {
				distinct[count] = v
				count++
				places[slot] = count
			}
			c.Corners[n][i] = places[slot] - 1
		}
	}
	c.Vertices = make([]mgl32.Vec3, count)
	for i := range c.Vertices {
		c.Vertices[i] = s.Part.Positions[distinct[i]]
	}
	return c
}
