package stage

import (
	"github.com/vkpick/vkpick/internal/model/geom"
	"github.com/vkpick/vkpick/internal/model/spatial"
)

// A Record is one piece of one object, as it was when the query was made.
type Record struct {
	Piece
	Ref       Ref
	Group     *Group // the nearest, or nil
	Key, Mask uint64
	Ordinal   uint64
	NodeIDs   *geom.IDSets   // the feature IDs of the node's instances, or nil
	ToEye     spatial.Affine // maps the part's positions to eye space
	Overlay   bool
	Unclipped bool
	Mirrored  bool

	// Fetched holds the primitives that the device has read back, if the positions are in the engine's buffer.
	Fetched *Fetched
	// Unplaced, unless nil, has the instance's matrix, which ToEye lacks until PlaceInstance.
	Unplaced *geom.InstanceBuffer
}

// Name sets the fields that identify a record: all but ToEye, Mirrored, Fetched and Unplaced.
func (r *Record) Name(s *State, instance int, piece *Piece) {
	r.Piece = *piece
	r.Ref = NewRef(s.Tag, instance)
	r.Ordinal = s.First + uint64(max(instance, 0))
	r.Group = s.Group
	r.Overlay = s.Overlay
	r.Unclipped = s.Unclipped || piece.Cut()
	r.Key, r.Mask, _ = s.Settings(instance)
	r.NodeIDs = s.FeatureIDs
}

// Forget drops the record's references to the scene.
func (r *Record) Forget() {
	r.Mesh, r.Set, r.Ref, r.Group, r.NodeIDs, r.Fetched = nil, nil, Ref{}, nil, nil, nil
}

// IDs returns the lookup for the feature IDs of the record's object.
func (r *Record) IDs() geom.ObjectIDs {
	return geom.ObjectIDs{Mesh: r.Mesh, Node: r.NodeIDs, Instance: r.Ref.Instance()}
}

// Place sets ToEye and Mirrored for a lens.
func (r *Record) Place(s *State, instance int, l *spatial.Lens) {
	r.ToEye = l.ToEye.After(&s.World)
	switch {
	case s.LentInstances() != nil:
		r.Unplaced = s.LentInstances()
		return
	case s.Pivot != nil:
		r.ToEye = l.ToEye.After(new(s.Seen(instance, l)))
	case instance >= 0:
		r.ToEye = r.ToEye.After(s.Transforms.At(instance))
	}
	r.placePart()
}

// PlaceInstance completes Place with the matrix that the device has read back.
func (r *Record) PlaceInstance(matrix *spatial.Affine) {
	r.ToEye, r.Unplaced = r.ToEye.After(matrix), nil
	r.placePart()
}

func (r *Record) placePart() {
	r.ToEye = r.ToEye.Shifted(r.Set.Part.Origin)
	r.Mirrored = r.ToEye.Mirrors()
}

// Corners is geom.Set.Corners, also where only the device had the indices.
func (r *Record) Corners(prim uint32) (a, b, c uint32) {
	if !r.Set.CornersLent() {
		return r.Set.Corners(prim)
	}
	vertices, _ := r.Fetched.Of(r.Set).At(prim)
	return vertices[0], vertices[1], vertices[2]
}
