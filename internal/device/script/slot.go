package script

import (
	"cmp"
	"errors"
	"fmt"
	"image"
	"math/rand/v2"

	"github.com/vkpick/vkpick/internal/device/gpu"
	"github.com/vkpick/vkpick/vk"
)

var (
	// ErrUnfinished says that a slot's answer is not that of its last recording.
	ErrUnfinished = errors.New("the commands did not run to their end")
	// ErrGarbage is an ErrUnfinished for an answer whose stamp is right but whose contents are impossible.
	ErrGarbage = fmt.Errorf("%w: the answer names what was not drawn", ErrUnfinished)
)

// largeInput is the size, in words, from which a discrete GPU gets the input in its own memory.
const largeInput = 1 << 14

// A Slot is the device's side of one query in flight. It is reused once that has ended.
type Slot struct {
	// Gate, unless nil, may refuse what Submit queues.
	Gate Gate

	device *Device

	buffers     [stores]scratch
	deviceInput scratch
	inputCopied bool // shaders read the input from its copy in deviceInput
	staging     staging
	answerBase  int
	current     submissions // of the last Submit
	previous    submissions
	targets     [formats]target
	canvas      canvasTarget
	exports     exports
	blank       *gpu.Image // a 1x1 image, bound when a script has none
	readied     *gpu.Image // the image that the last recording left ready for dispatches
	descriptors descriptors
	clock       clock
	recorder    recorder
	event       event
	stamp       uint32
}

// NewSlot returns a slot, which takes memory as queries need it. With timed, it times the phases.
func (d *Device) NewSlot(timed bool) *Slot {
	s := &Slot{device: d}
	s.recorder.VK = d.gpu.VK
	s.clock.on = timed && d.gpu.Limits.TimestampBits > 0
	return s
}

// prepare creates the buffers, images, pipelines and descriptor sets that a script needs, and writes its input.
func (s *Slot) prepare(script *Script) (err error) {
	d := s.device
	// The stamp is random, as the memory may still hold a stamp from an earlier renderer.
	s.stamp = rand.Uint32() | 1
	s.answerBase = script.answerBase
	if err := s.load(script); err != nil {
		return err
	}
	if err := s.prepareTargets(script); err != nil {
		return err
	}
	if err := s.prepareImage(script); err != nil {
		return err
	}
	if err := s.exports.fit(d.gpu, script.exportSize); err != nil {
		return err
	}
	if err := s.canvas.fit(d, &script.canvas); err != nil {
		return err
	}
	s.descriptors.inUse = 0
	var format Format // of the render pass that a draw is in
	for i := range script.commands {
		c := &script.commands[i]
		if c.opcode == beginPass {
			format = c.pass.Format
		}
		if c.Shader == "" {
			continue
		}
		v := variant{Program: c.Program, format: format}
		if c.opcode == blend {
			v = variant{Program: c.Program, canvas: script.canvas.Format}
		}
		c.pipeline, err = d.pipeline(v)
		if err != nil {
			return err
		}
		buffers, err := s.bindingsOf(c)
		if err != nil {
			return err
		}
		c.set, err = s.descriptors.set(d, &buffers)
		if err != nil {
			return err
		}
	}
	return s.clock.prepare(d.gpu)
}

// bindingsOf places a command's buffers. It refuses one that is too long for the device, which would read zeros past
// the end of its texel view and say nothing.
func (s *Slot) bindingsOf(c *command) (b bindings, err error) {
	b[0] = placeIn(s.buffers[input].Buffer, 0, ViewWords)
	for i, r := range &c.Buffers {
		if r.Words == 0 {
			b[i+1] = b[0]
			continue
		}
		b[i+1] = s.place(r)
		most := StorageWords(s.device.gpu)
		if b[i+1].texels && !r.asStorage {
			most = RangeWords(s.device.gpu)
		}
		if r.Words > most {
			return b, fmt.Errorf("%s needs %d bytes in one binding, and the device can bind %d", c.Shader, 4*r.Words, 4*most)
		}
	}
	return b, nil
}

// dropUnused lets go of what only earlier recordings have bound. It follows a recording, so that the device
// need not wait for it.
func (s *Slot) dropUnused() {
	s.descriptors.forgetUnused()
	for _, b := range s.allBuffers() {
		if b != nil {
			b.DropViews(func(offset uint64) bool { return s.descriptors.binds(b, offset) })
		}
	}
}

func (s *Slot) load(script *Script) error {
	const (
		written = vk.BufferUsageStorageBufferBit | vk.BufferUsageTransferDstBit
		read    = vk.BufferUsageStorageBufferBit | vk.BufferUsageUniformTexelBufferBit | vk.BufferUsageTransferSrcBit
	)
	g := s.device.gpu
	inputWords := max(len(script.Input), script.shared+script.partWords)
	workWords := max(script.sizes[work], script.reserved[work])
	answerWords := max(script.sizes[answer]-s.answerBase, script.reserved[answer])
	s.inputCopied = !g.Unified && inputWords >= largeInput
	for _, need := range [...]struct {
		buffer *scratch
		words  int
		usage  vk.BufferUsageFlags
		place  gpu.Place
	}{
		{&s.buffers[input], inputWords, read | vk.BufferUsageUniformBufferBit, gpu.Upload},
		{&s.deviceInput, inputWords * int(Bit(s.inputCopied)), read | written, gpu.DeviceLocal},
		{&s.buffers[work], workWords, read | written | vk.BufferUsageIndirectBufferBit, gpu.DeviceLocal},
		{&s.buffers[plane], script.sizes[plane], read | written, gpu.DeviceLocal},
		{&s.buffers[spare], script.sizes[spare], read | written, gpu.DeviceLocal},
		{&s.buffers[answer], answerWords, written, gpu.Readback},
	} {
		if err := need.buffer.fit(g, need.words, need.usage, need.place); err != nil {
			return err
		}
	}
	copy(s.buffers[input].Words(), script.Input)
	return s.staging.load(g, script)
}

