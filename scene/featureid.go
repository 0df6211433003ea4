package scene

import (
	"errors"
	"fmt"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/vkpick/vkpick/internal/model/geom"
)

// NoFeatureID marks a vertex, texel or instance that has no feature ID.
const NoFeatureID = geom.NoID

// A FeatureIDSet numbers the things that one mesh or node holds, such as the buildings of a tile. It has
// either IDs or a Texture. docs/feature-ids.md has the rules.
type FeatureIDSet struct {
	// Label tells the sets of a part or a node apart. Sets of one object that share it number the same things.
	Label string
	// Key is the user's own number for the set, such as that of a table. Hits carry it.
	Key uint64
	// IDs holds an ID for each vertex of a part. For a node it holds an ID for each instance, or just one if there
	// are no instances.
	IDs []uint32
	// Texture holds an ID for each texel. UVs, one for each vertex, map it onto a part.
	Texture *FeatureIDTexture
	UVs     []mgl32.Vec2
}

// A FeatureID is one ID, with the Label and Key of its set.
type FeatureID struct {
	ID    int
	Label string
	Key   uint64
}

// A FeatureIDTexture is an image of feature IDs. Parts may share one.
type FeatureIDTexture geom.IDTexture

// NewFeatureIDTexture makes a texture of a copy of ids, which holds rows of width texels. UV (0, 0) is the corner of
// the first texel, and texels are not filtered.
func NewFeatureIDTexture(ids []uint32, width int, wrapU, wrapV Wrap) (*FeatureIDTexture, error) {
	t, err := geom.NewIDTexture(slices.Clone(ids), width, geom.Wrap(wrapU), geom.Wrap(wrapV))
	if err != nil {
		return nil, fmt.Errorf("feature ID texture: %w", err)
	}
	return (*FeatureIDTexture)(t), nil
}

// copyIDSets returns a deep copy of sets, or nil if there are none.
func copyIDSets(sets []FeatureIDSet) (copies geom.IDSets) {
	for _, s := range sets {
		copies = append(copies, geom.IDSet{
			Label: s.Label, Key: s.Key, IDs: cloneOrNil(s.IDs),
			Texture: (*geom.IDTexture)(s.Texture), UVs: cloneOrNil(s.UVs),
		})
	}
	return copies
}

// viewIDSets converts sets to the public type, sharing their slices.
func viewIDSets(sets geom.IDSets) (views []FeatureIDSet) {
	for _, s := range sets {
		views = append(views, FeatureIDSet{s.Label, s.Key, s.IDs, (*FeatureIDTexture)(s.Texture), s.UVs})
	}
	return views
}

// newNodeIDs checks a node's sets against its number of objects, and copies them. It returns nil if there are none.
func newNodeIDs(sets []FeatureIDSet, objects int) (*geom.IDSets, error) {
	if len(sets) == 0 {
		return nil, nil
	}
	if slices.ContainsFunc(sets, func(s FeatureIDSet) bool { return s.Texture != nil }) {
		return nil, errors.New("a node's FeatureIDs cannot have a Texture: give that to a part")
	}
	copies := copyIDSets(sets)
	return &copies, copies.Check(objects, "objects")
}

// objectCount returns the number of objects in each occurrence: the instances, or 1 if the node is not instanced.
func (n *Node) objectCount() int {
	if n.instances == nil {
		return 1
	}
	return n.instanceCount()
}

// SetFeatureIDs replaces [Spec.FeatureIDs].
func (n *Node) SetFeatureIDs(sets ...FeatureIDSet) error {
	return n.locked(func() error {
		ids, err := newNodeIDs(sets, n.objectCount())
		if err == nil {
			n.own().featureIDs = ids
			n.refresh(nodeOnly)
		}
		return err
	})
}

// currentFeatureIDs returns a copy of the node's sets, with one ID for each object that it has now.
func (n *Node) currentFeatureIDs() (sets []FeatureIDSet) {
	if n.featureIDs != nil {
		sets = viewIDSets(*n.featureIDs)
	}
	for i := range sets {
		ids := slices.Repeat([]uint32{NoFeatureID}, n.objectCount())
		copy(ids, sets[i].IDs)
		sets[i].IDs = ids
	}
	return sets
}
