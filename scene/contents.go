package scene

import (
	"sync/atomic"

	"github.com/vkpick/vkpick/internal/model/geom"
	"github.com/vkpick/vkpick/internal/model/stage"
)

// contents is a copy of what sets need to know of an occurrence. They read it without the lock, as they are used both
// within queries and outside them.
type contents struct {
	mesh    atomic.Pointer[geom.Mesh]
	copies  atomic.Uint32 // one more than the number of instances, or 0 without instances
	watched atomic.Bool   // some set has held the occurrence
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
	if o.contents.watched.Load() {
		o.node.scene.watchedChanges.Add(1)
	}
}

// Contents implements stage.Occurrence.
func (o *occurrence) Contents() (mesh *geom.Mesh, instances int, present bool) {
	return o.contents.mesh.Load(), int(o.contents.copies.Load()) - 1, !o.removed.Load() && !o.withdrawn.Load()
}

// Watch implements stage.Occurrence.
func (o *occurrence) Watch() *atomic.Uint64 {
	o.contents.watched.Store(true)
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
	if o.placement != nil {
		visit(o.placement)
	}
	for i := 0; below && i < len(o.children); i++ {
		o.children[i].Placements(on, below, visit)
	}
}
