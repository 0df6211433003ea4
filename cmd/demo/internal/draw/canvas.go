package draw

import "github.com/vkpick/vkpick/vk"

// The variants of develop.frag.
const (
	asDrawn = iota
	withRelief
	withPoints
	falseColour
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
	s.VK.CmdEndRenderPass(s.r.Cmd)
}

// paintOverlay binds everything again, as the library has bound its own.
func (s *sitting) paintOverlay() {
	s.canvas.begin(s.r, s.overlayPass)
	s.r.BindSet(vk.PipelineBindPointGraphics, s.bindings.layout, 0, s.bindings.set)
	s.bound = 0
	s.see(s.eye)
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
