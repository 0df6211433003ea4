package viewer

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/vkpick/vkpick/internal/model/text"
	"github.com/vkpick/vkpick/scene"
)

// animated reports whether the model has clips.
func (m *Model) animated() bool { return m.File != nil && m.File.Rig != nil }

// playlist returns what can be played: each clip that is sound, then nothing, and then all together.
func (m *Model) playlist() (list [][]scene.Layer) {
	var all []scene.Layer
	for _, clip := range m.File.Clips {
		if clip != nil {
			layer := scene.Layer{Clip: clip, Weight: 1}
			list = append(list, []scene.Layer{layer})
			all = append(all, layer)
		}
	}
	list = append(list, nil)
	if len(all) > 1 {
		list = append(list, all)
	}
	return list
}

// Playing names what plays, or is empty.
func (m *Model) Playing() string {
	switch len(m.Layers) {
	case 0:
		return ""
	case 1:
		clip := m.Layers[0].Clip
		return text.Printable(cmp.Or(clip.Name(), fmt.Sprint("clip ", slices.Index(m.File.Clips, clip))))
	}
	return fmt.Sprint(len(m.Layers), " clips")
}

// Moving reports whether time changes the scene.
func (v *Viewer) Moving() bool {
	lasts := func(l scene.Layer) bool { return l.Clip.Duration() > 0 }
	return (v.Model.Harbour != nil || slices.ContainsFunc(v.Model.Layers, lasts)) && !v.Paused
}

// SetTime moves the harbour, or the clips that play, to a time. Each clip starts again when it ends.
func (v *Viewer) SetTime(seconds float64) error {
	m := v.Model
	if m.Harbour == nil && !m.animated() || m.Harbour != nil && seconds == v.Time {
		return nil
	}
	v.Time = seconds
	v.touch()
	if m.Harbour != nil {
		return m.Harbour.SetTime(seconds)
	}
	layers := slices.Clone(m.Layers)
	for i := range layers {
		if duration := layers[i].Clip.Duration(); duration > 0 {
			layers[i].Time = seconds - duration*math.Floor(seconds/duration)
		}
	}
	return m.File.Rig.Blend(layers...)
}

// nextClip starts the next entry of the playlist.
func (v *Viewer) nextClip() {
	m := v.Model
	if !m.animated() {
		return
	}
	list := m.playlist()
	current := slices.IndexFunc(list, func(layers []scene.Layer) bool { return slices.Equal(layers, m.Layers) })
	m.Layers = list[(current+1)%len(list)]
	v.check(v.SetTime(0))
}
