package script

import (
	"encoding/binary"
	"hash/crc32"
	"unsafe"

	"github.com/vkpick/vkpick/internal/device/gpu"
	"github.com/vkpick/vkpick/vk"
)

// A saved pipeline cache is a checksum and then the driver's bytes. Drivers may crash on bytes that
// are damaged or another's, so the checksum covers the device's name and driver too.
const checksumBytes = 4

func (d *Device) checksum(data []byte) uint32 {
	return crc32.Update(crc32.ChecksumIEEE([]byte(d.gpu.Name+d.gpu.Driver)), crc32.IEEETable, data)
}

// openCache creates the pipeline cache, from the saved bytes if their checksum matches.
func (d *Device) openCache(saved []byte) (err error) {
	info := vk.PipelineCacheCreateInfo{SType: vk.StructureTypePipelineCacheCreateInfo}
	if len(saved) > checksumBytes && binary.LittleEndian.Uint32(saved) == d.checksum(saved[checksumBytes:]) {
		data := append([]byte(nil), saved[checksumBytes:]...) // the copy is aligned
		info.InitialDataSize, info.PInitialData = uintptr(len(data)), unsafe.Pointer(&data[0])
	}
	cache, err := d.gpu.VK.CreatePipelineCache(&info)
	d.cache, err = gpu.Made(d.gpu, cache, err)
	return err
}

// SaveCache returns the pipeline cache with a checksum, in the form that NewDevice takes.
func (d *Device) SaveCache() ([]byte, error) {
	var size uintptr
	if _, err := d.gpu.VK.GetPipelineCacheData(d.cache, &size, nil); err != nil || size == 0 {
		return nil, d.gpu.Check(err)
	}
	// If the cache grows meanwhile, the driver writes the part that fits, which is valid.
	data := make([]byte, size)
	if _, err := d.gpu.VK.GetPipelineCacheData(d.cache, &size, unsafe.Pointer(&data[0])); err != nil {
		return nil, d.gpu.Check(err)
	}
	return append(binary.LittleEndian.AppendUint32(nil, d.checksum(data[:size])), data[:size]...), nil
}
