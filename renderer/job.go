package renderer

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"sync"
	"time"

	"github.com/vkpick/vkpick/internal/cull"
	"github.com/vkpick/vkpick/internal/geom"
	"github.com/vkpick/vkpick/internal/gpu"
	"github.com/vkpick/vkpick/internal/passes"
	"github.com/vkpick/vkpick/internal/stage"
	"github.com/vkpick/vkpick/scene"
	"github.com/vkpick/vkpick/vk"
)

// A job carries one query on its way: cull, launch, land, release.
type job struct {
	request cull.Request
	culler  cull.Culler
	work    passes.Work
	fill    hoverFill

	culling  time.Duration
	releases uint64 // of the stage, when it was culled

	// Set while the job is in flight.
	berth   *berth
	serial  uint64
	pending *Pending // nil if a blocking call is waiting for it
}

// jobs keeps the host's scratch memory between queries, and lets the collector have it back when
// they stop.
var jobs = sync.Pool{New: func() any { return new(job) }}

// A berth is what a job holds on the device.
type berth struct {
	slot     *passes.Slot
	commands *gpu.Commands // made when the renderer first submits from it
}

// Berths are kept for later queries, within these bounds.
const (
	maxIdleBerths = 16
	maxIdleBytes  = 256 << 20
)

func (b *berth) destroy() {
	b.commands.Destroy()
	b.slot.Destroy()
}

// run takes a query all the way, and calls use with its job if it succeeds.
func (r *Renderer) run(v scene.View, q *Query, use func(*job)) error {
	r.open.RLock()
	defer r.open.RUnlock()
	j, err := r.launch(v, q, nil, nil)
	if err != nil {
		return err
	}
	defer j.release()
	if j.berth != nil {
		_, err = j.berth.commands.Wait(gpu.Forever)
		err = r.land(j, err, true)
	}
	if err == nil {
		use(j)
	}
	return err
}

// launch culls for a query and, unless that answers it, records it: into the frame if there is
// one, or else into commands that it submits.
func (r *Renderer) launch(v scene.View, q *Query, frame *Frame, pending *Pending) (*job, error) {
	if r.closed.Load() {
		return nil, ErrClosed
	}
	if err := errors.Join(q.check(v), r.gpu.Err()); err != nil {
		return nil, err
	}
	r.reap()
	j := jobs.Get().(*job)
	err := r.cull(j, v, q)
	if err == nil && j.work.Start(&j.request, &j.culler.List) {
		err = r.record(j, frame, pending)
	}
	if err != nil {
		j.release()
		return nil, err
	}
	return j, nil
}

func (r *Renderer) cull(j *job, v scene.View, q *Query) error {
	start := time.Now()
	q.translate(&j.request, stage.View(v).Lens(), r.traits)
	r.planFill(j, q)
	if err := r.stage.Read(); err != nil {
		return err
	}
	defer r.stage.Done()
	j.releases = r.stage.Releases()
	r.evict()
	j.culler.Cull(r.stage, &j.request)
	if j.abandonFill() {
		j.culler.Cull(r.stage, &j.request)
	}
	j.culling = time.Since(start)
	return nil
}

// evict frees the geometry of meshes that have left the scene, which must be locked.
func (r *Renderer) evict() {
	r.mu.Lock()
	defer r.mu.Unlock()
	if releases := r.stage.Releases(); releases != r.releases || r.leftover {
		oldest := uint64(math.MaxUint64)
		if len(r.flying) > 0 {
			oldest = r.flying[0].serial
		}
		r.releases = releases
		r.leftover = r.device.Evict(func(p *geom.Part) bool { return r.stage.Uses(p) }, oldest)
	}
}

func (r *Renderer) record(j *job, frame *Frame, pending *Pending) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	b := r.takeBerth()
	var err error
	if frame != nil {
		err = b.slot.Record(frame.commands, &j.work)
	} else {
		err = r.submit(b, j)
	}
	// What was removed since the cull may have just been made resident again.
	r.leftover = r.leftover || j.releases != r.releases
	if err != nil {
		b.destroy()
		return err
	}
	j.berth, j.serial, j.pending = b, r.device.Serial(), pending
	if pending != nil {
		pending.job = j
	}
	r.flying = append(r.flying, j)
	return nil
}

func (r *Renderer) takeBerth() *berth {
	last := len(r.idle) - 1
	if last < 0 {
		return &berth{slot: r.device.NewSlot(r.timed)}
	}
	b := r.idle[last]
	r.idle = slices.Delete(r.idle, last, last+1)
	return b
}

func (r *Renderer) submit(b *berth, j *job) (err error) {
	if b.commands == nil {
		if b.commands, err = r.gpu.NewCommands(); err != nil {
			return err
		}
	}
	recorder, err := b.commands.Begin()
	if err != nil {
		return err
	}
	if err := b.slot.Record(recorder.Cmd, &j.work); err != nil {
		return err
	}
	return b.commands.Submit()
}

// land reads the answer of a job whose commands have ended, unless they failed, and frees its berth.
func (r *Renderer) land(j *job, failure error, submitted bool) error {
	b := j.berth
	if failure == nil {
		failure = b.slot.Read(&j.work)
	}
	if errors.Is(failure, passes.ErrUnfinished) {
		if submitted {
			failure = r.gpu.Check(fmt.Errorf("%w: %w", failure, vk.ErrorDeviceLost))
		} else {
			failure = fmt.Errorf("%w, or the frame was declared done too soon: %w", ErrDeviceLost, failure)
		}
	}
	keep := failure == nil || errors.Is(failure, ErrCancelled)
	if !keep {
		b.destroy() // which waits, if the commands may still be running
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if failure == nil {
		j.work.Commit()
	}
	if keep {
		r.keepBerth(b)
	}
	i := slices.Index(r.flying, j)
	r.flying, j.berth, j.pending = slices.Delete(r.flying, i, i+1), nil, nil
	return failure
}

func (r *Renderer) keepBerth(b *berth) {
	r.idle = append(r.idle, b)
	bytes := 0
	for _, b := range r.idle {
		bytes += b.slot.Bytes()
	}
	if len(r.idle) > maxIdleBerths || len(r.idle) > 1 && bytes > maxIdleBytes {
		r.idle[0].destroy()
		r.idle = slices.Delete(r.idle, 0, 1)
	}
}

func (j *job) release() {
	j.work.Reset()
	j.culler.Reset()
	j.fill = hoverFill{}
	jobs.Put(j)
}
