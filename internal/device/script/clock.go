package script

import (
	"time"
	"unsafe"

	"github.com/vkpick/vkpick/internal/device/gpu"
	"github.com/vkpick/vkpick/vk"
)

// A Phase is a stage of a query, under which the device's time is reported.
type Phase uint8

// The phases, and how many there are.
const (
	Uploading Phase = iota
	Culling
	Drawing
	Reducing
	Testing
	Phases
)

// Times is the time that the device spent in each phase.
type Times [Phases]time.Duration

// maxTicks is the most timestamps in one recording, enough for hundreds of batches. Later phases go untimed.
const maxTicks = 1024

// A clock times the phases of a slot's passes on the device.
type clock struct {
	on     bool
	pool   vk.QueryPool
	phases []Phase
	ticks  []uint64
}

func (c *clock) prepare(g *gpu.Device) error {
	c.phases = c.phases[:0]
	if !c.on || c.pool != 0 {
		return nil
	}
	pool, err := g.VK.CreateQueryPool(&vk.QueryPoolCreateInfo{
		SType: vk.StructureTypeQueryPoolCreateInfo, QueryType: vk.QueryTypeTimestamp, QueryCount: maxTicks,
	})
	c.ticks = make([]uint64, maxTicks)
	c.pool, err = gpu.Made(g, pool, err)
	return err
}

// start takes the first timestamp.
func (c *clock) start(r *gpu.Recorder) {
	if c.on {
		r.VK.CmdResetQueryPool(r.Cmd, c.pool, 0, maxTicks)
	}
	c.tick(r, Uploading)
}

// tick writes a timestamp, and books the time since the previous timestamp to phase p.
func (c *clock) tick(r *gpu.Recorder, p Phase) {
	if c.on && len(c.phases) < maxTicks {
		r.VK.CmdWriteTimestamp(r.Cmd, vk.PipelineStageBottomOfPipeBit, c.pool, uint32(len(c.phases)))
		c.phases = append(c.phases, p)
	}
}

func (c *clock) read(g *gpu.Device) (totals Times, err error) {
	if len(c.phases) == 0 {
		return totals, nil
	}
	const tickBytes = 8
	count, into := uint32(len(c.phases)), unsafe.Pointer(&c.ticks[0])
	status, err := g.VK.GetQueryPoolResults(c.pool, 0, count, tickBytes*maxTicks, into, tickBytes, vk.QueryResult64Bit)
	if err != nil || status != vk.Success {
		return totals, g.Check(err)
	}
	for i, p := range c.phases[1:] {
		ticks := (c.ticks[i+1] - c.ticks[i]) & (1<<g.Limits.TimestampBits - 1)
		totals[p] += time.Duration(float64(ticks) * g.Limits.TimestampPeriod)
	}
	return totals, nil
}
