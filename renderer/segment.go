package renderer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/internal/model/parallel"
	"github.com/vkpick/vkpick/internal/model/pick"
	"github.com/vkpick/vkpick/internal/model/stage"
	"github.com/vkpick/vkpick/scene"
	"github.com/vkpick/vkpick/scene/displaylist"
)

// A PickMode orders the primitives in an aperture. Ties are in traversal order.
type PickMode uint8

// The modes.
const (
	PickFirst   PickMode = iota // in traversal order
	PickLast                    // in the reverse order
	PickClosest                 // closest to the aperture's centre on screen, then nearest the eye
	PickNearest                 // nearest the eye
)

// A SegmentQuery is an aperture, and a way to choose among the primitives that meet it, however
// hidden or small.
type SegmentQuery struct {
	// Min and Max are opposite corners of the aperture, in window coordinates.
	Min, Max mgl64.Vec2
	// MinDistance and MaxDistance are its depth range, as in [Query].
	MinDistance, MaxDistance float64
	Mode                     PickMode
	// Callback is offered the primitives in the mode's order until it says stop, and the last
	// that it accepts is picked. Nil accepts the first and stops.
	Callback func(SegmentHit) (accept, stop bool)
}

// A SegmentHit is a hit on a primitive with its pick path, root first.
type SegmentHit struct {
	Hit
	Rows []displaylist.Row
}

// Depth returns the number of rows, which is 0 after a miss.
func (h SegmentHit) Depth() int { return len(h.Rows) }

// PickSegment picks from the segment of a display in the renderer's scene, and ignores all else
// in that scene. It sets the display's view, and blocks as [Renderer.Pick] does.
func (r *Renderer) PickSegment(
	v scene.View, d *displaylist.Display, q SegmentQuery,
) (picked SegmentHit, found bool, err error) {
	return r.PickSegmentContext(context.Background(), v, d, q)
}

// PickSegmentContext is [Renderer.PickSegment] with a context, as for [Renderer.SelectContext].
func (r *Renderer) PickSegmentContext(
	ctx context.Context, v scene.View, d *displaylist.Display, q SegmentQuery,
) (picked SegmentHit, found bool, err error) {
	switch {
	case d == nil || d.Scene() != r.scene:
		return picked, false, fmt.Errorf("%w: the display is not in the renderer's scene", ErrInvalidQuery)
	case q.Mode > PickNearest:
		return picked, false, fmt.Errorf("%w: unknown PickMode %d", ErrInvalidQuery, q.Mode)
	}
	// Update before pinning the view: a custom node that picks from the display would otherwise deadlock.
	if err := parallel.Await(ctx, r.scene.Update); err != nil {
		return picked, false, err
	}
	var candidates []segmentCandidate
	err = stage.PinView(d, stage.View(v), func() (err error) {
		candidates, err = r.inAperture(ctx, v, d, &q)
		return err
	})
	if err != nil {
		return picked, false, err
	}
	for _, c := range candidates {
		if err := ctx.Err(); err != nil {
			return SegmentHit{}, false, err
		}
		hit, accept, stop := c.SegmentHit, true, true
		if q.Callback != nil {
			accept, stop = q.Callback(hit)
		}
		if accept {
			picked, found = hit, true
		}
		if stop {
			break
		}
	}
	return picked, found, nil
}

type segmentCandidate struct {
	SegmentHit
	offset, depth float64 // zero unless the mode sorts by them
}

// inAperture returns the display's primitives that meet the aperture, in the mode's order.
func (r *Renderer) inAperture(
	ctx context.Context, v scene.View, d *displaylist.Display, q *SegmentQuery,
) ([]segmentCandidate, error) {
	region := Rect(q.Min[0], q.Min[1], q.Max[0], q.Max[1])
	region.Through = true
	region.MinDistance, region.MaxDistance = q.MinDistance, q.MaxDistance
	if q.Mode >= PickClosest {
		region.Limit = pick.Unlimited
	}
	result, err := r.SelectContext(ctx, v, region)
	if err != nil {
		return nil, err
	}
	candidates := make([]segmentCandidate, 0, result.Len())
	for hit := range result.Hits() {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		c := segmentCandidate{SegmentHit: SegmentHit{hit, d.Rows(hit.Path)}}
		if c.Rows == nil {
			continue // it is not the display's
		}
		if q.Mode >= PickClosest {
			c.depth = hit.Distance
		}
		candidates = append(candidates, c)
	}
	if q.Mode == PickClosest && len(candidates) > 1 {
		err = r.measureOffsets(ctx, v, q, candidates)
	}
	slices.SortStableFunc(candidates, func(a, b segmentCandidate) int {
		order := slices.CompareFunc(a.Rows, b.Rows, compareRows)
		if q.Mode == PickLast {
			return -order
		}
		return cmp.Or(cmp.Compare(a.offset, b.offset), cmp.Compare(a.depth, b.depth), order)
	})
	return candidates, err
}

func compareRows(a, b displaylist.Row) int { return cmp.Compare(a.Position, b.Position) }

// measureOffsets finds how far each candidate is from the centre of the aperture's visible part.
func (r *Renderer) measureOffsets(
	ctx context.Context, v scene.View, q *SegmentQuery, candidates []segmentCandidate,
) error {
	const steps = 256 // to a pixel; closer offsets are equal
	vp := v.Viewport()
	var centre, half, shift mgl64.Vec2 // in pixels
	for i, span := range [2][2]int{{vp.X, vp.Width}, {vp.Y, vp.Height}} {
		cut := func(x float64) float64 { return mgl64.Clamp(x*vp.Scale, float64(span[0]), float64(span[0]+span[1])) }
		centre[i], half[i] = (cut(q.Min[i])+cut(q.Max[i]))/2, (cut(q.Max[i])-cut(q.Min[i]))/2
		// At measures from the middle of a pixel, so shift the projection to put the centre there.
		shift[i] = (math.Floor(centre[i]) + 0.5 - centre[i]) * 2 / float64(span[1])
	}
	view, projection := v.Matrices()
	projection = mgl64.Translate3D(shift[0], shift[1], 0).Mul4(projection)
	shifted, viewErr := scene.NewView(view, projection, scene.VulkanReversed, vp)
	disc := At((math.Floor(centre[0])+0.5)/vp.Scale, (math.Floor(centre[1])+0.5)/vp.Scale)
	disc.Through = true
	disc.Radius = (half.Len() + 1) / vp.Scale
	result, err := r.SelectContext(ctx, shifted, disc)
	if err != nil {
		return errors.Join(viewErr, err)
	}
	closest := make(map[scene.Path]float64, result.Len())
	for hit := range result.Hits() {
		closest[hit.Path] = math.Round(hit.Offset * vp.Scale * steps)
	}
	for i := range candidates {
		offset, measured := closest[candidates[i].Path]
		if !measured {
			offset = math.Inf(1)
		}
		candidates[i].offset = offset
	}
	return nil
}
