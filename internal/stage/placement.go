package stage

import (
	"github.com/vkpick/vkpick/internal/geom"
	"github.com/vkpick/vkpick/internal/spatial"
)

// A Tag is the scene's immutable record of where a placement is in its hierarchy.
type Tag interface {
	// Removed reports whether the placement has left the scene. It needs no lock.
	Removed() bool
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
	Tag        Tag
	World      spatial.Affine
	Mesh       *geom.Mesh // set by Stage.Dress, as is Emitted
	Emitted    *Emitted
	Transforms Vector[spatial.Affine] // of the instances, if there are any
	Overrides  map[int]Override       // by instance; set by Stage.Override

	// First is the ordinal of the placement's object, or of its first instance. Ordinals rise in
	// the order that breaks ties. Stage.Read sets it.
	First uint64

	Key, Mask                           uint64
	Hidden, Unpickable, Blocks, Overlay bool
}

// A Placement is one occurrence of a node. Stage.Touch puts it on the stage, and must follow each
// change to its fields.
type Placement struct {
	State
	Instances *Instances // nil for a single copy; set by Stage.SetInstances

	// Local and Bounds hold one copy in mesh space and all copies in the world. Stage.Read sets them.
	Local, Bounds spatial.Bounds

	index            *Index
	slot             uint32 // in the index
	row              int    // in the stage's table of states
	ordinals         uint64 // how many are reserved from First on; 0 until it has a row
	overridesEpoch   uint64 // when Overrides was last copied
	touched, removed bool
}

func (p *State) eachMesh(do func(*geom.Mesh)) {
	if p.Emitted == nil {
		do(p.Mesh)
		return
	}
	for _, m := range p.Emitted {
		do(m)
	}
}

func (p *Placement) measure() {
	p.Local, p.Bounds = spatial.EmptyBounds(), spatial.EmptyBounds()
	p.eachMesh(func(m *geom.Mesh) { p.Local.Join(m.Bounds()) })
	if p.Hidden || p.Local.Empty() {
		return
	}
	if p.Instances == nil {
		p.Bounds = p.Local.Mapped(&p.World)
		return
	}
	p.Instances.settle(p.Local)
	box, toWorld := p.Instances.Tree.Box(), p.World.Shifted(p.Instances.Origin)
	all := box.Bounds()
	p.Bounds = all.Mapped(&toWorld)
}

// Copies returns the half-open range of the placement's instances, where -1 is a single copy.
func (p *Placement) Copies() (first, end int) {
	if p.Instances == nil {
		return -1, 0
	}
	return 0, p.Transforms.Len()
}

// Transform returns the map from mesh space to the world for an instance, or -1.
func (p *State) Transform(instance int) spatial.Affine {
	if instance < 0 {
		return p.World
	}
	return p.World.After(p.Transforms.At(instance))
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
	return key, mask, !p.Hidden && !o.Hidden
}
