package scene

import (
	"cmp"
	"math"
	"sync/atomic"

	"github.com/vkpick/vkpick/internal/model/geom"
	"github.com/vkpick/vkpick/internal/model/spatial"
	"github.com/vkpick/vkpick/internal/model/stage"
)

// An occurrence is one way of reaching a node from the root. Together they are the scene
// unfolded into a tree, which every edit keeps current.
type occurrence struct {
	// The fields that every edit reads come first, to share a cache line.
	node      *Node
	parent    *occurrence
	placement *stage.Placement // nil until the node has something to show
	driver    *driver          // nil unless the node has a light or drives
	output    *output          // nil unless the node is custom
	children  []*occurrence
	state     inherited

	override  stage.Override // set through the path
	posed     pose           // zero unless the node has a skin or morph weights
	link      *link
	step      *step
	removed   atomic.Bool
	contents  contents
	withdrawn atomic.Bool        // a copy of state.withdrawn that can be read without the lock
	variables map[string]float64 // bound through the path

	inParent, inLink int // its indices in parent.children and link.occurrences
}

// inherited is what an occurrence hands down to its children.
type inherited struct {
	world                              spatial.Affine
	pivot                              *stage.Pivot
	group                              *stage.Group // the nearest, or nil
	mask                               uint64
	hidden, blocks, overlay, unclipped bool
	withdrawn, isolated, invisible     bool
	selectability                      Selectability
}

var aboveRoot = inherited{world: spatial.Identity(), mask: math.MaxUint64}

// addOccurrences unfolds the subtree of a link under one occurrence of its parent.
func (s *Scene) addOccurrences(parent *occurrence, l *link) {
	n := l.child
	o := n.only
	n.occurrenceCount++
	if n.occurrenceCount > 1 || o == nil {
		o, n.only = &occurrence{node: n}, nil
	}
	if n.occurrenceCount == 1 {
		n.only = o
	}
	o.link, o.parent, o.inLink = l, parent, len(l.occurrences)
	l.occurrences = append(l.occurrences, o)
	if parent != nil {
		o.inParent = len(parent.children)
		parent.children = append(parent.children, o)
	}
	s.occurrences++
	o.rename()
	o.startDriver()
	if l.child.custom != nil {
		o.output = &output{transform: spatial.Identity()}
	}
	o.refresh(nodeOnly)
	for _, below := range sortedBySerial(l.child.children, func(l *link) uint64 { return l.serial }) {
		s.addOccurrences(o, below)
	}
}

func (o *occurrence) drop() {
	for len(o.children) > 0 {
		o.children[len(o.children)-1].drop()
	}
	o.stopDriver()
	s := o.node.scene
	if o.placement != nil {
		s.stage().Remove(o.placement)
		o.placement = nil
	}
	o.parent.children = swapRemove(o.parent.children, o, func(o *occurrence) *int { return &o.inParent })
	o.link.occurrences = swapRemove(o.link.occurrences, o, func(o *occurrence) *int { return &o.inLink })
	o.removed.Store(true)
	o.contents.mesh.Store(nil)
	o.contentsChanged()
	s.occurrences--
	o.node.occurrenceCount, o.node.only = o.node.occurrenceCount-1, nil
	s.backlog.prune()
}

// rename gives the subtree new steps. Existing paths keep the old steps, and so the old name.
func (o *occurrence) rename() {
	o.step = &step{occurrence: o, name: o.node.name, ordinal: o.link.ordinal}
	if o.parent != nil {
		o.step.parent, o.step.depth = o.parent.step, o.parent.step.depth+1
	}
	o.state.group = o.nearestGroup()
	if o.placement != nil {
		o.placement.Tag, o.placement.Group = o.step, o.state.group
		o.node.scene.stage().Touch(o.placement)
	}
	for _, child := range o.children {
		child.rename()
	}
}

// refresh recomputes the occurrence's state from its parent and its node.
func (o *occurrence) refresh(r editScope) {
	above := &aboveRoot
	if o.parent != nil {
		above = &o.parent.state
	}
	if o.node.rigging != nil {
		o.node.invalidateSkins()
	}
	if r != subtreeTransforms {
		o.refreshSettings(above)
	}
	o.refreshTransform(above)
	if r != nodeOnly {
		for _, child := range o.children {
			child.refresh(r)
		}
	}
}

// refreshTransform recomputes where the occurrence is, and tells the stage that its placement has changed.
func (o *occurrence) refreshTransform(above *inherited) {
	n, world := o.node, &o.state.world
	world.SetAfter(&above.world, &n.transform)
	if o.driver != nil {
		*world = world.After(&o.driver.aim)
	}
	if o.output != nil {
		*world = world.After(&o.output.transform)
	}
	o.state.pivot = above.pivot
	if n.screenSized || n.facesEye {
		sized := n.screenSized && above.pivot.Sizer() == nil
		o.state.pivot = &stage.Pivot{World: *world, FacesEye: n.facesEye, ScreenSized: sized, Outer: above.pivot}
	}
	if p := o.placement; p != nil {
		if n.rigging != nil && o.posed.frame != nil {
			world = o.posed.frame
		}
		p.World.Set(world)
		p.Pivot = o.state.pivot
		n.scene.stage().Touch(p)
	}
}

// refreshSettings recomputes all of the state but the transform and the pivot.
func (o *occurrence) refreshSettings(above *inherited) {
	n := o.node
	withdrawn := above.withdrawn || n.withdrawn
	if withdrawn != o.state.withdrawn {
		o.withdrawn.Store(withdrawn)
		o.contentsChanged()
	}
	hidden := above.hidden || withdrawn || o.override.Hidden || n.status == HideSubtree
	isolated, instances := n.scene.isolation.shows(o, above.isolated)
	o.state = inherited{
		group:     o.nearestGroup(),
		mask:      cmp.Or(o.override.Mask, n.mask, above.mask),
		hidden:    hidden || n.status == HideChildren,
		blocks:    above.blocks || n.blocks,
		overlay:   above.overlay || n.overlay,
		unclipped: above.unclipped || n.unclipped,
		withdrawn: withdrawn,
		isolated:  isolated,
		invisible: above.invisible || n.status == Invisible,

		selectability: max(above.selectability, n.selectability),
	}
	proxy := o.state.selectability == Selectable && !n.unpickable
	meshHidden := hidden || n.status == HideNode || o.state.invisible && !proxy
	if o.output != nil {
		o.schedule(!hidden, !meshHidden)
	}
	if o.state.overlay {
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

// updatePlacement copies the occurrence's settings to the stage. Unless nil, only lists the instances that isolation
// leaves shown.
func (o *occurrence) updatePlacement(hidden bool, only []int) {
	n := o.node
	mesh, emitted := o.geometry()
	st := n.scene.stage()
	o.publishContents()
	if o.placement == nil {
		if mesh == nil && emitted == nil && n.instances == nil {
			return
		}
		o.placement = &stage.Placement{State: stage.State{Tag: o.step}}
	}
	p := o.placement
	if p.Mesh != mesh || p.Emitted != emitted {
		st.SetMesh(p, mesh, emitted)
	}
	if p.Instances != n.instances {
		st.SetInstances(p, n.instances)
	}
	p.Key, p.Mask, p.FeatureIDs = o.key(), o.state.mask, n.featureIDs
	p.Group = o.state.group
	p.Unpickable = n.unpickable || o.state.selectability == Unselectable
	p.Hidden, p.Blocks, p.Overlay = hidden, o.state.blocks, o.state.overlay
	p.Only, p.Unclipped, p.OwnsPivot = only, o.state.unclipped, n.screenSized || n.facesEye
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
