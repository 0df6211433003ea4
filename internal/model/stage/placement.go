package stage

import (
	"slices"
	"sync/atomic"

	"github.com/vkpick/vkpick/internal/model/geom"
	"github.com/vkpick/vkpick/internal/model/spatial"
)

// A Tag is the scene's immutable record of where a placement is in its hierarchy.
type Tag interface {
	// Removed reports whether the placement has left the scene. It needs no lock.
	Removed() bool
	Occurrence() Occurrence
}

// An Occurrence is a place in the scene's hierarchy, which stays the same when it gets a new tag.
type Occurrence interface {
	// Now returns its current tag. It takes the read lock.
	Now() Tag
	// Contents returns its mesh without any pose, how many instances it has or -1, and whether it is in the scene. It
	// needs no lock.
	Contents() (mesh *geom.Mesh, instances int, present bool)
	// Watch returns a counter of its scene's, which from now on rises after each change to Contents.
	Watch() *atomic.Uint64
	// Placements visits its placement on a stage, if it has one, and with below its descendants' too. It needs the
	// lock.
	Placements(on *Stage, below bool, visit func(*Placement))
}

// A Ref names a placement, or one of its instances. It is the inside of a scene.Path.
type Ref struct {
	tag      Tag
	instance int // counted from 1, so that zero is the whole placement
}

// NewRef names an instance, or the whole placement if instance is -1.
func NewRef(tag Tag, instance int) Ref { return Ref{tag, instance + 1} }

// Tag returns the placement's tag, or nil for the zero Ref.
func (r Ref) Tag() Tag { return r.tag }

// Instance returns the instance, or -1.
func (r Ref) Instance() int { return r.instance - 1 }

// Emitted is what a custom node draws under each target.
type Emitted [geom.Targets]*geom.Mesh

// An Override changes one occurrence or instance.
type Override struct {
	Hidden bool
	HasKey bool
	Key    uint64
	Mask   uint64 // 0 leaves the mask
}

// A State is all that a query needs to know of a placement. A Snapshot holds a copy of each.
type State struct {
	// The fields that a move reads come first, to share cache lines with those of a Placement.
	Mesh    *geom.Mesh // set by Stage.SetMesh, as is Emitted
	Emitted *Emitted
	World   spatial.Affine
	Pivot   *Pivot // nil unless its place depends on the view

	Hidden, Unpickable, Blocks, Overlay bool
	Instanced                           bool // it has instances, which may be none; set by Stage.SetInstances
	Unclipped                           bool // section planes leave it whole
	OwnsPivot                           bool // each of its objects is turned or scaled about its own origin

	Tag        Tag
	Group      *Group                 // the nearest, or nil
	Transforms Vector[spatial.Affine] // of the instances, if there are any
	Overrides  map[int]Override       // by instance; set by Stage.Override
	Only       []int                  // unless nil, the instances that may be shown, in rising order
	FeatureIDs *geom.IDSets           // of the instances, or nil

	// First is the ordinal of the placement's object, or of its first instance. Ordinals rise in
	// the order that breaks ties. Stage.Read sets it.
	First uint64

	Key, Mask uint64
}

// A Placement is one occurrence of a node. Stage.Touch puts it on the stage, and must follow each
// change to its fields.
type Placement struct {
	Instances *Instances // nil for a single copy; set by Stage.SetInstances

	// Bounds holds all copies in the world, and Width is that of the widest line or point, in
	// pixels. Stage.Read sets them.
	Bounds spatial.Bounds
	Width  float32

	slot     uint32 // in the index
	index    *Index
	ordinals uint64 // how many are reserved from First on; 0 until it has a row

	touched, stale, moved, removed bool // it is on the list of that name; or, for removed, has left the stage
	listed                         bool // it is in Stage.pivoted

	State
	row            int    // in the stage's table of states
	overridesEpoch uint64 // when Overrides was last copied
}

func (p *State) eachMesh(do func(*geom.Mesh)) {
	if p.Emitted == nil && p.Mesh != nil {
		do(p.Mesh)
	}
	for i := 0; p.Emitted != nil && i < len(p.Emitted); i++ {
		if m := p.Emitted[i]; m != nil {
			do(m)
		}
	}
}

// Local returns the bounds of one copy, under any target.
func (p *State) Local() spatial.Bounds {
	local := p.Mesh.Bounds()
	if p.Emitted != nil {
		p.eachMesh(func(m *geom.Mesh) { local.Join(m.Bounds()) })
	}
	return local
}

// computeBounds sets Bounds and Width, and reports whether the placement belongs in an index.
func (p *Placement) computeBounds() bool {
	local, toWorld := p.Mesh.Bounds(), &p.World
	p.Width = p.Mesh.Width()
	if p.Emitted != nil {
		local = p.Local()
		p.eachMesh(func(m *geom.Mesh) { p.Width = max(p.Width, m.Width()) })
	}
	if p.Hidden || p.Pivot != nil || local.Empty() {
		p.Bounds = spatial.EmptyBounds()
		return false
	}
	if in := p.Instances; in != nil {
		in.updateTree(local)
		box, shifted := in.Tree.Box(), p.World.Shifted(in.Origin)
		local, toWorld = box.Bounds(), &shifted
	}
	p.Bounds.SetMapped(&local, toWorld)
	return !p.Bounds.Empty()
}

// Copies returns the half-open range of the placement's instances. Without instances it is [-1, 0).
func (p *State) Copies() (first, end int) {
	if !p.Instanced {
		return -1, 0
	}
	return 0, p.Transforms.Len()
}

// Transform returns the map from mesh space to the world. instance is -1 if the placement has no instances.
func (p *State) Transform(instance int) spatial.Affine {
	if instance < 0 {
		return p.World
	}
	return p.World.After(p.Transforms.At(instance))
}

// IDs returns the lookup for the feature IDs of an instance, or of -1 without instances. mesh is the one that hits
// name.
func (p *State) IDs(instance int, mesh *geom.Mesh) geom.ObjectIDs {
	return geom.ObjectIDs{Mesh: mesh, Node: p.FeatureIDs, Instance: instance}
}

// Settings returns the key and mask of an instance, and whether it is shown.
func (p *State) Settings(instance int) (key, mask uint64, shown bool) {
	key, mask = p.Key, p.Mask
	o := p.Overrides[instance]
	if o.HasKey {
		key = o.Key
	}
	if o.Mask != 0 {
		mask = o.Mask
	}
	shown = !p.Hidden && !o.Hidden
	if shown && p.Only != nil {
		_, shown = slices.BinarySearch(p.Only, instance)
	}
	return key, mask, shown
}
