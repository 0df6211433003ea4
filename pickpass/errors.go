package pickpass

import (
	"fmt"

	"github.com/vkpick/vkpick/internal/device/gpu"
	"github.com/vkpick/vkpick/internal/device/script"
	"github.com/vkpick/vkpick/internal/model/pick"
	"github.com/vkpick/vkpick/internal/pipeline/runner"
)

// Errors to test for with errors.Is. Those that package renderer has too are the same values.
var (
	// ErrClosed is the error of using a Reducer or a Pass, or collecting from it, after Close.
	ErrClosed = runner.ErrClosed
	// ErrInvalidQuery is wrapped by an error that names the argument at fault.
	ErrInvalidQuery = pick.ErrInvalid
	// ErrUnfinished is what [Reduction.Collect] gives if the command buffer has not run.
	ErrUnfinished = script.ErrUnfinished
	// ErrOutOfMemory fails one call. The reducer can go on.
	ErrOutOfMemory = gpu.ErrOutOfMemory
	// ErrDeviceLost says that the reducer must be closed, and a new one made on a new device.
	ErrDeviceLost = gpu.ErrDeviceLost
)

func invalidf(format string, args ...any) error {
	return fmt.Errorf("%w: %s", ErrInvalidQuery, fmt.Sprintf(format, args...))
}
