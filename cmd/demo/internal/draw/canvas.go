package draw

import (
	"image"

	"github.com/vkpick/vkpick/scene"
)

// The variants of develop.frag.
const (
	asDrawn = iota
	withRelief
	withPoints
	falseColour
)

// The variants of highlight.frag.
const (
	hoverHighlight = iota
	selectionHighlight
)

func (s *sitting) paintCanvas() {
	m := s.Model
	s.canvas.begin(s.r, s.canvasPass)
	s.see(s.eye)
	s.drawScreen(developProgram, s.development())
	if m.harbour != nil {
		s.drawCrowd(&m.beam, beamProgram, whole)
		s.drawQuads(haloProgram, nil, maxLamps)
	}
	if s.frame.hoverID != 0 && s.frame.beamHover == 0 {
		s.highlight(hoverHighlight, boundsOf(&m.objects[s.frame.hoverID-1]))
	}
	if len(m.selected.batches) > 0 {
		s.highlight(selectionHighlight, m.selected.bounds)
	}
	s.drawQuads(markProgram, m.marks.Buffer, m.marks.count)
	s.drawQuads(markProgram, s.marks.Buffer, s.marks.count)
	s.drawQuads(shapeProgram, s.shapes.Buffer, len(s.Shapes))
	s.VK.CmdEndRenderPass(s.r.Cmd)
}

func (s *sitting) highlight(variant uint32, within scene.Box) {
	scissor(s.r, s.footprint(within))
	s.drawScreen(highlightProgram, variant)
	scissor(s.r, image.Rectangle{Max: s.canvas.size})
}

func (s *sitting) development() uint32 {
	switch {
	case s.FalseColour:
		return falseColour
	case s.Model.harbour != nil:
		return asDrawn
	case s.Model.points:
		return withPoints
	}
	return withRelief
}
