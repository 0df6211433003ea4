package plan

import (
	"cmp"
	"errors"
	"fmt"
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/internal/host/aperture"
	"github.com/vkpick/vkpick/internal/host/resolve"
	"github.com/vkpick/vkpick/internal/model/geom"
	"github.com/vkpick/vkpick/internal/model/spatial"
	"github.com/vkpick/vkpick/internal/model/stage"
)

// ErrInvalid is wrapped by an error that names the field at fault.
var ErrInvalid = errors.New("invalid query")

// MaxClipPlanes is the most section planes.
const MaxClipPlanes = stage.MaxPlanes

// The modes of Settings.Cull, as the public packages number them.
const (
	cullMaterial = iota
	cullNone
	cullBack
)

// Settings hold the view and the filters of a query or a pass, as the user gave them.
type Settings struct {
	Lens *spatial.Lens
	geom.Goal
	Caps                     bool
	Cull                     uint8
	Clip                     []mgl64.Vec4
	SkipTranslucent          bool
	Mask                     uint64
	MinDistance, MaxDistance float64
}

// Check names the first field that is wrong.
func (s *Settings) Check() error {
	switch {
	case s.Lens == nil:
		return errors.New("the View is zero: make one with Camera.View or NewView")
	case s.Target > geom.TargetAny:
		return fmt.Errorf("unknown Target %d", s.Target)
	case s.Cull > cullBack:
		return fmt.Errorf("unknown Cull %d", s.Cull)
	case math.IsNaN(s.MinDistance):
		return errors.New("its MinDistance is NaN")
	case math.IsNaN(s.MaxDistance):
		return errors.New("its MaxDistance is NaN")
	case s.MaxDistance != 0 && s.MinDistance != 0 && s.MinDistance > s.MaxDistance:
		return fmt.Errorf("its MinDistance, %g, is beyond its MaxDistance, %g", s.MinDistance, s.MaxDistance)
	}
	if err := geom.CheckCrease(s.Crease); err != nil {
		return fmt.Errorf("its Crease %w", err)
	}
	if err := stage.CheckPlanes(s.Clip); err != nil {
		return fmt.Errorf("its Clip %w", err)
	}
	return nil
}

// Filter returns the filter for settings that have passed Check. Its Section is not yet set.
func (s *Settings) Filter() stage.Filter {
	return stage.Filter{
		Goal: s.Drawing(), Mask: cmp.Or(s.Mask, math.MaxUint64),
		CullAll: s.Cull == cullBack, CullNone: s.Cull == cullNone, SkipTranslucent: s.SkipTranslucent,
	}
}

// Start makes q a request for an empty region, under checked settings. It reuses q's memory.
func (q *Request) Start(s *Settings, precision aperture.Precision) {
	ends := s.Lens.Ends()
	*q = Request{
		Aperture: aperture.Aperture{
			Lens: s.Lens, Planes: append(q.Planes[:0], ends[:]...), Region: q.Region, Precision: precision,
			Near: cmp.Or(s.MinDistance, math.Inf(-1)), Far: cmp.Or(s.MaxDistance, math.Inf(1)),
		},
		Filter: s.Filter(), Form: Area, Points: q.Points[:0], Snapping: resolve.Snapping{Kinds: q.Snapping.Kinds[:0]},
	}
	planes := stage.PlanesOf(s.Clip)
	for _, plane := range planes.All() {
		q.Planes = append(q.Planes, plane.After(&s.Lens.ToWorld))
	}
	if s.Caps {
		q.Caps = planes
	}
	q.Region.SetRect(spatial.Point{}, spatial.Point{}, s.Lens.Viewport())
}
