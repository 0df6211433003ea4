package pairs

import (
	"math"
	"slices"

	"github.com/vkpick/vkpick/internal/model/spatial"
)

// A sounding looks for a point of one body that is more than a depth from another's surface, and is inside the other's
// solids, or outside them.
type sounding struct {
	other  *body
	depth  float64 // 0 says that the surfaces do not meet
	inside bool

	// wrongSide holds corners that are known to be on the other side. Each job has its own.
	wrongSide map[spatial.Vec]bool
}

// find returns such a point of a body, if it has one.
func (s sounding) find(of *body) (spatial.Vec, bool) {
	levels := 0
	if of.primitives > largePrimitives {
		levels = jobLevels
	}
	return firstPoint(of.root.cut(nil, levels), func(b *branch) (spatial.Vec, bool) {
		own := s
		own.wrongSide = map[spatial.Vec]bool{}
		return own.inBranch(b)
	})
}

func (s sounding) inBranch(b *branch) (point spatial.Vec, found bool) {
	isNear := func(box spatial.Bounds) bool { return gapBetween(&box, &b.Bounds) <= s.depth }
	if s.inside && !isNear(s.other.root.Bounds) {
		return point, false
	}
	if !s.other.root.search(isNear, func(branch) bool { return true }) {
		// The whole branch is on one side, so any of its points will do.
		point, found = b.anyPoint()
		return point, found && s.other.holds(point) == s.inside
	}
	if b.isLeaf() {
		return s.inLeaf(b)
	}
	left, right := b.children()
	point, found = s.inBranch(&left)
	if found {
		return point, true
	}
	return s.inBranch(&right)
}

// anyPoint returns a corner of one of the branch's primitives, if it has any.
func (b *branch) anyPoint() (point spatial.Vec, found bool) {
	var p primitive
	found = b.search(func(spatial.Bounds) bool { return true }, func(leaf branch) bool {
		return slices.ContainsFunc(leaf.items(), func(item uint32) bool {
			return leaf.tree.piece.load(&p, item, &leaf.Bounds, math.Inf(1))
		})
	})
	return p.corners[0], found
}

func (s sounding) inLeaf(leaf *branch) (point spatial.Vec, found bool) {
	reach := math.Inf(1)
	if s.inside {
		reach = 0
	}
	var p primitive
	for _, item := range leaf.items() {
		if !leaf.tree.piece.load(&p, item, &s.other.root.Bounds, reach) {
			continue
		}
		if faces := s.facesNear(&p); faces != nil {
			var whole spatial.Facet
			whole.Reset(&p.corners, p.arity)
			point, found = s.inFacet(&whole, faces)
		} else {
			point, found = p.corners[0], s.isOnSide(&p)
		}
		if found {
			break
		}
	}
	return point, found
}

func (s sounding) facesNear(p *primitive) (faces []*primitive) {
	if s.depth == 0 {
		return nil
	}
	s.other.near(p, s.depth, func(face *primitive) bool {
		if face.arity == 3 {
			faces = append(faces, new(*face))
		}
		return false
	})
	return faces
}

// isOnSide tests a primitive that is clear of the other's surface. Most share a corner with one that has been tested.
func (s sounding) isOnSide(p *primitive) bool {
	known := s.wrongSide[p.corners[0]] || s.wrongSide[p.corners[1]] || s.wrongSide[p.corners[2]]
	if !known && s.other.holds(p.corners[0]) == s.inside {
		return true
	}
	for _, corner := range p.corners {
		s.wrongSide[corner] = true
	}
	return false
}

// inFacet cuts away what is within the depth of some faces, which are all that come so near the facet. Each convex
// piece that is left lies on one side of the other's surface, so its middle stands for it. It overwrites its arguments.
func (s sounding) inFacet(f *spatial.Facet, faces []*primitive) (point spatial.Vec, found bool) {
	for len(faces) > 0 {
		// The faces come in the order of a hierarchy, so the middle one divides the rest about evenly.
		walls := prismRound(faces[len(faces)/2], s.depth)
		faces = slices.Delete(faces, len(faces)/2, len(faces)/2+1)
		covered := *f
		covered.Cut(walls[:]...)
		if len(covered.Points()) > 0 {
			return s.beyondWalls(f, walls[:], faces)
		}
	}
	var weights spatial.Vec
	for _, corner := range f.Points() {
		weights = weights.Add(corner.Mul(1 / float64(len(f.Points()))))
	}
	point = spatial.Blend(&f.Corners, weights)
	return point, s.other.holds(point) == s.inside
}

// beyondWalls is inFacet for the pieces of a facet that some planes do not keep.
func (s sounding) beyondWalls(f *spatial.Facet, walls []spatial.Row, faces []*primitive) (spatial.Vec, bool) {
	for _, wall := range walls {
		piece := *f
		piece.Cut(wall.Times(-1))
		f.Cut(wall)
		if len(piece.Points()) == 0 {
			continue
		}
		// The neighbours of the prism's face are exactly the depth from its walls, but for rounding.
		const nearly = 0.99
		left := slices.DeleteFunc(slices.Clone(faces), func(face *primitive) bool {
			least, _ := face.span(wall)
			return least >= nearly*s.depth
		})
		if point, found := s.inFacet(&piece, left); found {
			return point, true
		}
	}
	return spatial.Vec{}, false
}

// prismRound returns planes that keep all that is within a distance of a triangle: two along it, one for each side, and
// one that blunts each corner.
func prismRound(t *primitive, distance float64) (walls [8]spatial.Row) {
	walls[0], walls[1] = t.plane, t.plane.Times(-1)
	for i, corner := range t.corners {
		next, last := spatial.Unit(t.side(i)), spatial.Unit(t.side((i+2)%3))
		bisector := next.Sub(last)
		if next.Dot(last) > 0 { // at an obtuse corner, that difference is mostly rounding
			bisector = t.plane.Normal().Cross(next.Add(last))
		}
		walls[2+i] = planeThrough(corner, t.plane.Normal().Cross(next))
		walls[5+i] = planeThrough(corner, bisector)
	}
	for i := range walls {
		walls[i].W += distance
	}
	return walls
}
