package aperture

import (
	"math"

	"github.com/vkpick/vkpick/internal/model/spatial"
)

// Projection returns the lens's projection, with the depth row that the device uses.
func (a *Aperture) Projection() spatial.Projection {
	p := a.Lens.Projection
	if a.depth != (spatial.Row{}) {
		p.Z = a.depth
	}
	return p
}

// LeastDepth returns the least range of z that FitDepth leaves. Within the guard band, rounding
// follows a corner's distance from the middle of the view, whatever its depth.
func (a *Aperture) LeastDepth() float64 {
	return a.Guard() / min(a.Lens.X.Normal().Len(), a.Lens.Y.Normal().Len())
}

// FitDepth maps the depth range of an orthographic view, which is linear, to the z from nearest to farthest
// with a margin, for the best precision. The near and far planes stay where they are.
func (a *Aperture) FitDepth(nearest, farthest float64) {
	z, least := a.Lens.Z, a.LeastDepth()
	margin := z.Reach(4*least, 4*least, (least+(farthest-nearest)/32)/2) // the near plane may be oblique
	// These leave out z.W, whose rounding could be more than the range.
	low, high := max(z.Z*farthest-margin, -z.W), min(z.Z*nearest+margin, 1-z.W)
	if high-low > math.Abs(z.Z)*least/4 {
		a.depth = spatial.Row{X: z.X, Y: z.Y, Z: z.Z, W: -low}.Times(1 / (high - low))
	}
}

// Ends returns the depths of the far and the near plane.
func (a *Aperture) Ends() (far, near float64) {
	if a.depth == (spatial.Row{}) {
		return 0, 1
	}
	gain := a.depth.Z / a.Lens.Z.Z
	return a.depth.W - gain*a.Lens.Z.W, a.depth.W + gain*(1-a.Lens.Z.W)
}

// DepthOrigin returns the z from which the device measures eye space. An orthographic eye may be
// so far back that float32 could not tell its depths apart.
func (a *Aperture) DepthOrigin() float64 {
	if !a.Lens.Ortho {
		return 0
	}
	z := a.Projection().Z
	return (1 - z.W) / z.Z
}
