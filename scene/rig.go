package scene

import (
	"cmp"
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

	// The scene's lock guards the rest.
	playing []*Clip      // the clips that made the current pose
	tracks  []layerTrack // of those clips, by node
}

// A layerTrack is a track of one of the clips that are playing.
type layerTrack struct {
	*Track
	layer int // its clip's index in Rig.playing
}

// A restPose is what a node has where no track overrides it.
type restPose struct {
	transform     spatial.Affine
	parts         spatial.TRS
	weights       []float64
	status        Status
	selectability Selectability
}

// NewRig makes a rig whose rest pose is the nodes' current one. A [Track] names a node by its index among them.
func NewRig(nodes ...*Node) (*Rig, error) {
	r, err := rigOf(nodes)
	if err != nil {
		return nil, err
	}
	nodes[0].read(func() {
		for _, n := range nodes {
			rest := restPose{
				transform: *n.transform, parts: n.transform.TRS(), status: n.status, selectability: n.selectability,
			}
			if n.rigging != nil {
				rest.weights = n.rigging.weights
			}
			r.rest = append(r.rest, rest)
		}
	})
	return r, nil
}

func rigOf(nodes []*Node) (*Rig, error) {
	foreign := func(n *Node) bool { return n.Scene() == nil || n.scene != nodes[0].Scene() }
	if len(nodes) == 0 || slices.ContainsFunc(nodes, foreign) {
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
	r.nodes[0].read(func() { other.rest, other.playing, other.tracks = r.rest, r.playing, r.tracks })
	return other, nil
}

// Nodes returns the rig's nodes, in the order that [Track.Node] indexes.
func (r *Rig) Nodes() []*Node {
	if r == nil {
		return nil
	}
	return slices.Clone(r.nodes)
}

// A Layer is one of the clips that play at once.
type Layer struct {
	Clip *Clip
	// Time is in seconds. Times outside the clip are clamped, so loop with math.Mod.
	Time float64
	// Weight is 1 for the clip's full effect, and 0 for none. It is not negative.
	Weight float64
}

// Play poses the nodes as one clip has them at a time. It is [Rig.Blend] with one layer of weight 1, so a nil clip
// resets the pose.
func (r *Rig) Play(clip *Clip, seconds float64) error {
	return r.Blend(Layer{Clip: clip, Time: seconds, Weight: 1})
}

// Blend poses the nodes as several clips have them together, in one edit. Each property of a node is the weighted mean
// of the layers that animate it, so clips that move different things do not weaken each other. Where those weights sum
// to less than 1, the rest pose makes up the difference. What only earlier clips animated goes back to rest.
//
// The cost grows with the joints, and not with the vertices that they move.
func (r *Rig) Blend(layers ...Layer) error {
	if r == nil || r.scene == nil {
		return errZeroRig
	}
	active := make([]Layer, 0, 4)
	for _, l := range layers {
		if err := r.check(&l); err != nil {
			return err
		}
		if l.Clip != nil && l.Weight > 0 {
			active = append(active, l)
		}
	}
	var failed errorList
	r.scene.withLock(func() {
		r.changeClips(active)
		r.apply(active)
		refreshMarked(r.nodes, subtree)
		r.scene.poseAll(&failed)
		if b := &r.scene.backlog; !b.updating && !b.hasWork() {
			b.waiting.Store(false) // so that the next query skips the update
		}
	})
	return failed.err()
}

func (r *Rig) check(l *Layer) error {
	switch {
	case math.IsNaN(l.Time):
		return errors.New("the time is NaN")
	case l.Weight < 0 || !spatial.Usable(l.Weight):
		return fmt.Errorf("the weight is %g, and must be from 0 to %g", l.Weight, spatial.MaxCoordinate)
	case l.Clip == nil || len(l.Clip.tracks) == 0:
		return nil
	}
	if last := l.Clip.tracks[len(l.Clip.tracks)-1].Node; last >= len(r.nodes) {
		return fmt.Errorf("clip %q is not for this rig: %s", l.Clip.name, outOfRange("node", last, len(r.nodes)))
	}
	return nil
}

// changeClips notes which clips play now. If those are others than before, it first undoes the earlier ones.
func (r *Rig) changeClips(layers []Layer) {
	if slices.EqualFunc(layers, r.playing, func(l Layer, clip *Clip) bool { return l.Clip == clip }) {
		return
	}
	for _, t := range r.tracks {
		r.restore(t.Track)
	}
	r.playing, r.tracks = nil, nil // copies of the rig may share the old lists
	for layer, l := range layers {
		r.playing = append(r.playing, l.Clip)
		for i := range l.Clip.tracks {
			r.tracks = append(r.tracks, layerTrack{&l.Clip.tracks[i], layer})
		}
	}
	slices.SortStableFunc(r.tracks, func(a, b layerTrack) int { return cmp.Compare(a.Node, b.Node) })
}

// restore puts what a track animates back to rest.
func (r *Rig) restore(t *Track) {
	n, rest := r.nodes[t.Node], &r.rest[t.Node]
	switch t.Property {
	case PropertyMorphWeights, PropertyMorphWeight:
		n.setWeights(rest.weights)
	case PropertyVisible:
		n.animateSettings(rest.status, n.selectability)
	case PropertySelectable:
		n.animateSettings(n.status, rest.selectability)
	default:
		*n.transform = rest.transform
		n.marked = true
	}
}

// apply blends the tracks of each node, and gives it the result.
func (r *Rig) apply(layers []Layer) {
	for tracks := r.tracks; len(tracks) > 0; {
		node := tracks[0].Node
		b := blend{rest: &r.rest[node]}
		for ; len(tracks) > 0 && tracks[0].Node == node; tracks = tracks[1:] {
			b.add(tracks[0].Track, &layers[tracks[0].layer])
		}
		b.apply(r.nodes[node])
	}
}
