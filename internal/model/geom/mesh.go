package geom

import (
	"cmp"
	"image/color"
	"slices"
	"sync"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/vkpick/vkpick/internal/model/reclaim"
	"github.com/vkpick/vkpick/internal/model/section"
	"github.com/vkpick/vkpick/internal/model/spatial"
)

// A Mesh is a list of parts, or another mesh in a pose.
type Mesh struct {
	parts  []*Part
	bounds spatial.Bounds
	width  float32     // of the widest line or point, and at least 1
	index  *PartIndex  // nil if there are few parts
	color  color.NRGBA // of the parts that have none
	pushed [][]uint64  // for each part that a custom node emitted, the names above the node's id
	whole  *meshHull   // nil unless some part deforms
	pose   *Pose       // if set, the parts come from Deformed, and the bounds are loose

	bodyCache *kept[*bodies]
	cuts      *lazyCuts // if set, each part is made when it is first asked for
}

// NewMesh returns a mesh of the parts, and keeps the slice.
func NewMesh(parts []*Part) *Mesh {
	m := &Mesh{parts: parts, bounds: spatial.EmptyBounds(), width: 1, bodyCache: new(kept[*bodies])}
	for _, p := range parts {
		m.bounds.Join(p.bounds())
		m.width = max(m.width, float32(p.Width))
	}
	if slices.ContainsFunc(parts, (*Part).Deforms) {
		m.whole = new(meshHull)
	}
	if len(parts) > fewParts {
		m.index = &PartIndex{parts: parts}
	}
	return m
}

// With returns a mesh with m's colour and names, and the given parts.
func (m *Mesh) With(parts []*Part) *Mesh {
	other := NewMesh(parts)
	other.color, other.pushed = m.color, m.pushed
	return other
}

// Painted returns m with a colour for the parts that have none. It has the very same parts.
func (m *Mesh) Painted(c color.NRGBA) *Mesh {
	painted := *m
	painted.color = c
	return &painted
}

// Color returns the colour of a part.
func (m *Mesh) Color(part int) color.NRGBA { return cmp.Or(m.Rest().parts[part].Color, m.color) }

// SetPushed records the pushed names of each part, before the mesh is shared.
func (m *Mesh) SetPushed(names [][]uint64) { m.pushed = names }

// Pushed returns the names that SetPushed recorded, or nil if no custom node emitted the mesh.
func (m *Mesh) Pushed() [][]uint64 {
	if m == nil {
		return nil
	}
	return m.pushed
}

// Parts returns the parts. A nil mesh has none.
func (m *Mesh) Parts() []*Part {
	if m == nil {
		return nil
	}
	if m.pose != nil {
		return m.Deformed().parts
	}
	if m.cuts != nil {
		return m.cuts.all()
	}
	return m.parts
}

// Part returns one of the parts. Of a lazily cut mesh, it makes no other.
func (m *Mesh) Part(i int) *Part {
	if m.cuts != nil {
		return m.cuts.part(i)
	}
	return m.Parts()[i]
}

// Bounds returns the bounds of all parts.
func (m *Mesh) Bounds() spatial.Bounds {
	if m == nil {
		return spatial.EmptyBounds()
	}
	return m.bounds
}

// Width returns the width of the widest line, point, edge or vertex, in pixels.
func (m *Mesh) Width() float32 {
	if m == nil {
		return 0
	}
	return m.width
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
	CornerUVs     []mgl32.Vec2
	FeatureIDs    IDSets
	Colors        []color.NRGBA
	Buffer        *Buffer
	IndexBuffer   *IndexBuffer
	Joints        []uint16
	JointWeights  []float32
	Morphs        [][]mgl32.Vec3
	Sizes

	Color       color.NRGBA
	OneSided    bool
	Translucent bool
	Width       float64
	Cutout      *Cutout
}

// A Part is a checked Source with its sets of primitives.
type Part struct {
	Source
	Box      spatial.Box // of the positions and their ellipsoids, without Origin
	Elements int
	Drawn    *Set  // the triangles, segments or points
	Cut      *Cut  // nil unless section planes have made the part
	Pose     *Pose // nil unless the part is rest in this pose

	// Lineage is shared by a part from NewPart and its descendants, which Moved and Turned make.
	Lineage    uint64
	Descendant bool

	rest       *Part
	kin        kinship
	patchCache patches

	edges, vertices derivedSet
	features        Recent[float64, *Features]
	shells          kept[*section.Shells]

	measure sync.Once
	ranges  [2]int
}

// bounds returns the box in the mesh's space.
func (p *Part) bounds() spatial.Bounds {
	b := p.Box.Bounds()
	if b.Empty() {
		return b
	}
	return spatial.Bounds{Min: b.Min.Add(p.Origin), Max: b.Max.Add(p.Origin)}
}

// NumberRanges returns one more than the highest number of an element, and of a vertex.
func (p *Part) NumberRanges() (elements, vertices int) {
	p.measure.Do(func() {
		p.ranges = [2]int{p.Elements, p.VertexCount()}
		for i, numbers := range [2][]uint32{p.Numbers, p.VertexNumbers} {
			if len(numbers) > 0 {
				p.ranges[i] = int(slices.Max(numbers)) + 1
			}
		}
	})
	return p.ranges[0], p.ranges[1]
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
	p := &Part{Source: src, Lineage: serials.Add(1)}
	if err := p.check(); err != nil {
		return nil, err
	}
	p.Drawn = p.primitives()
	reclaim.Note(12*len(p.Positions) + 4*len(p.Indices)) // for the arrays that these were copied from
	return p, nil
}
