package geom

import (
	"fmt"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/vkpick/vkpick/internal/model/feature"
	"github.com/vkpick/vkpick/internal/model/spatial"
	"github.com/vkpick/vkpick/internal/model/topology"
)

// keptCreases is the number of crease angles for which a part caches its features.
const keptCreases = 4

// Features are the faces, edges and corners of a part under one crease angle. They are derived when
// they are first needed.
type Features struct {
	Crease float64
	// Faces shares the triangles and the hierarchy of Part.Drawn, but its indices are face numbers.
	Faces *Set

	dropped atomic.Bool
	derived func() *derivation
	// Measures returns a Measure for each chain.
	Measures func() []Measure
	// Centres returns, as points, the centres of arcs that lie within the part's box. A point's index is its
	// arc's chain.
	Centres func() *Set
	// Graph says how the features touch, in the part or in all of its sheet. See Node and Named.
	Graph func() *feature.Graph
	// Measured keeps what package scene has measured, under keys of its own.
	Measured sync.Map

	edgeMembers, cornerMembers membership
}

type derivation struct {
	feature.Layout
	edges, corners *Set // edges has the segments of each chain in a row
	// shift moves the Shapes into the part's space. They are nil if its vertices have moved since they were fitted.
	shift spatial.Vec
	// A part that is in a sheet is one of its members.
	sheet  *sheetLayout
	member uint32
	// A cut has the circle or the ellipse of some chains. If any are retired, formerly has each segment's first chain.
	conics   map[int]feature.Shape
	formerly map[[2]uint32]uint32
}

// A Measure is what is known of one chain.
type Measure struct {
	feature.Shape
	// First is the chain's first segment. Unless the chain is Closed, its midpoint is the fraction Share of
	// the way along segment Middle.
	First, Middle uint32
	Share         float64
	Closed        bool
}

// HasFeatures reports whether a crease angle means anything to the part.
func (p *Part) HasFeatures() bool { return p.Cut != nil || p.Drawn.Kind == Face && p.Buffer == nil }

// Features returns the features at a crease angle, of a part for which HasFeatures holds.
func (p *Part) Features(crease float64) *Features {
	return p.features.Get(crease, keptCreases, func() *Features {
		f := &Features{Crease: crease, Faces: p.Drawn}
		if p.Cut == nil {
			f.Faces = p.Drawn.copyIn(p)
			f.Faces.Features = f
		}
		f.derived = sync.OnceValue(f.derive)
		f.Measures = sync.OnceValue(f.measure)
		f.Centres = sync.OnceValue(f.findCentres)
		f.Graph = sync.OnceValue(f.graph)
		return f
	})
}

// Drop implements Dropper.
func (f *Features) Drop() { f.dropped.Store(true) }

// Edges returns the segments of the chains. Each has its chain as its index.
func (f *Features) Edges() *Set { return f.derived().edges }

// Corners returns the vertices where chains end or meet.
func (f *Features) Corners() *Set { return f.derived().corners }

// Chains returns the chains of edges between faces.
func (f *Features) Chains() []feature.Chain { return f.derived().Chains }

// Tolerance returns how far the data show that a vertex may be from where it was meant to be.
func (f *Features) Tolerance() float64 { return max(f.derived().Tolerance, f.Faces.Part.Noise()/2) }

// Surface returns the shape that a face was grown on, or nil if it is not known.
func (f *Features) Surface(face int) *feature.Shape {
	d := f.derived()
	if d.Shapes == nil {
		return nil
	}
	shape := d.Shapes[face]
	shape.Centre = shape.Centre.Add(d.shift)
	return &shape
}

// At returns the position of a vertex, without Origin.
func (p *Part) At(vertex uint32) spatial.Vec { return spatial.Widen(p.Positions[vertex]) }

// Noise returns how far the part's positions may be from where they were meant to be.
func (p *Part) Noise() float64 {
	if p.Cut != nil {
		return p.Cut.noise
	}
	return topology.Noise(&p.Box)
}

func (p *Part) surface() *topology.Surface {
	corners := make([]uint32, 3*p.Drawn.Count)
	for i := range corners {
		corners[i] = lookUp(p.Drawn.corners, uint32(i))
	}
	return topology.NewSurface(p.Positions, corners, p.Noise())
}

func (p *Part) mended() *topology.Surface {
	s := p.surface()
	s.Mend(0)
	return s
}

// givenFaces returns what gives the face of a triangle if the user has grouped elements by giving several the same
// number, and otherwise nil.
func (p *Part) givenFaces() func(triangle uint32) uint32 {
	if len(slices.Compact(slices.Sorted(slices.Values(p.Numbers)))) == len(p.Numbers) {
		return nil
	}
	return func(t uint32) uint32 { return p.Numbers[p.Drawn.element(t)] }
}

// label returns a digest of the feature IDs that most of a triangle's corners have.
func (p *Part) label(triangle uint32) (digest uint64) {
	a, b, c := p.Drawn.Corners(triangle)
	for i := range p.FeatureIDs {
		if ids := p.FeatureIDs[i].IDs; ids != nil {
			id := ids[a]
			if ids[b] == ids[c] {
				id = ids[b]
			}
			digest = digest*0x9e3779b97f4a7c15 + uint64(id+1)
		}
	}
	return digest
}

