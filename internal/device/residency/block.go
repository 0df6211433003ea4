package residency

import (
	"maps"
	"math"
	"slices"

	"github.com/vkpick/vkpick/internal/device/script"
	"github.com/vkpick/vkpick/internal/model/geom"
	"github.com/vkpick/vkpick/internal/model/spatial"
	"github.com/vkpick/vkpick/internal/model/stage"
)

// A block starts with a row for each object: its transform, its ordinal (two words; an instance's is relative
// to its placement's), and its TransformFlags.
//
// In a block of placements or of parts, an item follows for each slice of each object. An item holds the
// offset back from its group's first item to its row, the slice's address (both in texels), the number within
// the object of the piece's first primitive, the other flags, the mask (two words) and the cutout's address. A
// part's row holds its transform within the mesh.
const (
	// RowWords is the size of a row.
	RowWords  = TransformWords + 4
	itemWords = 8
)

// A Block is the objects of one subtree of a hierarchy, on the device.
type Block struct {
	Extent
	// Rows is the number of instances in a block of instances, and Stretch the greatest scale factor among
	// their transforms.
	Rows    int
	Stretch float64
	// Groups holds the items of a block of placements or parts. Loose lists the tree's entries that got no
	// items, which the host must walk: they have instances, a pose, many parts, or a set of more than one
	// chunk.
	Groups []Group
	Loose  []uint32
	// Span is the most primitives that an object with items has.
	Span uint32

	owner   owner
	subtree spatial.Subtree
	edits   uint32
	members []member // nil once the block and its members' chunks are known to be on the device
}

// A member is one piece of a placement.
type member struct {
	placement *stage.State
	chunk     *Chunk
	first     uint32
	flags     Flags
}

// A Group is the items of a block that one dispatch can cull and one pipeline can draw, and whose
// faces are of about one size.
type Group struct {
	GroupKey
	At         uint32 // word offset of its items from the start of the block
	Contents          // measured in world space; each item is a slice
	coarseness int    // the order of magnitude of its members' grain
}

// A GroupKey is what the items of a group have in common.
type GroupKey struct {
	Class             Class
	Geometry, Cutouts *Page
}

// An owner identifies the hierarchy that a set of blocks was made from. Blocks of placements also differ by goal.
type owner struct {
	index     *stage.Index
	goal      geom.Goal
	instances *stage.Instances
	parts     stage.Source
	overlay   Flags // of the parts, as it decides their class
}

func (o owner) tree() *spatial.Tree {
	switch {
	case o.instances != nil:
		return &o.instances.Tree
	case o.index != nil:
		return &o.index.Tree
	}
	return &o.parts.Mesh.PartIndex().Tree
}

func (o owner) leftStage(s *stage.Stage) bool {
	return o.instances != nil && !s.UsesInstances(o.instances) || o.parts.Mesh != nil && !s.UsesMesh(o.parts.Mesh)
}

func (o owner) hasFeatures() bool { return o.goal.Crease != 0 || o.parts.Crease() != 0 }

type blocks struct {
	owner  owner
	order  []uint32 // Tree.Order of the source tree; a rebuilt tree has a new slice
	byNode map[uint32]*Block
}

func (b *blocks) madeFrom(t *spatial.Tree) bool {
	return len(t.Order) > 0 && &b.order[0] == &t.Order[0]
}

// retireStale retires the blocks that no longer match a tree, or all of them.
func (s *Store) retireStale(b *blocks, t *spatial.Tree, all bool) {
	all = all || !b.madeFrom(t)
	maps.DeleteFunc(b.byNode, func(node uint32, block *Block) bool {
		stale := all || block.edits != t.Edits(node)
		if stale {
			s.retire(&block.Extent)
		}
		return stale
	})
}

// BlockSize returns the most objects in a block of tree t. The square root balances the host's work per block
// against the objects that the device culls, or an edit uploads, needlessly. A tree is cut finer if it would
// have few blocks, as only whole blocks are drawn near to far.
func (s *Store) BlockSize(t *spatial.Tree) int {
	const least, fewBlocks = 16, 128
	objects := len(t.Order)
	balanced := min(4*int(math.Sqrt(float64(objects))), objects/fewBlocks)
	most := min(s.gpu.Tuning.BlockSize, script.RangeWords(s.gpu)/(2*RowWords))
	return min(max(balanced, least), most)
}

// Instances returns the block for a subtree of in, which must come from Tree.AppendCut at BlockSize.
func (s *Store) Instances(in *stage.Instances, subtree spatial.Subtree) *Block {
	return s.block(owner{instances: in}, subtree)
}

