package viewer

import "math"

// The brush's radius starts at some window units, and a key changes it by a factor, up to some times either way.
const (
	firstBrushRadius = 16
	brushFactor      = 1.25
	mostBrushSteps   = 10
)

// Paints reports whether a press paints with the brush.
func (v *Viewer) Paints() bool { return v.Brush && !v.Measuring }

// BrushRadius is in window units.
func (v *Viewer) BrushRadius() float64 {
	return firstBrushRadius * math.Pow(brushFactor, float64(v.brushSteps))
}

func (v *Viewer) growBrush(steps int) {
	v.brushSteps = min(max(v.brushSteps+steps, -mostBrushSteps), mostBrushSteps)
}

func (v *Viewer) switchBrush() { v.Brush, v.Lasso = !v.Brush, false }

func (v *Viewer) switchLasso() { v.Lasso, v.Brush = !v.Lasso, false }
