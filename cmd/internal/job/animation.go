package job

import (
	"errors"
	"flag"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/vkpick/vkpick/scene"
	"github.com/vkpick/vkpick/scene/load"
)

// An Animation is the clips of a model that play at once.
type Animation []layer

// A layer is a scene.Layer whose clip has yet to be found.
type layer struct {
	// clip is a name or, if no clip has that name, a number or the keyword allClips.
	clip         string
	numbered     bool // clip is a number, whatever the names
	time, weight float64
}

const allClips = "all"

// parseAnimation reads one layer, or a list of them.
func parseAnimation(v value) (Animation, error) {
	if v[0] != '[' {
		l, err := parseLayer(v)
		return Animation{l}, err
	}
	var a Animation
	for i, item := range v.items() {
		l, err := parseLayer(item)
		if err != nil {
			return nil, fmt.Errorf("item %d: %w", i+1, err)
		}
		a = append(a, l)
	}
	return a, nil
}

func parseLayer(v value) (layer, error) {
	l := layer{weight: 1}
	members, err := v.members([]string{"clip", "time", "weight"})
	if err != nil {
		return l, err
	}
	for _, m := range members {
		switch m.key {
		case "time":
			l.time, err = m.value.number()
		case "weight":
			l.weight, err = notNegative(m.value)
		default:
			err = l.setClip(m.value)
		}
		if err != nil {
			return l, named(m.key, err)
		}
	}
	return l, require(members, "clip")
}

func (l *layer) setClip(v value) (err error) {
	if v[0] == '"' {
		l.clip, err = v.text()
		return err
	}
	n, err := v.number()
	if err != nil || n < 0 || n != math.Trunc(n) {
		return v.want("a name, or a whole number from 0")
	}
	l.clip = strconv.FormatFloat(math.Abs(n), 'f', 0, 64)
	l.numbered = true
	return nil
}

// Register adds the flags -animation, which adds a layer to a, and -weight, which weighs the last one.
func (a *Animation) Register(flags *flag.FlagSet) {
	const usage = "play the clip of this `name` or number, or all. Repeat the flag to play several at once"
	flags.Func("animation", usage, func(clip string) error {
		*a = append(*a, layer{clip: clip, weight: 1})
		return nil
	})
	flags.Func("weight", "blend in the -animation before it by this `number` (default 1)", func(text string) error {
		if len(*a) == 0 {
			return errors.New("it must follow an -animation")
		}
		weight, err := strconv.ParseFloat(text, 64)
		if err != nil || !(weight >= 0 && weight <= math.MaxFloat64) {
			return errors.New("it must be a number from 0")
		}
		(*a)[len(*a)-1].weight = weight
		return nil
	})
}

// At returns the same clips, all at one time.
func (a Animation) At(seconds float64) Animation {
	a = slices.Clone(a)
	for i := range a {
		a[i].time = seconds
	}
	return a
}

// Layers finds the clips in a model, which may be nil.
func (a Animation) Layers(m *load.Model) (layers []scene.Layer, err error) {
	if m == nil || m.Rig == nil {
		return nil, errors.New("the model has no animations")
	}
	for _, l := range a {
		clips, err := l.find(m)
		if err != nil {
			return nil, err
		}
		for _, clip := range clips {
			layers = append(layers, scene.Layer{Clip: clip, Time: l.time, Weight: l.weight})
		}
	}
	return layers, nil
}

func (l *layer) find(m *load.Model) ([]*scene.Clip, error) {
	if clip := m.Clip(l.clip); clip != nil && !l.numbered {
		return []*scene.Clip{clip}, nil
	}
	if strings.EqualFold(l.clip, allClips) {
		return m.Clips, nil
	}
	i, err := strconv.Atoi(l.clip)
	if err != nil || i < 0 || i >= len(m.Clips) {
		return nil, fmt.Errorf("there is no animation %.80q: the model's %d are counted from 0, and named %.80q",
			l.clip, len(m.Clips), clipNames(m.Clips))
	}
	if m.Clips[i] == nil {
		return nil, fmt.Errorf("animation %d is damaged", i)
	}
	return m.Clips[i : i+1], nil
}

func clipNames(clips []*scene.Clip) (names []string) {
	for _, clip := range clips[:min(len(clips), 20)] {
		names = append(names, clip.Name())
	}
	return names
}

// Pose poses a model. An empty animation leaves it alone.
func (a Animation) Pose(m *load.Model) error {
	if len(a) == 0 {
		return nil
	}
	layers, err := a.Layers(m)
	if err != nil {
		return err
	}
	return m.Rig.Blend(layers...)
}
