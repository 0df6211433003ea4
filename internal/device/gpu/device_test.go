package gpu_test

import (
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/vkpick/vkpick/internal/dev/gputest"
	"github.com/vkpick/vkpick/internal/device/gpu"
	"github.com/vkpick/vkpick/vk"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func wantError(t *testing.T, err error, text string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), text) {
		t.Errorf("got %v, want an error with %q", err, text)
	}
}

func TestOpenTakesAListedDeviceAndTightensLimits(t *testing.T) {
	d := gputest.OpenWith(t, gpu.Options{Profile: gpu.Profile{Limits: gpu.MinimumLimits, NoUnified: true, NoInt64Atomics: true}})
	if list := must(gpu.List()); !slices.Contains(list, d.Info) || d.Name == "" {
		t.Errorf("%v is not in %v", d.Info, list)
	}
	got := d.Limits
	got.TimestampPeriod, got.TimestampBits = 0, 0
	if got != gpu.MinimumLimits || d.Unified || d.Host().Int64Atomics {
		t.Errorf("limits %+v, unified %t, 64-bit atomics %t", got, d.Unified, d.Host().Int64Atomics)
	}
}

func TestOpenSaysWhatIsMissing(t *testing.T) {
	spy := gputest.Watch(t)
	_, err := gpu.Open(gpu.Options{InstanceExtensions: []string{"VK_absent"}})
	wantError(t, err, "instance lacks the extension VK_absent")
	_, err = gpu.Open(gpu.Options{DeviceExtensions: []string{"VK_absent"}})
	wantError(t, err, "lacks the extension VK_absent")
	t.Setenv("VKPICK_DEVICE", "abacus")
	_, err = gpu.Open(gpu.Options{})
	wantError(t, err, `no Vulkan device matches "abacus"`)
	spy.FailNext("vkCreateInstance", vk.ErrorIncompatibleDriver)
	if _, err := gpu.Open(gpu.Options{}); !errors.Is(err, gpu.ErrNoDriver) {
		t.Errorf("with no driver: %v", err)
	}
	if live := spy.Live(); len(live) != 0 {
		t.Errorf("leaked %v", live)
	}
}

func TestOpenWithoutDriverFiles(t *testing.T) {
	absent := filepath.Join(t.TempDir(), "absent.json")
	t.Setenv("VK_DRIVER_FILES", absent)
	t.Setenv("VK_ICD_FILENAMES", absent)
	d, err := gpu.Open(gpu.Options{})
	d.Close()
	if !errors.Is(err, gpu.ErrNoDriver) {
		t.Errorf("got %v", err)
	}
}

func TestOpenSurvivesEachFault(t *testing.T) {
	gputest.Open(t) // keeps the driver loaded, for speed
	errs := gputest.Watch(t).FailEach(t, vk.ErrorOutOfHostMemory, func() error {
		d, err := gpu.Open(gpu.Options{Validate: gputest.Validate(t)})
		d.Close()
		return err
	})
	wantAll(t, errs, gpu.ErrOutOfMemory)
}

func wantAll(t *testing.T, errs []error, target error) {
	t.Helper()
	if len(errs) == 0 || slices.ContainsFunc(errs, func(err error) bool { return !errors.Is(err, target) }) {
		t.Errorf("not all are %q: %v", target, errs)
	}
}

type countingLock struct {
	sync.Mutex
	taken int
}

func (l *countingLock) Lock() {
	l.Mutex.Lock()
	l.taken++
}

func TestAdoptUsesTheLockAndLeavesTheHostAlone(t *testing.T) {
	owner, spy, lock := gputest.Open(t), gputest.Watch(t), new(countingLock)
	host := owner.Host()
	host.QueueLock, host.GetInstanceProcAddr = lock, 0
	d := must(gpu.Adopt(host))
	if err := roundTrip(d, 1); err != nil || d.Info != owner.Info || d.Limits != owner.Limits {
		t.Errorf("%v on %v", err, d.Info)
	}
	d.Close()
	if n := spy.Calls("vkDeviceWaitIdle", "vkQueueWaitIdle"); n != 0 || lock.taken != 1 || len(spy.Live()) != 0 {
		t.Errorf("%d idles, %d locks, live %v", n, lock.taken, spy.Live())
	}
	if err := roundTrip(owner, 2); err != nil {
		t.Error(err)
	}
}

func TestAdoptRefusesBadHandles(t *testing.T) {
	d := gputest.Open(t)
	for text, spoil := range map[string]func(*gpu.Host){
		"Instance handle is null": func(h *gpu.Host) { h.Instance = 0 },
		"Queue handle is null":    func(h *gpu.Host) { h.Queue = 0 },
		"does not belong":         func(h *gpu.Host) { h.PhysicalDevice = h.Device },
		"QueueFamily 99 is past":  func(h *gpu.Host) { h.QueueFamily = 99 },
	} {
		host := d.Host()
		spoil(&host)
		_, err := gpu.Adopt(host)
		wantError(t, err, text)
	}
}
