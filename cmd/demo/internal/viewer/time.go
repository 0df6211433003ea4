package viewer

import (
	"cmp"
	"fmt"
	"math"

	"github.com/vkpick/vkpick/internal/model/text"
	"github.com/vkpick/vkpick/scene"
)

// animated reports whether the model has clips.
func (m *Model) animated() bool { return m.File != nil && m.File.Rig != nil }

// clip returns the clip that is playing, or nil.
func (m *Model) clip() *scene.Clip {
	if !m.animated() || m.Clip == len(m.File.Clips) {
		return nil
	}
	return m.File.Clips[m.Clip]
}

// Playing names the clip that plays, or is empty.
func (m *Model) Playing() string {
	if m.clip() == nil {
		return ""
	}
	return text.Printable(cmp.Or(m.clip().Name(), fmt.Sprint("clip ", m.Clip)))
}

// Moving reports whether time changes the scene.
func (v *Viewer) Moving() bool {
	return (v.Model.Harbour != nil || v.Model.clip().Duration() > 0) && !v.Paused
}

// SetTime moves the harbour, or the clip that plays, to a time. A clip starts again when it ends.
func (v *Viewer) SetTime(seconds float64) error {
	if m := v.Model; m.Harbour == nil && !m.animated() || m.Harbour != nil && seconds == v.Time {
		return nil
	}
	v.Time = seconds
	v.touch()
	if v.Model.Harbour != nil {
		return v.Model.Harbour.SetTime(seconds)
	}
	clip := v.Model.clip()
	if clip.Duration() > 0 {
		seconds -= clip.Duration() * math.Floor(seconds/clip.Duration())
	}
	return v.Model.File.Rig.Play(clip, seconds)
}

// nextClip starts the next clip, or after the last puts the model at rest.
func (v *Viewer) nextClip() {
	if m := v.Model; m.animated() {
		m.Clip = (m.Clip + 1) % (len(m.File.Clips) + 1)
		v.check(v.SetTime(0))
	}
}
