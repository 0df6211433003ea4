package plan

import (
	"cmp"
	"image"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/internal/host/aperture"
	"github.com/vkpick/vkpick/internal/host/resolve"
	"github.com/vkpick/vkpick/internal/model/geom"
	"github.com/vkpick/vkpick/internal/model/pick"
	"github.com/vkpick/vkpick/internal/model/spatial"
	"github.com/vkpick/vkpick/internal/model/stage"
)

// maxRadius, in pixels, reaches from any pixel of the largest viewport to any other.
const maxRadius = 1 << 16

// Start makes q a request for a checked query, in pixels and eye space. It reuses q's memory. A query that is only a
// filter gives an empty Area, to be made into another form.
func (q *Request) Start(asked *pick.Query, lens *spatial.Lens, precision aperture.Precision) {
	visibleArea := pick.Areas.Has(asked.Region.Shape) && !asked.Through
	*q = Request{
		Aperture: aperture.Aperture{Planes: q.Planes, Region: q.Region},
		Filter:   stage.FilterOf(asked),
		Sets:     pick.SetsOf(&asked.Filter),
		Naming:   resolve.NamingOf(asked),
		Points:   q.Points[:0],
		Snapping: resolve.Snapping{Kinds: q.Snapping.Kinds[:0]},

		Radius:      min(asked.Radius*lens.Scale, maxRadius),
		Rank:        rankOf(asked),
		Limit:       pick.ObjectLimit(asked),
		ByPrimitive: asked.ByPrimitive || asked.ByFeatureID,
		Through:     asked.Through,
		Window:      asked.Window,
		Subpixel:    asked.Subpixel && visibleArea,
		Located:     asked.Locate && visibleArea,
		Reuse:       asked.Reuse && visibleArea && !asked.Subpixel,
	}
	// An object's position is that of its nearest element, so all of those are ranked.
	if q.Located && !asked.ByPrimitive {
		q.Limit = cmp.Or(q.Limit, pick.Unlimited)
	}
	q.Set(lens, &asked.Filter, precision)
	if asked.Caps {
		q.Caps.Set(asked.Clip)
	}
	q.setRegion(&asked.Region)
	if len(asked.Snap) > 0 {
		q.setSnaps(asked.Snap, asked.From)
	}
}

func rankOf(q *pick.Query) geom.Rank {
	switch {
	case !pick.Pixels.Has(q.Region.Shape), q.Rank == pick.RankDepth, q.Rank == pick.RankDefault && q.Through:
		return geom.ByDepth
	case q.Rank == pick.RankSnap:
		return geom.BySnap
	}
	return geom.ByCursor
}

// setRegion sets the form, and the pixels that it is about.
func (q *Request) setRegion(region *pick.Region) {
	lens, viewport := q.Lens, q.Lens.Viewport()
	first := lens.FromWindow(region.Point.X(), region.Point.Y())
	q.Form = Area
	q.Region.SetRect(spatial.Point{}, spatial.Point{}, viewport)
	switch region.Shape {
	case pick.At:
		q.setPixel(aperture.PixelAt(lens, region.Point.X(), region.Point.Y()))
	case pick.Batch:
		q.Form = Spots
		q.Points = aperture.AppendPixels(q.Points, lens, region)
	case pick.Rect:
		q.Region.SetRect(first, lens.FromWindow(region.Opposite.X(), region.Opposite.Y()), viewport)
	case pick.Circle:
		q.Region.SetDisc(first, region.Radius*lens.Scale, viewport)
	case pick.Lasso:
		q.Region.SetLasso(inPixels(region.Points, lens), viewport)
	case pick.Stroke:
		q.Region.SetStroke(inPixels(region.Points, lens), region.Radius*lens.Scale, viewport)
		if q.Window {
			q.Region.TraceRim(aperture.Grace)
		}
	case pick.Bitmap:
		q.Region.SetBitmap(region.Image)
	}
}

func inPixels(points []mgl64.Vec2, lens *spatial.Lens) []spatial.Point {
	pixels := make([]spatial.Point, len(points))
	for i, p := range points {
		pixels[i] = lens.FromWindow(p.X(), p.Y())
	}
	return pixels
}

func (q *Request) setPixel(pixel image.Point) {
	switch {
	case !q.Through:
		q.Form = Spots
		q.Points = append(q.Points, pixel)
	case pixel != aperture.Outside:
		q.Form = Ray
		q.Loose = true
		centre := spatial.Point{X: float64(pixel.X) + 0.5, Y: float64(pixel.Y) + 0.5}
		q.Region.SetDisc(centre, q.Radius, q.Lens.Viewport())
	}
}

func (q *Request) setSnaps(snaps []pick.Snap, from mgl64.Vec3) {
	q.Form = Snap
	q.Snapping.From = q.Lens.ToEye.Point(from)
	for _, snap := range snaps {
		if !slices.Contains(q.Snapping.Kinds, snap) {
			q.Snapping.Kinds = append(q.Snapping.Kinds, snap)
		}
	}
}