func (p *Part) rules(crease float64) feature.Rules {
	rules := feature.Rules{Crease: crease}
	if p.Shape == Polygons {
		rules.Polygon = p.Drawn.element
	}
	if len(p.FeatureIDs) > 0 {
		rules.Label = p.label
	}
	return rules
}

// layout finds the part's faces, chains and corners.
func (p *Part) layout(crease float64) (d derivation) {
	if p.Cut != nil {
		return p.cutLayout(crease)
	}
	// A closed part is alone, which need not be asked of its family.
	own := p.mended()
	if p.Descendant || own.Open() {
		if s := p.kin.sheet(); s != nil {
			return p.shareOf(s, crease)
		}
	}
	d.Layout = feature.Derive(own, p.rules(crease), p.givenFaces())
	return d
}

// shareOf returns the part's share of a sheet. That stays as the mesh was made, for the other parts depend on it.
func (p *Part) shareOf(s *sheet, crease float64) derivation {
	member, _ := slices.BinarySearch(s.parts, p.kin.number)
	l := s.layout(crease)
	d := derivation{Layout: l.own[member], shift: s.part(0).Origin.Sub(p.Origin), sheet: l, member: uint32(member)}
	if p.Descendant {
		d.Shapes = nil
	}
	return d
}

func (f *Features) derive() *derivation {
	p := f.Faces.Part
	if p.rest != nil { // a feature keeps its number, and its triangles, in every pose
		d := *p.rest.Features(f.Crease).derived()
		d.edges, d.corners, d.Shapes = d.edges.posed(p), d.corners.posed(p), nil
		d.edges.Features, d.corners.Features = f, f
		return &d
	}
	d := p.layout(f.Crease)
	d.edges = &Set{Part: p, Kind: Edge, Arity: 2, Features: f, corners: []uint32{}, elements: []uint32{}}
	for i, chain := range d.Chains {
		if chain.Retired() {
			continue
		}
		for n, to := range chain.Vertices[1:] {
			d.edges.corners = append(d.edges.corners, chain.Vertices[n], to)
			d.edges.elements = append(d.edges.elements, uint32(i))
		}
	}
	d.edges.Count = len(d.edges.elements)
	d.corners = &Set{Part: p, Kind: Vertex, Arity: 1, Count: len(d.Corners), Features: f, corners: d.Corners}
	return &d
}

func (f *Features) graph() *feature.Graph {
	if l := f.derived().sheet; l != nil {
		return l.graph()
	}
	return feature.NewGraph(f.Chains())
}

func (f *Features) measure() []Measure {
	p, measures, first := f.Faces.Part, make([]Measure, len(f.Chains())), uint32(0)
	var points []spatial.Vec
	var sides []feature.Shape
	for i, chain := range f.Chains() {
		points, sides = points[:0], sides[:0]
		for _, face := range chain.Sides {
			if shape := f.Surface(int(face)); shape != nil {
				sides = append(sides, *shape)
			}
		}
		for _, v := range chain.Vertices {
			points = append(points, p.At(v))
		}
		m := Measure{First: first, Closed: points[0] == points[len(points)-1]}
		m.Shape = feature.FitChain(points, f.Tolerance(), sides...)
		if conic, known := f.derived().conics[i]; known && m.Form != feature.Line {
			m.Shape = conic.Along(points)
		}
		if chain.Retired() {
			measures[i].Shape = m.Shape
			continue
		}
		for n, left := 0, m.Size/2; n < len(points)-1 && left > 0; n++ {
			length := points[n+1].Sub(points[n]).Len()
			m.Middle, m.Share, left = first+uint32(n), min(left/length, 1), left-length
		}
		measures[i], first = m, first+uint32(len(points)-1)
	}
	return measures
}

func (f *Features) findCentres() *Set {
	p := f.Faces.Part
	points, box := &Part{Source: Source{Shape: Points, Origin: p.Origin}, Cut: p.Cut}, p.Box.Bounds()
	for i, m := range f.Measures() {
		var inside spatial.Vec
		for axis := range inside {
			inside[axis] = min(max(m.Centre[axis], box.Min[axis]), box.Max[axis])
		}
		if m.Form == feature.Arc && !f.Chains()[i].Retired() && inside.Sub(m.Centre).Len() <= 1e-3*m.Radius {
			points.Positions = append(points.Positions, narrow(inside))
			points.Numbers = append(points.Numbers, uint32(i))
		}
	}
	points.Box = spatial.BoxOf(points.Positions)
	points.Drawn = &Set{Part: points, Kind: Point, Arity: 1, Count: len(points.Positions), Features: f, each: 1}
	return points.Drawn
}

func narrow(v spatial.Vec) mgl32.Vec3 { return mgl32.Vec3{float32(v[0]), float32(v[1]), float32(v[2])} }

// CheckCrease validates a crease angle. Its error reads on from the name of the field.
func CheckCrease(degrees float64) error {
	if !(degrees >= 0 && degrees <= 180) {
		return fmt.Errorf("is %g, and must be from 0 to 180 degrees", degrees)
	}
	return nil
}
