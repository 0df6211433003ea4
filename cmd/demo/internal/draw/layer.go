package draw

import "github.com/go-gl/mathgl/mgl32"

// A layer is a render target that keeps its contents between frames, and knows which slice to draw next.
type layer struct {
	target
	shows layerKey
	next  slice
}

// A layerKey is all that a layer's contents depend on.
type layerKey struct {
	model    *Model
	revision int
	camera   camera
	section  mgl32.Vec4
}

func (l *layer) finished() bool { return l.next.index == l.next.of }

func (s *frame) paintLayers() {
	m := s.Model
	if m.harbour != nil {
		s.paintHarbour()
	} else {
		s.paintList(&s.scene, m.updates, &m.solids, studioProgram)
	}
}

// paintList adds as much of a draw list to a layer as the budget allows.
func (s *frame) paintList(l *layer, revision int, c *drawList, p program) {
	s.paintLayer(l, revision, s.eye, 1+c.primitives/s.budget, func(part slice) {
		s.drawBatches(c, p, part)
		s.drawSwarms(c, part)
	})
}

// paintLayer draws the next of some slices, unless the layer has them all.
func (s *frame) paintLayer(l *layer, revision int, from camera, slices int, draw func(slice)) {
	renderPass := s.loadPass
	if wanted := (layerKey{s.Model, revision, from, s.values.section}); l.shows != wanted {
		l.shows = wanted
		l.next = slice{0, slices}
		renderPass = s.clearPass
	}
	if l.finished() {
		return
	}
	l.begin(s.r, renderPass)
	s.setCamera(from)
	draw(l.next)
	s.VK.CmdEndRenderPass(s.r.Cmd)
	l.next.index++
}
