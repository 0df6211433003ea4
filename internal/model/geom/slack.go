package geom

import (
	"math"

	"github.com/vkpick/vkpick/internal/model/spatial"
)

// MaxSlack is the greatest Slack, as a share of the part's size. So a walk can allow for all that a box holds
// from the size of the box alone.
const MaxSlack = 0x1p-10

// Slack returns how far beyond a section plane a position of the part may be and still count as on it, once a
// transform has placed the part. Rounding leaves a face that lies on a plane a little to either side of it, so a plane
// cuts only the primitives that have a corner farther out than this. slackOf in project.glsl is the same.
func (p *Part) Slack(placed *spatial.Affine) float64 {
	if p.Box.Empty() {
		return 0
	}
	size := p.Box.Max.Sub(p.Box.Min)
	longestSide := float64(max(size[0], size[1], size[2]))
	return min(p.Noise(), MaxSlack*longestSide) * placed.LongestAxis()
}

// MayCut reports whether a plane may pass through the whole parts that some bounds hold, or within their slack.
func MayCut(plane spatial.Row, b *spatial.Bounds) bool {
	size := b.Max.Sub(b.Min)
	slack := MaxSlack * size.Len() * plane.Normal().Len()
	return math.Abs(plane.At(b.Centre())) <= plane.Reach(size.Elem())/2+slack
}
