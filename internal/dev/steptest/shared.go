package steptest

import (
	"fmt"
	"os"
	"sync"
	"testing"

	"github.com/vkpick/vkpick/internal/dev/gputest"
	"github.com/vkpick/vkpick/internal/device/gpu"
	"github.com/vkpick/vkpick/internal/device/script"
	"github.com/vkpick/vkpick/vk"
)

// A sharedDevice serves all the tests of a package. A software driver takes about a second to compile a
// pipeline, which is far longer than most tests run.
type sharedDevice struct {
	opening   sync.Mutex // guards device and pipelines
	device    *gpu.Device
	pipelines map[vk.Format]*script.Device // by depth format

	reporting sync.Mutex // guards users and failed
	users     map[testing.TB]bool
	failed    bool // validation has spoken while no test was running
}

// shared is nil unless Main is running.
var shared *sharedDevice

// Main runs a package's tests on one Vulkan device, and exits. An object that any test has leaked fails the package.
func Main(m *testing.M) {
	shared = &sharedDevice{pipelines: map[vk.Format]*script.Device{}, users: map[testing.TB]bool{}}
	code := m.Run()
	for _, p := range shared.pipelines {
		p.Destroy()
	}
	shared.device.Close()
	if shared.failed {
		code = 1
	}
	os.Exit(code)
}

// Device returns a validated device with a profile, and pipelines for it, which the caller destroys.
// They are those that the package's tests share, unless a gputest.Spy is to see all that the test makes.
func Device(t testing.TB, p gpu.Profile) (*gpu.Device, *script.Device) {
	t.Helper()
	if shared != nil && !gputest.Watching() {
		return shared.lend(t, p)
	}
	g := as(t, gputest.Open(t), p)
	return g, newPipelines(t, g)
}

func as(t testing.TB, g *gpu.Device, p gpu.Profile) *gpu.Device {
	t.Helper()
	g, err := g.As(p)
	if err != nil {
		t.Fatal(err)
	}
	return g
}

func newPipelines(t testing.TB, g *gpu.Device) *script.Device {
	t.Helper()
	pipelines, err := script.NewDevice(g, nil)
	if err != nil {
		t.Fatal(err)
	}
	return pipelines
}

func (s *sharedDevice) lend(t testing.TB, p gpu.Profile) (*gpu.Device, *script.Device) {
	t.Helper()
	s.setUser(t, true)
	t.Cleanup(func() { s.setUser(t, false) })
	s.opening.Lock()
	defer s.opening.Unlock()
	if s.device == nil {
		s.device = gputest.OpenLasting(t, s.report)
	}
	g := as(t, s.device, p)
	if s.pipelines[g.DepthFormat] == nil {
		s.pipelines[g.DepthFormat] = newPipelines(t, g)
	}
	return g, s.pipelines[g.DepthFormat].Borrow(g)
}

func (s *sharedDevice) setUser(t testing.TB, using bool) {
	s.reporting.Lock()
	defer s.reporting.Unlock()
	if using {
		s.users[t] = true
	} else {
		delete(s.users, t)
	}
}

// report fails every test that is using the device, as a message does not say whose work it is about.
func (s *sharedDevice) report(message string) {
	s.reporting.Lock()
	defer s.reporting.Unlock()
	for t := range s.users {
		t.Errorf("Vulkan validation: %s", message)
	}
	if len(s.users) == 0 {
		s.failed = true
		fmt.Fprintln(os.Stderr, "Vulkan validation:", message)
	}
}
