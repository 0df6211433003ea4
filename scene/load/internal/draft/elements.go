package draft

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/vkpick/vkpick/scene"
)

// NonFinite is the warning for NaN or infinite coordinates, which scanners and meshers write where they have no
// position.
const NonFinite = "an element with a coordinate that is NaN or infinite is left out"

// Push is append with a capacity that doubles, which copies a long list less often.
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
	corners []uint32     // nil while all faces are triangles
	numbers []uint32     // nil while each element's number is its place
	uvs     []mgl32.Vec2 // of the first corners; NaN where one has none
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

// ElementsOf returns the elements of a part that has no polygons and no numbers.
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

// Without returns the elements that have no bad vertex. They keep their numbers.
func (e *Elements) Without(bad func(vertex uint32) bool) *Elements {
	kept, first := &Elements{Shape: e.Shape}, 0
	for i := range e.Count {
		end, number := first+e.cornersOf(i), i
		if e.numbers != nil {
			number = int(e.numbers[i])
		}
		if !slices.ContainsFunc(e.indices[first:end], bad) {
			kept.Add(number, e.indices[first:end]...)
			if end <= len(e.uvs) {
				kept.AddUVs(e.uvs[first:end]...)
			}
		}
		first = end
	}
	return kept
}

// Fill moves the elements into a part, and returns the subset of the file's vertices that they use.
func (e *Elements) Fill(p *scene.Part, c *Compactor, vertices int) (Subset, error) {
	p.Shape, p.Indices, p.Corners, p.Numbers = e.Shape, e.indices, e.corners, e.numbers
	return c.Compact(e.indices, vertices)
}

// AddUVs gives each corner of the last element a texture coordinate. Without it, the element has none.
func (e *Elements) AddUVs(uvs ...mgl32.Vec2) {
	e.padUVs(len(e.indices) - len(uvs))
	for _, uv := range uvs {
		e.uvs = Push(e.uvs, uv)
	}
}

// Corners returns the number of corners of all the elements.
func (e *Elements) Corners() int { return len(e.indices) }

// SetUV changes a texture coordinate that AddUVs has given.
func (e *Elements) SetUV(corner int, uv mgl32.Vec2) { e.uvs[corner] = uv }

func (e *Elements) padUVs(corners int) {
	for nan := float32(math.NaN()); len(e.uvs) < corners; {
		e.uvs = Push(e.uvs, mgl32.Vec2{nan, nan})
	}
}

// shareUVs returns the texture coordinates by vertex if all the corners of each vertex agree, and otherwise by
// corner. It follows Fill.
func (e *Elements) shareUVs(vertices int) (byVertex, byCorner []mgl32.Vec2) {
	e.padUVs(len(e.indices))
	byVertex = make([]mgl32.Vec2, vertices)
	for i, v := range e.indices {
		byVertex[v] = e.uvs[i]
	}
	for i, v := range e.indices {
		if byVertex[v] != e.uvs[i] { // always true of NaN
			return nil, e.uvs
		}
	}
	return byVertex, nil
}
