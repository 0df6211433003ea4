package job

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/vkpick/vkpick/scene"
	"github.com/vkpick/vkpick/scene/load"
)

// An Animation is a time in one of a model's clips.
type Animation struct {
	// Clip is a name or, if no clip has that name, a number.
	Clip string
	Time float64

	numbered bool // Clip is a number, whatever the names
}

func parseAnimation(v value) (*Animation, error) {
	members, err := v.members([]string{"clip", "time"})
	if err != nil {
		return nil, err
	}
	a := new(Animation)
	for _, m := range members {
		if m.key == "time" {
			a.Time, err = m.value.number()
		} else {
			err = a.setClip(m.value)
		}
		if err != nil {
			return nil, named(m.key, err)
		}
	}
	return a, require(members, "clip")
}

func (a *Animation) setClip(v value) (err error) {
	if v[0] == '"' {
		a.Clip, err = v.text()
		return err
	}
	n, err := v.number()
	if err != nil || n < 0 || n != math.Trunc(n) {
		return v.want("a name, or a whole number from 0")
	}
	a.Clip, a.numbered = strconv.FormatFloat(math.Abs(n), 'f', 0, 64), true
	return nil
}

// Find returns the index of the clip among a model's clips. The model may be nil.
func (a *Animation) Find(m *load.Model) (int, error) {
	if m == nil || m.Rig == nil {
		return 0, errors.New("the model has no animations")
	}
	if clip := m.Clip(a.Clip); clip != nil && !a.numbered {
		return slices.Index(m.Clips, clip), nil
	}
	if i, err := strconv.Atoi(a.Clip); err == nil && i >= 0 && i < len(m.Clips) {
		if m.Clips[i] == nil {
			return 0, fmt.Errorf("animation %d is damaged", i)
		}
		return i, nil
	}
	return 0, fmt.Errorf("there is no animation %.80q: the model's %d are counted from 0, and named %.80q", a.Clip, len(m.Clips), clipNames(m.Clips))
}

func clipNames(clips []*scene.Clip) (names []string) {
	for _, clip := range clips[:min(len(clips), 20)] {
		names = append(names, clip.Name())
	}
	return names
}

// Pose poses a model. A nil animation leaves it alone.
func (a *Animation) Pose(m *load.Model) error {
	if a == nil {
		return nil
	}
	i, err := a.Find(m)
	if err != nil {
		return err
	}
	return m.Rig.Play(m.Clips[i], a.Time)
}
