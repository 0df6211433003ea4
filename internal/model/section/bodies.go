package section

import (
	"cmp"
	"slices"
	"sync"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/vkpick/vkpick/internal/model/spatial"
	"github.com/vkpick/vkpick/internal/model/topology"
)

// A Part is what cutting needs to know of one part of a mesh.
type Part struct {
	Shells *Shells // nil if the part cannot be cut
	Origin spatial.Vec
	// Noise is how far its positions may be from where they were meant to be.
	Noise float64
}

// Bodies groups the shells of a mesh in two ways.
//
// A solid is a closed shell, or open shells whose rims touch. Its first part owns its caps.
//
// A body is solids that may close or hollow out each other. So the caps of one body can be made without the others.
type Bodies struct {
	// Boxes holds the bounds of each body, measured from Origin.
	Boxes  []spatial.Box
	Origin spatial.Vec

	parts  []Part
	firsts []uint32 // the number in shells of each part's first
	shells []placedShell

	findLeaks sync.Once
	leaks     []bool // by solid
}

// A placedShell is a shell in its mesh. A solid is known by its first shell.
type placedShell struct {
	*shell
	part, solid, body uint32
}

// An Owner is a part that owns caps of a body.
type Owner struct{ Part, Body int }

// NewBodies finds the bodies of a mesh, whose middle is near origin. It keeps the slice.
func NewBodies(parts []Part, origin spatial.Vec) *Bodies {
	b := &Bodies{Origin: origin, parts: parts, firsts: make([]uint32, len(parts))}
	var boxes []spatial.Box
	for i, p := range parts {
		b.firsts[i] = uint32(len(b.shells))
		if p.Shells == nil {
			continue
		}
		for n := range p.Shells.list {
			s := &p.Shells.list[n]
			b.shells = append(b.shells, placedShell{shell: s, part: uint32(i)})
			boxes = append(boxes, b.place(s.box, uint32(i), 2*p.Noise)) // welding has moved vertices by the noise
		}
	}
	groups := topology.NewGroups(len(b.shells))
	b.joinTouchingRims(groups)
	for i := range b.shells {
		b.shells[i].solid = groups.Of(uint32(i))
	}
	b.joinNeighbours(groups, boxes)
	bodies, count := groups.Numbered()
	b.Boxes = slices.Repeat([]spatial.Box{spatial.EmptyBox()}, count)
	for i, body := range bodies {
		b.shells[i].body = body
		b.Boxes[body].Join(&boxes[i])
	}
	return b
}

// place returns a box of a part, grown by a margin and measured from b.Origin.
func (b *Bodies) place(box spatial.Box, part uint32, margin float64) spatial.Box {
	bounds, by := box.Bounds(), spatial.Vec{margin, margin, margin}
	bounds = spatial.Bounds{Min: bounds.Min.Sub(by), Max: bounds.Max.Add(by)}
	return bounds.Box(b.Origin.Sub(b.parts[part].Origin))
}

func (b *Bodies) joinTouchingRims(shells topology.Groups) {
	var positions []mgl32.Vec3
	var owners []uint32
	noise := 0.0
	for i, s := range b.shells {
		part := &b.parts[s.part]
		for _, position := range s.rim {
			p := spatial.Widen(position).Add(part.Origin.Sub(b.Origin))
			positions = append(positions, mgl32.Vec3{float32(p[0]), float32(p[1]), float32(p[2])})
			owners = append(owners, uint32(i))
			noise = max(noise, part.Noise)
		}
	}
	same := topology.NewGroups(len(positions))
	topology.WeldNear(same, positions, slices.Clone(same), noise)
	for v, owner := range owners {
		shells.Join(owner, owners[same.Of(uint32(v))])
	}
}

// mostNeighbours bounds the shells that one shell is tried with. In a denser crowd, they join through each other.
const mostNeighbours = 64

