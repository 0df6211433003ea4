package passes

import (
	"image"
	"math"

	"github.com/vkpick/vkpick/internal/cull"
	"github.com/vkpick/vkpick/internal/spatial"
	"github.com/vkpick/vkpick/vk"
)

// A Found is an ID in an image that the engine drew.
type Found struct {
	ID     uint32
	Pixels int
	At     image.Point
}

// RecordImage records the reduction of an image of IDs that the engine drew, and that is as large
// as the request's viewport. The request's form is Spots or Area.
func (s *Slot) RecordImage(cmd vk.CommandBuffer, w *Work, q *cull.Request, view vk.ImageView, layout vk.ImageLayout) error {
	w.Reset()
	d, area := s.device, q.Pixels()
	d.serial++
	w.q, w.serial = q, d.serial
	w.startPlan(d, area)
	w.input = appendView(w.input, q, area)
	switch {
	case area.Empty():
	case q.Form == cull.Spots:
		w.planSpots(q.Points, q.Radius)
	default:
		w.planCounts(&q.Region, math.MaxUint32)
	}
	if err := s.load(w); err != nil {
		return err
	}
	if err := s.descriptors.show(d, [2]vk.ImageView{view, view}, layout, true); err != nil {
		return err
	}
	return s.perform(cmd, w, (*Slot).imageScript)
}

func (s *Slot) imageScript(w *Work) {
	s.barrier(anythingElse, shaderRead)
	s.upload(w)
	for _, tile := range w.tiles {
		s.reduce(w, tile, push{tile: tileOf(tile), flags: foreignFlag})
	}
	s.finish(w)
}

// ReadImage decodes the answer of RecordImage, by ID.
func (s *Slot) ReadImage(w *Work) (found []Found, err error) {
	words, err := s.open(w)
	if err != nil || len(w.questions) == 0 {
		return nil, err
	}
	if w.reduce != countProgram {
		w.bestKeys(words, 1, func(_ int, id uint32, pixel image.Point, _ []uint32) {
			found = append(found[:0], Found{ID: id, Pixels: 1, At: pixel})
		})
		return found, nil
	}
	pairs, err := w.counts(words, math.MaxUint32)
	for _, pair := range pairs {
		found = append(found, Found{ID: uint32(pair >> 32), Pixels: int(uint32(pair))})
	}
	return found, err
}

// ImageRequest returns the start of a request on an image of some size.
func ImageRequest(size image.Point) *cull.Request {
	return &cull.Request{Lens: &spatial.Lens{Width: size.X, Height: size.Y, Scale: 1}}
}
