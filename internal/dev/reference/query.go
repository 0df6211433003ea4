package reference

import (
	"slices"

	"github.com/vkpick/vkpick/renderer"
	"github.com/vkpick/vkpick/scene"
)

// is reports whether the query's region has one of some shapes.
func (s *search) is(shapes ...renderer.Shape) bool { return slices.Contains(shapes, s.Region.Shape) }

func (s *search) crease() float64 {
	if s.Target == scene.TargetDrawn || s.Target == scene.TargetCell {
		return 0
	}
	return s.Crease
}

// depthBias reports whether lines and points take a pixel from a surface unless they are behind its biased depth.
func (s *search) depthBias() bool {
	return s.Target != scene.TargetDrawn || s.Rank == renderer.RankSnap && s.is(renderer.ShapeAt)
}

func (s *search) ranged() bool { return s.MinDistance != 0 || s.MaxDistance != 0 }

// inRange judges a distance that is known only to lie in d.
func (s *search) inRange(d span) verdict {
	v := yes
	if s.MinDistance != 0 {
		v = exactly(s.MinDistance).atMost(d)
	}
	if s.MaxDistance != 0 {
		v = min(v, d.atMost(exactly(s.MaxDistance)))
	}
	return v
}
