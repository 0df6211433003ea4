package draw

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
		s.drawScreen(highlightProgram, hoverHighlight)
	}
	if len(m.selected.batches) > 0 {
		s.drawScreen(highlightProgram, selectionHighlight)
	}
	s.drawQuads(markProgram, m.marks.Buffer, m.marks.count)
	s.drawQuads(markProgram, s.marks.Buffer, s.marks.count)
	s.drawQuads(shapeProgram, s.shapes.Buffer, len(s.Shapes))
	s.VK.CmdEndRenderPass(s.r.Cmd)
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