// Placements returns the block for a subtree of index x, which must come from Tree.AppendCut at BlockSize.
func (s *Store) Placements(x *stage.Index, goal geom.Goal, subtree spatial.Subtree) *Block {
	if d := stage.DetailOf(goal); !d.Edges && !d.Vertices {
		goal.Crease = 0 // faces have the same triangles at any crease angle
	}
	return s.block(owner{index: x, goal: goal}, subtree)
}

// Parts returns the block for a subtree of a mesh's PartIndex. The argument overlay is the flag Overlay, or zero.
func (s *Store) Parts(source *stage.Source, overlay Flags, subtree spatial.Subtree) *Block {
	return s.block(owner{parts: *source, overlay: overlay}, subtree)
}

// HasManyParts reports whether an object has more parts than are worth culling as one.
func (s *Store) HasManyParts(p *stage.State, goal geom.Goal) bool {
	sources := p.Sources(goal, false)
	return len(sources[0].Mesh.Parts())+len(sources[1].Mesh.Parts()) > s.gpu.Tuning.BlockSize
}

// lostPage reports whether the block, or anything that it points at, has been evicted.
func (b *Block) lostPage() bool {
	lost := func(g Group) bool { return g.Geometry.evicted() || g.Cutouts.evicted() }
	return b.Page.evicted() || slices.ContainsFunc(b.Groups, lost)
}

func (s *Store) askBlock(b *Block) {
	if b.lostPage() {
		s.retire(&b.Extent)
		b.Extent, b.Groups = Extent{}, nil
		s.classify(b)
	}
	for i := range b.Groups {
		s.pin(b.Groups[i].Geometry)
		s.pin(b.Groups[i].Cutouts)
	}
	ready := b.ready
	for _, m := range b.members {
		s.Ask(nil, m.chunk)
		ready = ready && m.chunk.ready && (m.chunk.cutout == nil || m.chunk.cutout.ready)
	}
	s.need(objectWave, b)
	if ready {
		b.members = nil
	}
}

func (s *Store) block(o owner, subtree spatial.Subtree) *Block {
	t, all := o.tree(), s.lastBlocks
	if all == nil || all.owner != o {
		all = s.trees[o]
	}
	if all == nil || !all.madeFrom(t) {
		if all != nil {
			s.retireStale(all, t, true)
		}
		all = &blocks{o, t.Order, map[uint32]*Block{}}
		s.trees[o] = all
	}
	s.lastBlocks = all
	b := all.byNode[subtree.Node]
	if b == nil || b.edits != t.Edits(subtree.Node) {
		if b != nil {
			s.retire(&b.Extent)
		}
		b = &Block{Rows: subtree.Len(), owner: o, subtree: subtree, edits: t.Edits(subtree.Node)}
		all.byNode[subtree.Node] = b
		s.classify(b)
	}
	return b
}

// inMesh is the identity placement that blocks of parts use. Their jobs supply the mesh's real transform.
var inMesh = stage.State{Rare: stage.NothingRare, World: spatial.Identity(), Mask: math.MaxUint64}

// classify splits the placements or parts of a block into members, which get items, and Loose entries.
func (s *Store) classify(b *Block) {
	if b.owner.instances != nil {
		return
	}
	b.members, b.Loose = nil, nil
	s.classifications++
	binding := script.RangeWords(s.gpu)
	room := wordBudget{own: binding, geometry: binding / 2, cutouts: int(s.gpu.Budget() / 4 / cutoutsPerBudget)}
	for _, item := range b.owner.tree().Items(b.subtree) {
		if !s.addItem(b, item, &room) {
			b.Loose = append(b.Loose, item)
		}
	}
}

// addItem makes members of a placement or a part. It reports false if the host must walk that instead.
func (s *Store) addItem(b *Block, item uint32, room *wordBudget) bool {
	o := &b.owner
	if o.index == nil {
		shared := member{placement: &inMesh, first: o.parts.First(int(item)), flags: o.overlay}
		return s.addMembers(b, o.parts.Pieces(int(item)), shared, room)
	}
	p := o.index.Placements[item]
	if p.Empty() || p.Unpickable && !p.Blocks { // there is nothing to draw
		return true
	}
	if p.Instances != nil || p.Mesh.Pose() != nil || s.HasManyParts(&p.State, o.goal) {
		return false
	}
	shared := member{placement: &p.State, flags: StateFlags(&p.State)}
	return s.addMembers(b, p.Pieces(o.goal, !p.Unpickable), shared, room)
}

// A wordBudget is the words that a block may still spend on itself, and on the geometry and the cutouts that it points
// at. All must be on the device at once.
type wordBudget struct{ own, geometry, cutouts int }

// The cutouts of one block may take this part of the device's memory budget.
const cutoutsPerBudget = 16

