package gpu

import (
	"errors"
	"math"
	"sync/atomic"
	"time"

	"github.com/vkpick/vkpick/vk"
)

// Forever is a timeout that never ends.
const Forever = time.Duration(math.MaxInt64)

// Commands is a command buffer with its own pool and fence, to be recorded, submitted and awaited over and
// over without allocating. Done and Wait may run together on several goroutines; no other call may overlap
// another.
type Commands struct {
	device   *Device
	pool     vk.CommandPool
	recorder Recorder
	fence    [1]vk.Fence
	begin    vk.CommandBufferBeginInfo
	submit   [1]vk.SubmitInfo
	pending  atomic.Bool // submitted, and not yet seen to end
	fenced   bool        // the fence has been submitted since it was reset
	rewound  bool        // it has begun, and is empty
}

// NewCommands creates a Commands for the device's queue.
func (d *Device) NewCommands() (*Commands, error) {
	pool, err := d.VK.CreateCommandPool(&vk.CommandPoolCreateInfo{
		SType: vk.StructureTypeCommandPoolCreateInfo, Flags: vk.CommandPoolCreateTransientBit,
		QueueFamilyIndex: d.host.QueueFamily,
	})
	if err != nil {
		return nil, d.Check(err)
	}
	c := &Commands{device: d, pool: pool, recorder: Recorder{VK: d.VK}}
	c.begin = vk.CommandBufferBeginInfo{SType: vk.StructureTypeCommandBufferBeginInfo}
	c.submit[0] = vk.SubmitInfo{SType: vk.StructureTypeSubmitInfo, CommandBufferCount: 1, PCommandBuffers: &c.recorder.Cmd}
	err = d.VK.AllocateCommandBuffers(&vk.CommandBufferAllocateInfo{
		SType: vk.StructureTypeCommandBufferAllocateInfo, CommandPool: pool, CommandBufferCount: 1,
	}, &c.recorder.Cmd)
	if err == nil {
		c.fence[0], err = d.VK.CreateFence(&vk.FenceCreateInfo{SType: vk.StructureTypeFenceCreateInfo})
	}
	if err != nil {
		d.VK.DestroyCommandPool(pool)
		return nil, d.Check(err)
	}
	return c, nil
}

// Rewind does the work of the next Begin ahead of time. It fails while a submission is running.
func (c *Commands) Rewind() error {
	if done, err := c.Done(); err != nil {
		return err
	} else if !done {
		return errors.New("the command buffer is still running: wait for it first")
	}
	if c.rewound {
		return nil
	}
	d := c.device
	if err := c.resetFence(); err != nil {
		return err
	}
	err := d.VK.ResetCommandPool(c.pool, 0)
	if err == nil {
		err = d.VK.BeginCommandBuffer(c.recorder.Cmd, &c.begin)
	}
	c.rewound = err == nil
	return d.Check(err)
}

func (c *Commands) resetFence() error {
	if !c.fenced {
		return nil
	}
	err := c.device.VK.ResetFences(c.fence[:])
	c.fenced = err != nil
	return c.device.Check(err)
}

// Begin discards what was recorded and starts again.
func (c *Commands) Begin() (*Recorder, error) {
	if err := c.Rewind(); err != nil {
		return nil, err
	}
	c.rewound = false
	return &c.recorder, nil
}

// Submit ends the recording and queues it. If it fails, nothing is left to wait for.
func (c *Commands) Submit() error {
	d := c.device
	if err := d.VK.EndCommandBuffer(c.recorder.Cmd); err != nil {
		return d.Check(err)
	}
	if err := c.resetFence(); err != nil {
		return err
	}
	c.fenced = true
	if err := d.Submit(c.submit[:], c.fence[0]); err != nil {
		return err
	}
	c.pending.Store(true)
	return nil
}

// Submit queues work under the queue lock.
func (d *Device) Submit(work []vk.SubmitInfo, fence vk.Fence) error {
	if err := d.Err(); err != nil {
		return err
	}
	d.host.QueueLock.Lock()
	defer d.host.QueueLock.Unlock()
	return d.Check(d.VK.QueueSubmit(vk.Queue(d.host.Queue), work, fence))
}

// Done reports, without waiting, whether no submission is running.
func (c *Commands) Done() (bool, error) {
	if err := c.device.Err(); err != nil || !c.pending.Load() {
		return err == nil, err
	}
	return c.fenceResult(c.device.VK.GetFenceStatus(c.fence[0]))
}

// Wait is Done, but waits up to timeout for the submission to end.
// After an error the submission may still be running; Destroy waits for it.
func (c *Commands) Wait(timeout time.Duration) (bool, error) {
	if err := c.device.Err(); err != nil || !c.pending.Load() {
		return err == nil, err
	}
	nanoseconds := uint64(max(timeout, 0))
	if timeout == Forever {
		nanoseconds = math.MaxUint64
	}
	return c.fenceResult(c.device.VK.WaitForFences(c.fence[:], vk.True, nanoseconds))
}

func (c *Commands) fenceResult(status vk.Result, err error) (bool, error) {
	if status != vk.Success {
		return false, c.device.Check(err)
	}
	c.pending.Store(false)
	return true, nil
}

// Destroy waits for a running submission, then frees everything.
func (c *Commands) Destroy() {
	if c == nil || c.pool == 0 {
		return
	}
	// A wait can fail for want of memory while the work runs on, so it is tried
	// again. On a lost device each try returns promptly.
	const tries = 3
	for i := 0; i < tries && c.pending.Load(); i++ {
		_, _ = c.fenceResult(c.device.VK.WaitForFences(c.fence[:], vk.True, math.MaxUint64))
	}
	c.device.VK.DestroyFence(c.fence[0])
	c.device.VK.DestroyCommandPool(c.pool)
	c.pool = 0
}
