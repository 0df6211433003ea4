package gpu_test

import (
	_ "embed"
	"errors"
	"fmt"
	"sync"
	"testing"
	"time"
	"unsafe"

	"github.com/vkpick/vkpick/internal/dev/gputest"
	"github.com/vkpick/vkpick/internal/device/gpu"
	"github.com/vkpick/vkpick/vk"
)

const transfer = vk.BufferUsageTransferSrcBit | vk.BufferUsageTransferDstBit

func run(c *gpu.Commands, record func(*gpu.Recorder)) error {
	r, err := c.Begin()
	if err != nil {
		return err
	}
	record(r)
	if err := c.Submit(); err != nil {
		return err
	}
	_, err = c.Wait(gpu.Forever)
	return err
}

// roundTrip sends a word through a buffer in each place.
func roundTrip(d *gpu.Device, word uint32) (err error) {
	var b [3]*gpu.Buffer
	for i, place := range []gpu.Place{gpu.Upload, gpu.DeviceLocal, gpu.Readback} {
		if b[i], err = d.NewBuffer(4, transfer, place); err != nil {
			return err
		}
		defer b[i].Destroy()
	}
	c, err := d.NewCommands()
	if err != nil {
		return err
	}
	defer c.Destroy()
	b[0].Words()[0] = word
	err = run(c, func(r *gpu.Recorder) {
		r.Copy(b[1].Handle, 0, b[0].Handle, 0, 4)
		r.Barrier(gpu.TransferWrite, gpu.TransferRead)
		r.Copy(b[2].Handle, 0, b[1].Handle, 0, 4)
		r.Barrier(gpu.TransferWrite, gpu.HostRead)
	})
	if err == nil {
		err = b[2].Invalidate()
	}
	if err == nil && b[2].Words()[0] != word {
		err = fmt.Errorf("%d came back as %d", word, b[2].Words()[0])
	}
	return err
}

func TestConcurrentRoundTrips(t *testing.T) {
	d := gputest.OpenWith(t, gpu.Options{Profile: gpu.Profile{NoUnified: true}})
	var wg sync.WaitGroup
	for i := range uint32(4) {
		wg.Go(func() {
			for j := range uint32(25) {
				if err := roundTrip(d, i<<8|j); err != nil {
					t.Error(err)
				}
			}
		})
	}
	wg.Wait()
}

func TestRoundTripSurvivesEachFault(t *testing.T) {
	owner, spy := gputest.Open(t), gputest.Watch(t)
	for result, target := range map[vk.Result]error{vk.ErrorOutOfDeviceMemory: gpu.ErrOutOfMemory, vk.ErrorDeviceLost: gpu.ErrDeviceLost} {
		wantAll(t, spy.FailEach(t, result, func() error {
			d, err := gpu.Adopt(owner.Host())
			if err != nil {
				return err
			}
			return roundTrip(d, 7)
		}), target)
	}
}

func TestLossIsSticky(t *testing.T) {
	d, spy := gputest.Open(t), gputest.Watch(t)
	spy.FailNext("vkWaitForFences", vk.ErrorDeviceLost)
	wantAll(t, []error{roundTrip(d, 1), roundTrip(d, 2), d.Submit(nil, 0), d.Err()}, gpu.ErrDeviceLost)
	if n := spy.Calls("vkQueueSubmit"); n != 1 {
		t.Errorf("%d submits", n)
	}
}

func TestRunningCommandsAreNotDone(t *testing.T) {
	d := gputest.Open(t)
	c := must(d.NewCommands())
	defer c.Destroy()
	must(c.Begin())
	if err := c.Submit(); err != nil {
		t.Fatal(err)
	}
	spy := gputest.Watch(t)
	spy.FailNext("vkGetFenceStatus", vk.NotReady)
	if done, err := c.Done(); done || err != nil {
		t.Errorf("poll: %t, %v", done, err)
	}
	spy.FailNext("vkWaitForFences", vk.Timeout)
	if done, err := c.Wait(time.Millisecond); done || err != nil {
		t.Errorf("timeout: %t, %v", done, err)
	}
	spy.FailNext("vkGetFenceStatus", vk.NotReady)
	_, err := c.Begin()
	wantError(t, err, "still running")
	if !must(c.Wait(gpu.Forever)) || !must(c.Done()) {
		t.Error("not done after a full wait")
	}
}

