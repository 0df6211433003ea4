package script

import (
	"slices"
	"time"

	"github.com/vkpick/vkpick/internal/device/gpu"
	"github.com/vkpick/vkpick/vk"
)

// submissions are the command buffers in which a slot queues one script.
type submissions struct {
	commands []*gpu.Commands
	used     int
}

func (s *submissions) last() *gpu.Commands { return s.commands[s.used-1] }

// begin starts the next command buffer.
func (s *submissions) begin(g *gpu.Device) (vk.CommandBuffer, error) {
	if s.used == len(s.commands) {
		made, err := g.NewCommands()
		if err != nil {
			return 0, err
		}
		s.commands = append(s.commands, made)
	}
	s.used++
	recorder, err := s.last().Begin()
	if err != nil {
		return 0, err
	}
	return recorder.Cmd, nil
}

// rewind drops the commands, which must have ended.
func (s *submissions) rewind() error {
	for ; s.used > 0; s.used-- {
		if err := s.last().Rewind(); err != nil {
			return err
		}
	}
	return nil
}

// trim frees all but the first keep command buffers. It waits for those that it frees.
func (s *submissions) trim(keep int) {
	if len(s.commands) <= keep {
		return
	}
	for _, c := range s.commands[keep:] {
		c.Destroy()
	}
	s.commands = slices.Delete(s.commands, keep, len(s.commands))
	s.used = min(s.used, keep)
}

// Submit records a script and queues it, as several submissions if it costs much. If it fails, earlier
// submissions may be running, and the slot must be destroyed unless the error is gpu.ErrNoRoom.
func (s *Slot) Submit(script *Script) error {
	if err := s.prepare(script); err != nil {
		return err
	}
	defer s.dropUnused()
	s.event.armed = false
	s.current, s.previous = s.previous, s.current
	s.current.used = 0
	cmd, err := s.current.begin(s.device.gpu)
	if err != nil {
		return err
	}
	if err := s.record(cmd, script, mostPerSubmission(s.device.gpu)); err != nil {
		return err
	}
	return s.queue()
}

// queue submits the latest command buffer, through the slot's Gate if it has one.
func (s *Slot) queue() error {
	if s.Gate == nil {
		return s.current.last().Submit()
	}
	return s.Gate.Pass(s.current.last())
}

// A Gate stands between a slot and the device's queue.
type Gate interface {
	// Pass submits commands, or returns why it will not.
	Pass(*gpu.Commands) error
}

// charge comes before a command. If the submission has no room for its cost, it submits that and starts the next.
func (s *Slot) charge(cost int) error {
	if !s.recorder.meter.charge(cost) {
		return nil
	}
	if err := s.queue(); err != nil {
		return err
	}
	cmd, err := s.current.begin(s.device.gpu)
	s.recorder.start(cmd)
	return err
}

// Wait reports whether the last Submit has ended within a timeout, which may be zero or gpu.Forever. It first
// resets the previous submit's command buffers, to use them again. The device is busy now, so that delays no answer.
func (s *Slot) Wait(timeout time.Duration) (bool, error) {
	if err := s.previous.rewind(); err != nil {
		return false, err
	}
	if timeout == 0 {
		return s.current.last().Done()
	}
	return s.current.last().Wait(timeout)
}
