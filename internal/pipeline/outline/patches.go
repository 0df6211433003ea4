package outline

import (
	"iter"
	"math"
	"slices"

	"github.com/vkpick/vkpick/internal/device/script"
	"github.com/vkpick/vkpick/internal/model/geom"
	"github.com/vkpick/vkpick/internal/model/itemset"
	"github.com/vkpick/vkpick/internal/model/spatial"
	"github.com/vkpick/vkpick/internal/model/stage"
)

// Patches describe the triangles of which only a part has a highlighted feature ID, for patches.glsl.
type Patches struct {
	lens    *spatial.Lens
	label   string
	words   []uint32
	cutouts map[*geom.Cutout]uint32 // the offset of each cutout in words
}

func newPatches(lens *spatial.Lens, label string) *Patches {
	return &Patches{lens: lens, label: label, words: make([]uint32, 4), cutouts: map[*geom.Cutout]uint32{}} // offset 0 means none
}

// idLabels returns the distinct labels of a highlight's feature IDs, sorted.
func idLabels(h *Highlight) (labels []string) {
	for g := range itemset.Unordered(h.Set) {
		if g.Kind == geom.FeatureID && !slices.Contains(labels, g.Label) {
			labels = append(labels, g.Label)
		}
	}
	slices.Sort(labels)
	return labels
}

// divisible reports whether a part of one of a share's primitives can be shown alone.
func divisible(s *itemset.Share) bool { return s.Set.Arity == 3 && s.Set.Part.Buffer == nil }

// add appends a patch for each triangle that a share holds only partly. It yields the triangle's position in
// its set, and the patch's offset in texels.
func (t *Patches) add(p *stage.Placement, g *itemset.Group, s *itemset.Share, style uint32) iter.Seq2[uint32, uint32] {
	return func(yield func(uint32, uint32) bool) {
		if s.Partly == nil {
			return
		}
		toEye := t.lens.ToEye.After(new(p.Seen(g.Instance, t.lens)))
		toEye = toEye.Shifted(s.Set.Part.Origin)
		cutout := t.cutoutAt(s.Texels)
		for _, at := range s.Partly {
			place := uint32(len(t.words) / 4)
			if t.addTriangle(&toEye, g, s, s.Set.Clusters().Order[at], style, cutout); !yield(at, place) {
				return
			}
		}
	}
}

// cutoutAt returns the word offset of a cutout, appending it on first use, or 0 for nil.
func (t *Patches) cutoutAt(c *geom.Cutout) uint32 {
	if c != nil && t.cutouts[c] == 0 {
		t.cutouts[c], t.words = uint32(len(t.words)), c.AppendWords(t.words)
		t.words = append(t.words, make([]uint32, -len(t.words)&3)...)
	}
	return t.cutouts[c]
}

func (t *Patches) addTriangle(toEye *spatial.Affine, g *itemset.Group, s *itemset.Share, prim, style, cutout uint32) {
	var corners [3]uint32
	var pixels, weights [3]spatial.Vec // pixels are homogeneous: x, y and w
	corners[0], corners[1], corners[2] = s.Set.Corners(prim)
	chosen, largest := uint32(0), math.SmallestNonzeroFloat64
	for i, v := range corners {
		eye := toEye.Point(s.Set.Part.At(v))
		if pixels[i] = (spatial.Vec{t.lens.X.At(eye), t.lens.Y.At(eye), t.lens.W.At(eye)}); cutout == 0 {
			chosen |= script.Bit(g.HasID(s.IDs.Set.IDs[v])) << i
		}
	}
	// At a pixel (x, y), a corner's weight is in proportion to the product of its vector with (x, y, 1).
	for i := range weights {
		weights[i] = pixels[(i+1)%3].Cross(pixels[(i+2)%3])
		largest = max(largest, weights[i].Len())
	}
	for i, last := range [3]uint32{style, chosen, cutout} {
		t.words = append(script.AppendFloats(t.words, weights[i][0]/largest, weights[i][1]/largest, weights[i][2]/largest), last)
	}
	for axis := 0; axis < 2 && cutout != 0; axis++ {
		uvs := s.IDs.Set.UVs
		t.words = script.AppendFloats(t.words, float64(uvs[corners[0]][axis]), float64(uvs[corners[1]][axis]), float64(uvs[corners[2]][axis]), 0)
	}
}

// Append writes the patches to a script's input. A nil receiver writes nothing.
func (t *Patches) Append(s *script.Script) script.Range {
	if t == nil {
		return script.Range{}
	}
	at := s.Align()
	s.Input = append(s.Input, t.words...)
	return s.Given(at)
}
