package gputest

import (
	"maps"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/vkpick/vkpick/internal/device/ffi"
	"github.com/vkpick/vkpick/vk"
)

// Spy sees every Vulkan call in the process, so a test that has one must not be parallel.
type Spy struct {
	mu    sync.Mutex
	calls map[string]int
	live  map[string]int
	fault fault
	held  atomic.Pointer[[]submission] // nil unless submissions are held
	// Each is nil until it is asked for.
	heaps atomic.Pointer[heaps]
	log   atomic.Pointer[CommandLog]
}

type fault struct {
	name      string // the end of a C name, or "" for any fallible call
	countdown int
	result    vk.Result
	struck    string
}

var watching atomic.Pointer[Spy]

// Watch starts a Spy, which stops when t ends. There can be one at a time.
func Watch(t testing.TB) *Spy {
	t.Helper()
	s := &Spy{calls: map[string]int{}, live: map[string]int{}}
	if !watching.CompareAndSwap(nil, s) {
		t.Fatal("gputest: a Spy is already watching")
	}
	ffi.SetHook(s.intercept)
	t.Cleanup(func() {
		ffi.SetHook(nil)
		watching.Store(nil)
	})
	return s
}

// Watching reports whether there is a Spy.
func Watching() bool { return watching.Load() != nil }

// Calls returns how many calls have had one of the C names, such as "vkQueueSubmit".
func (s *Spy) Calls(names ...string) (n int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, name := range names {
		n += s.calls[name]
	}
	return n
}

// AllCalls returns how many calls there have been, of any name.
func (s *Spy) AllCalls() (n int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, calls := range s.calls {
		n += calls
	}
	return n
}

// Live returns the objects made minus those destroyed since Watch, by kind, such
// as "Buffer" or "Memory". A kind that balances is left out, and so are command
// buffers and descriptor sets, which end with their pools.
func (s *Spy) Live() map[string]int {
	s.mu.Lock()
	defer s.mu.Unlock()
	live := maps.Clone(s.live)
	maps.DeleteFunc(live, func(_ string, n int) bool { return n == 0 })
	return live
}

// FailNth makes the nth fallible call from now, counting from 1, return result
// without running. It strikes once.
func (s *Spy) FailNth(n int, result vk.Result) { s.arm(fault{countdown: n, result: result}) }

// FailNext is FailNth for the next call that has the C name.
func (s *Spy) FailNext(name string, result vk.Result) {
	s.arm(fault{name: name, countdown: 1, result: result})
}

// FailNthPipeline is FailNth among the calls that create a pipeline.
func (s *Spy) FailNthPipeline(n int, result vk.Result) {
	s.arm(fault{name: "Pipelines", countdown: n, result: result})
}

// Disarm drops the fault, and returns the name of the call that it struck, or "".
func (s *Spy) Disarm() string { return s.arm(fault{}).struck }

func (s *Spy) arm(f fault) (old fault) {
	s.mu.Lock()
	defer s.mu.Unlock()
	old, s.fault = s.fault, f
	return old
}

// FailEach runs work once for each fallible call that it makes, with that call failing, and then once whole. Work must
// destroy all that it creates. It returns the errors of the faults. It fails t if an object leaks, or if a fault gives
// no error and is not an allocation that can be made elsewhere.
func (s *Spy) FailEach(t testing.TB, result vk.Result, work func() error) (errs []error) {
	t.Helper()
	for n := 1; ; n++ {
		before := s.Live()
		s.FailNth(n, result)
		err := work()
		struck := s.Disarm()
		if after := s.Live(); !maps.Equal(before, after) {
			t.Errorf("fault %d (%s): live objects went from %v to %v", n, struck, before, after)
		}
		switch {
		case struck == "" && err != nil:
			t.Errorf("with no fault: %v", err)
			return errs
		case struck == "":
			return errs
		case err == nil && Survivable(struck, result):
		case err == nil:
			t.Errorf("fault %d: %s failed with %v, and no error came back", n, struck, result)
		default:
			errs = append(errs, err)
		}
	}
}

// Survivable reports whether a call's failure may be made up for, by other memory or by freeing some.
func Survivable(name string, result vk.Result) bool {
	return name == "vkAllocateMemory" && result == vk.ErrorOutOfDeviceMemory
}

func (s *Spy) intercept(c *ffi.Call) uintptr {
	p := c.Proc()
	if result, struck := s.enter(p); struck {
		return uintptr(result)
	}
	if s.hold(c) {
		return uintptr(vk.Success)
	}
	s.log.Load().note(c)
	ret := s.heaps.Load().run(c)
	if !p.Fallible || vk.Result(ret) >= 0 {
		if kind, n := births(p.Name, c.Args()); n != 0 {
			s.mu.Lock()
			s.live[kind] += n
			s.mu.Unlock()
		}
	}
	return ret
}

func (s *Spy) enter(p ffi.Proc) (result vk.Result, struck bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.calls[p.Name]++
	f := &s.fault
	if !p.Fallible || f.countdown <= 0 || !strings.HasSuffix(p.Name, f.name) {
		return 0, false
	}
	f.countdown--
	if f.countdown == 0 {
		f.struck = p.Name
	}
	return f.result, f.countdown == 0
}

// births returns how many objects a successful call made, or minus how many it destroyed.
func births(name string, args []uintptr) (kind string, n int) {
	switch name {
	case "vkCreateGraphicsPipelines", "vkCreateComputePipelines":
		return "Pipeline", int(args[2])
	case "vkAllocateMemory":
		name = "vkCreateMemory"
	case "vkFreeMemory":
		name = "vkDestroyMemory"
	}
	if kind, ok := strings.CutPrefix(name, "vkCreate"); ok {
		return kind, 1
	}
	// The handle comes just before the allocator, and destroying a null one does nothing.
	if kind, ok := strings.CutPrefix(name, "vkDestroy"); ok && args[len(args)-2] != 0 {
		return kind, -1
	}
	return "", 0
}
