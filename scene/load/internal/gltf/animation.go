package gltf

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math"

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

type channelDef struct {
	Sampler ref
	Target  struct {
		Node ref
		Path string
	}
}

// properties holds, for each path of a channel, what it changes and the type of its values.
var properties = map[string]struct {
	scene.Property
	values string
}{
	"translation": {scene.PropertyTranslation, "VEC3"}, "rotation": {scene.PropertyRotation, "VEC4"},
	"scale": {scene.PropertyScale, "VEC3"}, "weights": {scene.PropertyMorphWeights, "SCALAR"},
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
	var fixed, tracks []scene.Track
	for i := range def.Channels {
		target := def.Channels[i].Target
		if _, known := properties[target.Path]; !known || !target.Node.given() {
			r.in.Warn("a channel of an animation is left out, as %s is no node's translation, rotation, scale or weights", draft.Quote(target.Path))
			continue
		}
		node, err := find(r.doc.Nodes, target.Node, "node")
		if err != nil {
			return nil, fmt.Errorf("channel %d: %w", i, err)
		}
		place := r.places[target.Node.index()]
		if place == fixedJoint {
			r.in.Warn("%s is a joint that is not in the scene, so no animation moves it", r.nodeLabel(target.Node))
		}
		if place < 0 {
			continue
		}
		track, err := r.track(def, &def.Channels[i], node)
		if err != nil {
			return nil, fmt.Errorf("channel %d: %w", i, err)
		}
		track.Node, _ = cached(&r.inRig, place, func() (int, error) {
			r.model.Animated = append(r.model.Animated, place)
			return len(r.model.Animated) - 1, nil
		})
		fixed, tracks = appendFixed(fixed, node, &track), append(tracks, track)
	}
	return scene.NewClip(def.Name, append(fixed, tracks...)...)
}

// appendFixed appends constant tracks with the node's rotation and scale as the file gives them, if the scale is
// negative or zero. A rig could not recover those from the node's matrix.
func appendFixed(tracks []scene.Track, node *nodeDef, other *scene.Track) []scene.Track {
	if len(node.Scale) != 3 || min(node.Scale[0], node.Scale[1], node.Scale[2]) > 0 || other.Property == scene.PropertyMorphWeights {
		return tracks
	}
	hold := func(p scene.Property, values []float32, given []float64) scene.Track {
		for i, x := range given {
			values[i] = float32(x)
		}
		return scene.Track{Node: other.Node, Property: p, Times: []float32{0}, Values: values}
	}
	return append(tracks, hold(scene.PropertyRotation, []float32{0, 0, 0, 1}, node.Rotation), hold(scene.PropertyScale, make([]float32, 3), node.Scale))
}

func (r *reader) track(def *animationDef, channel *channelDef, node *nodeDef) (t scene.Track, err error) {
	sampler, err := find(def.Samplers, channel.Sampler, "sampler")
	if err != nil {
		return t, err
	}
	interpolation, known := interpolations[cmp.Or(sampler.Interpolation, "LINEAR")]
	if !known {
		return t, fmt.Errorf("unknown interpolation %s", draft.Quote(sampler.Interpolation))
	}
	property := properties[channel.Target.Path]
	t = scene.Track{Property: property.Property, Interpolation: interpolation}
	if t.Times, err = r.floats(sampler.Input, "SCALAR"); err != nil {
		return t, fmt.Errorf("input: %w", err)
	}
	if t.Values, err = r.floats(sampler.Output, property.values); err != nil {
		return t, fmt.Errorf("output: %w", err)
	}
	want := len(t.Times) * r.morphTargets(node)
	if interpolation == scene.InterpolateCubic {
		want *= 3
	}
	if t.Property == scene.PropertyMorphWeights && want > 0 && len(t.Values) != want {
		return t, fmt.Errorf("it has %d weights, and the mesh's morph targets need %d", len(t.Values), want)
	}
	return t, nil
}

func (r *reader) morphTargets(node *nodeDef) int {
	mesh, err := find(r.doc.Meshes, node.Mesh, "mesh")
	if err != nil || len(mesh.Primitives) == 0 {
		return 0
	}
	return len(mesh.Primitives[0].Targets)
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
