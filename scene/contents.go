package scene

import (
	"sync/atomic"

	"github.com/vkpick/vkpick/internal/model/geom"
	"github.com/vkpick/vkpick/internal/model/stage"
)

// contents is a copy of what sets need to know of an occurrence. They read it without the lock, as they are used both
// within queries and outside them.
type contents struct {
	mesh   atomic.Pointer[geom.Mesh]
	copies atomic.Uint32 // one more than the number of instances, or 0 without instances
	flags  atomic.Uint32
	number atomic.Int64 // one more than the Path.Number of its first object, or 0
}

// The flags of contents.
const (
	isInScene uint32 = 1 << iota // it has been added and not dropped, though it may be withdrawn
	isWithdrawn
	isWatched // some set has held the occurrence
	hasRuns   // its numberRuns are set, and so its rare fields are its own for good
)

func (o *occurrence) has(flag uint32) bool { return o.contents.flags.Load()&flag != 0 }

// present reports whether the occurrence is in the scene, and not withdrawn.
func (o *occurrence) present() bool {
	return o.contents.flags.Load()&(isInScene|isWithdrawn) == isInScene
}

// publishWithdrawn says whether the occurrence's node, or one above it, is withdrawn.
func (o *occurrence) publishWithdrawn(withdrawn bool) {
	switch {
	case withdrawn == o.has(isWithdrawn):
		return
	case withdrawn:
		o.contents.flags.Or(isWithdrawn)
	default:
		o.contents.flags.And(^isWithdrawn)
	}
	o.contentsChanged()
}

// publishContents follows each change to the occurrence's mesh or instances.
func (o *occurrence) publishContents() {
	c, mesh, copies := &o.contents, o.unposed(), uint32(0)
	if o.node.instances != nil {
		copies = uint32(o.node.instanceCount() + 1)
	}
	if c.mesh.Load() != mesh || c.copies.Load() != copies {
		c.mesh.Store(mesh)
		c.copies.Store(copies)
		o.contentsChanged()
	}
}

func (o *occurrence) contentsChanged() {
	if o.has(isWatched) {
		o.node.scene.watchedChanges.Add(1)
	}
}

// Contents implements stage.Occurrence.
func (o *occurrence) Contents() (mesh *geom.Mesh, instances int, present bool) {
	return o.contents.mesh.Load(), int(o.contents.copies.Load()) - 1, o.present()
}

// Watch implements stage.Occurrence.
func (o *occurrence) Watch() *atomic.Uint64 {
	o.contents.flags.Or(isWatched)
	return &o.node.scene.watchedChanges
}

// Now implements stage.Occurrence.
func (o *occurrence) Now() (tag stage.Tag) {
	o.node.read(func() { tag = o.step })
	return tag
}

// Placements implements stage.Occurrence.
func (o *occurrence) Placements(on *stage.Stage, below bool, visit func(*stage.Placement)) {
	if o.node.scene.stage() != on {
		return
	}
	if o.placement() != nil {
		visit(o.placement())
	}
	for i := 0; below && i < len(o.children); i++ {
		o.children[i].Placements(on, below, visit)
	}
}

// Survey implements stage.Occurrence.
func (o *occurrence) Survey(visit func(*stage.Entry)) {
	var e stage.Entry
	describe := func(at *occurrence) {
		if at.step.Removed() {
			return
		}
		n := at.node
		e = stage.Entry{
			Tag: at.step, Name: n.name, Identity: n.identity(), Key: n.key,
			Local: *n.transform, World: *at.world(), Mesh: at.unposed(), Custom: n.custom != nil,
		}
		if at.parent != nil {
			e.Parent = at.parent
		}
		if n.instances != nil {
			e.Instances = &n.instances.Transforms
		}
		visit(&e)
	}
	o.node.read(func() { o.walk(describe) })
}
