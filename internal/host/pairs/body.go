package pairs

import (
	"math"
	"sync"

	"github.com/vkpick/vkpick/internal/model/geom"
	"github.com/vkpick/vkpick/internal/model/spatial"
)

// A piece is the primitives of one part of an object, or some of them.
type piece struct {
	set     *geom.Set
	part    int
	chosen  []uint32       // the numbers of the primitives, or nil for all
	toWorld spatial.Affine // from the part's positions
	bounds  spatial.Bounds

	build sync.Once
	built tree
}

// chosenPerLeaf is how many chosen primitives are tested one by one.
const chosenPerLeaf = 4

// tree returns the part's own hierarchy, or a new one over the chosen primitives.
func (p *piece) tree() *tree {
	p.build.Do(func() {
		p.built = tree{Tree: &p.set.Clusters().Tree, toWorld: p.toWorld, piece: p}
		if p.chosen == nil {
			return
		}
		boxes := make([]spatial.Box, len(p.chosen))
		for i := range boxes {
			boxes[i] = p.set.Box(p.chosen[i : i+1])
		}
		p.built.Tree = new(spatial.TreeOf(boxes, chosenPerLeaf))
	})
	return &p.built
}

// place sets the corners and the arity of a primitive to those of an item of the piece's tree.
func (p *piece) place(to *primitive, item uint32) {
	if p.chosen != nil {
		item = p.chosen[item]
	}
	i, j, k := p.set.Corners(item)
	for n, v := range [3]uint32{i, j, k} {
		from, c := &p.set.Part.Positions[v], &to.corners[n]
		x, y, z := float64(from[0]), float64(from[1]), float64(from[2])
		c[0], c[1], c[2] = p.toWorld[0].Of(x, y, z), p.toWorld[1].Of(x, y, z), p.toWorld[2].Of(x, y, z)
	}
	to.arity = p.set.Arity
}

// load sets all of a primitive, and reports whether it counts: it must be within a reach of some bounds, and a triangle
// must have area.
func (p *piece) load(to *primitive, item uint32, near *spatial.Bounds, reach float64) bool {
	p.place(to, item)
	for axis := range 3 {
		a, b, c := to.corners[0][axis], to.corners[1][axis], to.corners[2][axis]
		to.bounds.Min[axis], to.bounds.Max[axis] = min(a, b, c), max(a, b, c)
	}
	if gapBetween(&to.bounds, near) > reach {
		return false
	}
	to.plane = spatial.Row{}
	if to.arity < 3 {
		return true
	}
	// A transform's rounding leaves a triangle that had no area with this much, and with any normal.
	const flat = 1e-24
	u, v := to.side(0), to.side(1)
	normal := u.Cross(v)
	to.plane = planeThrough(to.corners[0], normal)
	return normal.LenSqr() > flat*u.LenSqr()*v.LenSqr()
}

// rounding returns how far the piece's points may be from where they were meant to be.
func (p *piece) rounding(object *spatial.Affine) float64 {
	// Files round a translation to float32 too. One that is far larger than the part is taken to be a survey
	// coordinate, which they keep in float64.
	size := p.bounds.Max.Sub(p.bounds.Min).Len()
	moved := min(0x1p-23*object.Point(spatial.Vec{}).Len(), 0x1p-16*size)
	return p.set.Part.Slack(object) + moved
}

// A body is the geometry of an object, or of its elements that a set has.
type body struct {
	root       branch
	pieces     []*piece
	primitives int
	rounding   float64
	unseen     spatial.Bounds // of the parts whose positions are in the engine's buffer

	mesh    *geom.Mesh // nil if the body is only some elements, which enclose nothing
	measure sync.Once
	closure closure
}

// add adds a piece of an object that a transform places.
func (b *body) add(p *piece, object *spatial.Affine) {
	part := p.set.Part
	p.toWorld = object.Shifted(part.Origin)
	p.bounds.SetMapped(new(part.Box.Bounds()), &p.toWorld)
	switch {
	case part.Buffer != nil:
		b.unseen.Join(p.bounds)
	case p.set.Count > 0 && !p.bounds.Empty():
		b.pieces = append(b.pieces, p)
		b.primitives += p.set.Count
		b.rounding = max(b.rounding, p.rounding(object))
	}
}

// finish follows the last add.
func (b *body) finish() {
	switch len(b.pieces) {
	case 0:
	case 1:
		b.root = b.pieces[0].tree().root()
	default:
		t := treeOver(len(b.pieces), func(i int) *spatial.Bounds { return &b.pieces[i].bounds })
		t.pieces = b.pieces
		b.root = t.root()
	}
}

// precision returns how far float64 may misplace a point of the body.
func (b *body) precision() float64 { return 0x1p-48 * (b.root.Min.Len() + b.root.Max.Len()) }

// near visits the primitives that are within a reach of another, until visit returns true. It reports whether that
// happened. The primitive that visit gets is reused.
func (b *body) near(p *primitive, reach float64, visit func(*primitive) bool) bool {
	keep := func(box spatial.Bounds) bool {
		return gapBetween(&box, &p.bounds) <= reach && gapToPlane(&box, p.plane) <= reach
	}
	var q primitive
	return b.root.search(keep, func(leaf branch) bool {
		for _, item := range leaf.items() {
			if leaf.tree.piece.load(&q, item, &p.bounds, reach) && within(p, &q, reach) && visit(&q) {
				return true
			}
		}
		return false
	})
}

// comesWithin reports whether the body comes within a reach of a point.
func (b *body) comesWithin(point spatial.Vec, reach float64) bool {
	return b.near(pointAt(point), reach, func(*primitive) bool { return true })
}

func within(a, b *primitive, reach float64) bool {
	return mayBeWithin(a, b, reach) && nearest(a, b).distance <= reach
}

// gapToPlane returns the distance of some bounds from a plane, which is negative if the plane passes through them.
func gapToPlane(b *spatial.Bounds, plane spatial.Row) float64 {
	x, y, z := (b.Max[0]-b.Min[0])/2, (b.Max[1]-b.Min[1])/2, (b.Max[2]-b.Min[2])/2
	return math.Abs(plane.Of(b.Min[0]+x, b.Min[1]+y, b.Min[2]+z)) - plane.Reach(x, y, z)
}
