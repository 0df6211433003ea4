package geom

import (
	"image/color"
	"sync"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/vkpick/vkpick/internal/spatial"
)

// A Mesh is a list of parts.
type Mesh struct {
	parts  []*Part
	bounds spatial.Bounds
}

// NewMesh keeps parts.
func NewMesh(parts []*Part) *Mesh {
	m := &Mesh{parts: parts, bounds: spatial.EmptyBounds()}
	for _, p := range parts {
		if !p.Box.Empty() {
			b := p.Box.Bounds()
			m.bounds.Join(spatial.Bounds{Min: b.Min.Add(p.Origin), Max: b.Max.Add(p.Origin)})
		}
	}
	return m
}

// Parts returns the parts. A nil mesh has none.
func (m *Mesh) Parts() []*Part {
	if m == nil {
		return nil
	}
	return m.parts
}

// Bounds returns the bounds of all parts.
func (m *Mesh) Bounds() spatial.Bounds {
	if m == nil {
		return spatial.EmptyBounds()
	}
	return m.bounds
}

// A Source is a part as the user described it.
type Source struct {
	Shape         Shape
	Positions     []mgl32.Vec3
	Origin        spatial.Vec
	Indices       []uint32
	Corners       []uint32
	Numbers       []uint32
	VertexNumbers []uint32
	Normals       []mgl32.Vec3
	UVs           []mgl32.Vec2
	Colors        []color.NRGBA
	Buffer        *Buffer

	Color       color.NRGBA
	OneSided    bool
	Translucent bool
	Width       float64
	Cutout      *Cutout
}

// A Buffer locates positions in a VkBuffer of the engine's.
type Buffer struct {
	Handle         uint64
	Offset, Stride int // in bytes
	Count          int
	Min, Max       mgl32.Vec3
}

// A Part is a checked Source with its sets of primitives.
type Part struct {
	Source
	Box      spatial.Box // of the positions, without Origin
	Elements int
	Drawn    *Set // the triangles, segments or points

	derive          [2]sync.Once
	edges, vertices *Set
}

// VertexCount returns how many positions there are, here or in the engine's buffer.
func (s *Source) VertexCount() int {
	if s.Buffer != nil {
		return s.Buffer.Count
	}
	return len(s.Positions)
}

// VertexNumber returns the user's number for a vertex.
func (s *Source) VertexNumber(v uint32) uint32 { return lookUp(s.VertexNumbers, v) }

// lookUp reads a table in which nil stands for the identity.
func lookUp(table []uint32, i uint32) uint32 {
	if table == nil {
		return i
	}
	return table[i]
}

// NewPart checks src and keeps its slices.
func NewPart(src Source) (*Part, error) {
	p := &Part{Source: src}
	if err := p.check(); err != nil {
		return nil, err
	}
	p.Drawn = p.primitives()
	return p, nil
}

// Moved returns p with other positions, which it keeps. Hierarchies that p has built are
// refitted, and its triangulation stays.
func (p *Part) Moved(positions []mgl32.Vec3) (*Part, error) {
	q := &Part{Source: p.Source, Elements: p.Elements}
	q.Positions = positions
	if err := q.checkMove(p); err != nil {
		return nil, err
	}
	q.Drawn = p.Drawn.moved(q)
	return q, nil
}
