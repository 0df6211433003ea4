package cull

import (
	"github.com/go-gl/mathgl/mgl32"

	"github.com/vkpick/vkpick/internal/geom"
	"github.com/vkpick/vkpick/internal/residency"
	"github.com/vkpick/vkpick/internal/spatial"
	"github.com/vkpick/vkpick/internal/stage"
)

// A Filter says which primitives take part in a query.
type Filter struct {
	geom.Goal
	Section                            *stage.Section // nil unless cuts have caps and outlines
	Mask                               uint64
	CullAll, CullNone, SkipTranslucent bool
}

// Picks reports whether the query may pick an instance, and whether the instance takes part at all, if only to block
// others. instance is -1 for a placement without instances.
func (f *Filter) Picks(s *stage.State, instance int) (pickable, present bool) {
	_, mask, shown := s.Settings(instance)
	pickable = !s.Unpickable && mask&f.Mask != 0
	return pickable, shown && (pickable || s.Blocks)
}

// Ignores reports whether the query can neither pick any object of a placement nor be blocked by one.
func (f *Filter) Ignores(p *stage.Placement) bool {
	return p.Bounds.Empty() || !p.Blocks && (p.Unpickable || p.Mask&f.Mask == 0 && len(p.Overrides) == 0)
}

// skipped returns the flags that leave a piece out.
func (f *Filter) skipped() residency.Flags { return residency.Translucent.If(f.SkipTranslucent) }

// OneSided reports whether a piece's back faces are culled.
func (f *Filter) OneSided(p *stage.Piece) bool {
	return p.Set.Arity == 3 && !f.CullNone && (f.CullAll || p.Set.Part.OneSided)
}

// A Record is one piece of one object, as it was when the query was made.
type Record struct {
	stage.Piece
	Ref       stage.Ref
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
func (r *Record) Name(s *stage.State, instance int, piece *stage.Piece) {
	r.Piece, r.Ref, r.Overlay, r.Unclipped = *piece, stage.NewRef(s.Tag, instance), s.Overlay, s.Unclipped || piece.Cut()
	r.Key, r.Mask, _ = s.Settings(instance)
	r.NodeIDs = s.FeatureIDs
}

// IDs returns the lookup for the feature IDs of the record's object.
func (r *Record) IDs() geom.ObjectIDs {
	return geom.ObjectIDs{Mesh: r.Mesh, Node: r.NodeIDs, Instance: r.Ref.Instance()}
}

func (r *Record) place(s *stage.State, instance int, l *spatial.Lens) {
	switch r.ToEye = l.ToEye.After(&s.World); {
	case s.Pivot != nil:
		r.ToEye = l.ToEye.After(new(s.Seen(instance, l)))
	case instance >= 0:
		r.ToEye = r.ToEye.After(s.Transforms.At(instance))
	}
	r.ToEye = r.ToEye.Shifted(r.Set.Part.Origin)
	r.Mirrored = r.ToEye.Mirrors()
}
