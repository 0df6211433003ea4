package gpu_test

import (
	"errors"
	"testing"
	"unsafe"

	"github.com/vkpick/vkpick/internal/dev/gputest"
	"github.com/vkpick/vkpick/internal/device/gpu"
	"github.com/vkpick/vkpick/vk"
)

func TestSmallBuffersShareBlocksAndGiveThemBack(t *testing.T) {
	d, spy := gputest.Open(t), gputest.Watch(t)
	buffers := make([]*gpu.Buffer, 5000)
	for i := range buffers {
		buffers[i] = must(d.NewBuffer(1024, transfer, gpu.Upload))
		for j := range buffers[i].Words() {
			buffers[i].Words()[j] = uint32(i)
		}
	}
	if blocks, bytes := spy.Live()["Memory"], d.Allocated(); blocks > 4 || bytes < 5000*1024 {
		t.Errorf("%d blocks hold %d bytes", blocks, bytes)
	}
	for i, b := range buffers {
		if w := b.Words(); w[0] != uint32(i) || w[255] != uint32(i) {
			t.Errorf("buffer %d was overwritten", i)
		}
		b.Destroy()
		b.Destroy()
	}
	if live := spy.Live(); len(live) != 0 || d.Allocated() != 0 {
		t.Errorf("live %v, %d bytes", live, d.Allocated())
	}
}

func TestLargeBuffersLeaveLittleEmptyAndTakeFewBlocks(t *testing.T) {
	const size = 1 << 20
	d, spy := gputest.Open(t), gputest.Watch(t)
	for n := uint64(1); n <= 100; n++ {
		t.Cleanup(must(d.NewBuffer(size, transfer, gpu.Upload)).Destroy)
		if held := d.Allocated(); n <= 10 && held > (n+1)*size {
			t.Errorf("%d buffers of a MiB hold %d bytes", n, held)
		}
	}
	if blocks := spy.Live()["Memory"]; blocks > 30 {
		t.Errorf("100 buffers take %d blocks", blocks)
	}
}

func TestSmallBufferDoesNotPinALargeOne(t *testing.T) {
	d := gputest.Open(t)
	large, small := must(d.NewBuffer(8<<20, transfer, gpu.Upload)), must(d.NewBuffer(4, transfer, gpu.Upload))
	defer small.Destroy()
	large.Destroy()
	if d.Allocated() >= 8<<20 {
		t.Errorf("%d bytes are held", d.Allocated())
	}
}

func TestDeviceLocalIsMappedOnlyIfUnified(t *testing.T) {
	for _, off := range []bool{false, true} {
		d := gputest.OpenWith(t, gpu.Options{Profile: gpu.Profile{NoUnified: off}})
		b := must(d.NewBuffer(16, transfer, gpu.DeviceLocal))
		if mapped := len(b.Words()) == 4; mapped != d.Unified || d.Software && mapped == off {
			t.Errorf("NoUnified %t: mapped %t, unified %t", off, mapped, d.Unified)
		}
		b.Destroy()
	}
}

func TestIncoherentReadbackKeepsToItsOwnAtoms(t *testing.T) {
	const atom = 1024
	d, spy := gputest.Open(t), gputest.Watch(t)
	d.ForgetCoherence(atom)
	a, b := must(d.NewBuffer(4, transfer, gpu.Readback)), must(d.NewBuffer(4, transfer, gpu.Readback))
	defer a.Destroy()
	defer b.Destroy()
	gap := uintptr(unsafe.Pointer(&b.Words()[0])) - uintptr(unsafe.Pointer(&a.Words()[0]))
	if err := b.Invalidate(); err != nil || gap != atom || spy.Calls("vkInvalidateMappedMemoryRanges") != 1 {
		t.Errorf("%v, with buffers %d apart", err, gap)
	}
}

func TestImpossibleResourcesAreErrors(t *testing.T) {
	d := gputest.Open(t)
	_, err := d.NewBuffer(0, transfer, gpu.Upload)
	wantError(t, err, "empty")
	if _, err := d.NewBuffer(1<<50, transfer, gpu.DeviceLocal); !errors.Is(err, gpu.ErrOutOfMemory) {
		t.Errorf("a petabyte: %v", err)
	}
	for _, width := range []int{0, -1, d.Limits.FramebufferSize + 1} {
		_, err = d.NewImage(width, 1, vk.FormatR32Uint, vk.ImageUsageStorageBit)
		wantError(t, err, "each side must be")
	}
	_, err = d.NewShader([]byte("twenty bytes of text"))
	wantError(t, err, "not SPIR-V")
}

func TestImagesSurviveEachFault(t *testing.T) {
	d := gputest.Open(t)
	errs := gputest.Watch(t).FailEach(t, vk.ErrorOutOfDeviceMemory, func() error {
		m, err := d.NewImage(8, 8, d.DepthFormat, vk.ImageUsageDepthStencilAttachmentBit)
		m.Destroy()
		return err
	})
	wantAll(t, errs, gpu.ErrOutOfMemory)
}
