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
	// maxFragments is the largest primitive, in pixels, whose fragments are remembered.
	maxFragments = 256
)

// A depthTile holds, for each pixel of a tile, a depth that something is sure to reach there
// however the device rounds. What cannot reach it is hidden.
type depthTile struct {
	x0, y0, x1, y1 float64 // the first and last centres
	width          int
	sure           []float32
	fragments      []fragment

	scale, floor float64 // of the depth epsilon
}

// A fragment is a pixel that a listed primitive might win.
type fragment struct {
	pixel, run uint32
	depth      float32 // at most
}

// pixels is an inclusive range within a tile.
type pixels struct{ x0, y0, x1, y1 int }

func (p pixels) count() int { return (p.x1 - p.x0 + 1) * (p.y1 - p.y0 + 1) }

func (d *depthTile) reset(tile image.Rectangle, sift bool) {
	r := spatial.RectOf(tile).Grown(-0.5)
	d.x0, d.y0, d.x1, d.y1, d.width = r.X0, r.Y0, r.X1, r.Y1, tile.Dx()
	d.sure, d.fragments = d.sure[:0], d.fragments[:0]
	if sift {
		d.sure = append(d.sure, make([]float32, tile.Dx()*tile.Dy())...)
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

// centres returns the pixels of the tile whose centres are in r, if there are any.
func (d *depthTile) centres(r *spatial.Rect) (pixels, bool) {
	x0, x1 := math.Ceil(max(r.X0, d.x0)-d.x0), math.Floor(min(r.X1, d.x1)-d.x0)
	y0, y1 := math.Ceil(max(r.Y0, d.y0)-d.y0), math.Floor(min(r.Y1, d.y1)-d.y0)
	return pixels{int(x0), int(y0), int(x1), int(y1)}, x0 <= x1 && y0 <= y1
}

// epsilon returns the depth epsilon at a depth.
func (d *depthTile) epsilon(depth float64) float64 { return d.scale*math.Abs(depth) + d.floor }

// hides reports whether all that is no nearer than a depth is hidden at these pixels.
func (d *depthTile) hides(p pixels, nearest float64) bool {
	if p.count() > maxScan {
		return false
	}
	depth := float32(nearest + d.epsilon(nearest))
	for y := p.y0; y <= p.y1; y++ {
		for _, sure := range d.sure[y*d.width+p.x0 : y*d.width+p.x1+1] {
			if sure <= depth {
				return false
			}
		}
	}
	return true
}

// A claim gathers the fragments of one primitive.
type claim struct {
	run      uint32
	remember bool // whether to judge its fragments again when the tile is done
	stands   bool
}

// offer notes that a primitive may be as near as depth at a pixel, and reports whether it could win.
func (d *depthTile) offer(c *claim, pixel int, depth float64) bool {
	if float32(depth) < d.sure[pixel] {
		return false
	}
	if c.stands = true; c.remember {
		d.fragments = append(d.fragments, fragment{uint32(pixel), c.run, float32(depth)})
	}
	return true
}

// cover notes that a pixel is sure to get something at least as near as depth.
func (d *depthTile) cover(pixel int, depth float64) {
	if float32(depth) > d.sure[pixel] {
		d.sure[pixel] = float32(depth)
	}
}
