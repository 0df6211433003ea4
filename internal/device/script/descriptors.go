package script

import (
	"hash/maphash"
	"slices"

	"github.com/vkpick/vkpick/internal/device/gpu"
	"github.com/vkpick/vkpick/vk"
)

// setsPerPool is how many buffer descriptor sets a pool holds. It also holds one set for the image.
const setsPerPool = 16

// bindings are the contents of descriptor set 0: the View uniform block, then four buffers.
type bindings [5]place

var bindingsSeed = maphash.MakeSeed()

// descriptors are a slot's descriptor sets. A set is rewritten only if its bindings differ from the last recording's.
type descriptors struct {
	pools []vk.DescriptorPool
	sets  []bufferSet
	inUse int // how many of the sets this recording has
	// holding finds those sets by the hash of their bindings, so that each tile of a query binds the same ones.
	// A map would allocate each key that is as large as the bindings themselves.
	holding map[uint64]int

	image       vk.DescriptorSet // set 1
	sampled     *gpu.Image       // the image in set 1; nil if it is the engine's
	sampledInfo vk.DescriptorImageInfo

	views   [4]vk.BufferView
	writes  [9]vk.WriteDescriptorSet
	buffers [5]vk.DescriptorBufferInfo
}

type bufferSet struct {
	handle vk.DescriptorSet
	holds  bindings
}

// forgetUnused clears the cached bindings of the sets that this recording does not use, so that each is
// rewritten before its next use.
func (s *descriptors) forgetUnused() {
	for i := s.inUse; i < len(s.sets) && s.sets[i].holds[0].owner != nil; i++ {
		s.sets[i].holds = bindings{}
	}
}

// binds reports whether this recording binds buffer b at the given byte offset.
func (s *descriptors) binds(b *gpu.Buffer, offset uint64) bool {
	for i := range s.inUse {
		if slices.ContainsFunc(s.sets[i].holds[:], func(p place) bool { return p.owner == b && p.offset == offset }) {
			return true
		}
	}
	return false
}

func (s *descriptors) grow(d *Device) error {
	sizes := []vk.DescriptorPoolSize{
		{Type: vk.DescriptorTypeUniformBuffer, DescriptorCount: setsPerPool},
		{Type: vk.DescriptorTypeStorageBuffer, DescriptorCount: 4 * setsPerPool},
		{Type: vk.DescriptorTypeUniformTexelBuffer, DescriptorCount: 4 * setsPerPool},
		{Type: vk.DescriptorTypeSampledImage, DescriptorCount: 1},
	}
	pool, err := d.gpu.VK.CreateDescriptorPool(&vk.DescriptorPoolCreateInfo{
		SType: vk.StructureTypeDescriptorPoolCreateInfo, MaxSets: setsPerPool + 1,
		PoolSizeCount: uint32(len(sizes)), PPoolSizes: &sizes[0],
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
		SType: vk.StructureTypeDescriptorSetAllocateInfo, DescriptorPool: pool,
		DescriptorSetCount: setsPerPool + 1, PSetLayouts: &layouts[0],
	}, &handles[0]); err != nil {
		return d.gpu.Check(err)
	}
	for _, h := range handles[:setsPerPool] {
		s.sets = append(s.sets, bufferSet{handle: h})
	}
	if s.image == 0 {
		s.image = handles[setsPerPool]
	}
	return nil
}

// lengthen makes each binding of a buffer of ours reach as far as its texel view does. Commands whose lists differ
// only in length then share a set.
func (b *bindings) lengthen(g *gpu.Device) {
	for i := 1; i < len(b); i++ {
		if p := &b[i]; p.texels && *p != b[0] {
			p.size = max(p.size, min(p.owner.Size-p.offset, 4*uint64(RangeWords(g))))
		}
	}
}

// set returns a set that has these bindings, or longer ones.
func (s *descriptors) set(d *Device, b *bindings) (vk.DescriptorSet, error) {
	b.lengthen(d.gpu)
	if s.holding == nil {
		s.holding = map[uint64]int{}
	}
	if s.inUse == 0 { // a new recording
		clear(s.holding)
	}
	hash := maphash.Comparable(bindingsSeed, *b)
	if i, ok := s.holding[hash]; ok && s.sets[i].holds == *b {
		return s.sets[i].handle, nil
	}
	if s.inUse == len(s.sets) {
		if err := s.grow(d); err != nil {
			return 0, err
		}
	}
	set := &s.sets[s.inUse]
	s.holding[hash] = s.inUse
	s.inUse++
	// The engine may have destroyed its buffer and been given the same handle again.
	if set.holds == *b && !slices.ContainsFunc(b[:], func(p place) bool { return p.owner == nil }) {
		return set.handle, nil
	}
	for i, to := range b[1:] {
		if !to.texels {
			to = b[0]
		}
		view, err := to.owner.View(to.offset)
		if err != nil {
			return 0, err
		}
		s.views[i] = view
		s.writes[len(b)+i] = vk.WriteDescriptorSet{
			SType: vk.StructureTypeWriteDescriptorSet, DstSet: set.handle, DstBinding: uint32(len(b) + i),
			DescriptorCount: 1, DescriptorType: vk.DescriptorTypeUniformTexelBuffer, PTexelBufferView: &s.views[i],
		}
	}
	set.holds = *b
	for i, to := range b {
		kind := vk.DescriptorTypeStorageBuffer
		if i == 0 {
			kind = vk.DescriptorTypeUniformBuffer
		}
		s.buffers[i] = vk.DescriptorBufferInfo{Buffer: to.handle, Offset: to.offset, Range: to.size}
		s.writes[i] = vk.WriteDescriptorSet{
			SType: vk.StructureTypeWriteDescriptorSet, DstSet: set.handle, DstBinding: uint32(i),
			DescriptorCount: 1, DescriptorType: kind, PBufferInfo: &s.buffers[i],
		}
	}
	d.gpu.VK.UpdateDescriptorSets(s.writes[:], nil)
	return set.handle, nil
}

// setImage points set 1 at an image. Own is nil for an image of the engine's, whose set is always rewritten,
// as its handle may have been reused.
func (s *descriptors) setImage(d *Device, own *gpu.Image, info vk.DescriptorImageInfo) error {
	if s.image == 0 {
		if err := s.grow(d); err != nil {
			return err
		}
	}
	if own == nil || own != s.sampled {
		s.sampled, s.sampledInfo = own, info
		s.writes[0] = vk.WriteDescriptorSet{
			SType: vk.StructureTypeWriteDescriptorSet, DstSet: s.image,
			DescriptorCount: 1, DescriptorType: vk.DescriptorTypeSampledImage, PImageInfo: &s.sampledInfo,
		}
		d.gpu.VK.UpdateDescriptorSets(s.writes[:1], nil)
	}
	return nil
}

func (s *descriptors) destroy(d *Device) {
	for _, pool := range s.pools {
		d.gpu.VK.DestroyDescriptorPool(pool)
	}
}
