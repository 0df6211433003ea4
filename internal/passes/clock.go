package passes

import (
	"time"
	"unsafe"

	"github.com/vkpick/vkpick/internal/gpu"
	"github.com/vkpick/vkpick/vk"
)

// A phase is what the time before a timestamp is booked to.
type phase uint8

const (
	idle phase = iota
	uploading
	drawing
	reducing
	testing
)

// maxTicks allows for the phases of dozens of tiles. Later ones go untimed.
const maxTicks = 256

// A clock times the phases of a slot's passes on the device.
type clock struct {
	on     bool
	pool   vk.QueryPool
	phases []phase
	ticks  [maxTicks]uint64
}

func (c *clock) prepare(g *gpu.Device) error {
	c.phases = c.phases[:0]
	if !c.on || c.pool != 0 {
		return nil
	}
	pool, err := g.VK.CreateQueryPool(&vk.QueryPoolCreateInfo{
		SType: vk.StructureTypeQueryPoolCreateInfo, QueryType: vk.QueryTypeTimestamp, QueryCount: maxTicks,
	})
	c.pool, err = gpu.Made(g, pool, err)
	return err
}

// tick ends a phase. It is called outside render passes.
func (s *Slot) tick(p phase) {
	c := &s.clock
	if !c.on || !s.live || len(c.phases) == maxTicks {
		return
	}
	if len(c.phases) == 0 {
		s.rec.VK.CmdResetQueryPool(s.rec.Cmd, c.pool, 0, maxTicks)
	}
	s.rec.VK.CmdWriteTimestamp(s.rec.Cmd, vk.PipelineStageBottomOfPipeBit, c.pool, uint32(len(c.phases)))
	c.phases = append(c.phases, p)
}

func (c *clock) read(g *gpu.Device, stats *Stats) error {
	if len(c.phases) == 0 {
		return nil
	}
	status, err := g.VK.GetQueryPoolResults(c.pool, 0, uint32(len(c.phases)), unsafe.Sizeof(c.ticks), unsafe.Pointer(&c.ticks), 8, vk.QueryResult64Bit)
	if err != nil || status != vk.Success {
		return g.Check(err)
	}
	totals := [...]*time.Duration{uploading: &stats.Upload, drawing: &stats.Draw, reducing: &stats.Reduce, testing: &stats.Through}
	for i, p := range c.phases[1:] {
		ticks := (c.ticks[i+1] - c.ticks[i]) & (1<<g.Limits.TimestampBits - 1)
		*totals[p] += time.Duration(float64(ticks) * g.Limits.TimestampPeriod)
	}
	return nil
}
