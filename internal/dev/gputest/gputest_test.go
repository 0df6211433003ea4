package gputest

import (
	"errors"
	"fmt"
	"maps"
	"strings"
	"testing"

	"github.com/vkpick/vkpick/internal/device/gpu"
	"github.com/vkpick/vkpick/vk"
)

// lenient keeps the failures that a test is meant to provoke.
type lenient struct {
	testing.TB
	failures string
}

func (l *lenient) Errorf(format string, args ...any) {
	l.failures += fmt.Sprintf(format+"\n", args...)
}

func provoke(t *testing.T) (*lenient, *gpu.Device) {
	if !Validating() {
		t.Skip("VKPICK_TEST_NO_VALIDATION is set, and this is a test of validation")
	}
	l := &lenient{TB: t}
	return l, Open(l)
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func TestHazardFailsTheTest(t *testing.T) {
	l, d := provoke(t)
	b := must(d.NewBuffer(64, vk.BufferUsageTransferSrcBit|vk.BufferUsageTransferDstBit, gpu.DeviceLocal))
	defer b.Destroy()
	c := must(d.NewCommands())
	defer c.Destroy()
	for _, barrier := range []bool{true, false} {
		r := must(c.Begin())
		d.VK.CmdFillBuffer(r.Cmd, b.Handle, 0, 32, 7)
		if barrier {
			r.Barrier(gpu.TransferWrite, gpu.TransferRead)
		}
		r.Copy(b.Handle, 32, b.Handle, 0, 32)
		if barrier && l.failures != "" || !barrier && !strings.Contains(l.failures, "READ_AFTER_WRITE") {
			t.Errorf("barrier %t: the failures are %q", barrier, l.failures)
		}
	}
}

func TestLeakFailsTheTest(t *testing.T) {
	l, d := provoke(t)
	must(d.NewSetLayout(gpu.Binding{Type: vk.DescriptorTypeStorageBuffer, Stages: vk.ShaderStageComputeBit}))
	d.Close()
	if !strings.Contains(l.failures, "VUID-vkDestroyDevice-device") {
		t.Errorf("the failures are %q", l.failures)
	}
}

func TestValidationCannotBeTurnedOffUnderCI(t *testing.T) {
	t.Setenv("VKPICK_TEST_NO_VALIDATION", "1")
	for ci, want := range map[string]bool{"": false, "true": true} {
		t.Setenv("CI", ci)
		if got := Validate(t) != nil; got != want {
			t.Errorf("CI=%q: validating is %t", ci, got)
		}
	}
}

func TestSpyCountsAndStrikesOnce(t *testing.T) {
	d, s := Open(t), Watch(t)
	s.FailNext("vkBindBufferMemory", vk.ErrorOutOfDeviceMemory)
	if _, err := d.NewBuffer(4, vk.BufferUsageTransferDstBit, gpu.Upload); !errors.Is(err, vk.ErrorOutOfDeviceMemory) {
		t.Fatalf("got %v", err)
	}
	b := must(d.NewBuffer(4, vk.BufferUsageTransferDstBit, gpu.Upload))
	if live := s.Live(); !maps.Equal(live, map[string]int{"Buffer": 1, "Memory": 1}) {
		t.Errorf("live: %v", live)
	}
	b.Destroy()
	if live, calls, struck := s.Live(), s.Calls("vkCreateBuffer"), s.Disarm(); len(live) != 0 || calls != 2 || struck != "vkBindBufferMemory" {
		t.Errorf("live %v, %d calls, struck %q", live, calls, struck)
	}
}

func TestFailEachCatchesLeaksAndSwallowedErrors(t *testing.T) {
	d, s, l := Open(t), Watch(t), &lenient{TB: t}
	s.FailEach(l, vk.ErrorOutOfHostMemory, func() error {
		c, _ := d.NewCommands()
		t.Cleanup(c.Destroy)
		return nil
	})
	for _, want := range []string{"vkCreateFence failed", "map[CommandPool:1 Fence:1]"} {
		if !strings.Contains(l.failures, want) {
			t.Errorf("no %q in:\n%s", want, l.failures)
		}
	}
}
