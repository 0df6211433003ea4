package cull

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/vkpick/vkpick/internal/geom"
	"github.com/vkpick/vkpick/internal/spatial"
)

// A corner is a vertex on screen.
type corner struct{ x, y, z float64 }

// project returns the corners of a cluster's primitives, the last repeating if there are fewer than
// three. They mean something only in front of the eye. Fetching all before any is tested lets the
// cache misses overlap.
func (w *walker) project(first, end uint32) [][3]corner {
	set, s := w.piece.Set, &w.spaces[clusters]
	positions, out := set.Part.Positions, w.corners[:end-first]
	var fetched [geom.MaxCluster][3]mgl32.Vec3
	for n, prim := range w.clusters.Order[first:end] {
		i, j, k := set.Corners(prim)
		fetched[n][0], fetched[n][1], fetched[n][2] = positions[i], positions[j], positions[k]
	}
	for n := range out {
		var c corner
		for i := range 3 {
			if p := &fetched[n][i]; i < set.Arity {
				x, y, z := float64(p[0]), float64(p[1]), float64(p[2])
				k := 1 / s.W.Of(x, y, z)
				c = corner{s.X.Of(x, y, z) * k, s.Y.Of(x, y, z) * k, s.Z.Of(x, y, z) * k}
			}
			out[n][i] = c
		}
	}
	return out
}

func bound(a, b, c corner, margin float64) spatial.Rect {
	return spatial.Rect{
		X0: min(a.x, b.x, c.x) - margin, Y0: min(a.y, b.y, c.y) - margin,
		X1: max(a.x, b.x, c.x) + margin, Y1: max(a.y, b.y, c.y) + margin,
	}
}

// area is twice the area of a triangle, and negative if it runs anticlockwise on screen.
func area(a, b, c corner) float64 { return (b.x-a.x)*(c.y-a.y) - (b.y-a.y)*(c.x-a.x) }

// seeOne bounds the primitive at a position by its own box.
func (w *walker) seeOne(at uint32, v *sight) {
	box := w.piece.Set.Box(w.clusters.Order[at : at+1])
	w.see(&w.spaces[clusters], &box, v)
}

// siftCut settles a primitive of a cluster that planes cut, unless it is whole itself.
func (w *walker) siftCut(at uint32) (settled bool) {
	var v sight
	if w.seeOne(at, &v); v.whole {
		return false
	}
	if p, ok := w.depths.centres(&v.rect); ok && !v.gone && !w.culled(at) && (!w.canHide(clusters) || !w.depths.hides(p, v.nearest)) {
		w.emit(Draw, at, at+1)
	}
	return true
}

// culled reports whether a triangle, which may pass behind the eye, is one-sided and faces away.
func (w *walker) culled(at uint32) bool {
	if w.backSign == 0 {
		return false
	}
	s, set := &w.spaces[clusters], w.piece.Set
	i, j, k := set.Corners(w.clusters.Order[at])
	var rows spatial.Affine
	for n, v := range [3]uint32{i, j, k} {
		p := spatial.Widen(set.Part.Positions[v])
		rows[n] = spatial.Row{X: s.X.At(p), Y: s.Y.At(p), Z: s.W.At(p)}
	}
	return rows.Det()*w.backSign > 0
}

func (w *walker) newClaim(p pixels) claim {
	return claim{run: uint32(len(w.runs)), remember: p.count() <= maxFragments}
}

func (w *walker) list(c *claim, at uint32) {
	if c.stands && c.remember {
		w.runs = append(w.runs, uint64(newRun(Draw, at, 0)))
	} else if c.stands {
		w.runs = append(w.runs, uint64(newRun(Draw, at, 1)))
	}
}

// siftThin lists the lines or points that may own a pixel. Only points hide others here.
func (w *walker) siftThin(whole bool, first, end uint32) {
	s, d, set, hides := &w.spaces[clusters], &w.depths, w.piece.Set, w.canHide(clusters)
	core := w.piece.HalfWidth() - w.band
	if w.q.Subpixel {
		core = 0 // the surfaces behind points are needed for their veil
	}
	corners := w.project(first, end)
	for n := range corners {
		at, a, b := first+uint32(n), corners[n][0], corners[n][1]
		if !whole && w.siftCut(at) {
			continue
		}
		rect := bound(a, b, b, s.margin)
		p, ok := d.centres(&rect)
		nearest := max(a.z, b.z)
		switch {
		case !ok:
		case !hides || set.Arity == 2 && !d.hides(p, nearest):
			w.emit(Draw, at, at+1)
		case set.Arity == 1:
			c, slack := w.newClaim(p), d.epsilon(nearest)
			for y := p.y0; y <= p.y1; y++ {
				for x := p.x0; x <= p.x1; x++ {
					if d.offer(&c, y*d.width+x, nearest+slack) && math.Abs(d.x0+float64(x)-a.x) < core && math.Abs(d.y0+float64(y)-a.y) < core {
						d.cover(y*d.width+x, nearest-slack)
					}
				}
			}
			w.list(&c, at)
		}
	}
}

