package script

import (
	"errors"
	"fmt"
	"image"
	"time"

	"github.com/vkpick/vkpick/internal/gpu"
	"github.com/vkpick/vkpick/vk"
)

var (
	// ErrUnfinished says that a slot's answer is not that of its last recording.
	ErrUnfinished = errors.New("the commands did not run to their end")
	// ErrGarbage is the ErrUnfinished of an answer that has the right stamp.
	ErrGarbage = fmt.Errorf("%w: the answer names what was not drawn", ErrUnfinished)
)

// largeInput is the size, in words, from which a discrete GPU gets the input in its own memory.
const largeInput = 1 << 14

// A Slot is the device's side of one query in flight. It is reused once that has ended.
type Slot struct {
	device *Device

	buffers         [stores]*gpu.Buffer
	staging, mirror *gpu.Buffer
	mirrored        bool // shaders read the input from its copy in mirror
	targets         [formats]target
	blank           *gpu.Image // stands for the image where there is none
	descriptors     descriptors
	clock           clock
	recorder        recorder
	stamp           uint32
}

// NewSlot returns a slot, which takes memory as queries need it. With timed, it times the phases.
func (d *Device) NewSlot(timed bool) *Slot {
	s := &Slot{device: d}
	s.recorder.VK, s.clock.on = d.gpu.VK, timed && d.gpu.Limits.TimestampBits > 0
	return s
}

// prepare makes all that a script needs, and writes its input.
func (s *Slot) prepare(script *Script) (err error) {
	d := s.device
	d.recordings++
	s.stamp = d.recordings*2654435761 | 1
	if err := s.load(script); err != nil {
		return err
	}
	if err := s.prepareImage(script); err != nil {
		return err
	}
	s.descriptors.restart()
	for i := range script.commands {
		c := &script.commands[i]
		if c.Shader == "" {
			continue
		}
		if c.pipeline, err = d.pipeline(c.Program, script.format); err != nil {
			return err
		}
		var buffers bindings
		buffers[0] = placeIn(s.buffers[input], 0, ViewWords)
		for n, r := range &c.Buffers {
			if buffers[n+1] = s.place(r); r.Words == 0 {
				buffers[n+1] = buffers[0]
			}
		}
		if c.set, err = s.descriptors.set(d, &buffers); err != nil {
			return err
		}
	}
	s.descriptors.forgetUnused()
	for _, b := range s.allBuffers() {
		if b != nil {
			b.DropViews(func(offset uint64) bool { return s.descriptors.bind(b, offset) })
		}
	}
	return s.clock.prepare(d.gpu)
}

// fit makes sure that a buffer holds some words, and not far more.
func (s *Slot) fit(b **gpu.Buffer, words int, usage vk.BufferUsageFlags, place gpu.Place) (err error) {
	const least, spare, mostSlack = 16 << 10, 1 << 20, 256 << 10
	size := 4 * uint64(AlignUp(words, 4))
	if old := *b; old != nil && old.Size >= size && old.Size <= 4*size+spare || old == nil && size == 0 {
		return nil
	}
	(*b).Destroy()
	*b, err = s.device.gpu.NewBuffer(max(size+min(size/4, mostSlack), least), usage, place)
	return err
}

func (s *Slot) load(script *Script) error {
	const storage, source, destination = vk.BufferUsageStorageBufferBit, vk.BufferUsageTransferSrcBit, vk.BufferUsageTransferDstBit
	const texels = vk.BufferUsageUniformTexelBufferBit
	s.mirrored = !s.device.gpu.Unified && len(script.Input) >= largeInput
	for _, need := range [...]struct {
		buffer **gpu.Buffer
		words  int
		usage  vk.BufferUsageFlags
		place  gpu.Place
	}{
		{&s.buffers[input], len(script.Input), storage | texels | source | vk.BufferUsageUniformBufferBit, gpu.Upload},
		{&s.staging, script.staged, source, gpu.Upload},
		{&s.mirror, len(script.Input) * int(Bit(s.mirrored)), storage | texels | source | destination, gpu.DeviceLocal},
		{&s.buffers[work], script.sizes[work], storage | texels | source | destination | vk.BufferUsageIndirectBufferBit, gpu.DeviceLocal},
		{&s.buffers[answer], script.sizes[answer], storage | destination, gpu.Readback},
	} {
		if err := s.fit(need.buffer, need.words, need.usage, need.place); err != nil {
			return err
		}
	}
	copy(s.buffers[input].Words(), script.Input)
	at := 0
	for _, u := range script.uploads {
		at += copy(s.staging.Words()[at:], u.words)
	}
	return nil
}

