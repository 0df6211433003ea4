package scene

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/internal/model/feature"
	"github.com/vkpick/vkpick/internal/model/geom"
	"github.com/vkpick/vkpick/internal/model/pick"
	"github.com/vkpick/vkpick/internal/model/spatial"
	"github.com/vkpick/vkpick/internal/model/stage"
)

// DefaultCrease is a crease angle, in degrees, that suits most exports from CAD.
const DefaultCrease = pick.DefaultCrease

// A Form is the geometric shape that a [Feature] has been fitted to.
type Form uint8

// The forms.
const (
	FormFree     = Form(feature.Free)     // a face or an edge that is none of the others
	FormPlane    = Form(feature.Plane)    // Axis is the normal of its front
	FormCylinder = Form(feature.Cylinder) // Centre is on the Axis
	FormLine     = Form(feature.Line)     // Axis runs from its first point to its last
	FormArc      = Form(feature.Arc)      // or a whole circle; it runs anticlockwise round Axis
	FormPoint    = Form(feature.Point)    // a corner
)

// String returns the form in lower case, such as "plane".
func (f Form) String() string {
	return nameOf("Form", uint8(f), "free", "plane", "cylinder", "line", "arc", "point")
}

// A Feature is a face, an edge or a corner as an engineer counts them, measured in the world.
// docs/cad.md defines them.
type Feature struct {
	Item
	Form Form
	// Centre is an arc's centre, or any other feature's centroid. Axis has length 1, unless the form has none.
	Centre, Axis mgl64.Vec3
	// Radius is a cylinder's or an arc's. Area sums a face's triangles, and Length an edge's segments.
	Radius, Area, Length float64
	// Points holds the three corners of each triangle of a face, the points along an edge, or the corner itself. A
	// closed edge ends with its first point. Slots holds each point's index in the part's Positions, unless Cut is
	// set.
	Points []mgl64.Vec3
	Slots  []int
	// Triangles holds the indices of a face's triangles in the sequence of [Mesh.Primitives], unless Cut is set.
	Triangles []int

	of     *geom.Features
	number uint32 // as the graph knows it
}

// object calls do with the object that a path names, under the read lock.
func (p Path) object(do func(s *stage.State, instance int) error) error {
	if p.Removed() {
		return p.locked(nil)
	}
	st, instance := p.Node().scene.stage(), stage.Ref(p).Instance()
	if err := st.Read(); err != nil {
		return err
	}
	defer st.Done()
	if placed := p.step().occurrence.placement(); placed != nil && placed.Mesh != nil {
		if first, end := placed.Copies(); instance >= first && instance < end {
			return do(&placed.State, instance)
		}
	}
	return fmt.Errorf("%s is neither a node with a mesh nor one of its instances: %w", p, ErrNotFound)
}

// sectionOf checks the clip planes, and returns the scene's section by them.
func (p Path) sectionOf(clip []mgl64.Vec4) (*stage.Section, error) {
	if err := pick.CheckFilter(&pick.Filter{Clip: clip}); err != nil {
		return nil, err
	}
	if p.Removed() {
		return nil, p.locked(nil)
	}
	return p.Node().scene.stage().Section(new(stage.PlanesOf(clip))), nil
}

// parts calls do with each part of an object that has features, and then with each part that the clip planes cut
// from it.
func (p Path) parts(crease float64, clip []mgl64.Vec4, do func(of Item, part *geom.Part, world *spatial.Affine)) error {
	if err := geom.CheckCrease(crease); err != nil {
		return fmt.Errorf("the crease %w", err)
	}
	section, err := p.sectionOf(clip)
	if err != nil {
		return err
	}
	return p.object(func(s *stage.State, instance int) error {
		world := s.Transform(instance)
		for i, part := range s.Mesh.Parts() {
			if crease > 0 && part.HasFeatures() {
				do(Item{Path: p, Part: i, Crease: crease}, part, &world)
			}
		}
		for _, part := range section.Cut(s, instance).Parts() {
			do(Item{Path: p, Part: part.Cut.Part, Crease: crease, Cut: true}, part, &world)
		}
		return nil
	})
}

// Features returns the faces, edges and corners that an object has under a crease angle, in degrees. With section
// planes, it adds their caps and outlines.
func (p Path) Features(crease float64, clip ...mgl64.Vec4) (*Set, error) {
	all := new(Set)
	err := p.parts(crease, clip, func(of Item, part *geom.Part, _ *spatial.Affine) {
		for _, set := range part.Sets(geom.Detail{Edges: true, Vertices: true, Crease: crease}) {
			for prim := range uint32(set.Count) {
				of.Kind, of.Index, of.Crease = Kind(set.Kind), set.Index(set.Kind, prim), set.Crease()
				all.Add(of)
			}
		}
	})
	return all, err
}

