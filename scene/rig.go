package scene

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/vkpick/vkpick/internal/model/spatial"
)

// A Rig plays clips on some nodes of one scene, such as the joints of one character.
type Rig struct {
	scene *Scene
	nodes []*Node
	rest  []restPose
	last  *Clip // the clip played last; the scene's lock guards it
}

// A restPose is a node's transform and morph weights where no track overrides them.
type restPose struct {
	transform spatial.Affine
	parts     spatial.TRS
	weights   []float64
}

// NewRig makes a rig whose rest pose is the nodes' current one. A [Track] names a node by its index among them.
func NewRig(nodes ...*Node) (*Rig, error) {
	r, err := rigOf(nodes)
	if err != nil {
		return nil, err
	}
	nodes[0].read(func() {
		for _, n := range nodes {
			rest := restPose{transform: n.transform, parts: n.transform.TRS()}
			if n.rigging != nil {
				rest.weights = n.rigging.weights
			}
			r.rest = append(r.rest, rest)
		}
	})
	return r, nil
}

func rigOf(nodes []*Node) (*Rig, error) {
	if len(nodes) == 0 || slices.ContainsFunc(nodes, func(n *Node) bool { return n.Scene() == nil || n.scene != nodes[0].Scene() }) {
		return nil, errors.New("a rig needs some nodes, all of one scene")
	}
	return &Rig{scene: nodes[0].scene, nodes: slices.Clone(nodes)}, nil
}

var errZeroRig = errors.New("the rig is nil, or was not made by NewRig")

// For returns a rig with the same rest pose for copies of r's nodes. The copies must be in the same order, and in the
// pose that r's nodes have now.
func (r *Rig) For(nodes ...*Node) (*Rig, error) {
	other, err := rigOf(nodes)
	switch {
	case r == nil || r.scene == nil:
		return nil, errZeroRig
	case err != nil:
		return nil, err
	case len(nodes) != len(r.nodes):
		return nil, fmt.Errorf("%d nodes for a rig of %d", len(nodes), len(r.nodes))
	}
	r.nodes[0].read(func() { other.rest, other.last = r.rest, r.last })
	return other, nil
}

// Nodes returns the rig's nodes, in the order that [Track.Node] indexes.
func (r *Rig) Nodes() []*Node {
	if r == nil {
		return nil
	}
	return slices.Clone(r.nodes)
}

// Play poses the nodes as a clip has them at a time, in one edit. Times outside the clip are clamped, so loop with
// math.Mod. Nodes that only the previous clip moved go back to rest, so a nil clip resets the pose. The cost grows
// with the joints, and not with the vertices that they move.
func (r *Rig) Play(clip *Clip, seconds float64) error {
	switch tracks := clip.all(); {
	case r == nil || r.scene == nil:
		return errZeroRig
	case math.IsNaN(seconds):
		return errors.New("the time is NaN")
	case len(tracks) > 0 && tracks[len(tracks)-1].Node >= len(r.nodes):
		return fmt.Errorf("clip %q is not for this rig: %s", clip.name, outOfRange("node", tracks[len(tracks)-1].Node, len(r.nodes)))
	}
	var failed errorList
	r.scene.withLock(func() {
		for i := 0; clip != r.last && i < len(r.last.all()); i++ {
			r.restore(&r.last.tracks[i])
		}
		r.apply(clip.all(), seconds)
		r.last = clip
		r.refresh()
		r.scene.poseAll(&failed)
		if b := &r.scene.backlog; !b.updating && !b.hasWork() {
			b.waiting.Store(false) // so that the next query skips the update
		}
	})
	return failed.err()
}

func (c *Clip) all() []Track {
	if c == nil {
		return nil
	}
	return c.tracks
}

// restore puts what a track animates back to rest.
func (r *Rig) restore(t *Track) {
	if n, rest := r.nodes[t.Node], &r.rest[t.Node]; t.Property == PropertyMorphWeights {
		n.setWeights(rest.weights)
	} else {
		n.transform, n.moved = rest.transform, true
	}
}

func (r *Rig) apply(tracks []Track, seconds float64) {
	for len(tracks) > 0 {
		index := tracks[0].Node
		n, parts, moved := r.nodes[index], r.rest[index].parts, false
		for ; len(tracks) > 0 && tracks[0].Node == index; tracks = tracks[1:] {
			t := &tracks[0]
			if t.Property == PropertyMorphWeights {
				weights := make([]float64, t.width())
				t.sample(seconds, weights)
				n.setWeights(weights)
				continue
			}
			t.sample(seconds, [...][]float64{parts.Translation[:], parts.Rotation[:], parts.Scale[:]}[t.Property])
			moved = true
		}
		if moved {
			n.transform, n.moved = parts.Affine(), true
		}
	}
}

// refresh refreshes the subtree of each moved node, once.
func (r *Rig) refresh() {
	for _, n := range r.nodes {
		if n.moved && !n.hasMovedAncestor() {
			n.refresh(subtree)
		}
	}
	for _, n := range r.nodes {
		n.moved = false
	}
}

// hasMovedAncestor reports whether refreshing a moved ancestor is sure to reach every occurrence of the node.
func (n *Node) hasMovedAncestor() bool {
	for len(n.parents) == 1 && n.parents[0].parent != nil {
		if n = n.parents[0].parent; n.moved {
			return true
		}
	}
	return false
}
