package reference

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/renderer"
)

// CheckBatch returns an error unless the hits of Rays or NearestEach are right, and in order.
func (p *Picker) CheckBatch(q renderer.Query, hits []renderer.Hit, truncated bool) error {
	cutShort := false
	for i := range q.Region.Origins {
		n := 0
		for n < len(hits) && hits[n].Point == i {
			n++
		}
		one, possible := oneOfBatch(q, i)
		if !possible {
			continue // any hits of it are left over
		}
		answer := p.InWorld(one)
		more := !answer.single() && one.Limit > 0 && answer.Len() > one.Limit
		if err := answer.Check(hits[:n], more); err != nil {
			return fmt.Errorf("number %d of the batch: %w", i, err)
		}
		hits, cutShort = hits[n:], cutShort || more
	}
	if len(hits) > 0 || truncated != cutShort {
		return fmt.Errorf("%v has %d hits too many, or should not have truncated %t", q, len(hits), truncated)
	}
	return nil
}

// oneOfBatch returns the query for one ray or point of a batch, and whether that can have a hit.
func oneOfBatch(q renderer.Query, i int) (one renderer.Query, possible bool) {
	batch := q.Region
	if batch.Shape == renderer.ShapeNearestEach {
		q.Region = renderer.Nearest(batch.Origins[i]).Region
		return q, ordinary(batch.Origins[i])
	}
	q.Region = renderer.Ray(batch.Origins[i], batch.Directions[i]).Region
	possible = ordinary(batch.Origins[i]) && ordinary(batch.Directions[i]) && batch.Directions[i] != mgl64.Vec3{}
	if len(batch.Ranges) > 0 {
		q.MinDistance = max(q.MinDistance, batch.Ranges[i][0])
		q.MaxDistance = min(cmp.Or(q.MaxDistance, infinity), batch.Ranges[i][1])
		possible = possible && q.MinDistance < q.MaxDistance
	}
	return q, possible
}

// ordinary reports whether no number of a vector is NaN or huge.
func ordinary(v mgl64.Vec3) bool {
	return !slices.ContainsFunc(v[:], func(x float64) bool { return !(math.Abs(x) < 1e30) })
}
