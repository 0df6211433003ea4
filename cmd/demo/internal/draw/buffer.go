package draw

import (
	"unsafe"

	"github.com/vkpick/vkpick/internal/device/gpu"
	"github.com/vkpick/vkpick/vk"
)

const bufferUsage = vk.BufferUsageVertexBufferBit | vk.BufferUsageIndexBufferBit | vk.BufferUsageUniformBufferBit |
	vk.BufferUsageStorageBufferBit | vk.BufferUsageTransferSrcBit | vk.BufferUsageTransferDstBit

// wordsOf views items, which hold no pointers, as the device will.
func wordsOf[T any](items []T) []uint32 {
	return unsafe.Slice((*uint32)(unsafe.Pointer(unsafe.SliceData(items))), len(items)*int(unsafe.Sizeof(items[0]))/4)
}

// A stream is a buffer that the host rewrites between frames.
type stream struct{ *gpu.Buffer }

func (s *stream) write(d *gpu.Device, words []uint32) (err error) {
	if s.Buffer == nil || len(s.Words()) < len(words) {
		s.Destroy()
		s.Buffer, err = d.NewBuffer(uint64(5*len(words)+256), bufferUsage, gpu.Upload)
		if err != nil {
			return err
		}
	}
	copy(s.Words(), words)
	return nil
}

// upload returns a buffer of words in the device's own memory.
func upload(d *gpu.Device, words []uint32) (*gpu.Buffer, error) {
	buffer, err := d.NewBuffer(4*uint64(max(len(words), 1)), bufferUsage, gpu.DeviceLocal)
	if err != nil {
		return nil, err
	}
	if err := overwrite(d, buffer, words); err != nil {
		buffer.Destroy()
		return nil, err
	}
	return buffer, nil
}

// overwrite replaces the start of such a buffer.
func overwrite(d *gpu.Device, buffer *gpu.Buffer, words []uint32) error {
	if d.Unified {
		copy(buffer.Words(), words)
		return nil
	}
	var staging stream
	if err := staging.write(d, words); err != nil {
		return err
	}
	defer staging.Destroy()
	return runOnce(d, func(r *gpu.Recorder) {
		r.Copy(buffer.Handle, 0, staging.Handle, 0, 4*uint64(max(len(words), 1)))
		r.Barrier(gpu.TransferWrite, gpu.Access{Stages: vk.PipelineStageAllGraphicsBit, Mask: vk.AccessMemoryReadBit})
	})
}

// runOnce records commands, submits them and waits.
func runOnce(d *gpu.Device, record func(*gpu.Recorder)) error {
	commands, err := d.NewCommands()
	if err != nil {
		return err
	}
	defer commands.Destroy()
	recorder, err := commands.Begin()
	if err != nil {
		return err
	}
	record(recorder)
	if err := commands.Submit(); err != nil {
		return err
	}
	_, err = commands.Wait(gpu.Forever)
	return err
}
