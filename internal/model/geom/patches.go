package geom

import (
	"iter"
	"math"
	"slices"

	"github.com/vkpick/vkpick/internal/model/bitset"
	"github.com/vkpick/vkpick/internal/model/spatial"
)

// Patches yields the pieces of facet f of a primitive whose feature IDs the goal wants, each with its ID, which may be
// NoID. An ID may come several times.
func (p *PartIDs) Patches(s *Set, prim uint32, f *spatial.Facet, goal spatial.TexelGoal) spatial.Patches {
	return func(yield func(uint32, *spatial.Facet) bool) {
		ifWanted := func(id uint32, patch *spatial.Facet) bool {
			return len(patch.Points()) == 0 || !goal.Wants(id, math.Inf(-1)) || yield(id, patch)
		}
		switch id, single := p.Of(s, prim); {
		case single:
			ifWanted(id, f)
		case p.Set.Texture == nil:
			p.yieldCorners(s, prim, f, ifWanted)
		default:
			p.Set.Texels(s, prim).Search(*f, p.Set.Texture, goal)(yield)
		}
	}
}

// yieldCorners gives each corner the piece where it has the most weight.
func (p *PartIDs) yieldCorners(s *Set, prim uint32, f *spatial.Facet, yield func(uint32, *spatial.Facet) bool) {
	var corners [3]uint32
	corners[0], corners[1], corners[2] = s.Corners(prim)
	for i, v := range corners[:s.Arity] {
		patch := *f
		for other := range s.Arity {
			var lead spatial.Vec
			lead[i]++
			lead[other]--
			patch.CutBy(lead)
		}
		if !yield(p.Set.IDs[v], &patch) {
			return
		}
	}
}

// keptIDIndexes is how many sets of IDs a set of primitives keeps an index of.
const keptIDIndexes = 4

// An idIndex has a sorted entry for each ID of each primitive: id<<32 | position<<1 | partial, where partial
// is 1 if only a part of the primitive has the ID.
type idIndex []uint64

func (idIndex) Drop() {}

// Positions yields the position in Clusters of each primitive that has an ID in [first, end), and whether the
// whole primitive has that ID. The first call builds an index of eight bytes a primitive.
func (p *PartIDs) Positions(s *Set, first, end int) iter.Seq2[uint32, bool] {
	return func(yield func(uint32, bool) bool) {
		index := s.byID.Get(p.Set, keptIDIndexes, func() idIndex { return p.index(s) })
		from, _ := slices.BinarySearch(index, uint64(min(int64(first), NoID))<<32)
		for _, entry := range index[from:] {
			if int64(entry>>32) >= int64(end) || !yield(uint32(entry)>>1, entry&1 == 0) {
				return
			}
		}
	}
}

// AddPositions adds the position in Clusters of each primitive that has one of some IDs, if only in part.
func (p *PartIDs) AddPositions(to *bitset.Set, s *Set, ids *bitset.Set) {
	if !p.Varies || s.Part.Cut != nil {
		if p.Only != NoID && ids.Has(int(p.Only)) {
			to.EditRun(bitset.Union, 0, s.Count)
		}
		return
	}
	for first, count := range ids.Runs() {
		for at := range p.Positions(s.Base(), first, first+count) {
			to.Add(int(at))
		}
	}
}

func (p *PartIDs) index(s *Set) (index idIndex) {
	for at, prim := range s.Clusters().Order {
		ids, whole := p.distinct(s, prim)
		entry := uint64(at) << 1
		if !whole {
			entry |= 1
		}
		for _, id := range ids {
			index = append(index, uint64(id)<<32|entry)
		}
	}
	slices.Sort(index)
	return index
}

// distinct returns the IDs of a primitive, and whether it has just one, all over.
func (p *PartIDs) distinct(s *Set, prim uint32) (ids []uint32, whole bool) {
	switch id, single := p.Of(s, prim); {
	case single:
		ids = []uint32{id}
	case p.Set.Texture == nil:
		i, j, k := s.Corners(prim)
		ids = []uint32{p.Set.IDs[i], p.Set.IDs[j], p.Set.IDs[k]}
	default:
		ids = p.inTexture(s, prim)
	}
	slices.Sort(ids)
	ids = slices.Compact(ids)
	whole = len(ids) == 1
	return slices.DeleteFunc(ids, func(id uint32) bool { return id == NoID }), whole
}

// inTexture returns the distinct IDs of a primitive's texels.
func (p *PartIDs) inTexture(s *Set, prim uint32) (ids []uint32) {
	var f spatial.Facet
	f.Reset(new([3]spatial.Vec), s.Arity)
	seen := map[uint32]bool{}
	unseen := spatial.TexelGoal{Wants: func(id uint32, _ float64) bool { return !seen[id] }}
	for id := range p.Patches(s, prim, &f, unseen) {
		seen[id] = true
		ids = append(ids, id)
	}
	return ids
}

// Cutout returns a cutout that keeps the texels whose IDs are wanted.
func (t *IDTexture) Cutout(wanted func(id uint32) bool) *Cutout {
	c := &Cutout{texelGrid: t.texelGrid, bits: make([]uint32, (len(t.ids)+31)/32)}
	last, keep := uint32(NoID), false
	for i, id := range t.ids {
		if id != last {
			last, keep = id, id != NoID && wanted(id)
		}
		if keep {
			c.bits[i/32] |= 1 << (i % 32)
		}
	}
	return c
}
