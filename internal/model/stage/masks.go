package stage

import (
	"cmp"

	"github.com/vkpick/vkpick/internal/model/spatial"
)

// A tree over objects that have masks keeps their unions, so that a query with a mask passes over whole subtrees. The
// top bit of a union says that an object blocks, and the top two bits of a mask share the bit below.
const (
	blocksBit = 1 << 63
	everyMask = blocksBit - 1
)

func foldMask(mask uint64) uint64 { return mask&everyMask | mask&blocksBit>>1 }

// MaskBits returns the bits of a union, one of which an object must have to be there for the filter. Some searches
// have no use for objects that only block.
func (f *Filter) MaskBits(blockers bool) uint64 {
	if blockers {
		return foldMask(f.Mask) | blocksBit
	}
	return foldMask(f.Mask)
}

// bitsWith returns what an object of the placement adds to a union, given its mask.
func (p *Placement) bitsWith(mask uint64) uint64 {
	if p.Blocks {
		return foldMask(mask) | blocksBit
	}
	return foldMask(mask)
}

// usualBits is bitsWith for the placement's own mask.
func (p *Placement) usualBits() uint64 { return p.bitsWith(p.Mask) }

// maskBits returns what all the objects of the placement add to a union.
func (p *Placement) maskBits() uint64 {
	if unions := p.InstanceMasks(); unions != nil {
		return unions[0]
	}
	return p.usualBits()
}

// instanceBits returns what one instance adds to a union.
func (p *Placement) instanceBits(instance uint32) uint64 { return p.objectBits(int(instance)) }

// objectBits is instanceBits, and also takes -1.
func (p *Placement) objectBits(instance int) uint64 {
	return p.bitsWith(cmp.Or(p.Overrides[instance].Mask, p.Mask))
}

// instanceMasks are the unions of a placement that has given an instance a mask of its own.
type instanceMasks struct {
	unions spatial.Unions
	// The unions hold for one tree, which the start of its Order stands for, and for these bits of the placement.
	order *uint32
	usual uint64
}

// InstanceMasks returns the unions over the tree of the placement's instances, or nil.
func (p *Placement) InstanceMasks() spatial.Unions {
	m := p.instanceMasks
	if m == nil || m.order == nil || p.Instances == nil || len(p.Instances.Tree.Order) == 0 {
		return nil
	}
	if m.order != &p.Instances.Tree.Order[0] || m.usual != p.usualBits() {
		return nil
	}
	return m.unions
}

// noteInstanceMask follows a change to the mask of one instance.
func (p *Placement) noteInstanceMask(instance int) {
	switch unions := p.InstanceMasks(); {
	case unions != nil && instance < p.Transforms.Len():
		p.Instances.Tree.UpdateUnions(unions, uint32(instance), p.instanceBits)
	case p.instanceMasks == nil:
		p.newRare().instanceMasks = new(instanceMasks)
	default:
		p.instanceMasks.order = nil
	}
}

// fitInstanceMasks makes the unions of a placement anew, if it needs them and they are out of date. It comes after the
// update of the instances' tree.
func (p *Placement) fitInstanceMasks() {
	if p.Instances.Lent != nil { // their one leaf is too long to go through at each edit
		return
	}
	if t := &p.Instances.Tree; p.instanceMasks != nil && len(t.Order) > 0 && p.InstanceMasks() == nil {
		*p.instanceMasks = instanceMasks{t.Unions(p.instanceBits), &t.Order[0], p.usualBits()}
	}
}

func (x *Index) slotBits(slot uint32) uint64 { return x.Placements[slot].maskBits() }

// fitMasks makes the index's unions, if a placement has a mask and there are none.
func (x *Index) fitMasks() {
	if x.masked && x.Masks == nil {
		x.Masks = x.Tree.Unions(x.slotBits)
	}
}