// siftFaces lists the triangles that may own a pixel.
func (w *walker) siftFaces(whole bool, first, end uint32) {
	s, corners := &w.spaces[clusters], w.project(first, end)
	hides, solid := w.canHide(clusters), w.piece.Cutout() == nil
	for n := range corners {
		at, a, b, c := first+uint32(n), corners[n][0], corners[n][1], corners[n][2]
		if !whole && w.siftCut(at) {
			continue
		}
		rect := bound(a, b, c, s.margin)
		p, ok := w.depths.centres(&rect)
		if !ok {
			continue
		}
		size := area(a, b, c)
		switch {
		case size*w.backSign > 0 || size == 0:
		case !hides:
			w.emit(Draw, at, at+1)
		default:
			if size < 0 {
				b, c, size = c, b, -size
			}
			// The device clips large triangles in float32, which moves their edges further.
			band := w.band + (rect.X1-rect.X0+rect.Y1-rect.Y0)*floatError
			claim := w.newClaim(p)
			w.depths.face(&claim, a, b, c, size, band, p, solid)
			w.list(&claim, at)
		}
	}
}

// A side is a linear function of a tile's pixel numbers that is positive on the inner side of
// an edge, and beyond doubt where it exceeds that.
type side struct{ dx, dy, at, doubt float64 }

func (d *depthTile) side(a, b corner, band float64) side {
	dx, dy := a.y-b.y, b.x-a.x
	return side{dx, dy, dx*(d.x0-a.x) + dy*(d.y0-a.y), band * (math.Abs(dx) + math.Abs(dy))}
}

// narrow cuts a range of columns to those where the side may hold, on a row where it starts at v.
func (s side) narrow(v float64, x0, x1 int) (int, int) {
	limit := -(v + s.doubt) / s.dx
	if s.dx > 0 && limit > float64(x0) {
		return int(lower(limit, float64(x1+1))), x1
	}
	if s.dx < 0 && limit < float64(x1) {
		return x0, int(higher(limit+1, float64(x0-1)))
	}
	return x0, x1
}

// face offers a clockwise triangle's fragments, and covers those that it is sure of if it is solid.
func (d *depthTile) face(claim *claim, a, b, c corner, size, band float64, p pixels, solid bool) {
	sa, sb, sc := d.side(b, c, band), d.side(c, a, band), d.side(a, b, band)
	k := 1 / size
	zb, zc := (b.z-a.z)*k, (c.z-a.z)*k
	nearest, farthest := max(a.z, b.z, c.z), min(a.z, b.z, c.z)
	slope, epsilon := band*(math.Abs(zb*sb.dx+zc*sc.dx)+math.Abs(zb*sb.dy+zc*sc.dy)), d.epsilon(nearest)
	for y := p.y0; y <= p.y1; y++ {
		ra, rb, rc := sa.at+sa.dy*float64(y), sb.at+sb.dy*float64(y), sc.at+sc.dy*float64(y)
		x0, x1 := p.x0, p.x1
		if x1-x0 > 8 {
			x0, x1 = sa.narrow(ra, x0, x1)
			x0, x1 = sb.narrow(rb, x0, x1)
			x0, x1 = sc.narrow(rc, x0, x1)
		}
		for x := x0; x <= x1; x++ {
			ea, eb, ec := ra+sa.dx*float64(x), rb+sb.dx*float64(x), rc+sc.dx*float64(x)
			if ea < -sa.doubt || eb < -sb.doubt || ec < -sc.doubt {
				continue
			}
			z, pixel := a.z+zb*eb+zc*ec, y*d.width+x
			if d.offer(claim, pixel, lower(z+slope, nearest)+epsilon) && solid && ea > sa.doubt && eb > sb.doubt && ec > sc.doubt {
				d.cover(pixel, higher(z-slope, farthest)-epsilon)
			}
		}
	}
}
