package draft

import (
	"errors"
	"image/color"
	"slices"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/scene"
)

// Unplaced is the warning for what scanners and meshers write where they have no position.
const Unplaced = "an element with a coordinate that is NaN or infinite is left out"

// Push is append with room that doubles, which copies a long list less often.
func Push[T any](list []T, item T) []T {
	if len(list) == cap(list) {
		list = slices.Grow(list, len(list))
	}
	return append(list, item)
}

// Elements collects faces, segments or points. The zero value collects faces.
type Elements struct {
	Shape scene.Shape
	Count int

	indices []uint32
	corners []uint32 // nil while all faces are triangles
	numbers []uint32 // nil while each element's number is its place
}

// Reserve makes room for more corners.
func (e *Elements) Reserve(corners int) { e.indices = slices.Grow(e.indices, corners) }

// Add appends the element that has a number in the file.
func (e *Elements) Add(number int, corners ...uint32) {
	if len(corners) > 3 && e.Shape == scene.Triangles {
		e.Shape, e.corners = scene.Polygons, slices.Repeat([]uint32{3}, e.Count)
	}
	if e.Shape == scene.Polygons {
		e.corners = Push(e.corners, uint32(len(corners)))
	}
	if e.numbers == nil && number != e.Count {
		e.numbers = make([]uint32, e.Count)
		for i := range e.numbers {
			e.numbers[i] = uint32(i)
		}
	}
	if e.numbers != nil {
		e.numbers = Push(e.numbers, uint32(number))
	}
	for _, v := range corners {
		e.indices = Push(e.indices, v)
	}
	e.Count++
}

// ElementsOf returns those of a part that has no polygons and no numbers.
func ElementsOf(p *scene.Part) *Elements {
	e := &Elements{Shape: p.Shape, indices: p.Indices}
	for v := 0; p.Indices == nil && v < len(p.Positions); v++ {
		e.indices = Push(e.indices, uint32(v))
	}
	e.Count = len(e.indices) / e.cornersOf(0)
	return e
}

func (e *Elements) cornersOf(element int) int {
	switch e.Shape {
	case scene.Polygons:
		return int(e.corners[element])
	case scene.Points:
		return 1
	case scene.Lines:
		return 2
	}
	return 3
}

// Without returns the elements that have no vertex which is bad. They keep their numbers.
func (e *Elements) Without(bad func(vertex uint32) bool) *Elements {
	kept, first := &Elements{Shape: e.Shape}, 0
	for i := range e.Count {
		end, number := first+e.cornersOf(i), i
		if e.numbers != nil {
			number = int(e.numbers[i])
		}
		if !slices.ContainsFunc(e.indices[first:end], bad) {
			kept.Add(number, e.indices[first:end]...)
		}
		first = end
	}
	return kept
}

// Fill gives a part the elements, which it uses up, and returns which of some vertices they name.
func (e *Elements) Fill(p *scene.Part, c *Compactor, vertices int) (Subset, error) {
	p.Shape, p.Indices, p.Corners, p.Numbers = e.Shape, e.indices, e.corners, e.numbers
	return c.Compact(e.indices, vertices)
}

// Vertices are a file's vertices, which its parts share.
type Vertices struct {
	Positions []mgl64.Vec3
	Colors    []color.NRGBA // nil, or one for each
	UVs       []mgl32.Vec2  // nil, or one for each

	flaws     map[int]error
	compactor Compactor
}

// Flaw notes why the next vertex has no usable position. It is an error only if a part uses it.
func (v *Vertices) Flaw(in *Input, why error) {
	const most = 1 << 12 // later ones get a plainer error
	if v.flaws == nil {
		v.flaws = map[int]error{}
	}
	if len(v.flaws) < most {
		v.flaws[len(v.Positions)] = why
	}
	in.Warn("%v, in a vertex that nothing uses", why)
}

// Part makes a part of elements, which it uses up, and of the vertices that they name.
func (v *Vertices) Part(e *Elements) (scene.Part, error) {
	subset, err := v.compactor.Compact(e.indices, len(v.Positions))
	if err != nil {
		return scene.Part{}, err
	}
	return v.part(scene.Part{Shape: e.Shape, Indices: e.indices, Corners: e.corners, Numbers: e.numbers}, subset)
}

// Cloud makes a part with a point on each vertex of a subset.
func (v *Vertices) Cloud(s Subset) (scene.Part, error) {
	return v.part(scene.Part{Shape: scene.Points, Numbers: s.Numbers}, s)
}

func (v *Vertices) part(p scene.Part, s Subset) (_ scene.Part, err error) {
	p.VertexNumbers, p.Colors, p.UVs = s.Numbers, Gather(v.Colors, s), Gather(v.UVs, s)
	p.Positions, p.Origin, err = Narrow(v.Positions, s)
	if bad, ok := errors.AsType[*UnusableError](err); ok && v.flaws[bad.Vertex] != nil {
		err = v.flaws[bad.Vertex]
	}
	return p, err
}
