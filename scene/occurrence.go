package scene

import (
	"cmp"
	"math"

	"github.com/vkpick/vkpick/internal/model/geom"
	"github.com/vkpick/vkpick/internal/model/spatial"
	"github.com/vkpick/vkpick/internal/model/stage"
)

// An occurrence is one way of reaching a node from the root. Together they are the scene
// unfolded into a tree, which every edit keeps current.
type occurrence struct {
	node   *Node
	parent *occurrence
	*rareOfOccurrence
	// placed also holds what the occurrence hands down to its children: its World, Pivot, Group, Mask, Blocks, Overlay
	// and Unclipped. It is put on the stage once the node has something to show.
	placed stage.Placement

	// It hands these down too.
	hidden, isolated, invisible bool
	selectability               Selectability

	inNode   int32 // its index in node.otherOccurrences, unless it is the node's firstOccurrence
	link     *link
	step     *step
	contents contents
}

// aboveRoot stands for the parent of the root.
var aboveRoot = occurrence{
	rareOfOccurrence: &plainOccurrence,
	placed: stage.Placement{State: stage.State{
		Rare: stage.NothingRare, World: spatial.Identity(), Mask: math.MaxUint64,
	}},
}

// placement returns the occurrence's placement, or nil if it is not on the stage.
func (o *occurrence) placement() *stage.Placement {
	if !o.placed.OnStage() {
		return nil
	}
	return &o.placed
}

// world returns the map from the occurrence's space to the world.
func (o *occurrence) world() *spatial.Affine {
	if o.posed.frame != nil {
		return o.posed.world
	}
	return &o.placed.World
}

// addOccurrences unfolds the subtree of a link under one occurrence of its parent, which has a place for it.
func (s *Scene) addOccurrences(parent *occurrence, l *link) {
	n := l.child
	o, first := &n.firstOccurrence, &n.firstStep
	if o.node != nil {
		o, first = &occurrence{inNode: int32(len(n.otherOccurrences))}, new(step)
		n.own().otherOccurrences = append(n.own().otherOccurrences, o)
	}
	o.node, o.link, o.parent = n, l, parent
	o.rareOfOccurrence, o.placed.Rare = &plainOccurrence, stage.NothingRare
	o.contents.flags.Store(isInScene)
	if parent != nil {
		parent.children[l.inParent] = o
	}
	s.occurrences++
	o.setStep(first)
	o.startDriver()
	if n.custom != nil {
		o.own().output = &output{transform: spatial.Identity()}
	}
	o.refresh(nodeOnly)
	if len(n.children) > 0 {
		o.own().children = make([]*occurrence, len(n.children))
	}
	for _, below := range sortedBySerial(n.children, func(l *link) uint64 { return l.serial }) {
		s.addOccurrences(o, below)
	}
}

// drop takes a subtree out of the scene, but leaves its top among its parent's children.
func (o *occurrence) drop() {
	for _, child := range o.children {
		child.drop()
	}
	if o.children != nil {
		o.own().children = nil
	}
	o.stopDriver()
	n, s := o.node, o.node.scene
	if o.placed.OnStage() {
		s.stage().Remove(&o.placed)
	}
	if o != &n.firstOccurrence {
		n.own().otherOccurrences = swapRemove(n.otherOccurrences, o, func(o *occurrence) *int32 { return &o.inNode })
	}
	s.numbering.revoke(o)
	o.contents.flags.And(^isInScene)
	o.contents.mesh.Store(nil)
	o.contentsChanged()
	s.occurrences--
	s.backlog.prune()
}

// setStep fills in a new step for the occurrence.
func (o *occurrence) setStep(s *step) {
	*s = step{occurrence: o, name: o.node.name, ordinal: o.link.ordinal}
	if o.parent != nil {
		s.parent, s.depth = o.parent.step, o.parent.step.depth+1
	}
	o.step, o.placed.Tag = s, s
}

// rename gives the subtree new steps. Existing paths keep the old steps, and so the old name.
func (o *occurrence) rename() {
	o.setStep(new(step))
	o.placed.Group = o.nearestGroup()
	o.touch()
	for _, child := range o.children {
		child.rename()
	}
}

// touch tells the stage that the placement has changed, if it is there.
func (o *occurrence) touch() {
	if o.placed.OnStage() {
		o.node.scene.stage().Touch(&o.placed)
	}
}

// refresh recomputes the occurrence's state from its parent and its node.
func (o *occurrence) refresh(r editScope) {
	above := cmp.Or(o.parent, &aboveRoot)
	if o.node.rigging != nil {
		o.node.invalidateSkins()
	}
	if r != subtreeTransforms {
		o.refreshSettings(above)
	}
	o.refreshTransform(above)
	o.touch()
	if r != nodeOnly {
		for _, child := range o.children {
			child.refresh(r)
		}
	}
}

