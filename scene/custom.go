package scene

import (
	"errors"
	"fmt"

	"github.com/vkpick/vkpick/internal/model/geom"
	"github.com/vkpick/vkpick/internal/model/spatial"
	"github.com/vkpick/vkpick/internal/model/stage"
)

// A Custom is a node type of the user's. See [Spec.Custom].
//
// Its methods are called one at a time, by [Scene.Update]. They may read and edit the scene,
// but must not query it, or ask for its objects or bounds: see [ErrReentrant].
type Custom interface {
	// Pick emits what can be picked under a target. It is called for each target and each shown
	// occurrence, and not again until [Node.Changed]. What it emits under [TargetDrawn] is also
	// what an engine draws, and what hides other things.
	Pick(t *Traversal, target Target) error
}

// Hooks is what a [Custom] may implement to be told when a traversal enters and leaves its
// subtree. A traversal goes only where some node has to emit.
type Hooks interface {
	EnterPick(t *Traversal)
	LeavePick(t *Traversal)
}

var errCustomMesh = errors.New("a Custom node emits its own geometry, and cannot have a Mesh")

// Changed says that a custom node would now emit something else, or enter with another transform.
func (n *Node) Changed() error {
	return n.locked(func() error {
		if n.custom == nil {
			return errors.New("it is not a Custom node")
		}
		for o := range n.occurrences {
			o.output.entered, o.output.picked = false, false
		}
		n.refresh(nodeOnly)
		return nil
	})
}

// output is what one occurrence of a custom node gave when it was last traversed.
type output struct {
	transform spatial.Affine
	emitted   *stage.Emitted

	entered, picked bool // whether transform and emitted are up to date
	reached, shown  bool // whether a traversal would enter the node, and pick it
	queued          bool
}

func (out *output) stale() bool { return out.reached && !out.entered || out.shown && !out.picked }

// schedule queues a custom node for the next traversal if its output is stale.
func (o *occurrence) schedule(reached, shown bool) {
	out, s := o.output, o.node.scene
	out.reached, out.shown = reached, shown
	if out.stale() && !out.queued {
		out.queued = true
		s.backlog.customs = append(s.backlog.customs, o)
		s.markPending()
	}
}

// A traversalNode is an occurrence that a traversal visits. It copies what the traversal needs, so that the user's
// code can run without the scene's lock.
type traversalNode struct {
	occurrence  *occurrence
	path        Path
	serial      uint64
	custom      Custom
	children    []*traversalNode
	enter, pick bool // whether the transform and the geometry are wanted

	transform spatial.Affine
	emitted   stage.Emitted
	err       error
}

// planTraversal turns the queued custom nodes and their ancestors into a tree, and returns its root, or nil.
func (s *Scene) planTraversal() *traversalNode {
	if len(s.backlog.customs) == 0 {
		return nil
	}
	nodes := map[*occurrence]*traversalNode{}
	for _, o := range s.backlog.customs {
		out := o.output
		out.queued = false
		if out.stale() && o.has(isInScene) {
			at := traversalNodeOf(o, nodes)
			at.enter, at.pick = true, out.shown && !out.picked
			out.entered, out.picked = true, out.picked || at.pick
		}
	}
	s.backlog.customs = nil
	for _, at := range nodes {
		at.children = sortedBySerial(at.children, func(child *traversalNode) uint64 { return child.serial })
	}
	return nodes[s.top()]
}

func traversalNodeOf(o *occurrence, nodes map[*occurrence]*traversalNode) *traversalNode {
	at := nodes[o]
	if at == nil {
		at = &traversalNode{occurrence: o, path: o.step.path(-1), serial: o.link.serial, custom: o.node.custom}
		nodes[o] = at
		if o.parent != nil {
			above := traversalNodeOf(o.parent, nodes)
			above.children = append(above.children, at)
		}
	}
	return at
}

func (at *traversalNode) traverse() {
	if at == nil {
		return
	}
	meshes := map[*Node][]*geom.Mesh{}
	for target := range geom.Targets {
		at.visit(target, meshes)
	}
}

// visit runs one target's traversal. The map holds each node's latest meshes, which are reused if it emits the same
// geometry for another target or occurrence.
func (at *traversalNode) visit(target Target, meshes map[*Node][]*geom.Mesh) {
	at.occurrence.node.scene.backlog.calls.Add(1)
	hooks, hooked := at.custom.(Hooks)
	t := &Traversal{path: at.path, phase: entering, transform: spatial.Identity()}
	if hooked {
		hooks.EnterPick(t)
	}
	at.transform = t.transform
	if at.pick && at.err == nil && t.err == nil {
		t.phase, t.levels = picking, []level{{}}
		t.fail(at.custom.Pick(t, target))
		n := at.path.Node()
		at.emitted[target] = t.mesh(meshes[n])
		meshes[n] = append(meshes[n][max(0, len(meshes[n])-int(geom.Targets)):], at.emitted[target])
	}
	t.phase = leaving
	for _, child := range at.children {
		child.visit(target, meshes)
	}
	if hooked {
		hooks.LeavePick(t)
	}
	if t.err != nil && at.err == nil {
		at.err = fmt.Errorf("%s (node %d), target %s: %w", at.path, at.path.Node().id, target, t.err)
	}
}

// apply writes the traversal's results back into the scene.
func (at *traversalNode) apply(failed *errorList) {
	if at == nil {
		return
	}
	failed.add(at.err)
	if o := at.occurrence; at.enter && at.err == nil && o.has(isInScene) {
		scope := subtreeIf(o.output.transform != at.transform)
		o.output.transform = at.transform
		if at.pick {
			o.output.emitted = new(at.emitted)
		}
		o.refresh(scope)
	}
	for _, child := range at.children {
		child.apply(failed)
	}
}
