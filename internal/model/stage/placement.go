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
	// Number returns the scene.Path.Number of an instance, or of -1 for the whole placement. It needs no lock.
	Number(instance int) int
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
	// Survey visits it and all below it that is in the scene, in the order of the hierarchy. It takes the read lock.
	Survey(visit func(*Entry))
	// Placements visits its placement on a stage, if it has one, and with below its descendants' too. It needs the
	// lock.
	Placements(on *Stage, below bool, visit func(*Placement))
}

// An Entry describes an occurrence, until the visit that it is given to returns.
type Entry struct {
	Tag            Tag
	Parent         Occurrence // nil for the root
	Name, Identity string
	Key            uint64
	Local, World   spatial.Affine
	Mesh           *geom.Mesh              // without any pose; nil if there is none
	Instances      *Vector[spatial.Affine] // nil if there are none
	Custom         bool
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

// Number returns the object's scene.Path.Number, or -1. Unlike its ordinal, that never changes.
func (r Ref) Number() int {
	if r.tag == nil {
		return -1
	}
	return r.tag.Number(r.Instance())
}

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
	*Rare            // never nil: see NothingRare
	Mesh  *geom.Mesh // set by Stage.SetMesh

	Hidden, Unpickable, Blocks, Overlay bool
	Instanced                           bool // it has instances, which may be none; set by Stage.SetInstances
	Unclipped                           bool // section planes leave it whole
	OwnsPivot                           bool // each of its objects is turned or scaled about its own origin

	World spatial.Affine
	Tag   Tag
	Group *Group // the nearest, or nil

	// First is the ordinal of the placement's object, or of its first instance. Ordinals rise in
	// the order that breaks ties. Stage.Read sets it.
	First uint64

	Key, Mask uint64
}

// Rare is the fields of a State that most do not need. States share it, so a change makes a new one: write its fields
// only through the setters of Stage and Placement.
type Rare struct {
	Emitted *Emitted
	Pivot   *Pivot // nil unless its place depends on the view
	// Instances is nil for a single copy. It changes with the stage, so in a snapshot read only Transforms.
	Instances  *Instances
	Transforms Vector[spatial.Affine] // of the instances, if there are any
	Overrides  map[int]Override       // by instance
	Only       []int                  // unless nil, the instances that may be shown, in rising order
	FeatureIDs *geom.IDSets           // of the instances, or nil

	overridesEpoch uint64         // when Overrides was last copied
	instanceMasks  *instanceMasks // changes with the stage; nil unless an override has had a mask
}

// NothingRare is the Rare of a new State.
var NothingRare = new(Rare)

// A Placement is one occurrence of a node. Stage.Touch puts it on the stage, and must follow each
// change to its fields.
type Placement struct {
	slot  uint32    // in the index
	row   uint32    // in the stage's table of states
	index indexKind // the one that holds it

	touched, stale, removed bool // it is on the list of that name; or, for removed, has left the stage
	pivoted                 bool // Stage.pivots has it
	numbered                bool // it has a row, and ordinals
	bounded                 bool // Bounds is not empty

	State
}

// newRare gives the placement a copy of its rare fields, for writing.
func (p *Placement) newRare() *Rare {
	p.Rare = new(*p.Rare)
	return p.Rare
}

// SetPivot changes Pivot.
func (p *Placement) SetPivot(pivot *Pivot) {
	if p.Pivot != pivot {
		p.newRare().Pivot = pivot
	}
}

// SetFeatureIDs changes FeatureIDs.
func (p *Placement) SetFeatureIDs(ids *geom.IDSets) {
	if p.FeatureIDs != ids {
		p.newRare().FeatureIDs = ids
	}
}

// SetOnly changes Only to a list that is nil or not empty, and never changes.
func (p *Placement) SetOnly(only []int) {
	if len(only) != len(p.Only) || only != nil && &only[0] != &p.Only[0] {
		p.newRare().Only = only
	}
}

// OnStage reports whether the placement has been touched, and not removed.
func (p *Placement) OnStage() bool { return (p.touched || p.numbered) && !p.removed }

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

// Width returns that of the placement's widest line or point, in pixels.
func (p *State) Width() float32 {
	width := p.Mesh.Width()
	if p.Emitted != nil {
		p.eachMesh(func(m *geom.Mesh) { width = max(width, m.Width()) })
	}
	return width
}

// Empty reports whether Bounds is empty. The stage must be between Read and Done.
func (p *Placement) Empty() bool { return !p.bounded }

// Bounds returns a box in the world round all copies. It is empty unless the placement belongs in an index. The stage
// must be between Read and Done.
func (p *Placement) Bounds() (bounds spatial.Bounds) {
	if !p.bounded {
		return spatial.EmptyBounds()
	}
	local, toWorld := p.Local(), &p.World
	if in := p.Instances; in != nil {
		box, shifted := in.Tree.Box(), p.World.Shifted(in.Origin)
		local, toWorld = box.Bounds(), &shifted
	}
	bounds.SetMapped(&local, toWorld)
	return bounds
}

// updateBounds readies Bounds after a change, and returns it.
func (p *Placement) updateBounds() spatial.Bounds {
	p.bounded = !p.Hidden && p.Pivot == nil
	if p.bounded && p.Instances != nil {
		local := p.Local()
		p.bounded = !local.Empty()
		if p.bounded {
			p.Instances.updateTree(local)
			p.fitInstanceMasks()
		}
	}
	bounds := p.Bounds()
	p.bounded = !bounds.Empty()
	return bounds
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
