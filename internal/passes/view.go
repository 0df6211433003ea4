package passes

import (
	"image"
	"math"
	"slices"

	"github.com/vkpick/vkpick/internal/cull"
	"github.com/vkpick/vkpick/internal/spatial"
)

const (
	// planeRows holds the most planes, and the zeros that end them.
	planeRows = 11
	// viewWords is the size of the block View in view.glsl.
	viewWords = 92
	// lassoGroup is GROUP in region.glsl.
	lassoGroup = 32
)

func appendFloats(words []uint32, values ...float64) []uint32 {
	for _, v := range values {
		words = append(words, math.Float32bits(float32(min(max(v, -math.MaxFloat32), math.MaxFloat32))))
	}
	return words
}

func appendRow(words []uint32, r spatial.Row) []uint32 {
	return append(words, math.Float32bits(float32(r.X)), math.Float32bits(float32(r.Y)), math.Float32bits(float32(r.Z)), math.Float32bits(float32(r.W)))
}

func appendRect(words []uint32, r spatial.Rect) []uint32 {
	return appendFloats(words, r.X0, r.Y0, r.X1, r.Y1)
}

func bit(b bool) uint32 {
	if b {
		return 1
	}
	return 0
}

// depthOrigin returns the z from which the device measures eye space. An orthographic eye may be
// so far back that float32 could not tell its depths apart.
func depthOrigin(l *spatial.Lens) float64 {
	if !l.Ortho {
		return 0
	}
	return (1 - l.Z.W) / l.Z.Z
}

// appendView appends the block View of view.glsl.
func appendView(words []uint32, q *cull.Request, area image.Rectangle) []uint32 {
	end, l, region := len(words)+viewWords, q.Lens, &q.Region
	z := depthOrigin(l)
	shift := spatial.Translation(spatial.Vec{0, 0, z})
	p := l.After(&shift)
	words = appendFloats(words, p.X.X, p.Y.X, p.Z.X, p.W.X, p.X.Y, p.Y.Y, p.Z.Y, p.W.Y, p.X.Z, p.Y.Z, p.Z.Z, p.W.Z, p.X.W, p.Y.W, p.Z.W, p.W.W)
	for _, plane := range q.Planes {
		words = appendRow(words, plane.After(&shift))
	}
	words = append(words, make([]uint32, 4*(planeRows-len(q.Planes)))...)

	bounds, radius := region.Bounds, region.Radius
	grace := min(cull.Grace, (bounds.X1-bounds.X0)/4, (bounds.Y1-bounds.Y0)/4)
	faces, thin := bounds.Grown(-grace), spatial.Rect{X0: bounds.X0 - grace, Y0: bounds.Y0 - grace, X1: bounds.X1 - grace, Y1: bounds.Y1 - grace}
	if q.Form == cull.Ray {
		// The host has the last word on a ray, so the device takes all that a pixel's width could reach.
		bounds, radius = bounds.Grown(cull.RayReach), radius+cull.RayReach
		faces, thin = bounds, bounds
	}
	words = appendRect(appendRect(appendRect(words, bounds), faces), thin)
	scale, floor := q.Epsilon()
	words = appendFloats(words, region.Centre.X, region.Centre.Y, radius, cull.Grace, scale, floor, q.Near-z, q.Far-z)
	words = appendPixels(words, area)
	words = appendFloats(words, float64(l.Width), float64(l.Height))
	words = append(words, bit(l.Ortho), uint32(region.Outline), uint32(len(region.Points)), uint32(lassoWords(region)))
	words = appendFloats(words, q.Band(), q.Snap())
	return append(words, make([]uint32, end-len(words))...)
}

func appendPixels(words []uint32, r image.Rectangle) []uint32 {
	return append(words, uint32(r.Min.X), uint32(r.Min.Y), uint32(r.Max.X), uint32(r.Max.Y))
}

func lassoWords(r *spatial.Region) int {
	if r.Outline != spatial.Lasso {
		return 0
	}
	return 4*((len(r.Points)+lassoGroup-1)/lassoGroup) + 2*(len(r.Points)+1)
}

// appendLasso appends a lasso as region.glsl reads it.
func appendLasso(words []uint32, points []spatial.Point) []uint32 {
	next := 0
	for group := range slices.Chunk(points, lassoGroup) {
		next += len(group)
		box := spatial.Around(points[next%len(points)])
		for _, p := range group {
			box = box.With(p)
		}
		words = appendRect(words, box)
	}
	for i := range len(points) + 1 {
		words = appendFloats(words, points[i%len(points)].X, points[i%len(points)].Y)
	}
	return words
}

// The flags of a record, as in flags.glsl.
const (
	oneSidedFlag = 1 << iota
	clockwiseFlag
	mirroredFlag
	blocksFlag
	cutoutFlag
	flagBits = iota
)

// recordWords is the size of a record in list.glsl.
const recordWords = 16

func appendRecord(words []uint32, r *cull.Record, id uint32, l *spatial.Lens) []uint32 {
	// Positions are measured from the point of the part's box that is nearest the eye's axis.
	box, anchor := &r.Set.Part.Box, spatial.Vec{}
	origin := box.Centre()
	if l.Ortho {
		anchor[2] = r.ToEye[2].At(spatial.Widen(origin))
	}
	if local, ok := r.ToEye.Source(anchor); ok {
		for i := range origin {
			origin[i] = min(max(float32(local[i]), box.Min[i]), box.Max[i])
		}
	}
	toEye := r.ToEye.Shifted(spatial.Widen(origin))
	toEye[2].W -= depthOrigin(l)
	words = appendPosition(appendRow(appendRow(appendRow(words, toEye[0]), toEye[1]), toEye[2]), &origin)
	return append(words, bit(r.OneSided)*oneSidedFlag|bit(r.Mirrored != l.Clockwise)*clockwiseFlag|bit(r.Mirrored)*mirroredFlag|
		bit(r.Blocks)*blocksFlag|bit(r.Cutout() != nil)*cutoutFlag|id<<flagBits)
}
