package scene

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/vkpick/vkpick/internal/spatial"
)

// A Rig plays clips on some nodes of one scene, such as the joints of one character.
type Rig struct {
	scene *Scene
	nodes []*Node
	rest  []restPose
	last  *Clip // that was played. The scene's lock guards it
}

// A restPose is how a node stands where no track says otherwise.
type restPose struct {
	transform spatial.Affine
	parts     spatial.TRS
	weights   []float64
}

// NewRig makes a rig whose rest pose is how the nodes stand now. A [Track] names a node by its place among them.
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

// For returns a rig with the same rest pose for copies of r's nodes, in their order, which stand as those do now.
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

// Nodes returns them.
func (r *Rig) Nodes() []*Node {
	if r == nil {
		return nil
	}
	return slices.Clone(r.nodes)
}

// Play poses the nodes as a clip has them at a time, in one edit. Times outside the clip are clamped, so
// loop with math.Mod. What only the clip before moved goes back to rest, and a nil clip does no more than that.
// It costs the joints, and not the vertices that they move.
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
		if b := &r.scene.backlog; b.runner.Load() == 0 && !b.hasWork() {
			b.waiting.Store(false) // which spares the next query an update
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

// restore undoes a track.
func (r *Rig) restore(t *Track) {
	if n, rest := r.nodes[t.Node], &r.rest[t.Node]; t.Property == PropertyMorphWeights {
		n.setWeights(rest.weights)
	} else {
		n.transform, n.moved = rest.transform, true
	}
}

func (r *Rig) apply(tracks []Track, seconds float64) {
	for len(tracks) > 0 {
		place := tracks[0].Node
		n, parts, invalidateSkins := r.nodes[place], r.rest[place].parts, false
		for ; len(tracks) > 0 && tracks[0].Node == place; tracks = tracks[1:] {
			t := &tracks[0]
			if t.Property == PropertyMorphWeights {
				weights := make([]float64, t.width())
				t.sample(seconds, weights)
				n.setWeights(weights)
				continue
			}
			t.sample(seconds, [...][]float64{parts.Translation[:], parts.Rotation[:], parts.Scale[:]}[t.Property])
			invalidateSkins = true
		}
		if invalidateSkins {
			n.transform, n.moved = parts.Affine(), true
		}
	}
}

// refresh brings the nodes that have been played up to date, each subtree once.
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

// hasMovedAncestor reports whether every occurrence of the node is sure to be refreshed with one above it.
func (n *Node) hasMovedAncestor() bool {
	for len(n.parents) == 1 && n.parents[0].parent != nil {
		if n = n.parents[0].parent; n.moved {
			return true
		}
	}
	return false
}
