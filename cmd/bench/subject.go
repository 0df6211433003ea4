package main

import (
	"errors"
	"fmt"
	"image"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/cmd/internal/job"
	"github.com/vkpick/vkpick/internal/dev/scenes"
	"github.com/vkpick/vkpick/renderer"
	"github.com/vkpick/vkpick/scene"
)

const (
	pointCount  = 200 // when no job gives the points
	batchCount  = 4096
	rectSide    = 512
	thinRadius  = 5 // of a pick in a scene of only points and lines, which nobody could hit otherwise
	missesInTen = 1
)

// A subject is a scene under test, with its view, its queries and its renderer.
type subject struct {
	source
	scene    *scene.Scene
	census   scenes.Census
	view     scene.View
	options  renderer.Options
	renderer *renderer.Renderer

	shared renderer.Query   // the settings of all queries
	points []renderer.Query // at the centres of pixels
	rect   renderer.Query

	heapBefore int64 // the live heap before the scene was made
}

func (c *command) open(from source) (_ *subject, err error) {
	s := &subject{source: from, options: c.devices.Options(), heapBefore: liveHeap()}
	var camera scene.Camera
	s.scene, camera, err = from.make()
	if err != nil {
		return nil, err
	}
	s.census, err = scenes.TakeCensus(s.scene)
	if err != nil {
		return nil, err
	}
	if s.census.Shown.Total() == 0 {
		return nil, fmt.Errorf("%s has no triangles, lines or points to pick", s.name)
	}
	if s.job == nil {
		s.job = &job.Job{Viewport: c.viewport, Camera: camera, Queries: slices.All([]renderer.Query{})}
	}
	if err := s.readJob(); err != nil {
		return nil, err
	}
	s.renderer, err = renderer.New(s.scene, s.options)
	if err != nil {
		return nil, err
	}
	if len(s.points) == 0 {
		if err := s.choosePoints(); err != nil {
			return nil, errors.Join(err, s.renderer.Close())
		}
	}
	return s, nil
}

// readJob takes the view, the points, and the first rectangle of the right size.
func (s *subject) readJob() (err error) {
	j := s.job
	if !j.HasView() {
		return errors.New(`the job has no "viewport" and "camera", which the cases need`)
	}
	if j.Camera == (scene.Camera{}) {
		bounds, err := s.scene.Bounds()
		if err != nil {
			return err
		}
		j.Camera = j.Camera.Framing(bounds, j.Viewport)
	}
	x, y := float64((j.Viewport.Width-rectSide)/2), float64((j.Viewport.Height-rectSide)/2)
	s.shared, s.rect = j.Shared, renderer.Rect(x, y, x+rectSide, y+rectSide)
	found := false
	for _, q := range j.Queries {
		if !found && q.Region.Shape == renderer.ShapeRect && pixelsOf(q).Size() == image.Pt(rectSide, rectSide) {
			s.rect, found = q, true
		}
		if q.Region.Shape == renderer.ShapeAt && !q.Through {
			at := q.Region.Point
			centre := renderer.At(math.Floor(at.X())+0.5, math.Floor(at.Y())+0.5)
			s.points = append(s.points, over(q, centre))
		}
	}
	s.view, err = j.View(s.scene)
	return err
}

// over returns a query with the settings of one and the region of another.
func over(settings, place renderer.Query) renderer.Query {
	settings.Region = place.Region
	return settings
}

func pixelsOf(rect renderer.Query) image.Rectangle {
	a, b := rect.Region.Point, rect.Region.Opposite
	return image.Rect(int(a[0]), int(a[1]), int(b[0]), int(b[1]))
}

func (s *subject) choosePoints() error {
	like := s.shared
	if s.census.Shown.Triangles == 0 {
		like.Radius = thinRadius
	}
	points, err := s.sampleClicks(like, pointCount)
	for _, p := range points {
		s.points = append(s.points, over(like, renderer.At(p.Elem())))
	}
	return err
}

// sampleClicks returns n distinct pixels from all over the view, nine in ten on something, as a user would click. It
// has more misses if little is in view, and fewer points if the view is tiny.
func (s *subject) sampleClicks(like renderer.Query, n int) ([]mgl64.Vec2, error) {
	const mostTries = 32 // for each point
	random, viewport := rand.New(rand.NewPCG(uint64(n), 0)), s.view.Viewport()
	var hits, misses []mgl64.Vec2
	wanted, tried := n-n*missesInTen/10, map[int]bool{}
	for left := min(mostTries*n, viewport.Width*viewport.Height); left > 0 && len(hits) < wanted; {
		var points []mgl64.Vec2
		for left > 0 && len(points) < n {
			if i := random.IntN(viewport.Width * viewport.Height); !tried[i] {
				tried[i] = true
				left--
				points = append(points, mgl64.Vec2{float64(i%viewport.Width) + 0.5, float64(i/viewport.Width) + 0.5})
			}
		}
		answer, err := s.renderer.Select(s.view, over(like, renderer.Batch(points)))
		if err != nil {
			return nil, err
		}
		next := 0
		for hit := range answer.Hits() {
			hits = append(hits, points[hit.Point])
			misses = append(misses, points[next:hit.Point]...)
			next = hit.Point + 1
		}
		misses = append(misses, points[next:]...)
	}
	taken := min(wanted, len(hits))
	chosen := slices.Concat(hits[:taken], misses, hits[taken:])
	chosen = slices.Clone(chosen[:min(n, len(chosen))])
	random.Shuffle(len(chosen), func(i, j int) { chosen[i], chosen[j] = chosen[j], chosen[i] })
	return chosen, nil
}

// A pointHit is a point query that hits, with its hit.
type pointHit struct {
	query renderer.Query
	hit   renderer.Hit
}

// pointHits returns the points that hit, or an error if none does.
func (s *subject) pointHits() (hits []pointHit, err error) {
	for _, q := range s.points {
		hit, ok, err := s.renderer.Pick(s.view, q)
		if err != nil {
			return nil, err
		}
		if ok {
			hits = append(hits, pointHit{q, hit})
		}
	}
	if len(hits) == 0 {
		return nil, errors.New("none of the points hits anything: give a -job whose camera sees the model")
	}
	return hits, nil
}

// liveHeap returns the bytes of Go's heap that are in use. The second collection empties pools.
func liveHeap() int64 {
	runtime.GC()
	runtime.GC()
	return int64(memStats().HeapAlloc)
}

func memStats() (stats runtime.MemStats) {
	runtime.ReadMemStats(&stats)
	return stats
}
