package draw

import "github.com/vkpick/vkpick/vk"

// The variants of composite.frag.
const (
	asDrawn = iota
	withRelief
	withPoints
	withSplats
	falseColour
)

func (s *frame) paintCanvas() {
	m := s.Model
	s.canvas.begin(s.r, s.canvasPass)
	s.setCamera(s.eye)
	s.drawScreen(compositeProgram, s.compositeVariant())
	if m.harbour != nil {
		s.drawBatches(&m.beam, beamProgram, whole)
		s.drawQuads(haloProgram, nil, maxLamps)
	}
	s.VK.CmdEndRenderPass(s.r.Cmd)
}

// paintOverlay binds everything again, as the library has bound its own.
func (s *frame) paintOverlay() {
	s.canvas.begin(s.r, s.overlayPass)
	s.r.BindSets(vk.PipelineBindPointGraphics, s.bindings.layout, s.bindings.set)
	s.bound = 0
	s.setCamera(s.eye)
	s.drawQuads(markProgram, s.markBuffer.Buffer, s.markBuffer.count)
	s.drawQuads(shapeProgram, s.shapes.Buffer, len(s.Shapes))
	s.VK.CmdEndRenderPass(s.r.Cmd)
}

func (s *frame) compositeVariant() uint32 {
	switch {
	case s.FalseColour:
		return falseColour
	case s.Model.harbour != nil:
		return asDrawn
	case s.Model.points:
		return withPoints
	case s.Model.splats:
		return withSplats
	}
	return withRelief
}