// prepareImage points the dispatches at the image that they read.
func (s *Slot) prepareImage(script *Script) (err error) {
	d := s.device
	var own *gpu.Image
	switch {
	case script.foreign.ImageView != 0:
		return s.descriptors.show(d, nil, script.foreign)
	case script.targetSize != image.Point{}:
		err = s.targets[script.format].fit(d, script.targetSize, script.format)
		own = s.targets[script.format].ids
	case s.blank == nil:
		s.blank, err = d.gpu.NewImage(1, 1, vk.FormatR32Uint, vk.ImageUsageSampledBit)
		fallthrough
	default:
		own = s.blank
	}
	if err != nil {
		return err
	}
	return s.descriptors.show(d, own, vk.DescriptorImageInfo{ImageView: own.View, ImageLayout: vk.ImageLayoutShaderReadOnlyOptimal})
}

// A place is a Range as Vulkan knows it.
type place struct {
	owner        *gpu.Buffer // nil if it is the engine's. Handles are reused, but these are not
	handle       vk.Buffer
	offset, size uint64
	texels       bool // it can be read as texels
}

func placeIn(b *gpu.Buffer, at, words int) place {
	return place{b, b.Handle, 4 * uint64(at), 4 * uint64(words), true}
}

func (s *Slot) place(r Range) place {
	switch {
	case r.store == input && s.mirrored:
		return placeIn(s.mirror, r.At, r.Words)
	case r.store == answer:
		p := placeIn(s.buffers[answer], r.At, r.Words)
		p.texels = false
		return p
	case r.store != elsewhere:
		return placeIn(s.buffers[r.store], r.At, r.Words)
	case r.buffer != nil:
		return placeIn(r.buffer, r.At, r.Words)
	}
	return place{nil, r.borrowed, 4 * uint64(r.At), 4 * uint64(r.Words), false}
}

// Read returns the answer, and the time of each phase if the slot is timed. The commands must have
// ended. The words are good until the slot records again.
func (s *Slot) Read() (words []uint32, times [Phases]time.Duration, err error) {
	if err := s.buffers[answer].Invalidate(); err != nil {
		return nil, times, err
	}
	if words = s.buffers[answer].Words(); words[0] != s.stamp {
		return nil, times, ErrUnfinished
	}
	times, err = s.clock.read(s.device.gpu)
	return words, times, err
}

func (s *Slot) allBuffers() [5]*gpu.Buffer {
	return [...]*gpu.Buffer{s.buffers[input], s.buffers[work], s.buffers[answer], s.staging, s.mirror}
}

// Bytes returns roughly the device memory that the slot holds.
func (s *Slot) Bytes() (n int) {
	for f, t := range s.targets {
		n += t.size.X * t.size.Y * (4 + 4<<f)
	}
	for _, b := range s.allBuffers() {
		if b != nil {
			n += int(b.Size)
		}
	}
	return n
}

// Destroy frees the slot. Its commands must have ended.
func (s *Slot) Destroy() {
	s.descriptors.destroy(s.device)
	for f := range s.targets {
		s.targets[f].destroy(s.device)
	}
	s.blank.Destroy()
	s.device.gpu.VK.DestroyQueryPool(s.clock.pool)
	for _, b := range s.allBuffers() {
		b.Destroy()
	}
}
