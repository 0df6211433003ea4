package geom

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"sync"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/vkpick/vkpick/internal/model/spatial"
)

// NoID stands where there is no feature ID.
const NoID = math.MaxUint32

// An IDTexture has a feature ID for each texel.
type IDTexture struct {
	texelGrid
	ids []uint32 // row by row

	listing sync.Once
	values  []uint32
}

// NewIDTexture returns a texture of ids, given row by row. It keeps the slice.
func NewIDTexture(ids []uint32, width int, wrapU, wrapV Wrap) (*IDTexture, error) {
	switch {
	case width < 1 || len(ids) == 0 || len(ids)%width != 0:
		return nil, fmt.Errorf("%d IDs do not make whole rows of %d", len(ids), width)
	case max(width, len(ids)/width) > MaxCutoutSize:
		return nil, fmt.Errorf("it is %dx%d, and a side may have %d texels", width, len(ids)/width, MaxCutoutSize)
	case wrapU > Mirror || wrapV > Mirror:
		return nil, fmt.Errorf("unknown Wrap %d", max(wrapU, wrapV))
	}
	return &IDTexture{texelGrid: texelGrid{width, len(ids) / width, [2]Wrap{wrapU, wrapV}}, ids: ids}, nil
}

func distinctIDs(ids []uint32) []uint32 {
	seen := map[uint32]bool{}
	for i, id := range ids {
		if i == 0 || id != ids[i-1] {
			seen[id] = true
		}
	}
	return slices.Sorted(maps.Keys(seen))
}

// Texel implements spatial.Texture.
func (t *IDTexture) Texel(x, y int) uint32 { return t.ids[t.index(x, y)] }

// Values implements spatial.Texture. The first call reads every texel.
func (t *IDTexture) Values() []uint32 {
	t.listing.Do(func() { t.values = distinctIDs(t.ids) })
	return t.values
}

// An IDSet gives feature IDs to the vertices or texels of a part, or to the instances of a node.
type IDSet struct {
	Label   string
	Key     uint64
	IDs     []uint32
	Texture *IDTexture
	UVs     []mgl32.Vec2

	uniform bool // all of IDs are the same
}

// IDSets are all the sets of feature IDs of a part or a node.
type IDSets []IDSet

// Check validates the sets for count vertices or instances, and prepares them for use. Noun names those things
// in errors.
func (sets IDSets) Check(count int, noun string) error {
	labels := map[string]bool{}
	for i := range sets {
		s := &sets[i]
		if err := s.check(count, noun); err != nil {
			return fmt.Errorf("FeatureIDs %d: %w", i, err)
		}
		if labels[s.Label] {
			return fmt.Errorf("two sets of FeatureIDs have the Label %q", s.Label)
		}
		labels[s.Label] = true
		s.uniform = len(s.IDs) > 0 && !slices.ContainsFunc(s.IDs, func(id uint32) bool { return id != s.IDs[0] })
	}
	return nil
}

func (s *IDSet) check(count int, noun string) error {
	switch {
	case s.Texture == nil && len(s.IDs) != count:
		return fmt.Errorf("%d IDs for %d %s", len(s.IDs), count, noun)
	case s.Texture == nil && len(s.UVs) > 0:
		return errors.New("it has UVs, but no Texture")
	case s.Texture == nil:
		return nil
	case len(s.IDs) > 0:
		return errors.New("both IDs and Texture are set: choose one")
	case len(s.Texture.ids) == 0:
		return errors.New("the Texture was not made by NewFeatureIDTexture")
	case len(s.UVs) != count:
		return fmt.Errorf("%d UVs for %d %s", len(s.UVs), count, noun)
	}
	return checkUVs(s.UVs)
}

// labelled returns the set that has a label, or the first if the label is empty, or nil.
func (sets IDSets) labelled(label string) *IDSet {
	for i := range sets {
		if label == "" || sets[i].Label == label {
			return &sets[i]
		}
	}
	return nil
}

