package reference

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"
)

// This file has the regions that are painted: strokes and bitmaps.

// segments yields the ends of each segment of a stroke's line. A single point is a segment too.
func (r *region) segments(yield func(a, b mgl64.Vec2) bool) {
	for i, b := range r.outline {
		if !yield(r.outline[max(i-1, 0)], b) {
			return
		}
	}
}

// gapToLine returns the least distance between a polygon and a stroke's line.
func (r *region) gapToLine(p polygon) float64 {
	least := infinity
	for a, b := range r.segments {
		if p.crossed(a, b, 0) {
			return 0
		}
		least = min(least, max(p.signedDistance(b), 0))
		for i := range p {
			least = min(least, gap(p[i].at, onSegment(p[i].at, a, b)))
		}
	}
	return least
}

// nearestSegmentTo returns the least radius at which one segment of a stroke holds all of a polygon.
func (r *region) nearestSegmentTo(p polygon) float64 {
	least := infinity
	for a, b := range r.segments {
		farthest := 0.0
		for i := range p {
			farthest = max(farthest, gap(p[i].at, onSegment(p[i].at, a, b)))
		}
		least = min(least, farthest)
	}
	return least
}

// straysBeyond reports whether a polygon has a point beyond a distance from a stroke's line, to within a small share of
// the band. It halves the polygon until a corner is that far, or one segment holds each piece.
func (r *region) straysBeyond(k *clipper, p polygon, distance float64) bool {
	for i := range p {
		if r.nearestSegmentTo(p[i:i+1]) > distance {
			return true
		}
	}
	if len(p) == 0 || r.nearestSegmentTo(p) <= distance+r.band/16 {
		return false
	}
	defer k.rewind(k.mark())
	box, axis := p.bounds(), 0
	if size := box.hi.Sub(box.lo); size[1] > size[0] {
		axis = 1
	}
	first, second := box.grown(1), box.grown(1)
	first.hi[axis] = (box.lo[axis] + box.hi[axis]) / 2
	second.lo[axis] = first.hi[axis]
	return r.straysBeyond(k, k.crop(p, first), distance) || r.straysBeyond(k, k.crop(p, second), distance)
}

// isSet reports whether a bitmap has the pixel with this centre.
func (r *region) isSet(centre mgl64.Vec2) bool {
	corner := r.bitmap.Bounds().Min
	red, green, blue, _ := r.bitmap.At(corner.X+int(centre[0]), corner.Y+int(centre[1])).RGBA()
	return red+green+blue > 0
}

// reachesPixel reports whether a polygon meets a pixel of the bounds, grown by a margin, that is set, or else clear.
func (r *region) reachesPixel(k *clipper, p polygon, margin float64, set bool) bool {
	reach, mark := 0.5+margin, k.mark()
	defer k.rewind(mark)
	near := p.bounds().grown(1).within(r.bounds)
	for y := math.Floor(near.lo[1]) + 0.5; y < near.hi[1]; y++ {
		k.rewind(mark)
		row := screenRect{mgl64.Vec2{near.lo[0] - 1, y - reach}, mgl64.Vec2{near.hi[0] + 1, y + reach}}
		met := k.crop(p, row).bounds().grown(reach)
		met.lo[1], met.hi[1] = y-0.5, y+0.5
		for centre := range met.within(r.bounds).centres {
			if r.isSet(centre) == set {
				return true
			}
		}
	}
	return false
}
