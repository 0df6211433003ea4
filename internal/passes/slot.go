package passes

import (
	"github.com/vkpick/vkpick/internal/gpu"
	"github.com/vkpick/vkpick/vk"
)

// largeInput is the size, in words, from which a discrete GPU gets the lists in its own memory.
const largeInput = 1 << 14

// A Slot is the device's side of one query in flight. It is reused once that has ended.
type Slot struct {
	device *Device

	input, mirror, scratch, answer *gpu.Buffer
	lists                          *gpu.Buffer // input or mirror
	target                         target
	descriptors                    descriptors
	clock                          clock

	recorder
}

// NewSlot returns a slot, which takes memory as queries need it. With timed, it times the passes.
func (d *Device) NewSlot(timed bool) *Slot {
	s := &Slot{device: d}
	s.rec.VK, s.clock.on = d.gpu.VK, timed && d.gpu.Limits.TimestampBits > 0
	return s
}

// fit makes sure that a buffer holds some words, and not far more.
func (s *Slot) fit(b **gpu.Buffer, words int, usage vk.BufferUsageFlags, place gpu.Place) (err error) {
	const least, spare = 16 << 10, 1 << 20
	size := 4 * uint64(words)
	if old := *b; old != nil && old.Size >= size && old.Size <= 4*size+spare || old == nil && size == 0 {
		return nil
	}
	(*b).Destroy()
	*b, err = s.device.gpu.NewBuffer(max(size+size/4, least), usage, place)
	return err
}

// load sizes the buffers for some work, and writes its input.
func (s *Slot) load(w *Work) error {
	const storage, source, destination = vk.BufferUsageStorageBufferBit, vk.BufferUsageTransferSrcBit, vk.BufferUsageTransferDstBit
	const vertices = vk.BufferUsageVertexBufferBit
	w.stream = window{w.alignInput(), streamWords * w.drawn.streamed}
	mirrored := 0
	if !s.device.gpu.Unified && w.stream.end() >= largeInput {
		mirrored = w.stream.end()
	}
	if err := s.fit(&s.input, w.stream.end()+len(w.staging), storage|source|vertices|vk.BufferUsageUniformBufferBit, gpu.Upload); err != nil {
		return err
	}
	if err := s.fit(&s.mirror, mirrored, storage|destination|vertices, gpu.DeviceLocal); err != nil {
		return err
	}
	if err := s.fit(&s.scratch, w.scratchWords, storage|source|destination, gpu.DeviceLocal); err != nil {
		return err
	}
	if err := s.fit(&s.answer, w.answerWords, storage|destination, gpu.Readback); err != nil {
		return err
	}
	if s.lists = s.input; mirrored > 0 {
		s.lists = s.mirror
	}
	copy(s.input.Words(), w.input)
	w.writeStream(w.stream.of(s.input.Words()))
	copy(s.input.Words()[w.stream.end():], w.staging)
	return nil
}

// Bytes returns roughly the device memory that the slot holds.
func (s *Slot) Bytes() int {
	n := s.target.size.X * s.target.size.Y * (8 + 12*int(s.target.format))
	for _, b := range [...]*gpu.Buffer{s.input, s.mirror, s.scratch, s.answer} {
		if b != nil {
			n += int(b.Size)
		}
	}
	return n
}

// Destroy frees the slot. Its commands must have ended.
func (s *Slot) Destroy() {
	s.descriptors.destroy(s.device)
	s.target.destroy(s.device)
	s.device.gpu.VK.DestroyQueryPool(s.clock.pool)
	for _, b := range [...]*gpu.Buffer{s.input, s.mirror, s.scratch, s.answer} {
		b.Destroy()
	}
}
