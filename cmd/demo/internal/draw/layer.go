package draw

import "github.com/go-gl/mathgl/mgl32"

// A layer keeps what was drawn into it, and how much of that it has had.
type layer struct {
	target
	shows subject
	next  slice
}

// A subject is all that a layer's contents depend on.
type subject struct {
	model    *Model
	revision int
	sight    sight
	section  mgl32.Vec4
}

func (l *layer) finished() bool { return l.next.index == l.next.of }

func (s *sitting) paintLayers() {
	m := s.Model
	if m.harbour != nil {
		s.paintHarbour()
	} else {
		s.paintCrowd(&s.scene, m.updates, &m.solids, studioProgram)
	}
}

// paintCrowd adds as much of a crowd to a layer as the budget allows.
func (s *sitting) paintCrowd(l *layer, revision int, c *crowd, p program) {
	s.paintLayer(l, revision, s.eye, 1+c.primitives/s.budget, func(part slice) { s.drawCrowd(c, p, part) })
}

// paintLayer draws the next of some slices, unless the layer has them all.
func (s *sitting) paintLayer(l *layer, revision int, from sight, slices int, draw func(slice)) {
	through := s.againPass
	if wanted := (subject{s.Model, revision, from, s.frame.section}); l.shows != wanted {
		l.shows, l.next, through = wanted, slice{0, slices}, s.freshPass
	}
	if l.finished() {
		return
	}
	l.begin(s.r, through)
	s.see(from)
	draw(l.next)
	s.VK.CmdEndRenderPass(s.r.Cmd)
	l.next.index++
}