// joinNeighbours joins each open shell with the open ones near it, and with the closed ones that it may end on. It
// joins each cavity with what may be round it.
func (b *Bodies) joinNeighbours(shells topology.Groups, boxes []spatial.Box) {
	var tree spatial.Tree
	join := func(i int, reaches func(*spatial.Box) bool, joins func(other *placedShell) bool) {
		if tree.Order == nil {
			tree = spatial.TreeOf(boxes, 1)
		}
		tried := 0
		for j := range tree.Search(reaches) {
			if joins(&b.shells[j]) {
				shells.Join(uint32(i), j)
			}
			tried++
			if tried == mostNeighbours {
				return
			}
		}
	}
	anyInward := slices.ContainsFunc(b.shells, func(s placedShell) bool { return s.inward })
	for i, s := range b.shells {
		switch {
		case len(b.shells) == 1:
		case s.rim != nil:
			gap := gapShare * float64(s.box.Margin())
			near, rim := b.place(s.box, s.part, gap), b.place(spatial.BoxOf(s.rim), s.part, 0)
			join(i, near.Overlaps, func(other *placedShell) bool { return other.rim != nil })
			join(i, holding(&rim), func(*placedShell) bool { return true })
		case s.inward || anyInward: // in a solid that is inside out, a cavity faces outwards
			own := b.place(s.box, s.part, 0)
			join(i, holding(&own), func(other *placedShell) bool {
				return other.part == s.part && other.inward != s.inward
			})
		}
	}
	b.joinCavitiesOfOpenSolids(shells, boxes)
}

// joinCavitiesOfOpenSolids joins each inward shell with the open shells whose group's box holds it. No one of those
// need hold it alone.
func (b *Bodies) joinCavitiesOfOpenSolids(shells topology.Groups, boxes []spatial.Box) {
	var cavities, firsts []uint32
	var open []spatial.Box
	places := map[uint32]int{}
	for i, s := range b.shells {
		if s.inward {
			cavities = append(cavities, uint32(i))
		}
		if s.rim == nil {
			continue
		}
		group := shells.Of(uint32(i))
		if _, known := places[group]; !known {
			places[group] = len(open)
			open, firsts = append(open, boxes[i]), append(firsts, group)
		}
		open[places[group]].Join(&boxes[i])
	}
	if len(cavities) == 0 {
		return
	}
	tree := spatial.TreeOf(open, 1)
	for _, i := range cavities {
		for j := range tree.Search(holding(new(b.place(b.shells[i].box, b.shells[i].part, 0)))) {
			shells.Join(i, firsts[j])
		}
	}
}

// Bounds returns those of a body, in the mesh's space.
func (b *Bodies) Bounds(body int) spatial.Bounds {
	box := b.Boxes[body].Bounds()
	return spatial.Bounds{Min: box.Min.Add(b.Origin), Max: box.Max.Add(b.Origin)}
}

// Owners returns each part that owns caps of each body, in the order of the parts.
func (b *Bodies) Owners() []Owner {
	owners := make([]Owner, len(b.shells))
	for i, s := range b.shells {
		owners[i] = Owner{int(b.shells[s.solid].part), int(s.body)}
	}
	slices.SortFunc(owners, func(x, y Owner) int { return cmp.Or(x.Part-y.Part, x.Body-y.Body) })
	return slices.Compact(owners)
}

// Of returns the body of a triangle, or -1 if it has collapsed.
func (b *Bodies) Of(part int, triangle uint32) int {
	if b.parts[part].Shells.of[triangle] == 0 {
		return -1
	}
	number, _ := b.shellOf(part, triangle)
	return int(b.shells[number].body)
}

// shellOf returns the shell of a triangle that has not collapsed, and whether the triangle is wound against it.
func (b *Bodies) shellOf(part int, triangle uint32) (number uint32, flipped bool) {
	n := b.parts[part].Shells.of[triangle]
	return b.firsts[part] + uint32(max(n, -n)) - 1, n < 0
}

// holding returns a test for the boxes that hold all of inner.
func holding(inner *spatial.Box) func(*spatial.Box) bool {
	return func(box *spatial.Box) bool { return box.Holds(&inner.Min) && box.Holds(&inner.Max) }
}
