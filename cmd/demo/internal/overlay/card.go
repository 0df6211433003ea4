package overlay

import (
	"image/color"
	"strings"

	"github.com/vkpick/vkpick/cmd/demo/internal/viewer"
	"github.com/vkpick/vkpick/renderer"
	"github.com/vkpick/vkpick/scene"
)

// The card's measures, in window units. It takes no more than a share of the view's width and height, unless that would
// leave too little to read.
const (
	rowHeight               = 19
	cardFrame               = 2*pad + 10 // its height without rows
	leastCardWidth          = 250
	widthShare, heightShare = 0.3, 0.33
	leastRows               = 4
)

// card describes the hit under the cursor, and the selection, between two heights. It leaves out the rows that do not
// fit.
func (s *sheet) card(v *viewer.Viewer, top, bottom float64) {
	hit := subject(v)
	title, colour := titleOf(v, hit)
	height := min(bottom-top, max(heightShare*s.size.Y(), cardFrame+leastRows*rowHeight))
	if height < cardFrame {
		return
	}
	facts := firstFacts(factsOf(v, hit), int(height-cardFrame)/rowHeight)
	room := min(max(widthShare*s.size.X(), leastCardWidth), s.size.X()-2*margin) - 2*pad
	title = s.fit(strong, title, room)
	width, nameWidth := s.width(strong, title), 0.0
	for i, f := range facts {
		facts[i].name = s.fit(small, f.name, room/3)
		nameWidth = max(nameWidth, s.width(small, facts[i].name)+10)
	}
	for i, f := range facts {
		facts[i].value = s.fit(small, f.value, room-nameWidth)
		width = max(width, nameWidth+s.width(small, facts[i].value))
	}
	size := point{width + 2*pad, cardFrame + rowHeight*float64(len(facts))}
	corner := point{margin, bottom - size.Y()}
	s.box(corner, size, 9, panel)
	at := corner.Add(point{pad, pad + 10})
	s.text(at, strong, title, colour)
	for i, f := range facts {
		row := at.Add(point{0, 2 + rowHeight*float64(i+1)})
		s.text(row, small, f.name, dimInk)
		if f.name == "" {
			s.text(row.Add(point{nameWidth, 0}), small, f.value, dimInk)
		} else {
			s.text(row.Add(point{nameWidth, 0}), small, f.value, ink)
		}
	}
}

// subject is the hit under the cursor, unless a click there has stepped behind it.
func subject(v *viewer.Viewer) *renderer.Hit {
	if v.Hover == nil || v.AtLastClick() {
		return v.Picked
	}
	return v.Hover
}

func titleOf(v *viewer.Viewer, hit *renderer.Hit) (string, color.NRGBA) {
	if hit == nil {
		return "Point at something", dimInk
	}
	_, name := splitPath(hit.Path)
	if hit == v.Picked {
		return name, selected
	}
	return name, hovered
}

// splitPath cuts a path before its last node that has a name.
func splitPath(path scene.Path) (above, name string) {
	text := path.String()
	cut := strings.LastIndex(text, "/")
	for cut > 0 && strings.HasPrefix(text[cut:], "/[") {
		cut = strings.LastIndex(text[:cut], "/")
	}
	return text[:max(cut, 0)], text[cut+1:]
}
