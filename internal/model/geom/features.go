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
	Graph   func() *feature.Graph

	edgeMembers, cornerMembers membership
}

type derivation struct {
	faces          []uint32 // of each triangle
	welded         []uint32 // for each vertex, the one that stands for it in chains and corners
	chains         []feature.Chain
	edges, corners *Set // edges has the segments of each chain in a row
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
		f.Graph = sync.OnceValue(func() *feature.Graph { return feature.NewGraph(f.Chains()) })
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
func (f *Features) Chains() []feature.Chain { return f.derived().chains }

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

// givenFaces returns the face of each triangle if the user has grouped elements by giving several the same
// number, and otherwise nil.
func (p *Part) givenFaces() []uint32 {
	if len(slices.Compact(slices.Sorted(slices.Values(p.Numbers)))) == len(p.Numbers) {
		return nil
	}
	faces := make([]uint32, p.Drawn.Count)
	for t := range faces {
		faces[t] = p.Numbers[p.Drawn.element(uint32(t))]
	}
	return faces
}

// borders returns the face of each triangle, what each vertex is welded to, and the segments between faces.
func (p *Part) borders(crease float64) (faces, welded []uint32, segments []feature.Segment) {
	if p.Cut != nil {
		return nil, nil, p.Cut.segments.get(p.cutSegments)
	}
	surface, faces := p.surface(), p.givenFaces()
	switch {
	case faces != nil:
	case p.Shape == Polygons:
		faces, _ = feature.Faces(surface, crease, p.Drawn.element)
	default:
		faces, _ = feature.Faces(surface, crease, nil)
	}
	return faces, surface.Welded, feature.Borders(surface, faces)
}

func (f *Features) derive() *derivation {
	p := f.Faces.Part
	if p.rest != nil { // a feature keeps its number, and its triangles, in every pose
		d := *p.rest.Features(f.Crease).derived()
		d.edges, d.corners = d.edges.posed(p), d.corners.posed(p)
		d.edges.Features, d.corners.Features = f, f
		return &d
	}
	faces, welded, segments := p.borders(f.Crease)
	chains, corners := feature.Chains(segments, p.At, f.Crease)
	edges := &Set{
		Part: p, Kind: Edge, Arity: 2, Count: len(segments), Features: f,
		corners: make([]uint32, 0, 2*len(segments)), elements: make([]uint32, 0, len(segments)),
	}
	for i, chain := range chains {
		for n, to := range chain.Vertices[1:] {
			edges.corners = append(edges.corners, chain.Vertices[n], to)
			edges.elements = append(edges.elements, uint32(i))
		}
	}
	vertices := &Set{Part: p, Kind: Vertex, Arity: 1, Count: len(corners), Features: f, corners: corners}
	return &derivation{faces, welded, chains, edges, vertices}
}

func (f *Features) measure() []Measure {
	p, measures, first := f.Faces.Part, make([]Measure, len(f.Chains())), uint32(0)
	var points []spatial.Vec
	for i, chain := range f.Chains() {
		points = points[:0]
		for _, v := range chain.Vertices {
			points = append(points, p.At(v))
		}
		m := Measure{Shape: feature.FitChain(points, p.Noise()), First: first, Closed: points[0] == points[len(points)-1]}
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
		if m.Form == feature.Arc && inside.Sub(m.Centre).Len() <= 1e-3*m.Radius {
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
