package gltf

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math"
	"slices"

	"github.com/vkpick/vkpick/internal/model/spatial"
	"github.com/vkpick/vkpick/scene"
	"github.com/vkpick/vkpick/scene/load/internal/draft"
)

type animationDef struct {
	Name     string
	Channels []channelDef
	Samplers []struct {
		Input, Output ref
		Interpolation string
	}
}

var interpolations = map[string]scene.Interpolation{
	"LINEAR": scene.InterpolateLinear, "STEP": scene.InterpolateStep, "CUBICSPLINE": scene.InterpolateCubic,
}

// forAnimation charges what read allocates to the animation budget, so that large animations never keep the geometry
// from loading.
func (r *reader) forAnimation(read func() error) error {
	swap := func() { r.geometryBytes, r.animationBytes = r.animationBytes, r.geometryBytes }
	swap()
	defer swap()
	return read()
}

// readClips reads the animations. A damaged one gives a warning and a nil clip, so that the others keep their
// indices.
func (r *reader) readClips() {
	const expansion = 32 // the most that decoding makes of a byte of JSON
	if r.doc.Animations == nil {
		return
	}
	var list []json.RawMessage
	err := r.spend(&r.animationBytes, expansion*int64(len(r.doc.Animations)))
	if err == nil {
		err = unmarshal(r.doc.Animations, &list)
	}
	if err != nil {
		r.in.Warn("its animations are left out: %v", err)
	}
	r.model.Clips = make([]*scene.Clip, len(list))
	for i, raw := range list {
		var def animationDef
		err := unmarshal(raw, &def)
		if err == nil {
			err = r.forAnimation(func() (err error) {
				r.model.Clips[i], err = r.clip(&def)
				return err
			})
		}
		if err != nil {
			r.in.Warn("%s is left out: %v", label("animation", ref(i+1), def.Name), err)
		}
	}
}

func (r *reader) clip(def *animationDef) (*scene.Clip, error) {
	var tracks []scene.Track
	duration := 0.0 // of all the channels, including those that are left out
	for i := range def.Channels {
		channel := &def.Channels[i]
		var err error
		tracks, err = r.appendTracks(tracks, def, channel)
		if err != nil {
			return nil, fmt.Errorf("channel %d: %w", i, err)
		}
		duration = max(duration, r.endOf(def, channel))
	}
	clip, err := scene.NewClip(def.Name, tracks...)
	return clip.Lasting(duration), err
}

// endOf returns the time of a channel's last keyframe, or 0 if that cannot be read.
func (r *reader) endOf(def *animationDef, channel *channelDef) float64 {
	sampler, err := find(def.Samplers, channel.Sampler, "sampler")
	if err != nil {
		return 0
	}
	times, err := r.accessor(sampler.Input, "SCALAR")
	if err != nil || times.count == 0 {
		return 0
	}
	if end := times.scalar(times.count - 1); spatial.Usable(end) {
		return end
	}
	return 0
}

// appendTracks appends the tracks of a channel, unless it animates nothing that is in the model.
func (r *reader) appendTracks(tracks []scene.Track, def *animationDef, channel *channelDef) ([]scene.Track, error) {
	target, ok := channel.target()
	if !ok {
		r.in.Warn("a channel of an animation is left out, as %s is no node's transform, weights, visibility or "+
			"selectability", draft.Quote(channel.path()))
		return tracks, nil
	}
	node, err := find(r.doc.Nodes, target.node, "node")
	if err != nil {
		return nil, err
	}
	place := r.places[target.node.index()]
	if place == fixedJoint {
		r.in.Warn("%s is a joint that is not in the scene, so no animation moves it", r.nodeLabel(target.node))
	}
	if place < 0 {
		return tracks, nil
	}
	track, err := r.track(def, channel, target)
	if err == nil {
		err = r.checkWeights(&track, node)
	}
	if err != nil {
		return nil, err
	}
	track.Node, _ = cached(&r.inRig, place, func() (int, error) {
		r.model.Animated = append(r.model.Animated, place)
		return len(r.model.Animated) - 1, nil
	})
	switch track.Property {
	case scene.PropertyTranslation, scene.PropertyRotation, scene.PropertyScale:
		tracks = appendRest(tracks, node, track.Node)
	case scene.PropertySelectable:
		r.switched = append(r.switched, place)
	default:
	}
	return append(tracks, track), nil
}

// appendRest appends the node's rotation and scale as the file gives them, if the scale is negative or zero. A rig
// could not recover those from the node's matrix.
func appendRest(tracks []scene.Track, node *nodeDef, inRig int) []scene.Track {
	if len(node.Scale) != 3 || slices.Min(node.Scale) > 0 {
		return tracks
	}
	atRest := func(p scene.Property, values []float32, given []float64) scene.Track {
		for i, x := range given {
			values[i] = float32(x)
		}
		return scene.Track{Node: inRig, Property: p, Times: []float32{0}, Values: values, AtRest: true}
	}
	rotation := atRest(scene.PropertyRotation, []float32{0, 0, 0, 1}, node.Rotation)
	scale := atRest(scene.PropertyScale, make([]float32, 3), node.Scale)
	return append(tracks, rotation, scale)
}

func (r *reader) track(def *animationDef, channel *channelDef, target target) (t scene.Track, err error) {
	sampler, err := find(def.Samplers, channel.Sampler, "sampler")
	if err != nil {
		return t, err
	}
	interpolation, known := interpolations[cmp.Or(sampler.Interpolation, "LINEAR")]
	if !known {
		return t, fmt.Errorf("unknown interpolation %s", draft.Quote(sampler.Interpolation))
	}
	t = scene.Track{Property: target.Property, Target: target.morph, Interpolation: interpolation}
	t.Times, err = r.floats(sampler.Input, "SCALAR")
	if err != nil {
		return t, fmt.Errorf("input: %w", err)
	}
	t.Values, err = r.floats(sampler.Output, target.values)
	if err != nil {
		return t, fmt.Errorf("output: %w", err)
	}
	return t, nil
}

// checkWeights checks that a track of morph weights suits the node's mesh.
func (r *reader) checkWeights(t *scene.Track, node *nodeDef) error {
	mesh, err := find(r.doc.Meshes, node.Mesh, "mesh")
	targets := 0
	if err == nil && len(mesh.Primitives) > 0 {
		targets = len(mesh.Primitives[0].Targets)
	}
	want := len(t.Times) * targets
	if t.Interpolation == scene.InterpolateCubic {
		want *= 3
	}
	switch {
	case t.Property == scene.PropertyMorphWeights && want > 0 && len(t.Values) != want:
		return fmt.Errorf("it has %d weights, and the mesh's morph targets need %d", len(t.Values), want)
	case t.Property == scene.PropertyMorphWeight && t.Target >= targets:
		return fmt.Errorf("there is no morph target %d among %d", t.Target, targets)
	}
	return nil
}

// floats reads all the components of an accessor.
func (r *reader) floats(at ref, kind string) ([]float32, error) {
	a, err := r.accessor(at, kind)
	if err == nil {
		err = r.spend(&r.geometryBytes, 4*int64(a.count)*int64(a.width))
	}
	if err != nil {
		return nil, err
	}
	out := make([]float32, a.count*a.width)
	for i := range out {
		if component := a.element(i / a.width)[i%a.width*a.size:]; a.component == typeFloat32 {
			out[i] = math.Float32frombits(le.Uint32(component))
		} else {
			out[i] = a.number(component)
		}
	}
	return out, nil
}
