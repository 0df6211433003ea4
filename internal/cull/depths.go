package cull

import (
	"image"
	"math"

	"github.com/vkpick/vkpick/internal/spatial"
)

const (
	// maxScan is the largest box, in pixels, that is tested for being hidden. A larger one seldom
	// is, and its children are tested anyway.
	maxScan = 64 * 64
	// maxFragments is the most fragments that are remembered of one primitive.
	maxFragments = 256
)

// A depth is the bits of a float32, which order as it does while it is positive.
type depth int32

func depthOf(z float64) depth { return depth(math.Float32bits(float32(z))) }

func (d depth) float() float64 { return float64(math.Float32frombits(uint32(d))) }

// A depthTile holds, for each pixel of a tile, a depth that something is sure to reach there
// however the device rounds. What cannot reach it is hidden.
type depthTile struct {
	origin        spatial.Point // the first centre
	width, height int
	sure          []depth
	fragments     []fragment

	scale, floor float64 // of the depth epsilon

	solid bool   // whether the current piece has no holes
	piece uint64 // counts the pieces, so that no seam outlives its own
	seams [1 << 10]seam
}

// A fragment is a pixel that a listed primitive might win.
type fragment struct {
	pixel, run uint32
	depth      depth // at most
}

// A stretch is an inclusive range of a tile's columns or rows.
type stretch struct{ first, last int }

type pixels struct{ x, y stretch }

func (p pixels) count() int { return (p.x.last - p.x.first + 1) * (p.y.last - p.y.first + 1) }

func (p pixels) empty() bool { return (p.x.last-p.x.first)|(p.y.last-p.y.first) < 0 }

func (d *depthTile) reset(tile image.Rectangle, sift bool) {
	d.origin = spatial.Point{X: float64(tile.Min.X) + 0.5, Y: float64(tile.Min.Y) + 0.5}
	d.width, d.height = tile.Dx(), tile.Dy()
	d.sure, d.fragments = d.sure[:0], d.fragments[:0]
	if sift {
		d.sure = append(d.sure, make([]depth, d.width*d.height)...)
	}
}

// lower and higher are min and max without their care for NaN and signed zeros.
func lower(a, b float64) float64 {
	if a < b {
		return a
	}
	return b
}

func higher(a, b float64) float64 {
	if a > b {
		return a
	}
	return b
}

// columns and rows return those whose centres lie between two places on the grid.
func (d *depthTile) columns(from, to int32) stretch { return between(from, to, d.width) }
func (d *depthTile) rows(from, to int32) stretch    { return between(from, to, d.height) }

func between(from, to int32, count int) stretch {
	return stretch{max((int(from)+gridOne-1)>>gridBits, 0), min(int(to)>>gridBits, count-1)}
}

// centres returns the pixels of the tile whose centres are in r, if there are any.
func (d *depthTile) centres(r *spatial.Rect) (pixels, bool) {
	p := pixels{
		d.columns(onGrid(r.X0-d.origin.X)-1, onGrid(r.X1-d.origin.X)+1),
		d.rows(onGrid(r.Y0-d.origin.Y)-1, onGrid(r.Y1-d.origin.Y)+1),
	}
	return p, !p.empty()
}

// epsilon returns the depth epsilon at a depth.
func (d *depthTile) epsilon(z float64) float64 { return d.scale*math.Abs(z) + d.floor }

// hides reports whether all that is no nearer than a depth is hidden at these pixels.
func (d *depthTile) hides(p pixels, nearest float64) bool {
	if p.count() > maxScan {
		return false
	}
	limit := max(depthOf(nearest+d.epsilon(nearest)), 0)
	for y := p.y.first; y <= p.y.last; y++ {
		for _, sure := range d.sure[y*d.width+p.x.first : y*d.width+p.x.last+1] {
			if sure <= limit {
				return false
			}
		}
	}
	return true
}

// offer notes that the primitive of a run may be this near at a pixel, and reports whether it could win.
func (d *depthTile) offer(run uint32, pixel int, near depth) bool {
	if near < d.sure[pixel] {
		return false
	}
	d.fragments = append(d.fragments, fragment{uint32(pixel), run, near})
	return true
}

// cover notes that a pixel is sure to get something at least this near.
func (d *depthTile) cover(pixel int, far depth) { d.sure[pixel] = max(d.sure[pixel], far) }
