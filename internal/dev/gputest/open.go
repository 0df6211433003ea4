package gputest

import (
	"errors"
	"os"
	"testing"

	"github.com/vkpick/vkpick/internal/device/gpu"
)

// Validating reports whether tests use the validation layer. They must, unless
// VKPICK_TEST_NO_VALIDATION=1 is set outside CI.
func Validating() bool {
	return os.Getenv("VKPICK_TEST_NO_VALIDATION") != "1" || os.Getenv("CI") != ""
}

// Validate returns a value for gpu.Options.Validate that fails t on any message.
func Validate(t testing.TB) func(message string) {
	if !Validating() {
		return nil
	}
	return func(message string) { t.Errorf("Vulkan validation: %s", message) }
}

// Open returns a device that is closed when t ends. Any warning or error of the
// validation layer fails t, and so does an object still alive at the close.
func Open(t testing.TB) *gpu.Device {
	t.Helper()
	return OpenWith(t, gpu.Options{})
}

// OpenWith is Open with options. If o.Validate is set, the messages go to it instead.
func OpenWith(t testing.TB, o gpu.Options) *gpu.Device {
	t.Helper()
	if o.Validate == nil {
		o.Validate = Validate(t)
	}
	d := open(t, o)
	t.Cleanup(d.Close)
	return d
}

// OpenLasting returns a device that outlives t, and that the caller closes. Validation messages go to report.
func OpenLasting(t testing.TB, report func(message string)) *gpu.Device {
	t.Helper()
	if !Validating() {
		report = nil
	}
	return open(t, gpu.Options{Validate: report})
}

func open(t testing.TB, o gpu.Options) *gpu.Device {
	t.Helper()
	d, err := gpu.Open(o)
	if errors.Is(err, gpu.ErrNoLayer) {
		t.Fatalf("%v; outside CI, VKPICK_TEST_NO_VALIDATION=1 runs the tests without it", err)
	}
	if err != nil {
		t.Fatal(err)
	}
	return d
}
