package renderer

import (
	"errors"

	"github.com/vkpick/vkpick/internal/device/gpu"
	"github.com/vkpick/vkpick/internal/model/pick"
	"github.com/vkpick/vkpick/internal/pipeline/runner"
)

// Errors to test for with [errors.Is]. A miss is not one: it is a result without hits.
var (
	// ErrPending is what [Pending.Poll] gives until the query has ended.
	ErrPending = runner.ErrPending
	// ErrCancelled ends a query that was cancelled, or whose frame was abandoned.
	ErrCancelled = runner.ErrCancelled
	// ErrClosed ends the queries that were pending at Close, and refuses later ones.
	ErrClosed = runner.ErrClosed
	// ErrFrameRunning ends a query whose frame was declared done before the device had run it. The renderer can go
	// on, but keeps that query's memory until Close. A lost device looks the same, so the error also matches
	// ErrDeviceLost.
	ErrFrameRunning = runner.ErrFrameRunning
	// ErrInvalidQuery is wrapped by an error that names the field at fault.
	ErrInvalidQuery = pick.ErrInvalid
	// ErrUnseen is returned with an answer of a [World] that may be wrong, because the query reached a part whose
	// positions are in the engine's buffer. [World.Select] reports those in [Result.Unseen] instead.
	ErrUnseen = errors.New("its positions are in the engine's buffer, which a query without a view cannot see")
	// ErrNoDriver says that the machine has no Vulkan loader or no device.
	ErrNoDriver = gpu.ErrNoDriver
	// ErrOutOfMemory ends one query. The renderer can go on.
	ErrOutOfMemory = gpu.ErrOutOfMemory
	// ErrDeviceLost ends every query from then on. Close the renderer, and make a new one over
	// the same scene.
	ErrDeviceLost = gpu.ErrDeviceLost
)
