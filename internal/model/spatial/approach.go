package spatial

// Approach finds where the segment from a to b comes nearest a ray from the origin, of which only the distances from
// near to far count. The direction has length 1. It returns the fraction of the way from a to b, and the distance to
// the ray there. If the two are parallel, it takes the point that the ray reaches first.
func Approach(a, b, direction Vec, near, far float64) (share, gap float64) {
	side := b.Sub(a)
	start, gain := a.Dot(direction), side.Dot(direction)
	// Across the ray, the gap between the two whole lines is offset + share*drift.
	offset, drift := a.Sub(direction.Mul(start)), side.Sub(direction.Mul(gain))
	if drift.LenSqr() > 1e-24*side.LenSqr() {
		share = min(max(-offset.Dot(drift)/drift.LenSqr(), 0), 1)
	} else if gain < 0 {
		share = 1
	}
	along := start + share*gain
	if along < near || along > far {
		along = min(max(along, near), far)
		if side.LenSqr() > 0 {
			share = min(max(direction.Mul(along).Sub(a).Dot(side)/side.LenSqr(), 0), 1)
		}
	}
	return share, lerp(a, b, share).Sub(direction.Mul(along)).Len()
}
