package renderer

import (
	"time"

	"github.com/vkpick/vkpick/internal/device/script"
	"github.com/vkpick/vkpick/internal/pipeline/runner"
)

// Stats says what a query cost.
type Stats struct {
	// Cull is the host's time to bring the scene's index up to date, walk the top of it, and plan the passes.
	Cull time.Duration
	// Drawn and Tested count the primitives that culling left for the rasterisers and for the through pass.
	Drawn, Tested int
	// BytesUploaded counts geometry and objects that were not yet on the device, and BytesRead the answer.
	BytesUploaded, BytesRead int
	// BytesWritten counts all that the host wrote for the device: BytesUploaded, and the query's
	// own parameters and lists.
	BytesWritten int
	// Barriers counts the pipeline barriers that the query recorded.
	Barriers int
	// OnHost reports that the host worked out the answer by itself, and sent nothing to the device. That is so for most
	// clicks and snaps, and for all that a [World] answers.
	OnHost bool
	// Reused reports that the answer came from kept IDs: see the query's Reuse.
	Reused bool
	// Upload, Draw, Reduce and Through are times on the device, with [Options.Timestamps].
	Upload, Draw, Reduce, Through time.Duration
	// DeviceCull is another: that of culling there, with the depth pyramid.
	DeviceCull time.Duration
}

func statsOf(j *runner.Job) Stats {
	stats := Stats{
		Cull:          j.Planning,
		Drawn:         j.Stats.Drawn,
		Tested:        j.Stats.Tested,
		BytesUploaded: j.Delivery.Bytes,
		BytesWritten:  j.Delivery.Bytes,
		BytesRead:     j.Stats.BytesRead,
		Barriers:      j.Script.Barriers,
		OnHost:        j.Script.Empty(),
		Reused:        j.Stats.Reused,
		Upload:        j.Times[script.Uploading],
		DeviceCull:    j.Times[script.Culling],
		Draw:          j.Times[script.Drawing],
		Reduce:        j.Times[script.Reducing],
		Through:       j.Times[script.Testing],
	}
	if !j.Script.Empty() {
		stats.BytesWritten += 4 * len(j.Script.Input)
	}
	return stats
}
