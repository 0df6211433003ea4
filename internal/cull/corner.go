package cull

import (
	"github.com/go-gl/mathgl/mgl32"

	"github.com/vkpick/vkpick/internal/geom"
	"github.com/vkpick/vkpick/internal/spatial"
)

const (
	// gridBits is the fraction of a pixel that the host rasterises with, finer than any device.
	gridBits = 12
	gridOne  = 1 << gridBits
	// gridLimit keeps products of two differences within 64 bits.
	gridLimit = 1 << 29
)

// A corner is a vertex on screen, measured from some origin.
type corner struct {
	x, y, z float64
	gx, gy  int32 // on the grid, and clamped to its limit
}

func onGrid(pixels float64) int32 {
	return int32(lower(higher(pixels*gridOne, -gridLimit), gridLimit))
}

// A leaf is a cluster on screen.
type leaf struct {
	first    uint32 // the position of its first primitive
	whole    bool   // planes cut none of it. If they do, corners behind the eye mean nothing
	corners  [][3]uint8
	vertices [256]corner // as long as a byte counts, which spares checking indices
	gathered [geom.MaxClusterVertices]mgl32.Vec3
}

func (l *leaf) primitive(n int) (a, b, c *corner) {
	corners := &l.corners[n]
	return &l.vertices[corners[0]], &l.vertices[corners[1]], &l.vertices[corners[2]]
}

// project puts a leaf of the current piece on screen.
func (w *walker) project(node uint32, whole bool, origin spatial.Point) *leaf {
	set, l, s := w.piece.Set, &w.projected, &w.spaces[clusters]
	var cluster geom.Cluster
	if w.large && set.Arity == 3 {
		cluster = set.Welded(node)
	} else {
		cluster = set.Gather(&l.gathered, w.clusters.Leaf(node))
	}
	l.first, l.whole, l.corners = w.clusters.Nodes[node].First, whole, cluster.Corners
	rowX, rowY := s.X.Plus(-origin.X, s.W), s.Y.Plus(-origin.Y, s.W)
	for i := range cluster.Vertices {
		p, c := &cluster.Vertices[i], &l.vertices[uint8(i)]
		x, y, z := float64(p[0]), float64(p[1]), float64(p[2])
		k := 1 / s.W.Of(x, y, z)
		c.x, c.y, c.z = rowX.Of(x, y, z)*k, rowY.Of(x, y, z)*k, s.Z.Of(x, y, z)*k
		c.gx, c.gy = onGrid(c.x), onGrid(c.y)
	}
	return l
}

func bound(a, b, c *corner, margin float64) spatial.Rect {
	return spatial.Rect{
		X0: min(a.x, b.x, c.x) - margin, Y0: min(a.y, b.y, c.y) - margin,
		X1: max(a.x, b.x, c.x) + margin, Y1: max(a.y, b.y, c.y) + margin,
	}
}

// area is twice the area of a triangle, and negative if it runs anticlockwise on screen.
func area(a, b, c *corner) float64 { return (b.x-a.x)*(c.y-a.y) - (b.y-a.y)*(c.x-a.x) }
