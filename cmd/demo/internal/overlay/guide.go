package overlay

import "github.com/vkpick/vkpick/cmd/demo/internal/viewer"

const (
	guideLine  = 24
	mouseGuide = "Click selects, and again steps behind.  Drag right: window, left: crossing.  Shift adds, Ctrl removes.  " +
		"Right drag orbits, middle drag pans, wheel zooms.  Drop a file to open it."
)

// A chip is a key in the guide, placed from the guide's top left corner.
type chip struct {
	*viewer.Binding
	at       point
	capWidth float64
}

// guide draws the keys along the bottom, and returns the height of its top.
func (s *sheet) guide(v *viewer.Viewer) float64 {
	chips := s.layChips()
	height := chips[len(chips)-1].at.Y() + 2*guideLine + 8
	corner := point{0, s.size.Y() - height}
	s.box(corner, point{s.size.X(), height}, 0, panel)
	corner = corner.Add(point{margin, 9})
	for _, c := range chips {
		s.chip(corner.Add(c.at), c, c.On != nil && c.On(v))
	}
	s.text(point{margin, s.size.Y() - 10}, small, s.fit(small, mouseGuide, s.size.X()-2*margin), dimInk)
	return s.size.Y() - height
}

func (s *sheet) layChips() (chips []chip) {
	var at point
	for i := range viewer.Bindings {
		c := chip{Binding: &viewer.Bindings[i]}
		c.capWidth = max(18, s.width(small, c.Key.String())+8)
		width := c.capWidth + 3
		if c.Label != "" {
			width += s.width(small, c.Label) + 18
		}
		if at.X() > 0 && at.X()+width > s.size.X()-margin {
			at = point{0, at.Y() + guideLine}
		}
		c.at, at[0] = at, at.X()+width
		chips = append(chips, c)
	}
	return chips
}

func (s *sheet) chip(at point, c chip, on bool) {
	fill, letter, label := keyCap, ink, dimInk
	if on {
		fill, letter, label = hovered, darkInk, ink
	}
	key := c.Key.String()
	s.box(at, point{c.capWidth, 18}, 4, fill)
	s.text(at.Add(point{(c.capWidth - s.width(small, key)) / 2, 13.5}), small, key, letter)
	s.text(at.Add(point{c.capWidth + 6, 13.5}), small, c.Label, label)
}
