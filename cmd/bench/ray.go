package main

import (
	"fmt"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/renderer"
)

// rays are the lines of sight through some points of the view.
type rays struct {
	origins, directions []mgl64.Vec3
	settings            renderer.Query
}

func (s *subject) raysThrough(points []mgl64.Vec2) *rays {
	r := &rays{settings: s.shared}
	for _, p := range points {
		origin, direction := s.view.Ray(p.Elem())
		r.origins, r.directions = append(r.origins, origin), append(r.directions, direction)
	}
	if s.census.Shown.Triangles == 0 { // give the rays the radius that a pick has at the camera's target
		origin, direction := s.view.Ray(points[0].X()+thinRadius, points[0].Y())
		reach := s.job.Camera.Target.Sub(s.job.Camera.Eye).Len()
		r.settings.Radius = origin.Sub(r.origins[0]).Add(direction.Sub(r.directions[0]).Mul(reach)).Len()
	}
	return r
}

// query gives a ray, or many, the job's settings.
func (r *rays) query(q renderer.Query) renderer.Query { return over(r.settings, q) }

func rayTrial(s *subject) (*trial, error) {
	points, queries := make([]mgl64.Vec2, len(s.points)), make([]renderer.Query, len(s.points))
	for i := range points {
		points[i] = s.points[i].Region.Point.Vec2()
	}
	r, world := s.raysThrough(points), renderer.World{Scene: s.scene}
	for i := range queries {
		queries[i] = r.query(renderer.Ray(r.origins[i], r.directions[i]))
	}
	return &trial{rays: r, cycle: len(queries), step: func(i int) error {
		_, _, err := world.Pick(queries[i%len(queries)])
		return err
	}}, nil
}

func raysTrial(s *subject) (*trial, error) {
	points, err := s.sampleClicks(s.points[0], batchCount)
	if err != nil {
		return nil, err
	}
	r, world := s.raysThrough(points), renderer.World{Scene: s.scene}
	q := r.query(renderer.Rays(r.origins, r.directions))
	return &trial{rays: r, picks: len(points), step: func(int) error {
		answer, err := world.Select(q)
		if err != nil {
			return err
		}
		return resolveAll(answer)
	}}, nil
}

// checkRays casts all of a trial's rays, and compares a sample with the reference.
func (c *checker) checkRays(r *rays, budget time.Duration) error {
	answer, err := renderer.World{Scene: c.scene}.Select(r.query(renderer.Rays(r.origins, r.directions)))
	if err != nil {
		return err
	}
	hits := make([][]renderer.Hit, len(r.origins))
	for hit := range answer.Hits() {
		hits[hit.Point] = append(hits[hit.Point], hit)
	}
	c.deadline = now() + budget
	for i := 0; c.wants(i, len(hits)); i++ {
		asked := r.query(renderer.Ray(r.origins[i], r.directions[i]))
		if err := c.reference.InWorld(asked).Check(hits[i], false); err != nil {
			return fmt.Errorf("%w: %w", errWrong, err)
		}
		c.checked++
	}
	return nil
}
