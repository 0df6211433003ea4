package overlay

import (
	"slices"

	"github.com/vkpick/vkpick/cmd/demo/internal/viewer"
)

const (
	guideLine = 23
	guideGap  = 16
)

var mouseGuide = []string{
	"Click selects, and again steps behind", "Drag right for a window, left for crossing", "Shift adds, Ctrl removes",
	"Right drag orbits", "Middle drag pans", "Wheel zooms", "Drop a file to open it",
}

// An entry is a key with its label, or only a label.
type entry struct {
	key, label string
	on         bool
	at         point // from the guide's top left corner
}

// guideShare is the most of the view's height that the guide takes, unless the user has asked for all of it.
const guideShare = 0.1

// guide draws the keys along the bottom, and returns the height of its top. Where they would take too much room it
// lists only the modes that are on. Asked for help, it lists all keys and the mouse's uses.
func (s *sheet) guide(v *viewer.Viewer) float64 {
	const inset = 7
	var keys, mouse []entry
	for _, b := range viewer.Bindings {
		if b.Idle == nil || !b.Idle(v) {
			keys = append(keys, entry{key: b.Key.String(), label: b.Label, on: b.On != nil && b.On(v)})
		}
	}
	height := s.flow(keys, inset)
	if v.Help {
		for _, label := range mouseGuide {
			mouse = append(mouse, entry{label: label})
		}
		height = s.flow(mouse, height)
	} else if height > guideShare*s.size.Y() {
		keys = slices.DeleteFunc(keys, func(e entry) bool { return !e.on && e.key != viewer.Help.String() })
		height = s.flow(keys, inset)
	}
	top := s.size.Y() - height
	s.box(point{0, top}, point{s.size.X(), height}, 0, panel)
	for _, e := range append(keys, mouse...) {
		s.entry(e.at.Add(point{0, top}), e)
	}
	return top
}

// flow places entries in lines from a height, and returns the height below them.
func (s *sheet) flow(entries []entry, y float64) float64 {
	x := float64(margin)
	for i, e := range entries {
		width := s.capWidth(e.key) + s.width(small, e.label)
		if i > 0 && x+width > s.size.X()-margin {
			x, y = margin, y+guideLine
		}
		entries[i].at = point{x, y}
		x += width
		if e.label != "" {
			x += guideGap
		}
	}
	return y + guideLine
}

// capSpace follows each key's cap.
const capSpace = 5

func (s *sheet) capWidth(key string) float64 {
	if key == "" {
		return 0
	}
	return max(18, s.width(small, key)+8) + capSpace
}

func (s *sheet) entry(at point, e entry) {
	fill, letter, label := keyCap, ink, dimInk
	if e.on {
		fill, letter, label = hovered, darkInk, ink
	}
	if width := s.capWidth(e.key) - capSpace; e.key != "" {
		s.box(at, point{width, 18}, 4, fill)
		s.text(at.Add(point{(width - s.width(small, e.key)) / 2, 13.5}), small, e.key, letter)
	}
	s.text(at.Add(point{s.capWidth(e.key), 13.5}), small, e.label, label)
}
