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
	FormCone     = Form(feature.Cone)     // Radius is at Centre, which is on the Axis; that points to the wide end
	FormSphere   = Form(feature.Sphere)   // it has no Axis
	FormTorus    = Form(feature.Torus)    // Radius reaches the middle of the tube
	FormEllipse  = Form(feature.Ellipse)  // or an arc of one, in a cut; as FormArc, but Radius is the shorter half-axis
)

// String returns the form in lower case, such as "plane".
func (f Form) String() string {
	return nameOf("Form", uint8(f), "free", "plane", "cylinder", "line", "arc", "point",
		"cone", "sphere", "torus", "ellipse")
}

// A Feature is a face, an edge or a corner as an engineer counts them, measured in the world.
// docs/cad.md defines them. Its slices are shared with other calls, and must not be changed.
type Feature struct {
	Item
	Form Form
	// Centre is that of an arc, an ellipse, a sphere or a torus. For any other feature it is the centroid, moved onto
	// the axis of a cylinder or a cone. Axis has length 1, unless the form has none.
	Centre, Axis mgl64.Vec3
	// Radius is that of any round form. Area sums a face's triangles, and Length an edge's segments.
	Radius, Area, Length float64
	// TubeRadius is a torus's, which is the radius of a fillet. Angle is between a cone's side and its axis, in degrees.
	TubeRadius, Angle float64
	// Major is the longer half-axis of an ellipse, from its centre.
	Major mgl64.Vec3
	// Deviation says how well the form fits: it is the greatest distance of a vertex from it. FormFree has none.
	Deviation float64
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
			for first, count := range set.Indices(set.Kind).Runs() {
				of.Kind, of.Index, of.Crease = Kind(set.Kind), first, set.Crease()
				all.AddRun(of, count)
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
	if err := geom.CheckCrease(i.Crease); err != nil {
		return nil, fmt.Errorf("the crease %w", err)
	}
	section, err := i.Path.sectionOf(clip)
	if err != nil {
		return nil, err
	}
	var f *Feature
	err = i.Path.object(func(s *stage.State, instance int) error {
		if part := i.partIn(s, instance, section); part != nil && i.Index >= 0 && i.Index < maxIndex {
			f = i.measured(part.Features(i.Crease), new(s.Transform(instance)).Shifted(part.Origin))
		}
		if f == nil {
			return fmt.Errorf("%v: %w", i, ErrNotFound)
		}
		return nil
	})
	return f, err
}

// partIn returns the part of an object that has the item's feature, or nil.
func (i Item) partIn(s *stage.State, instance int, section *stage.Section) *geom.Part {
	if i.Cut {
		for _, part := range section.Cut(s, instance).Parts() {
			if part.Cut.Part == i.Part {
				return part
			}
		}
	} else if parts := s.Mesh.Parts(); i.Part >= 0 && i.Part < len(parts) && parts[i.Part].HasFeatures() {
		return parts[i.Part]
	}
	return nil
}

// A measurement is a feature under one transform. A part keeps the last of each feature.
type measurement struct {
	Feature
	world spatial.Affine
}

// measured returns the item's feature, or nil if the part has no such feature.
func (i Item) measured(of *geom.Features, world spatial.Affine) *Feature {
	key := Item{Kind: i.Kind, Index: i.Index}
	kept, _ := of.Measured.Load(key)
	m, _ := kept.(*measurement)
	if m == nil || m.world != world {
		m = &measurement{Feature{Item: key, of: of}, world}
		if !m.measure(&world) {
			return nil
		}
		of.Measured.Store(key, m)
	}
	f := m.Feature
	f.Item = i
	return &f
}

// measure fits a shape to the feature in the world, and reports whether its part has it.
func (f *Feature) measure(world *spatial.Affine) bool {
	part, vertices := f.of.Faces.Part, f.vertices()
	if len(vertices) == 0 {
		return false
	}
	f.Points = make([]mgl64.Vec3, len(vertices))
	for n, v := range vertices {
		f.Points[n] = world.Point(part.At(v))
		if part.Cut == nil {
			f.Slots = append(f.Slots, int(v))
		}
	}
	f.Slots, f.Triangles = slices.Clip(f.Slots), slices.Clip(f.Triangles)
	shape, number := feature.Shape{Form: feature.Point, Centre: f.Points[0]}, uint32(f.Index)
	switch f.Kind {
	case KindEdge:
		shape = f.fitEdge(world)
		f.Length = shape.Size
	case KindVertex:
		number = vertices[0]
	default:
		shape = f.fitFace(world)
		f.Area = shape.Size
	}
	f.number = f.of.Node(geom.Kind(f.Kind), number)
	f.Form, f.Centre, f.Axis, f.Radius = Form(shape.Form), shape.Centre, shape.Axis, shape.Radius
	f.TubeRadius, f.Angle, f.Major, f.Deviation = shape.TubeRadius, shape.Angle, shape.Major, shape.Deviation
	return true
}

func (f *Feature) fitEdge(world *spatial.Affine) feature.Shape {
	own := f.of.Measures()[f.Index].Shape
	if f.of.Faces.Part.Cut != nil && (own.Form == feature.Arc || own.Form == feature.Ellipse) {
		return own.Stretched(world).Along(f.Points)
	}
	if shape, alike := own.Mapped(world); alike {
		return shape
	}
	return feature.FitChain(f.Points, f.of.Tolerance()*world.LongestAxis())
}

func (f *Feature) fitFace(world *spatial.Affine) feature.Shape {
	var known *feature.Shape
	if own := f.of.Surface(f.Index); own != nil {
		if shape, alike := own.Mapped(world); alike || own.Form == feature.Plane {
			known = &shape
		}
	}
	shape := feature.FitFace(f.Points, f.of.Tolerance()*world.LongestAxis(), known)
	if shape.Form == feature.Plane && world.Mirrors() {
		shape.Axis = shape.Axis.Mul(-1)
	}
	return shape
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

// setOf returns the items of a kind in the feature's mesh, given their numbers in the graph.
func (f *Feature) setOf(kind Kind, numbers []uint32) *Set {
	set, item := new(Set), f.Item
	item.Kind = kind
	if f.of == nil { // the user has made the Feature
		return set
	}
	for _, n := range numbers {
		f.of.Named(geom.Kind(kind), n, f.Part, func(part, index int) {
			item.Part, item.Index = part, index
			set.Add(item)
		})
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
// edge, or the corners that an edge joins to a corner. They may be in other parts of its mesh.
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
