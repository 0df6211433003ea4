package cull

import "math"

// point offers the fragments of a square point, and covers those within its core.
func (d *depthTile) point(run uint32, a *corner, p pixels, core float64) {
	slack := d.epsilon(a.z)
	near, far := depthOf(a.z+slack), depthOf(a.z-slack)
	for y := p.y.first; y <= p.y.last; y++ {
		for x := p.x.first; x <= p.x.last; x++ {
			if pixel := y*d.width + x; d.offer(run, pixel, near) && math.Abs(float64(x)-a.x) < core && math.Abs(float64(y)-a.y) < core {
				d.cover(pixel, far)
			}
		}
	}
}

// A side is a linear function of a tile's pixel numbers. It is negative where the device surely
// takes a pixel to be outside an edge, and over doubt where surely inside.
type side struct{ dx, dy, at, doubt int64 }

func sideOf(a, b *corner, band int64) side {
	dx, dy := int64(a.gy-b.gy), int64(b.gx-a.gx)
	stray := band * (max(dx, -dx) + max(dy, -dy))
	return side{dx << gridBits, dy << gridBits, stray - dx*int64(a.gx) - dy*int64(a.gy), 2 * stray}
}

// A fence is a column, in fixed point, as a linear function of the row.
type fence struct{ at, dy int64 }

func (f fence) column(y int) int { return int((f.at + f.dy*int64(y)) >> fenceBits) }

const fenceBits = 22

// fences bounds the columns in which sides may hold, so that a sliver costs its length and not its box.
type fences struct{ left, right [2]fence }

func (f *fences) set(p pixels, sides ...side) {
	left, right := fence{at: int64(p.x.first) << fenceBits}, fence{at: int64(p.x.last) << fenceBits}
	*f = fences{[2]fence{left, left}, [2]fence{right, right}}
	for _, s := range sides {
		k := -(1 << fenceBits) / float64(s.dx)
		switch at, dy := float64(s.at)*k, float64(s.dy)*k; {
		case !(math.Abs(at)+tileSize*math.Abs(dy) < 0x1p52): // too level to bound a column
		case s.dx > 0:
			f.left[0], f.left[1] = f.left[1], fence{int64(at) + 1<<fenceBits - 4*tileSize, int64(dy)}
		default:
			f.right[0], f.right[1] = f.right[1], fence{int64(at) + 4*tileSize, int64(dy)}
		}
	}
}

func (f *fences) narrow(x stretch, y int) stretch {
	return stretch{max(x.first, f.left[0].column(y), f.left[1].column(y)), min(x.last, f.right[0].column(y), f.right[1].column(y))}
}

// A slope bounds a triangle's depth at each pixel.
type slope struct {
	dx, dy, at, slack float64
	nearest, farthest depth
}

func (d *depthTile) slope(s *slope, a, b, c *corner, band int64) {
	nearest, farthest := max(a.z, b.z, c.z), min(a.z, b.z, c.z)
	epsilon := d.epsilon(nearest)
	s.nearest, s.farthest = depthOf(nearest+epsilon), depthOf(farthest-epsilon)
	k := 1 / area(a, b, c)
	s.dx = ((b.z-a.z)*(c.y-a.y) - (c.z-a.z)*(b.y-a.y)) * k
	s.dy = ((c.z-a.z)*(b.x-a.x) - (b.z-a.z)*(c.x-a.x)) * k
	s.at = a.z - s.dx*a.x - s.dy*a.y
	s.slack = float64(band)*(1.0/gridOne)*(math.Abs(s.dx)+math.Abs(s.dy)) + epsilon
}

// face offers a clockwise triangle's fragments, and covers those that it is sure of if it is solid.
// The device may place its edges a band away, on the grid.
func (d *depthTile) face(run uint32, a, b, c *corner, p pixels, band int64) {
	sa, sb, sc := sideOf(b, c, band), sideOf(c, a, band), sideOf(a, b, band)
	var s slope
	var f fences
	fenced := p.count() > 12
	if fenced {
		f.set(p, sa, sb, sc)
	}
	for y := p.y.first; y <= p.y.last; y++ {
		ea, eb, ec := sa.at+sa.dy*int64(y), sb.at+sb.dy*int64(y), sc.at+sc.dy*int64(y)
		columns := p.x
		if fenced {
			columns = f.narrow(columns, y)
		}
		for x := columns.first; x <= columns.last; x++ {
			ea, eb, ec := ea+sa.dx*int64(x), eb+sb.dx*int64(x), ec+sc.dx*int64(x)
			if ea|eb|ec < 0 {
				continue
			}
			if s.nearest == 0 {
				d.slope(&s, a, b, c, band)
			}
			z, pixel := s.at+s.dx*float64(x)+s.dy*float64(y), y*d.width+x
			if !d.offer(run, pixel, min(depthOf(z+s.slack), s.nearest)) || !d.solid {
				continue
			}
			far := max(depthOf(z-s.slack), s.farthest)
			switch ea, eb, ec := ea-sa.doubt, eb-sb.doubt, ec-sc.doubt; {
			case ea|eb|ec >= 0:
				d.cover(pixel, far)
			case eb|ec >= 0:
				d.coverSeam(pixel, far, b, c)
			case ec|ea >= 0:
				d.coverSeam(pixel, far, c, a)
			case ea|eb >= 0:
				d.coverSeam(pixel, far, a, b)
			}
		}
	}
}

// A seam is a pixel that a triangle covers, unless the device gives it to a neighbour across one edge.
type seam struct {
	key uint64
	far depth
}

// coverSeam covers a pixel on the edge from a to b once the neighbour has come too: a device leaves
// no gap between them. Without this, a fine mesh would be too full of holes to hide anything.
func (d *depthTile) coverSeam(pixel int, far depth, a, b *corner) {
	from, to, salt := a.hash(), b.hash(), mix(d.piece<<32|uint64(pixel))
	s := &d.seams[(from+to+salt)%uint64(len(d.seams))]
	if s.key == to-from+salt {
		d.cover(pixel, min(far, s.far))
	}
	*s = seam{from - to + salt, far}
}

func (c *corner) hash() uint64 {
	return mix(mix(mix(math.Float64bits(c.x))+math.Float64bits(c.y)) + math.Float64bits(c.z))
}

func mix(h uint64) uint64 {
	h = (h ^ h>>32) * 0x9e3779b97f4a7c15
	return h ^ h>>29
}