// prepareImage points the dispatches at the image that they read.
func (s *Slot) prepareTargets(script *Script) error {
	for f, size := range script.targetSizes {
		if size == (image.Point{}) {
			continue
		}
		if err := s.targets[f].fit(s.device, size, Format(f)); err != nil {
			return err
		}
	}
	return nil
}

// prepareImage points the dispatches at the image that they read.
func (s *Slot) prepareImage(script *Script) (err error) {
	if script.engineImage.ImageView != 0 {
		return s.descriptors.setImage(s.device, nil, script.engineImage)
	}
	own := s.targets[script.sampled].ids
	if !script.samples {
		own, err = s.blankImage()
	}
	if err != nil {
		return err
	}
	info := vk.DescriptorImageInfo{ImageView: own.View, ImageLayout: vk.ImageLayoutShaderReadOnlyOptimal}
	return s.descriptors.setImage(s.device, own, info)
}

func (s *Slot) blankImage() (_ *gpu.Image, err error) {
	if s.blank == nil {
		s.blank, err = s.device.gpu.NewImage(1, 1, vk.FormatR32Uint, vk.ImageUsageSampledBit)
	}
	return s.blank, err
}

// A place is a Range resolved to a Vulkan buffer, with its offset and size in bytes.
type place struct {
	owner        *gpu.Buffer // nil for an engine's buffer; unlike a handle, it is never reused
	handle       vk.Buffer
	offset, size uint64
	texels       bool // it can be read as texels
}

func placeIn(b *gpu.Buffer, at, words int) place {
	return place{b, b.Handle, 4 * uint64(at), 4 * uint64(words), true}
}

func (s *Slot) place(r Range) place {
	switch {
	case r.store == input && s.inputCopied:
		return placeIn(s.deviceInput.Buffer, r.At, r.Words)
	case r.store == answer:
		p := placeIn(s.buffers[answer].Buffer, r.At-s.answerBase, r.Words)
		p.texels = false
		return p
	case r.store != external:
		return placeIn(s.buffers[r.store].Buffer, r.At, r.Words)
	case r.buffer != nil:
		return placeIn(r.buffer, r.At, r.Words)
	}
	return place{nil, r.borrowed, 4 * uint64(r.At), 4 * uint64(r.Words), false}
}

// Read returns the answer, and the time of each phase if the slot is timed. After Submit, the commands must have
// ended. After Record, it gives ErrUnfinished until they have. The words are good until the slot records again.
func (s *Slot) Read() (words []uint32, times Times, err error) {
	if err := s.checkFinished(); err != nil {
		return nil, times, err
	}
	times, err = s.clock.read(s.device.gpu)
	return s.buffers[answer].Words(), times, err
}

// checkFinished returns ErrUnfinished unless the device has come to the end of the last recording.
func (s *Slot) checkFinished() error {
	// Mapped memory may be read only once a fence or an event has said that the device has written it.
	if s.event.armed {
		if ran, err := s.Ran(); !ran {
			return cmp.Or(err, ErrUnfinished)
		}
	}
	if err := s.buffers[answer].Invalidate(); err != nil {
		return err
	}
	if s.buffers[answer].Words()[0] != s.stamp {
		return ErrUnfinished
	}
	return nil
}

// Rest frees the extra staging buffers and command buffers of a large query. The commands must have ended.
func (s *Slot) Rest() {
	const keptCommandBuffers = 16
	s.staging.trim(1)
	s.current.trim(keptCommandBuffers)
}

func (s *Slot) allBuffers() [6]*gpu.Buffer {
	return [...]*gpu.Buffer{
		s.buffers[input].Buffer, s.deviceInput.Buffer,
		s.buffers[work].Buffer, s.buffers[plane].Buffer, s.buffers[spare].Buffer, s.buffers[answer].Buffer,
	}
}

// Bytes returns roughly the device memory that the slot holds.
func (s *Slot) Bytes() (n int) {
	for f, t := range s.targets {
		n += t.capacity.X * t.capacity.Y * (4 + 4<<f)
	}
	for _, m := range s.exports {
		if m != nil {
			n += 4 * m.Width * m.Height
		}
	}
	for _, b := range s.allBuffers() {
		if b != nil {
			n += int(b.Size)
		}
	}
	return n
}

// Destroy frees the slot. It waits for its own submissions; those of others must have ended.
func (s *Slot) Destroy() {
	s.current.trim(0)
	s.previous.trim(0)
	s.staging.trim(0)
	s.descriptors.destroy(s.device)
	for f := range s.targets {
		s.targets[f].destroy(s.device)
	}
	s.canvas.destroy(s.device)
	for _, m := range [...]*gpu.Image{s.blank, s.exports[0], s.exports[1]} {
		m.Destroy()
	}
	s.device.gpu.VK.DestroyQueryPool(s.clock.pool)
	s.device.gpu.VK.DestroyEvent(s.event.handle)
	for _, b := range s.allBuffers() {
		b.Destroy()
	}
}
