package obj

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/scene/load/internal/draft"
	"github.com/vkpick/vkpick/scene/load/internal/scan"
)

// A texturing holds the vt statements, and the corners that name them.
type texturing struct {
	uvs []mgl32.Vec2
	// corners holds the vt that each corner of the current statement names, from 1, or 0.
	corners []int64
	scratch []mgl32.Vec2
	later   []laterUV
}

// A laterUV is a corner that names a vt before the file has given it.
type laterUV struct {
	list       *draft.Elements
	corner, vt int64
}

var noUV = mgl32.Vec2{float32(math.NaN()), float32(math.NaN())}

// textureVertex reads a vt, whose v is 0 if it is absent.
func (r *reader) textureVertex() {
	var p mgl64.Vec3
	for i := 0; r.More(); i++ {
		if x := r.attribute(); i < 2 {
			p[i] = x
		}
	}
	uv := mgl32.Vec2{float32(p[0]), float32(p[1])}
	if !draft.Usable(p) {
		uv = noUV
	}
	r.texture.uvs = draft.Push(r.texture.uvs, uv)
}

// addCorner takes what follows the vertex in a corner, such as "/2/3".
func (t *texturing) addCorner(rest []byte) {
	var vt int64
	if len(rest) > 1 {
		if n, after, ok := scan.Integer(rest[1:]); ok && (len(after) == 0 || after[0] == '/') {
			vt = n
		}
	}
	if vt < 0 { // it counts back from the latest
		vt += int64(len(t.uvs)) + 1
		if vt < 1 {
			vt = math.MaxInt64
		}
	}
	t.corners = append(t.corners, vt)
}

// add adds corners first to end of the current statement to a list, as one element.
func (r *reader) add(list *draft.Elements, number, first, end int) {
	t := &r.texture
	list.Add(number, r.corners[first:end]...)
	if slices.Contains(t.corners[first:end], 0) {
		return
	}
	t.scratch = t.scratch[:0]
	for i, vt := range t.corners[first:end] {
		if vt <= int64(len(t.uvs)) {
			t.scratch = append(t.scratch, t.uvs[vt-1])
			continue
		}
		corner := list.Corners() - (end - first) + i
		t.later = draft.Push(t.later, laterUV{list, int64(corner), vt})
		t.scratch = append(t.scratch, noUV)
	}
	list.AddUVs(t.scratch...)
}

// finish resolves the corners that named a vt before the file gave it.
func (t *texturing) finish(in *draft.Input) {
	for _, l := range t.later {
		if l.vt <= int64(len(t.uvs)) {
			l.list.SetUV(int(l.corner), t.uvs[l.vt-1])
		} else {
			in.Warn("a corner names a texture coordinate that is not among the file's %d, so its element has none", len(t.uvs))
		}
	}
}
