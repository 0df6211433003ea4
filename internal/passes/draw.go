package passes

import (
	"image"

	"github.com/vkpick/vkpick/vk"
)

// draw records the ID pass of one tile, and the pass of its marks.
func (s *Slot) draw(w *Work, tile image.Rectangle) {
	draws, split := w.drawn.draws, 0
	for split < len(draws) && draws[split].class < firstMark {
		split++
	}
	s.renderPass(w, tile, surfaces, draws[:split])
	if w.marked {
		s.renderPass(w, tile, marks, draws[split:])
	}
}

func (s *Slot) renderPass(w *Work, tile image.Rectangle, which int, draws []draw) {
	frame := s.frame(w, tile)
	if s.live {
		s.beginPass(w, tile, frame, which)
	}
	for i := range draws {
		d := &draws[i]
		if s.live && i > 0 && d.class.layer() != draws[i-1].class.layer() {
			s.wipe[0], s.wipedArea[0] = vk.ClearAttachment{AspectMask: vk.ImageAspectDepthBit}, vk.ClearRect{Rect: s.scissor[0], LayerCount: 1}
			s.rec.VK.CmdClearAttachments(s.rec.Cmd, s.wipe[:], s.wipedArea[:])
		}
		v, corners := w.variant(d)
		b, p := bindings{}, d.push
		if !d.streamed {
			b = s.geometry(&w.drawn, d, whole(d.cutouts))
		}
		sx, sy := 2/float64(frame.Dx()), 2/float64(frame.Dy())
		p.toClip = [4]float32{float32(sx), float32(sy), float32(-1 - sx*float64(frame.Min.X)), float32(-1 - sy*float64(frame.Min.Y))}
		p.tile = tileOf(tile)
		if s.use(v, &b, &p) {
			s.rec.VK.CmdDraw(s.rec.Cmd, corners*p.count, 1, bit(d.streamed)*uint32(d.firstVertex), 0)
		}
	}
	if s.live {
		s.rec.VK.CmdEndRenderPass(s.rec.Cmd)
	}
}

// variant returns how to draw, and how many vertices that takes for a primitive.
func (w *Work) variant(d *draw) (variant, uint32) {
	switch arity := d.push.arity; {
	case d.streamed && arity == 1:
		return variant{streamPointProgram, 0, w.format}, 1
	case d.streamed:
		return variant{streamProgram, 0, w.format}, 3
	case d.trimmed:
		return variant{faceProgram, 2, w.format}, 6
	case arity == 3:
		return variant{faceProgram, uint8(bit(w.sections() || w.holed)), w.format}, 3
	case d.class >= firstMark:
		return variant{markProgram, uint8(arity - 1), w.format}, 6
	default:
		return variant{thinProgram, uint8(arity - 1), w.format}, 6
	}
}

// frame returns the pixels that the viewport spans. It is the whole view, shifted so that the tile
// falls on the attachments and is rasterised as in a full frame. If that passes the device's limits,
// it is as much of the view round the tile as they allow.
func (s *Slot) frame(w *Work, tile image.Rectangle) image.Rectangle {
	limits, view := &s.device.gpu.Limits, image.Rect(0, 0, w.q.Lens.Width, w.q.Lens.Height)
	if most := min(limits.ViewportSize, limits.ViewportBound-1); max(view.Dx(), view.Dy()) > most {
		return tile.Inset(min(0, max(tile.Dx(), tile.Dy())-most) / 2).Intersect(view)
	}
	return view
}

func (s *Slot) beginPass(w *Work, tile, frame image.Rectangle, which int) {
	s.scissor[0] = vk.Rect2D{Extent: vk.Extent2D{Width: uint32(tile.Dx()), Height: uint32(tile.Dy())}}
	shift := frame.Min.Sub(tile.Min)
	s.viewport[0] = vk.Viewport{X: float32(shift.X), Y: float32(shift.Y), Width: float32(frame.Dx()), Height: float32(frame.Dy()), MaxDepth: 1}
	s.begin = vk.RenderPassBeginInfo{
		SType: vk.StructureTypeRenderPassBeginInfo, RenderPass: s.device.renderPasses[w.format], Framebuffer: s.target.framebuffers[which],
		// Clearing all of an attachment is quicker than clearing most of it.
		RenderArea:      vk.Rect2D{Extent: vk.Extent2D{Width: uint32(s.target.size.X), Height: uint32(s.target.size.Y)}},
		ClearValueCount: 2, PClearValues: &s.clears[0],
	}
	s.rec.VK.CmdBeginRenderPass(s.rec.Cmd, &s.begin, vk.SubpassContentsInline)
	s.rec.VK.CmdSetViewport(s.rec.Cmd, 0, s.viewport[:])
	s.rec.VK.CmdSetScissor(s.rec.Cmd, 0, s.scissor[:])
	if w.stream.words > 0 {
		s.stream, s.streamAt = s.lists.Handle, vk.DeviceSize(4*w.stream.at)
		s.rec.VK.CmdBindVertexBuffers(s.rec.Cmd, 0, 1, &s.stream, &s.streamAt)
	}
}

// sections reports whether the query itself may discard a face's fragments.
func (w *Work) sections() bool { return len(w.q.Sections()) > 0 || w.q.Ranged() }