// addMembers adds each piece to the block as a member, with the fields of shared, and reports whether it did.
// It adds none unless every piece is one chunk and all fit in room.
func (s *Store) addMembers(b *Block, pieces stage.Pieces, shared member, room *wordBudget) bool {
	before, own := len(b.members), room.own
	for pieces.Next() {
		own -= RowWords + itemWords*(1+pieces.Set.Count/8)
		var chunk *Chunk
		if own >= 0 && room.geometry >= 0 && s.IsLight(pieces.Set) {
			chunk = s.Whole(pieces.Set)
		}
		if chunk == nil || !s.countChunk(chunk, room) {
			b.members = b.members[:before]
			return false
		}
		flags := shared.flags | PieceFlags(&pieces.Piece)
		b.members = append(b.members, member{shared.placement, chunk, shared.first + pieces.First, flags})
	}
	room.own = own
	b.Span = max(b.Span, pieces.End())
	return true
}

// countChunk takes a chunk and its cutout out of room, once for each block. It reports whether the cutout fits.
func (s *Store) countChunk(chunk *Chunk, room *wordBudget) bool {
	if c := chunk.cutout; c != nil && c.countedIn != s.classifications {
		if c.estimate() > room.cutouts {
			return false
		}
		c.countedIn = s.classifications
		room.cutouts -= c.estimate()
	}
	if chunk.countedIn != s.classifications {
		chunk.countedIn = s.classifications
		room.geometry -= chunk.estimate()
	}
	return true
}

func (b *Block) estimate() int { return RowWords*b.Rows + itemWords*len(b.members) }

func appendRow(words []uint32, a *spatial.Affine, ordinal uint64) []uint32 {
	return append(AppendTransform(words, a), uint32(ordinal), uint32(ordinal>>32), uint32(TransformFlags(a)), 0)
}

func (b *Block) pack() []uint32 {
	in := b.owner.instances
	if in == nil {
		return b.packPlacements()
	}
	words := make([]uint32, 0, RowWords*b.Rows)
	for _, i := range in.Tree.Items(b.subtree) {
		a := in.Transforms.At(int(i))
		words = appendRow(words, a, uint64(i))
		b.Stretch = max(b.Stretch, a.Stretch())
	}
	return words
}

// Key returns the key of the group that holds the chunk when it is drawn with the given flags.
func (c *Chunk) Key(flags Flags) GroupKey {
	return GroupKey{Class: flags.Class(), Geometry: c.Page, Cutouts: c.cutout.page()}
}

// CutoutAt returns the address of the chunk's cutout, or 0.
func (c *Chunk) CutoutAt() uint32 { return c.cutout.at() }

func (b *Block) packPlacements() (words []uint32) {
	rows := make([]uint32, len(b.members)) // where each member's row is
	groups := make([]int, len(b.members))  // which group it is in, or -1 if it has no slices
	b.Groups = nil
	for i := range b.members {
		m := &b.members[i]
		if i == 0 || !m.sharesRow(&b.members[i-1]) {
			world := m.placement.World.Shifted(m.chunk.set.Part.Origin)
			words = appendRow(words, &world, m.placement.First)
		}
		rows[i] = uint32(len(words) - RowWords)
		groups[i] = -1
		if m.chunk.Slices > 0 {
			groups[i] = b.join(m.chunk.Key(m.flags), m.chunk.Times(1, m.placement.World.Stretch()))
		}
	}
	for n := range b.Groups {
		g := &b.Groups[n]
		g.At = uint32(len(words))
		for i := range b.members {
			if groups[i] == n {
				words = b.members[i].appendItems(words, g.At-rows[i])
			}
		}
	}
	return words
}

func (m *member) sharesRow(other *member) bool {
	return m.placement == other.placement && m.chunk.set.Part.Origin == other.chunk.set.Part.Origin
}

// appendItems appends an item for each of the member's slices. Its row starts back words before its group.
func (m *member) appendItems(words []uint32, back uint32) []uint32 {
	c, mask := m.chunk, m.placement.Mask
	for slice := range uint32(c.Slices) {
		words = append(words, back/4, (c.At+SliceWords*slice)/4, m.first, uint32(m.flags))
		words = append(words, uint32(mask), uint32(mask>>32), c.CutoutAt(), 0)
	}
	return words
}

// join adds a member's contents to the group with its key and coarseness, and returns that group's index.
func (b *Block) join(key GroupKey, member Contents) int {
	_, exponent := math.Frexp(member.Grain)
	coarseness := exponent >> 1
	i := slices.IndexFunc(b.Groups, func(g Group) bool { return g.GroupKey == key && g.coarseness == coarseness })
	if i < 0 {
		i = len(b.Groups)
		b.Groups = append(b.Groups, Group{GroupKey: key, coarseness: coarseness})
	}
	b.Groups[i].add(member)
	return i
}