// Feature measures the feature that the item names, as the scene is now. For an item with Cut set, pass the Clip
// planes of the query that found it.
func (i Item) Feature(clip ...mgl64.Vec4) (*Feature, error) {
	i.Cut = i.Cut || i.Kind == KindCap
	if i.Crease == 0 && !i.Cut {
		return nil, errors.New("the item is no feature: find one with a query that has a Crease")
	}
	var f *Feature
	err := i.Path.parts(i.Crease, clip, func(of Item, part *geom.Part, world *spatial.Affine) {
		if of.Part == i.Part && of.Cut == i.Cut && i.Index >= 0 && i.Index < maxIndex {
			f = i.measure(part.Features(i.Crease), new(world.Shifted(part.Origin)))
		}
	})
	if err == nil && f == nil {
		err = fmt.Errorf("%v: %w", i, ErrNotFound)
	}
	return f, err
}

// measure fits a shape to the item's feature in the world. It returns nil if the part has no such feature.
func (i Item) measure(of *geom.Features, world *spatial.Affine) *Feature {
	f, part := &Feature{Item: i, of: of, number: uint32(i.Index)}, of.Faces.Part
	vertices := f.vertices()
	if len(vertices) == 0 {
		return nil
	}
	for _, v := range vertices {
		f.Points = append(f.Points, world.Point(part.At(v)))
		if !i.Cut {
			f.Slots = append(f.Slots, int(v))
		}
	}
	shape, noise := feature.Shape{Form: feature.Point, Centre: f.Points[0]}, part.Noise()*world.Stretch()
	switch i.Kind {
	case KindEdge:
		shape = feature.FitChain(f.Points, noise)
		f.Length = shape.Size
	case KindVertex:
		f.number = vertices[0]
	default:
		shape = feature.FitFace(f.Points, noise)
		if world.Mirrors() {
			shape.Axis = shape.Axis.Mul(-1)
		}
		f.Area = shape.Size
	}
	f.Form, f.Centre, f.Axis, f.Radius = Form(shape.Form), shape.Centre, shape.Axis, shape.Radius
	return f
}

// vertices returns the vertex index of each of the feature's Points, and sets Triangles.
func (f *Feature) vertices() (vertices []uint32) {
	set := f.of.Faces
	switch {
	case f.Kind == KindEdge && f.Index < len(f.of.Chains()):
		return f.of.Chains()[f.Index].Vertices
	case f.Kind == KindVertex:
		set = f.of.Corners()
	case f.Kind != Kind(set.Kind):
		return nil
	}
	var prims []uint32
	for _, at := range set.Positions(set.Kind, f.Index, f.Index+1) {
		prims = append(prims, set.Clusters().Order[at])
	}
	for _, prim := range slices.Sorted(slices.Values(prims)) {
		a, b, c := set.Corners(prim)
		vertices = append(vertices, []uint32{a, b, c}[:set.Arity]...)
		if f.Kind == KindFace {
			f.Triangles = append(f.Triangles, int(prim))
		}
	}
	return vertices
}

// setOf returns the items of a kind in the feature's part, given their numbers in the graph.
func (f *Feature) setOf(kind Kind, numbers []uint32) *Set {
	set, item := new(Set), f.Item
	item.Kind = kind
	for _, n := range numbers {
		item.Index = int(n)
		if kind == KindVertex {
			item.Index = int(f.of.Faces.Part.VertexNumber(n))
		}
		set.Add(item)
	}
	return set
}

// within returns the graph numbers of the feature and then of each feature of its kind that is at most steps away.
func (f *Feature) within(steps int) []uint32 {
	if f.of == nil {
		return []uint32{f.number}
	}
	switch g := f.of.Graph(); f.Kind {
	case KindEdge:
		return feature.Reach(f.number, g.Ends, g.Ending, steps)
	case KindVertex:
		return feature.Reach(f.number, g.Ending, g.Ends, steps)
	default:
		return feature.Reach(f.number, g.Round, g.Sides, steps)
	}
}

// Neighbours returns the faces that share an edge with a face, the edges that share a corner with an
// edge, or the corners that an edge joins to a corner. All of them are in the feature's own part.
func (f *Feature) Neighbours() *Set {
	if f == nil {
		return new(Set)
	}
	return f.setOf(f.Kind, f.within(1)[1:])
}

// Linked returns the feature with its neighbours, their neighbours, and so on.
func (f *Feature) Linked() *Set {
	if f == nil {
		return new(Set)
	}
	return f.setOf(f.Kind, f.within(math.MaxInt))
}

// Loops returns sets of edges that are joined end to end. A face has a loop round its outside, and a loop round
// each hole. An edge is in a loop of each face beside it, or in the rim of an open surface. A corner has none.
func (f *Feature) Loops() (loops []*Set) {
	var chains [][]uint32
	switch {
	case f == nil || f.of == nil || f.Kind == KindVertex:
	case f.Kind == KindEdge:
		chains = f.of.Graph().LoopsThrough(f.number)
	default:
		chains = f.of.Graph().Loops(f.of.Graph().Round(f.number))
	}
	for _, loop := range chains {
		loops = append(loops, f.setOf(KindEdge, loop))
	}
	return loops
}
