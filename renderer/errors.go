package renderer

import (
	"errors"

	"github.com/vkpick/vkpick/internal/gpu"
)

// Errors to test for with [errors.Is]. A miss is not one: it is a result without hits.
var (
	// ErrPending is what [Pending.Poll] gives until the query has ended.
	ErrPending = errors.New("the query is still running")
	// ErrCancelled ends a query that was cancelled, or whose frame was abandoned.
	ErrCancelled = errors.New("the query was cancelled")
	// ErrClosed ends the queries that were pending at Close, and refuses later ones.
	ErrClosed = errors.New("the renderer is closed")
	// ErrFrameRunning ends a query whose frame was declared done before the device had run it. The
	// renderer can go on, but keeps that query's memory until Close. A lost device looks the same, so the
	// error is ErrDeviceLost too.
	ErrFrameRunning = errors.New("the frame was declared done before the device had run it: call Done after its fence, or use FencedFrame")
	// ErrInvalidQuery is wrapped by an error that names the field at fault.
	ErrInvalidQuery = errors.New("invalid query")
	// ErrNoDriver says that the machine has no Vulkan loader or no device.
	ErrNoDriver = gpu.ErrNoDriver
	// ErrOutOfMemory ends one query. The renderer can go on.
	ErrOutOfMemory = gpu.ErrOutOfMemory
	// ErrDeviceLost ends every query from then on. Close the renderer, and make a new one over
	// the same scene.
	ErrDeviceLost = gpu.ErrDeviceLost
)
