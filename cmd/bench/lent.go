package main

import (
	"fmt"
	"time"

	"github.com/vkpick/vkpick/internal/dev/scenes"
	"github.com/vkpick/vkpick/internal/device/gpu"
	"github.com/vkpick/vkpick/renderer"
	"github.com/vkpick/vkpick/scene"
	"github.com/vkpick/vkpick/vk"
)

// A lentModel is a copy of a scene whose geometry is in a buffer of an engine's.
type lentModel struct {
	device   *gpu.Device
	buffer   *gpu.Buffer
	renderer *renderer.Renderer
	hits     []renderer.Hit // the last at each point; zero for a miss
}

func lentTrial(s *subject) (*trial, error) {
	m := &lentModel{hits: make([]renderer.Hit, len(s.points))}
	if err := m.start(s); err != nil {
		m.close()
		return nil, fmt.Errorf("the engine's side: %w", err)
	}
	return &trial{lent: m, cycle: len(s.points), close: m.close, step: func(i int) (err error) {
		i %= len(s.points)
		m.hits[i], _, err = m.renderer.Pick(s.view, s.points[i])
		return err
	}}, nil
}

// start makes the copy. Close it even if that fails.
func (m *lentModel) start(s *subject) (err error) {
	m.device, err = openDevice(&s.options)
	if err != nil {
		return err
	}
	blueprint, copied := scenes.BlueprintOf(s.scene), scene.New()
	const mostBound, alignment = 1 << 29, 256 // bytes that vkpick binds at once, and that it may bind before an array
	if err := blueprint.Lend(m.upload, int(min(m.device.Limits.StorageRange, mostBound))-alignment); err != nil {
		return err
	}
	if err := blueprint.Build(copied); err != nil {
		return err
	}
	lent := renderer.Options{Host: new(renderer.Host(m.device.Host())), MaxDeviceMemory: s.options.MaxDeviceMemory}
	m.renderer, err = renderer.New(copied, lent)
	return err
}

// upload copies words to the device's own memory.
func (m *lentModel) upload(words []uint32) (handle uint64, err error) {
	size := 4 * uint64(len(words))
	m.buffer, err = m.device.NewBuffer(size, vk.BufferUsageStorageBufferBit|vk.BufferUsageTransferDstBit, gpu.DeviceLocal)
	if err != nil {
		return 0, err
	}
	staging, err := m.device.NewBuffer(size, vk.BufferUsageTransferSrcBit, gpu.Upload)
	if err != nil {
		return 0, err
	}
	defer staging.Destroy()
	copy(staging.Words(), words)
	commands, err := m.device.NewCommands()
	if err != nil {
		return 0, err
	}
	defer commands.Destroy()
	recorder, err := commands.Begin()
	if err != nil {
		return 0, err
	}
	m.device.VK.CmdCopyBuffer(recorder.Cmd, staging.Handle, m.buffer.Handle, []vk.BufferCopy{{Size: size}})
	if err := commands.Submit(); err != nil {
		return 0, err
	}
	_, err = commands.Wait(gpu.Forever)
	return uint64(m.buffer.Handle), err
}

func (m *lentModel) close() {
	_ = m.renderer.Close()
	m.buffer.Destroy()
	m.device.Close()
}

// checkLent checks which elements the copy's answers name. Their positions may differ from the subject's, as the copy's
// matrices are rounded to float32.
func (c *checker) checkLent(m *lentModel, budget time.Duration) error {
	c.deadline = now() + budget
	for i := 0; c.wants(i, len(m.hits)); i++ {
		q, hit := c.points[i], &m.hits[i]
		if len(q.Snap) > 0 || q.Crease != 0 || q.Caps || q.ByGroup || q.ByFeatureID {
			continue // what is lent has no features and no caps, and the others name no element
		}
		item := hit.Item()
		if hit.Mesh != nil {
			item.Path, _ = c.scene.Lookup(hit.Path.String()) // the reference admits no item without a path
		}
		if !c.reference.Answer(c.view, q).Admits(item) {
			return fmt.Errorf("%w: %v gives %q", errWrong, q, hit.Item())
		}
		c.checked++
	}
	return nil
}
