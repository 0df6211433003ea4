package passes

import (
	"github.com/vkpick/vkpick/internal/gpu"
	"github.com/vkpick/vkpick/vk"
)

// setsPerPool is how many sets of buffers a pool holds, beside one of images.
const setsPerPool = 16

// A binding is a range of one of our buffers, or of the engine's. The zero value is not read.
type binding struct {
	buffer   *gpu.Buffer
	borrowed vk.Buffer
	window
}

func whole(p *page) binding {
	if p == nil {
		return binding{}
	}
	return binding{buffer: p.buffer, window: window{0, int(p.free.Size())}}
}

// bindings are the storage buffers of a pass: bindings 1 to 4 of set 0.
type bindings [4]binding

// descriptors are a slot's sets. A query that binds what the last one did rewrites none.
type descriptors struct {
	pools  []vk.DescriptorPool
	sets   []bufferSet
	inUse  map[bindings]vk.DescriptorSet
	images vk.DescriptorSet
	shown  [2]vk.DescriptorImageInfo

	writes  [5]vk.WriteDescriptorSet
	buffers [5]vk.DescriptorBufferInfo
}

type bufferSet struct {
	handle vk.DescriptorSet
	view   *gpu.Buffer
	holds  bindings
}

// restart frees the sets for a new recording.
func (s *descriptors) restart() {
	if s.inUse == nil || len(s.inUse) > setsPerPool {
		s.inUse = map[bindings]vk.DescriptorSet{}
	}
	clear(s.inUse)
}

func (s *descriptors) grow(d *Device) error {
	sizes := []vk.DescriptorPoolSize{
		{Type: vk.DescriptorTypeUniformBuffer, DescriptorCount: setsPerPool},
		{Type: vk.DescriptorTypeStorageBuffer, DescriptorCount: 4 * setsPerPool},
		{Type: vk.DescriptorTypeSampledImage, DescriptorCount: 2},
	}
	pool, err := d.gpu.VK.CreateDescriptorPool(&vk.DescriptorPoolCreateInfo{
		SType: vk.StructureTypeDescriptorPoolCreateInfo, MaxSets: setsPerPool + 1, PoolSizeCount: uint32(len(sizes)), PPoolSizes: &sizes[0],
	})
	if err != nil {
		return d.gpu.Check(err)
	}
	s.pools = append(s.pools, pool)
	layouts, handles := make([]vk.DescriptorSetLayout, setsPerPool+1), make([]vk.DescriptorSet, setsPerPool+1)
	for i := range setsPerPool {
		layouts[i] = d.bufferLayout
	}
	layouts[setsPerPool] = d.imageLayout
	if err := d.gpu.VK.AllocateDescriptorSets(&vk.DescriptorSetAllocateInfo{
		SType: vk.StructureTypeDescriptorSetAllocateInfo, DescriptorPool: pool, DescriptorSetCount: setsPerPool + 1, PSetLayouts: &layouts[0],
	}, &handles[0]); err != nil {
		return d.gpu.Check(err)
	}
	for _, h := range handles[:setsPerPool] {
		s.sets = append(s.sets, bufferSet{handle: h})
	}
	if s.images == 0 {
		s.images = handles[setsPerPool]
	}
	return nil
}

// set returns a set with the view at the start of a buffer, and these bindings.
func (s *descriptors) set(d *Device, view *gpu.Buffer, b *bindings) (vk.DescriptorSet, error) {
	if handle, ok := s.inUse[*b]; ok {
		return handle, nil
	}
	if len(s.inUse) == len(s.sets) {
		if err := s.grow(d); err != nil {
			return 0, err
		}
	}
	set := &s.sets[len(s.inUse)]
	s.inUse[*b] = set.handle
	// The engine may have destroyed its buffer and been given the same handle again.
	if set.view == view && set.holds == *b && b[2].borrowed == 0 {
		return set.handle, nil
	}
	set.view, set.holds = view, *b
	for i := range s.writes {
		kind, to := vk.DescriptorTypeUniformBuffer, binding{}
		if i > 0 {
			kind, to = vk.DescriptorTypeStorageBuffer, b[i-1]
		}
		if to == (binding{}) {
			to = binding{buffer: view, window: window{0, viewWords}}
		}
		s.buffers[i] = vk.DescriptorBufferInfo{Buffer: to.borrowed, Offset: vk.DeviceSize(4 * to.at), Range: vk.DeviceSize(4 * to.words)}
		if to.buffer != nil {
			s.buffers[i].Buffer = to.buffer.Handle
		}
		s.writes[i] = vk.WriteDescriptorSet{
			SType: vk.StructureTypeWriteDescriptorSet, DstSet: set.handle, DstBinding: uint32(i),
			DescriptorCount: 1, DescriptorType: kind, PBufferInfo: &s.buffers[i],
		}
	}
	d.gpu.VK.UpdateDescriptorSets(s.writes[:], nil)
	return set.handle, nil
}

// show points the set of images at the surfaces and the marks. Handles are reused, so fresh
// says that the same ones may be new images.
func (s *descriptors) show(d *Device, views [2]vk.ImageView, layout vk.ImageLayout, fresh bool) error {
	if s.images == 0 {
		if err := s.grow(d); err != nil {
			return err
		}
	}
	images := [2]vk.DescriptorImageInfo{{ImageView: views[0], ImageLayout: layout}, {ImageView: views[1], ImageLayout: layout}}
	if fresh || images != s.shown {
		s.shown = images
		for i := range images {
			s.writes[i] = vk.WriteDescriptorSet{
				SType: vk.StructureTypeWriteDescriptorSet, DstSet: s.images, DstBinding: uint32(i),
				DescriptorCount: 1, DescriptorType: vk.DescriptorTypeSampledImage, PImageInfo: &s.shown[i],
			}
		}
		d.gpu.VK.UpdateDescriptorSets(s.writes[:len(images)], nil)
	}
	return nil
}

func (s *descriptors) destroy(d *Device) {
	for _, pool := range s.pools {
		d.gpu.VK.DestroyDescriptorPool(pool)
	}
}
