package cull

import (
	"image"
	"math"

	"github.com/vkpick/vkpick/internal/geom"
	"github.com/vkpick/vkpick/internal/spatial"
)

// A Form says what sort of answer a request wants.
type Form uint8

// The forms.
const (
	Spots Form = iota // the best owner round each of Points
	Tile              // the owner of each pixel of Region
	Area              // all that Region selects
	Ray               // all that is under Region, which is a disc round a pixel's centre
)

// A Rank orders the hits near a point.
type Rank uint8

// The ranks, as best.comp numbers them.
const (
	ByCursor Rank = iota
	ByDepth
	BySnap
)

// A Sift says when single primitives are tested before they go on the list.
type Sift uint8

// The policies. A GPU draws a cluster sooner than the host can test it, but a software driver
// spends ten times as long on a primitive as the test does.
const (
	SiftSmall Sift = iota // in small apertures
	SiftAlways
	SiftNever
)

// A Request is a checked query, in pixels and eye space.
type Request struct {
	Lens   *spatial.Lens
	Form   Form
	Region spatial.Region
	Points []image.Point // of Spots; those outside the viewport miss
	Radius float64       // round each of Points
	Rank   Rank
	Target geom.Target
	Limit  int

	ByPrimitive, Through, Window, Subpixel bool
	CullAll, CullNone, SkipTranslucent     bool

	Mask      uint64
	Planes    []spatial.Row // the near and far planes, then the sections, whose normals have length 1
	Near, Far float64       // the range of distances; infinite where there is no bound

	Device
}

// Device is what culling must know of the device.
type Device struct {
	Sift         Sift
	SubPixelBits int
	FixedDepth   bool // the depth buffer has 24 bits, not a float
}

// Ranged reports whether the distances are bounded.
func (q *Request) Ranged() bool { return !math.IsInf(q.Near, -1) || !math.IsInf(q.Far, 1) }

// Sections returns the section planes.
func (q *Request) Sections() []spatial.Row { return q.Planes[2:] }

// Snap returns the step to which the device rounds a vertex, in pixels.
func (d *Device) Snap() float64 { return 1 / float64(uint64(1)<<d.SubPixelBits) }

// Band returns how far, in pixels, the device may take an edge to be from where it is.
func (q *Request) Band() float64 {
	return 2*q.Snap() + float64(max(q.Lens.Width, q.Lens.Height))*floatError
}

// floatError bounds the relative error of a few float32 operations.
const floatError = 0x1p-21

// Epsilon returns the depth epsilon at depth d, as scale·d + floor.
func (q *Request) Epsilon() (scale, floor float64) {
	const epsilon = 0x1p-19
	scale, floor = epsilon, epsilon*math.Abs(q.Lens.Z.Z)
	if q.Lens.Ortho {
		scale, floor = 0, epsilon
	}
	if q.FixedDepth {
		floor += 0x1p-23
	}
	return scale, floor
}

// Grace is how far, in pixels, geometry may cross a region's side and not count as across it.
// It makes sides that coincide come out as half-open ranges say.
const Grace = 1.0 / 256

// RayReach is how far, in pixels, a line or point of the default width is drawn from its geometry.
const RayReach = 0.75

// Pixels returns the rectangle that the ID pass must draw.
func (q *Request) Pixels() (area image.Rectangle) {
	switch {
	case q.Through:
	case q.Form == Spots:
		for _, p := range q.Points {
			area = area.Union(q.Around(p))
		}
	case !q.Region.Empty():
		area = q.Region.Pixels()
	}
	return area
}

// small reports whether the ID pass looks at few pixels in any one place.
func (q *Request) small() bool {
	const most = 64 * 64
	area := q.Pixels()
	return area.Dx()*area.Dy() <= most && !q.Through || q.Form == Spots && q.Radius*q.Radius*4 <= most
}

// Around returns the pixels that one of Points reaches.
func (q *Request) Around(p image.Point) image.Rectangle {
	viewport := image.Rect(0, 0, q.Lens.Width, q.Lens.Height)
	if !p.In(viewport) {
		return image.Rectangle{}
	}
	return image.Rect(p.X, p.Y, p.X+1, p.Y+1).Inset(-int(q.Radius)).Intersect(viewport)
}

// ByObject reports whether the answer depends only on which objects are selected.
func (q *Request) ByObject() bool { return q.Form == Area && !q.ByPrimitive && q.Limit == 0 }

// Draws reports whether the ID pass runs.
func (q *Request) Draws() bool { return !q.Through }

// Tests reports whether the through pass may run.
func (q *Request) Tests() bool {
	return q.Form == Ray || q.Form == Area && (q.Through || q.Window || q.Subpixel || q.Limit > 0) && !q.Region.Empty()
}
