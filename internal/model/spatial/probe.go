package spatial

import "math"

// Crosses reports whether a plane may pass through some bounds, which must not be empty.
func (r Row) Crosses(b *Bounds) bool {
	const rounding = 1 + 1e-9
	return math.Abs(r.At(b.Centre())) <= rounding*r.Reach(b.Max.Sub(b.Min).Mul(0.5).Elem())
}

// Excludes reports whether a plane keeps nothing of some bounds.
func (r Row) Excludes(b *Bounds) bool { return b.Empty() || r.At(b.Centre()) < 0 && !r.Crosses(b) }

// Meets reports whether two boxes share a point.
func (b *Box) Meets(c *Box) bool {
	return b.Min[0] <= c.Max[0] && c.Min[0] <= b.Max[0] &&
		b.Min[1] <= c.Max[1] && c.Min[1] <= b.Max[1] &&
		b.Min[2] <= c.Max[2] && c.Min[2] <= b.Max[2]
}

// boxList implements Items for a slice of boxes.
type boxList []Box

func (l boxList) Centre(item uint32) (x, y, z float32) { return l[item].Centre().Elem() }

func (l boxList) Box(items []uint32) Box {
	all := EmptyBox()
	for _, item := range items {
		all.Join(&l[item])
	}
	return all
}

// TreeOf returns a hierarchy over some boxes, with at most leaf of them in a leaf.
func TreeOf(boxes []Box, leaf int) Tree {
	all := EmptyBox()
	for i := range boxes {
		all.Join(&boxes[i])
	}
	return Build(len(boxes), leaf, all, boxList(boxes))
}
