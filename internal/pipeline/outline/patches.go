package outline

import (
	"math"

	"github.com/vkpick/vkpick/internal/device/script"
	"github.com/vkpick/vkpick/internal/model/geom"
	"github.com/vkpick/vkpick/internal/model/itemset"
	"github.com/vkpick/vkpick/internal/model/spatial"
	"github.com/vkpick/vkpick/internal/model/stage"
)

// A patch is a triangle of which only a part has a highlighted feature ID.
type patch struct {
	number uint64 // as cull.RowNumber makes it
	// At a pixel (x, y), a corner's weight is in proportion to the product of its vector with (x, y, 1).
	weights [3][3]float32
	// If the IDs are by vertex, corners has a bit for each corner that is highlighted. If they come from a texture, u
	// and v place the corners in it.
	corners uint32
	u, v    [3]float32
}

// A patcher gathers the patches of one highlight's feature IDs with one label.
type patcher struct {
	View
	style   uint32
	objects objectSet
	groups  []*patchGroup
	groupOf map[*geom.Cutout]*patchGroup
}

// A patchGroup is the patches that share a cutout, which keeps the highlighted texels. It is nil for IDs by vertex.
type patchGroup struct {
	cutout  *geom.Cutout
	patches []patch
}

// divisible reports whether a part of one of a share's primitives can be shown alone.
func divisible(s *itemset.Share) bool { return s.Set.Arity == 3 && s.Set.Part.Buffer == nil }

// partsOfTriangles finds the patches of the highlight with an index.
func partsOfTriangles(v View, h *Highlight, index int, label string) *patcher {
	t := &patcher{View: v, style: styleOf(h, index), objects: objectSet{}, groupOf: map[*geom.Cutout]*patchGroup{}}
	for g := range itemset.Unordered(h.Set) {
		if g.Kind == geom.FeatureID && g.Label == label {
			g.Occurrence.Placements(v.Stage, false, func(p *stage.Placement) { t.addObject(p, g) })
		}
	}
	return t
}

func (t *patcher) addObject(p *stage.Placement, g *itemset.Group) {
	if p.Hidden {
		return
	}
	for s := range g.Shares(p, t.Section) {
		if len(s.Partly) == 0 || !divisible(s) {
			continue
		}
		toEye := t.Lens.ToEye.After(new(p.Seen(g.Instance, t.Lens)))
		toEye = toEye.Shifted(s.Set.Part.Origin)
		group := t.group(s.Texels)
		for _, at := range s.Partly {
			made := t.patchOf(&toEye, g, s, s.Set.Clusters().Order[at])
			made.number = startOf(p, g, s) + uint64(at)
			group.patches = append(group.patches, made)
		}
		t.objects.add(p, g.Instance, g.Instance+1)
	}
}

func (t *patcher) group(c *geom.Cutout) *patchGroup {
	if t.groupOf[c] == nil {
		t.groupOf[c] = &patchGroup{cutout: c}
		t.groups = append(t.groups, t.groupOf[c])
	}
	return t.groupOf[c]
}

func (t *patcher) patchOf(toEye *spatial.Affine, g *itemset.Group, s *itemset.Share, primitive uint32) (p patch) {
	var pixels [3]spatial.Vec // homogeneous: x, y and w
	a, b, c := s.Set.Corners(primitive)
	for i, vertex := range [3]uint32{a, b, c} {
		eye := toEye.Point(s.Set.Part.At(vertex))
		pixels[i] = spatial.Vec{t.Lens.X.At(eye), t.Lens.Y.At(eye), t.Lens.W.At(eye)}
		if s.Texels == nil {
			p.corners |= script.Bit(g.HasID(s.IDs.Set.IDs[vertex])) << i
		} else {
			p.u[i], p.v[i] = s.IDs.Set.UVs[vertex].Elem()
		}
	}
	p.weights = weightsOf(&pixels)
	return p
}

// weightsOf returns patch.weights for a triangle on screen, scaled to fit float32.
func weightsOf(pixels *[3]spatial.Vec) (scaled [3][3]float32) {
	var weights [3]spatial.Vec
	largest := math.SmallestNonzeroFloat64
	for i := range weights {
		weights[i] = pixels[(i+1)%3].Cross(pixels[(i+2)%3])
		largest = max(largest, weights[i].Len())
	}
	for i, w := range weights {
		scaled[i] = [3]float32{float32(w[0] / largest), float32(w[1] / largest), float32(w[2] / largest)}
	}
	return scaled
}
