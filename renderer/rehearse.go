package renderer

import (
	"context"
	"errors"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/internal/stage"
	"github.com/vkpick/vkpick/scene"
)

// standInSide is the width and height of the stand-in scene, in units and in pixels.
const standInSide = 64

func standInView() scene.View {
	const middle = standInSide / 2
	camera := scene.Camera{Eye: mgl64.Vec3{middle, middle, standInSide}, Target: mgl64.Vec3{middle, middle, 0}}
	view, _ := camera.View(scene.Viewport{Width: standInSide, Height: standInSide}) // these numbers are valid
	return view
}

// standIn returns a scene with many small primitives and a large one, of each arity that has a count.
func standIn(counts [4]int, large float32) (*scene.Scene, error) {
	s := scene.New()
	for arity, shape := range [...]scene.Shape{1: scene.Points, 2: scene.Lines, 3: scene.Triangles} {
		if counts[arity] == 0 {
			continue
		}
		for _, kind := range [...]struct {
			count int
			size  float32
		}{{1, large}, {300, 1}} {
			part := scene.Part{Shape: shape}
			for i := range kind.count {
				at := mgl32.Vec3{float32(i % standInSide), float32(i % standInSide), float32(min(i, 1))}
				part.Positions = append(part.Positions, []mgl32.Vec3{at, at.Add(mgl32.Vec3{kind.size}), at.Add(mgl32.Vec3{1: kind.size})}[:arity]...)
			}
			mesh, err := scene.NewMesh(part)
			if err == nil {
				_, err = s.Add(scene.Spec{Mesh: mesh})
			}
			if err != nil {
				return nil, err
			}
		}
	}
	return s, nil
}

// rehearse asks a query of a tiny scene that has the same kinds of primitives. That compiles the pipelines
// which the query takes, even on drivers that put it off until the first draw.
func (r *Renderer) rehearse(ctx context.Context, q Query, counts [4]int) error {
	if q.Mask, q.Reuse, q.Radius = 0, false, min(q.Radius, 8); len(q.Clip) > 0 || q.MinDistance != 0 || q.MaxDistance != 0 {
		q.Clip, q.MinDistance, q.MaxDistance = []mgl64.Vec4{{0, 0, 1, 1}}, 0, 0
	}
	// A region with fewer pixels than IDs is counted otherwise, and a vast primitive is drawn otherwise.
	for _, turn := range [...]struct {
		reach float64
		large float32
	}{{2, 100 * standInSide}, {standInSide / 2, 1.2 * standInSide}} {
		const middle = standInSide / 2
		from, to := float64(middle-1), middle+turn.reach
		if q.numbers, q.points = [6]float64{from, from, to, to}, []mgl64.Vec2{{from, from}, {from, to}, {to, from}}; q.shape == circleShape {
			q.numbers[2] = turn.reach
		}
		s, err := standIn(counts, turn.large)
		if err != nil {
			return err
		}
		double := wrap(s, r.gpu, r.runner.On(stage.Of(s)))
		_, err = double.SelectContext(ctx, standInView(), q)
		// Where there is no room now, the real query will make some.
		if err = errors.Join(err, double.Close()); err != nil && !errors.Is(err, ErrOutOfMemory) {
			return err
		}
	}
	return nil
}