func TestSteadyStateDoesNotAllocate(t *testing.T) {
	d := gputest.Open(t)
	m := must(d.NewImage(2, 2, vk.FormatR32Uint, vk.ImageUsageTransferSrcBit|vk.ImageUsageTransferDstBit))
	defer m.Destroy()
	b := must(d.NewBuffer(16, transfer, gpu.Readback))
	defer b.Destroy()
	c := must(d.NewCommands())
	defer c.Destroy()
	var colour vk.ClearColorValue
	whole := []vk.ImageSubresourceRange{{AspectMask: m.Aspect, LevelCount: 1, LayerCount: 1}}
	region := []vk.BufferImageCopy{{
		ImageSubresource: vk.ImageSubresourceLayers{AspectMask: m.Aspect, LayerCount: 1}, ImageExtent: vk.Extent3D{Width: 2, Height: 2, Depth: 1},
	}}
	allocs := testing.AllocsPerRun(20, func() {
		colour[0]++
		err := run(c, func(r *gpu.Recorder) {
			r.Transition(m, gpu.NoAccess, vk.ImageLayoutUndefined, gpu.TransferWrite, vk.ImageLayoutTransferDstOptimal)
			d.VK.CmdClearColorImage(r.Cmd, m.Handle, vk.ImageLayoutTransferDstOptimal, &colour, whole)
			r.Transition(m, gpu.TransferWrite, vk.ImageLayoutTransferDstOptimal, gpu.TransferRead, vk.ImageLayoutTransferSrcOptimal)
			d.VK.CmdCopyImageToBuffer(r.Cmd, m.Handle, vk.ImageLayoutTransferSrcOptimal, b.Handle, region)
			r.Barrier(gpu.TransferWrite, gpu.HostRead)
		})
		if err := errors.Join(err, b.Invalidate()); err != nil || b.Words()[3] != colour[0] {
			t.Errorf("read %v, %v; want %d", b.Words(), err, colour[0])
		}
	})
	if allocs != 0 && !gputest.Race {
		t.Errorf("%v allocations", allocs)
	}
}

//go:embed testdata/specialized.comp.spv
var specialized []byte

func TestComputePipelineTakesItsConstants(t *testing.T) {
	const stage, storage = vk.ShaderStageComputeBit, vk.DescriptorTypeStorageBuffer
	d := gputest.Open(t)
	setLayout := must(d.NewSetLayout(gpu.Binding{Type: storage, Stages: stage}))
	defer d.VK.DestroyDescriptorSetLayout(setLayout)
	layout := must(d.NewPipelineLayout(stage, 4, setLayout))
	defer d.VK.DestroyPipelineLayout(layout)
	pipeline := must(d.NewComputePipeline(0, layout, specialized, 100, 23))
	defer d.VK.DestroyPipeline(pipeline)
	b := must(d.NewBuffer(4, vk.BufferUsageStorageBufferBit, gpu.Readback))
	defer b.Destroy()

	pool := must(d.VK.CreateDescriptorPool(&vk.DescriptorPoolCreateInfo{
		SType: vk.StructureTypeDescriptorPoolCreateInfo, MaxSets: 1, PoolSizeCount: 1,
		PPoolSizes: &vk.DescriptorPoolSize{Type: storage, DescriptorCount: 1},
	}))
	defer d.VK.DestroyDescriptorPool(pool)
	var set vk.DescriptorSet
	if err := d.VK.AllocateDescriptorSets(&vk.DescriptorSetAllocateInfo{
		SType: vk.StructureTypeDescriptorSetAllocateInfo, DescriptorPool: pool, DescriptorSetCount: 1, PSetLayouts: &setLayout,
	}, &set); err != nil {
		t.Fatal(err)
	}
	d.VK.UpdateDescriptorSets([]vk.WriteDescriptorSet{{
		SType: vk.StructureTypeWriteDescriptorSet, DstSet: set, DescriptorCount: 1, DescriptorType: storage,
		PBufferInfo: &vk.DescriptorBufferInfo{Buffer: b.Handle, Range: vk.WholeSize},
	}}, nil)

	c := must(d.NewCommands())
	defer c.Destroy()
	err := run(c, func(r *gpu.Recorder) {
		d.VK.CmdBindPipeline(r.Cmd, vk.PipelineBindPointCompute, pipeline)
		r.BindSets(vk.PipelineBindPointCompute, layout, set)
		d.VK.CmdPushConstants(r.Cmd, layout, stage, 0, 4, unsafe.Pointer(new(uint32(7))))
		d.VK.CmdDispatch(r.Cmd, 1, 1, 1)
		r.Barrier(gpu.ComputeWrite, gpu.HostRead)
	})
	if err := errors.Join(err, b.Invalidate()); err != nil || b.Words()[0] != 723 {
		t.Errorf("got %d, %v", b.Words()[0], err)
	}
}
