package stage

import (
	"github.com/go-gl/mathgl/mgl32"

	"github.com/vkpick/vkpick/internal/model/geom"
	"github.com/vkpick/vkpick/internal/model/spatial"
)

// A Record is one piece of one object, as it was when the query was made.
type Record struct {
	Piece
	Ref       Ref
	Group     *Group // the nearest, or nil
	Key, Mask uint64
	NodeIDs   *geom.IDSets   // the feature IDs of the node's instances, or nil
	ToEye     spatial.Affine // maps the part's positions to eye space
	Overlay   bool
	Unclipped bool
	Mirrored  bool

	// Fetched holds the part's positions as the device read them, if they are in the engine's buffer.
	Fetched []mgl32.Vec3
}

// Name sets the fields that identify a record: all but ToEye, Mirrored and Fetched.
func (r *Record) Name(s *State, instance int, piece *Piece) {
	r.Piece = *piece
	r.Ref = NewRef(s.Tag, instance)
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
	case s.Pivot != nil:
		r.ToEye = l.ToEye.After(new(s.Seen(instance, l)))
	case instance >= 0:
		r.ToEye = r.ToEye.After(s.Transforms.At(instance))
	}
	r.ToEye = r.ToEye.Shifted(r.Set.Part.Origin)
	r.Mirrored = r.ToEye.Mirrors()
}