// refreshTransform recomputes where the occurrence is.
func (o *occurrence) refreshTransform(above *occurrence) {
	n, world := o.node, &o.placed.World
	if n.transform == world && !o.isWhereItsNodeSays(above) {
		n.transform = new(*world)
	}
	if n.transform != world {
		world.SetAfter(above.world(), n.transform)
	}
	if o.driver != nil {
		*world = world.After(&o.driver.aim)
	}
	if o.output != nil {
		*world = world.After(&o.output.transform)
	}
	pivot := above.placed.Pivot
	if n.screenSized || n.facesEye {
		sized := n.screenSized && pivot.Sizer() == nil
		pivot = &stage.Pivot{World: *world, FacesEye: n.facesEye, ScreenSized: sized, Outer: pivot}
	}
	o.placed.SetPivot(pivot)
	if o.posed.frame != nil {
		o.own().posed.world = new(*world)
		*world = *o.posed.frame
	}
}

// isWhereItsNodeSays reports whether the world transform of the occurrence's placement is its node's own transform.
func (o *occurrence) isWhereItsNodeSays(above *occurrence) bool {
	return o.driver == nil && o.output == nil && o.posed.frame == nil && *above.world() == aboveRoot.placed.World
}

// refreshSettings recomputes all of the state but the transform and the pivot.
func (o *occurrence) refreshSettings(above *occurrence) {
	n, p := o.node, &o.placed
	withdrawn := above.has(isWithdrawn) || n.withdrawn
	o.publishWithdrawn(withdrawn)
	hidden := above.hidden || withdrawn || o.override.Hidden || n.status == HideSubtree
	isolated, instances := n.scene.isolation.shows(o, above.isolated)
	o.hidden = hidden || n.status == HideChildren
	o.isolated = isolated
	o.invisible = above.invisible || n.status == Invisible
	o.selectability = max(above.selectability, n.selectability)
	p.Group = o.nearestGroup()
	p.Mask = cmp.Or(o.override.Mask, n.mask, above.placed.Mask)
	p.Blocks = above.placed.Blocks || n.blocks
	p.Overlay = above.placed.Overlay || n.overlay
	p.Unclipped = above.placed.Unclipped || n.unclipped

	proxy := o.selectability == Selectable && !n.unpickable
	meshHidden := hidden || n.status == HideNode || o.invisible && !proxy
	if o.output != nil {
		o.schedule(!hidden, !meshHidden)
	}
	if p.Overlay {
		isolated, instances = true, nil
	}
	leftOut := !isolated && instances == nil
	o.updatePlacement(meshHidden || leftOut, instances)
}

// geometry returns what the occurrence draws, and what it emitted if it is custom.
func (o *occurrence) geometry() (*geom.Mesh, *stage.Emitted) {
	switch {
	case o.output != nil && o.output.emitted != nil:
		return o.output.emitted[geom.TargetDrawn], o.output.emitted
	case o.node.rigging != nil && o.posed.mesh != nil:
		return o.posed.mesh, nil
	}
	return o.unposed(), nil
}

// unposed returns the node's mesh with this occurrence's driven normals.
func (o *occurrence) unposed() *geom.Mesh {
	if o.driver != nil {
		return (*geom.Mesh)(o.driver.driven.mesh)
	}
	return (*geom.Mesh)(o.node.mesh)
}

// updatePlacement sets what the occurrence shows, which puts it on the stage if that is anything. Unless nil, only
// lists the instances that isolation leaves shown.
func (o *occurrence) updatePlacement(hidden bool, only []int) {
	n, p, st := o.node, &o.placed, o.node.scene.stage()
	o.publishContents()
	p.Key = o.key()
	p.Hidden, p.Unpickable = hidden, n.unpickable || o.selectability == Unselectable
	p.OwnsPivot = n.screenSized || n.facesEye
	p.SetOnly(only)
	p.SetFeatureIDs(n.featureIDs)
	if mesh, emitted := o.geometry(); p.Mesh != mesh || p.Emitted != emitted {
		st.SetMesh(p, mesh, emitted)
	}
	if p.Instances != n.instances {
		st.SetInstances(p, n.instances)
	}
	if p.Mesh != nil || n.custom != nil {
		n.scene.numbering.grant(o)
	}
}

// key returns the key that hits on the occurrence have.
func (o *occurrence) key() uint64 {
	if o.override.HasKey {
		return o.override.Key
	}
	return o.node.key
}

// walk calls visit on o and all below it, parents first and siblings in the order of their links.
func (o *occurrence) walk(visit func(*occurrence)) {
	visit(o)
	for _, child := range sortedBySerial(o.children, func(o *occurrence) uint64 { return o.link.serial }) {
		child.walk(visit)
	}
}
