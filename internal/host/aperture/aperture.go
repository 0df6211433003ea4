// Package aperture is the part of space that a query looks at: a camera, the planes and distances
// that cut it, and a region of the screen. Every step of a query, on the host and on the device,
// reads the same one.
package aperture

import (
	"cmp"
	"image"
	"math"

	"github.com/vkpick/vkpick/internal/model/pick"
	"github.com/vkpick/vkpick/internal/model/spatial"
	"github.com/vkpick/vkpick/internal/model/stage"
)

// An Aperture is a query's camera, clipping planes and region. The region is in pixels, and the rest in eye space.
type Aperture struct {
	Lens      *spatial.Lens
	Planes    []spatial.Row // the near and far planes, then the sections, whose normals have length 1
	Near, Far float64       // the range of distances; infinite where there is no bound
	Region    spatial.Region
	// Loose makes the device treat the region as its bounding rectangle, grown by LooseReach, because the host
	// will make the exact test.
	Loose bool

	Precision
	depth spatial.Row // replaces the lens's depth row, if FitDepth has set it
}

// Precision is how finely a device rasterises.
type Precision struct {
	SubPixelBits int
	FixedDepth   bool // the depth buffer has 24 bits, not a float
}

const (
	// FloatError bounds the relative error of a few float32 operations.
	FloatError = 0x1p-21
	// DepthEpsilon is the share of a depth by which another must differ from it for the order to be sure.
	DepthEpsilon = 0x1p-19
	// Grace is how far, in pixels, geometry may cross a region's side and not count as across it. So an edge
	// that lies on a side is in or out by the rule of half-open ranges.
	Grace = 1.0 / 256
	// LooseReach is how far, in pixels, a line or point of the default width is drawn from its geometry.
	LooseReach = 0.75
)

// Set sets all but the region, and reuses the memory of the planes.
func (a *Aperture) Set(lens *spatial.Lens, f *pick.Filter, precision Precision) {
	a.Lens, a.Precision = lens, precision
	a.Near, a.Far = cmp.Or(f.MinDistance, math.Inf(-1)), cmp.Or(f.MaxDistance, math.Inf(1))
	a.Loose, a.depth = false, spatial.Row{}
	a.Planes = append(a.Planes[:0], lens.W.Plus(-1, lens.Z), lens.Z)
	if len(f.Clip) == 0 {
		return
	}
	for _, plane := range new(stage.PlanesOf(f.Clip)).All() {
		a.Planes = append(a.Planes, plane.After(&lens.ToWorld))
	}
}

// Ranged reports whether the distances are bounded.
func (a *Aperture) Ranged() bool { return !math.IsInf(a.Near, -1) || !math.IsInf(a.Far, 1) }

// Sections returns the section planes.
func (a *Aperture) Sections() []spatial.Row { return a.Planes[2:] }

// Cuts reports whether anything but the near and far planes cuts geometry.
func (a *Aperture) Cuts() bool { return len(a.Sections()) > 0 || a.Ranged() }

// Viewport returns all the pixels of the view.
func (a *Aperture) Viewport() image.Rectangle { return image.Rect(0, 0, a.Lens.Width, a.Lens.Height) }

// Around returns the square of pixels within radius of p, clipped to the view. It is empty if p is outside the view.
func (a *Aperture) Around(p image.Point, radius float64) image.Rectangle {
	if !p.In(a.Viewport()) {
		return image.Rectangle{}
	}
	return image.Rect(p.X, p.Y, p.X+1, p.Y+1).Inset(-int(radius)).Intersect(a.Viewport())
}

// Snap returns the step to which the device rounds a vertex, in pixels.
func (p Precision) Snap() float64 { return 1 / float64(uint64(1)<<p.SubPixelBits) }

// Band returns the rasteriser's tolerance: how far, in pixels, a drawn edge may be from the true edge.
func (a *Aperture) Band() float64 {
	return 2*a.Snap() + float64(max(a.Lens.Width, a.Lens.Height))*FloatError
}

// Epsilon returns the depth epsilon at depth d, as scale·d + floor.
func (a *Aperture) Epsilon() (scale, floor float64) {
	scale, floor = DepthEpsilon, DepthEpsilon*math.Abs(a.Lens.Z.Z)
	if a.Lens.Ortho {
		scale, floor = 0, DepthEpsilon
	}
	if a.FixedDepth {
		floor += 0x1p-23
	}
	return scale, floor
}

// Bounds returns the rectangle round all that the device may find in the region.
func (a *Aperture) Bounds() spatial.Rect {
	if a.Loose {
		return a.Region.Bounds.Grown(LooseReach)
	}
	return a.Region.Bounds
}

// Locate says where a rectangle lies relative to the region.
func (a *Aperture) Locate(r spatial.Rect) spatial.Side {
	switch {
	case !a.Loose:
		return a.Region.Locate(r)
	case a.Bounds().Meets(r):
		return spatial.Across
	}
	return spatial.Outside
}

// Guard returns how far, in pixels, the sides of the guard band are from the middle of the view. The
// device trims what reaches beyond them. That is farther out than a small primitive in view can reach.
func (a *Aperture) Guard() float64 { return float64(max(a.Lens.Width, a.Lens.Height) + 512) }

// WithinGuard returns a rectangle that lies within the guard band.
func (a *Aperture) WithinGuard() spatial.Rect {
	middle := spatial.Point{X: float64(a.Lens.Width) / 2, Y: float64(a.Lens.Height) / 2}
	return spatial.Around(middle).Grown(0.7 * a.Guard())
}
