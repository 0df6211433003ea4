package vk_test

import (
	"errors"
	"runtime"
	"slices"
	"sync"
	"testing"

	"github.com/ebitengine/purego"

	"github.com/vkpick/vkpick/internal/dev/gputest"
	"github.com/vkpick/vkpick/vk"
)

func newFence(t *testing.T, d *vk.DeviceTable) []vk.Fence {
	fence, err := d.CreateFence(&vk.FenceCreateInfo{SType: vk.StructureTypeFenceCreateInfo})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { d.DestroyFence(fence) })
	return []vk.Fence{fence}
}

func TestStatusesAreNotErrorsAndCallsDoNotAllocate(t *testing.T) {
	d := gputest.Open(t).VK
	fences := newFence(t, d)
	info := &vk.SemaphoreCreateInfo{SType: vk.StructureTypeSemaphoreCreateInfo}
	allocs := testing.AllocsPerRun(100, func() {
		if status, err := d.GetFenceStatus(fences[0]); status != vk.NotReady || err != nil {
			t.Errorf("status: %v, %v", status, err)
		}
		if status, err := d.WaitForFences(fences, vk.True, 0); status != vk.Timeout || err != nil {
			t.Errorf("wait: %v, %v", status, err)
		}
		semaphore, err := d.CreateSemaphore(info)
		if semaphore == 0 || err != nil {
			t.Errorf("create: %v, %v", semaphore, err)
		}
		d.DestroySemaphore(semaphore)
	})
	if allocs != 0 && !gputest.Race {
		t.Errorf("%v allocations", allocs)
	}
}

func TestErrorNamesTheCall(t *testing.T) {
	loader, err := vk.Load(0)
	if err != nil {
		t.Fatal(err)
	}
	_, err = loader.EnumerateInstanceExtensionProperties(vk.CString("VK_LAYER_absent"))
	if !errors.Is(err, vk.ErrorLayerNotPresent) || err.Error() != "vkEnumerateInstanceExtensionProperties: VK_ERROR_LAYER_NOT_PRESENT" {
		t.Errorf("got %v", err)
	}
}

func TestCommandOfAnExtensionThatIsOffFails(t *testing.T) {
	if _, err := gputest.Open(t).VK.GetSwapchainImagesKHR(0); !errors.Is(err, vk.ErrorExtensionNotPresent) {
		t.Errorf("got %v", err)
	}
}

func TestForeignGetInstanceProcAddr(t *testing.T) {
	d := gputest.Open(t)
	var asked []string
	var hidden string
	foreign := purego.NewCallback(func(instance uintptr, name *byte) uintptr {
		asked = append(asked, vk.GoString(name))
		if vk.GoString(name) == hidden {
			return 0
		}
		var system func(uintptr, *byte) uintptr
		purego.RegisterFunc(&system, d.Host().GetInstanceProcAddr)
		return system(instance, name)
	})
	loader, err := vk.Load(foreign)
	if err != nil {
		t.Fatal(err)
	}
	table, err := loader.LoadInstance(d.Instance.Handle)
	if err != nil || !slices.Contains(asked, "vkGetDeviceProcAddr") {
		t.Fatalf("got %v after asking for %v", err, asked)
	}
	if devices, err := table.EnumeratePhysicalDevices(); !slices.Contains(devices, vk.PhysicalDevice(d.Host().PhysicalDevice)) {
		t.Errorf("devices: %v, %v", devices, err)
	}
	for _, hidden = range []string{"vkGetPhysicalDeviceProperties2", "vkGetDeviceProcAddr"} {
		if _, err := loader.LoadInstance(d.Instance.Handle); !errors.Is(err, vk.ErrorIncompatibleDriver) {
			t.Errorf("without %s: %v", hidden, err)
		}
	}
}

func TestConcurrentCallsKeepTheirOwnArguments(t *testing.T) {
	d := gputest.Open(t).VK
	var wg sync.WaitGroup
	for i := range uint64(4) {
		wg.Go(func() {
			size := (i + 1) << 16
			for round := range 200 {
				buffer, err := d.CreateBuffer(&vk.BufferCreateInfo{SType: vk.StructureTypeBufferCreateInfo, Size: size, Usage: vk.BufferUsageTransferSrcBit})
				if err != nil {
					t.Error(err)
					return
				}
				var req vk.MemoryRequirements
				d.GetBufferMemoryRequirements(buffer, &req)
				d.DestroyBuffer(buffer)
				if req.Size>>16 != i+1 {
					t.Errorf("a buffer of %d needs %d", size, req.Size)
				}
				if round%50 == 0 {
					runtime.GC()
				}
			}
		})
	}
	wg.Wait()
}