// Texels returns where the corners of a primitive are in the texture, counted in texels.
func (s *IDSet) Texels(of *Set, prim uint32) spatial.Texturing {
	i, j, k := of.Corners(prim)
	return s.Texture.Texturing(spread(s.UVs[i], s.UVs[j], s.UVs[k]))
}

// ObjectIDs finds the feature IDs of one object.
type ObjectIDs struct {
	Mesh     *Mesh
	Node     *IDSets // of the node's instances; may be nil
	Instance int     // -1 for a single copy
}

// PartIDs are the feature IDs that apply to one part of an object.
type PartIDs struct {
	// Set is nil if there are none.
	Set *IDSet
	// Only is the ID of the whole part, unless it Varies. It may be NoID.
	Only   uint32
	Varies bool
}

// Part returns a part's IDs under a label, or under the first label if that is empty. The node's IDs take
// precedence over the part's.
func (o ObjectIDs) Part(part int, label string) PartIDs {
	if o.Node != nil {
		if s, i := o.Node.labelled(label), max(o.Instance, 0); s != nil && i < len(s.IDs) {
			return PartIDs{Set: s, Only: s.IDs[i]}
		}
	}
	s := o.Mesh.Rest().parts[part].FeatureIDs.labelled(label)
	if s != nil && s.uniform {
		return PartIDs{Set: s, Only: s.IDs[0]}
	}
	return PartIDs{Set: s, Only: NoID, Varies: s != nil}
}

// Whole returns the IDs of the whole object. Only is NoID unless every part has the same single ID.
func (o ObjectIDs) Whole(label string) PartIDs {
	first := o.Part(0, label)
	for part := 1; part < len(o.Mesh.Rest().parts) && first.Only != NoID; part++ {
		switch next := o.Part(part, label); {
		case next.Set == first.Set: // the node's
			return first
		case next.Only != first.Only || next.Set.Label != first.Set.Label:
			first.Only = NoID
		}
	}
	return PartIDs{Set: first.Set, Only: first.Only}
}

// Of returns the ID of a primitive, which may be NoID, and whether it has that ID all over.
func (p *PartIDs) Of(s *Set, prim uint32) (id uint32, single bool) {
	switch {
	case !p.Varies:
		return p.Only, true
	case s.Part.Cut != nil:
		vertex, _, _ := s.Corners(prim)
		return s.Part.Cut.id(vertex, p.Set.Label), true
	case p.Set.Texture != nil && s.Arity > 1:
		return NoID, false
	case p.Set.Texture != nil:
		point := p.Set.Texels(s, prim)
		return p.Set.Texture.Texel(texelAt(point.U, spatial.Vec{1}), texelAt(point.V, spatial.Vec{1})), true
	}
	i, j, k := s.Corners(prim)
	ids := p.Set.IDs
	return ids[i], [2]uint32{ids[j], ids[k]} == [2]uint32{ids[i], ids[i]}
}

// At returns the ID at a point of a primitive: that of its texel, or of the corner with the most weight.
func (p *PartIDs) At(s *Set, prim uint32, weights spatial.Vec) uint32 {
	if id, single := p.Of(s, prim); single {
		return id
	}
	if t := p.Set.Texture; t != nil {
		corners := p.Set.Texels(s, prim)
		return t.Texel(texelAt(corners.U, weights), texelAt(corners.V, weights))
	}
	var corners [3]uint32
	corners[0], corners[1], corners[2] = s.Corners(prim)
	return p.Set.IDs[corners[max(slices.Index(weights[:], slices.Max(weights[:])), 0)]]
}

// texelAt returns the texel that a point of a primitive is in. A point on the primitive's far edge is kept
// within the primitive's texels.
func texelAt(corners, weights spatial.Vec) int {
	const most = 1 << 52
	first := math.Floor(slices.Min(corners[:]))
	last := max(math.Ceil(slices.Max(corners[:]))-1, first)
	return int(max(min(max(math.Floor(corners.Dot(weights)), first), last, most), -most))
}
