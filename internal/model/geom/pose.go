package geom

import (
	"fmt"
	"math"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/vkpick/vkpick/internal/model/parallel"
	"github.com/vkpick/vkpick/internal/model/spatial"
)

// A Pose is a mesh with its joints placed and its morph targets weighted. Making a pose takes time in
// proportion to the joints; no vertex is moved until something needs it.
type Pose struct {
	Joints  []spatial.Affine // from the mesh's space at rest to its space now; nil leaves it unskinned
	Weights []float64        // of the morph targets

	rest   *Mesh
	origin spatial.Vec // of every posed part
	margin float64     // how far rounding may move a vertex

	deforming, makingLazy sync.Once
	deformed              atomic.Pointer[Mesh]
	lazy                  *Mesh
}

// Posed returns the mesh in a pose, and keeps both slices. Joints must be nil, or have at least m.Joints() entries.
func (m *Mesh) Posed(joints []spatial.Affine, weights []float64) (*Mesh, error) {
	all := new(struct {
		mesh Mesh
		pose Pose
	})
	p := &all.pose
	p.Joints, p.Weights, p.rest = joints, weights, m
	bounds, ok := m.hull().bounds(p)
	if !ok {
		return nil, fmt.Errorf("its pose takes the mesh beyond %g", spatial.MaxCoordinate)
	}
	// As positions are float32, they are measured from the middle where that is far from zero.
	for axis, middle := range bounds.Centre() {
		size := bounds.Max[axis] - bounds.Min[axis]
		p.margin += 0x1p-21*size + 0x1p-48*math.Abs(middle)
		if math.Abs(middle) > size {
			p.origin[axis] = middle
		}
	}
	all.mesh = Mesh{pose: p, bounds: p.grown(bounds), width: m.width, color: m.color}
	all.mesh.bounds.Join(m.hull().still)
	return &all.mesh, nil
}

func (p *Pose) grown(b spatial.Bounds) spatial.Bounds {
	by := spatial.Vec{p.margin, p.margin, p.margin}
	return spatial.Bounds{Min: b.Min.Sub(by), Max: b.Max.Add(by)}
}

// Pose returns the pose that Posed gave the mesh, or nil.
func (m *Mesh) Pose() *Pose {
	if m == nil {
		return nil
	}
	return m.pose
}

// Rest returns the mesh without its pose.
func (m *Mesh) Rest() *Mesh {
	if m.Pose() == nil {
		return m
	}
	if m.color != m.pose.rest.color {
		return m.pose.rest.Painted(m.color)
	}
	return m.pose.rest
}

// Deformed returns a plain mesh with the same positions. The first call on a pose moves every vertex.
func (m *Mesh) Deformed() *Mesh {
	if m.Pose() == nil {
		return m
	}
	p := m.pose
	p.deforming.Do(func() { p.deformed.Store(p.meshOf((*Pose).deform)) })
	return p.deformed.Load()
}

// IsDeformed reports whether Mesh.Deformed has moved the pose's vertices.
func (p *Pose) IsDeformed() bool { return p.deformed.Load() != nil }

func (p *Pose) meshOf(posed func(*Pose, *Part) *Part) *Mesh {
	parts := make([]*Part, len(p.rest.parts))
	for i, part := range p.rest.parts {
		parts[i] = part
		if part.Deforms() {
			parts[i] = posed(p, part)
		}
	}
	return p.rest.With(parts)
}

// partLike returns a part in the pose, as yet without positions. Given normals would not follow the faces, so it has
// none.
func (p *Pose) partLike(rest *Part) *Part {
	q := &Part{Source: rest.Source, Elements: rest.Elements, Pose: p, rest: rest}
	q.Positions = nil
	q.Origin = p.origin
	q.Normals = nil
	q.Joints = nil
	q.JointWeights = nil
	q.Morphs = nil
	q.Drawn = rest.Drawn.posed(q)
	return q
}

// posed returns the same primitives in a posed part. They refit the hierarchy of s.
func (s *Set) posed(in *Part) *Set {
	posed := s.copyIn(in)
	posed.rest = s
	return posed
}

// leafVertices lists the vertices of each leaf of a hierarchy once. They are a third as many as its corners.
type leafVertices struct {
	once     sync.Once
	vertices []uint32
	starts   []uint32 // by node, and one more for the end
}

func (s *Set) leafVertices() *leafVertices {
	l, tree := &s.leaves, s.Clusters()
	l.once.Do(func() {
		var room [MaxClusterVertices + 2]uint32
		listedBy := make([]uint32, len(s.Part.Positions)) // the last node that listed each vertex, counted from 1
		l.starts = make([]uint32, len(tree.Nodes)+1)
		for node := range uint32(len(tree.Nodes)) {
			var corners []uint32
			if tree.Nodes[node].Right == 0 {
				corners = s.cornersOf(&room, tree.Leaf(node))
			}
			for _, v := range corners {
				if listedBy[v] != node+1 {
					listedBy[v] = node + 1
					l.vertices = append(l.vertices, v)
				}
			}
			l.starts[node+1] = uint32(len(l.vertices))
		}
		l.vertices = slices.Clone(l.vertices)
	})
	return l
}

// posedTree returns the hierarchy at rest, fitted to the pose.
func (s *Set) posedTree() spatial.Tree {
	l := s.rest.leafVertices()
	return s.rest.Clusters().WithLeaves(func(node uint32) spatial.Box {
		return spatial.BoxAt(s.Part.Positions, l.vertices[l.starts[node]:l.starts[node+1]])
	})
}

func (p *Pose) deform(rest *Part) *Part {
	q := p.partLike(rest)
	q.Positions = make([]mgl32.Vec3, len(rest.Positions))
	parallel.Ranges(len(q.Positions), 1<<13, func(lo, hi int) { p.move(q.Positions[lo:hi], rest, lo) })
	q.Box = spatial.BoxOf(q.Positions)
	return q
}

// move fills to with the posed vertices of a part, from first on. It morphs each, and then blends it over its joints. A
// vertex that has no weight stays where it is.
func (p *Pose) move(to []mgl32.Vec3, of *Part, first int) {
	each, targets := len(of.Joints)/len(of.Positions), p.Weights[:min(len(p.Weights), len(of.Morphs))]
	if p.Joints == nil {
		each = 0
	}
	for i := range to {
		v := first + i
		at := &of.Positions[v]
		x, y, z := float64(at[0])+of.Origin[0], float64(at[1])+of.Origin[1], float64(at[2])+of.Origin[2]
		for target, w := range targets {
			if moves := of.Morphs[target]; w != 0 && moves != nil {
				x, y, z = x+w*float64(moves[v][0]), y+w*float64(moves[v][1]), z+w*float64(moves[v][2])
			}
		}
		var sumX, sumY, sumZ, total float64
		weights := of.JointWeights[each*v:][:each]
		for n, joint := range of.Joints[each*v:][:each] {
			if w := float64(weights[n]); w != 0 {
				m := &p.Joints[joint]
				sumX += w * (m[0].X*x + m[0].Y*y + m[0].Z*z + m[0].W)
				sumY += w * (m[1].X*x + m[1].Y*y + m[1].Z*z + m[1].W)
				sumZ += w * (m[2].X*x + m[2].Y*y + m[2].Z*z + m[2].W)
				total += w
			}
		}
		if total != 0 {
			x, y, z = sumX/total, sumY/total, sumZ/total
		}
		to[i][0], to[i][1], to[i][2] = float32(x-p.origin[0]), float32(y-p.origin[1]), float32(z-p.origin[2])
	}
}
