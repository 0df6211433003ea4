package renderer

import (
	"context"
	"errors"
	"image"
	"image/draw"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/internal/model/stage"
	"github.com/vkpick/vkpick/scene"
)

// warmUpSide is the width and height of the warm-up scene, in units and in pixels.
const warmUpSide = 64

func warmUpView() scene.View {
	const middle = warmUpSide / 2
	camera := scene.Camera{Eye: mgl64.Vec3{middle, middle, warmUpSide}, Target: mgl64.Vec3{middle, middle, 0}}
	view, _ := camera.View(scene.Viewport{Width: warmUpSide, Height: warmUpSide}) // these numbers are valid
	return view
}

// contents is what decides the pipelines that a scene needs.
type contents struct {
	counts  [4]int // of primitives, by geom.Set.DrawnArity
	cutouts bool
}

// warmUpScene returns a scene with many small primitives and one of size large, for each kind that there is.
func warmUpScene(has contents, large float32) (*scene.Scene, error) {
	solid, err := scene.NewCutout(image.NewGray(image.Rect(0, 0, 1, 1)), 0.5, scene.WrapRepeat, scene.WrapRepeat)
	if err != nil {
		return nil, err
	}
	s := scene.New()
	for arity, shape := range [...]scene.Shape{scene.Balls, scene.Points, scene.Lines, scene.Triangles} {
		if has.counts[arity] == 0 {
			continue
		}
		for _, kind := range [...]struct {
			count int
			size  float32
		}{{1, large}, {300, 1}} {
			part := scene.Part{Shape: shape}
			for i := range kind.count {
				at := mgl32.Vec3{float32(i % warmUpSide), float32(i % warmUpSide), float32(min(i, 1))}
				corners := []mgl32.Vec3{at, at.Add(mgl32.Vec3{kind.size}), at.Add(mgl32.Vec3{1: kind.size})}
				part.Positions = append(part.Positions, corners[:max(arity, 1)]...)
			}
			if shape == scene.Balls {
				part.Radii = []float32{kind.size / 2}
			}
			parts := []scene.Part{part}
			if arity == 3 && has.cutouts {
				part.UVs, part.Material.Cutout = make([]mgl32.Vec2, len(part.Positions)), solid
				parts = append(parts, part)
			}
			mesh, err := scene.NewMesh(parts...)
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

// warmUpRegion returns a region of some shape, round the middle of the warm-up view.
func warmUpRegion(shape Shape, radius float64) Region {
	const middle = warmUpSide / 2
	from, to := middle+1-radius, middle+radius
	switch shape {
	case ShapeRect:
		return Rect(from, from, to, to).Region
	case ShapeBatch, ShapeLasso, ShapeStroke:
		return Region{Shape: shape, Points: []mgl64.Vec2{{from, from}, {from, to}, {to, from}}, Radius: 1}
	case ShapeBitmap:
		mask := image.NewGray(image.Rect(0, 0, warmUpSide, warmUpSide))
		draw.Draw(mask, image.Rect(int(from), int(from), int(to), int(to)), image.White, image.Point{}, draw.Src)
		return Bitmap(mask).Region
	}
	return Region{Shape: shape, Point: mgl64.Vec3{middle - 1, middle - 1}, Radius: radius}
}

// warmUp runs a query on a tiny scene that has the same kinds of primitives as the real one. That compiles the
// query's pipelines, even on drivers that put it off until the first draw.
func (r *Renderer) warmUp(ctx context.Context, q Query, has contents) error {
	q.Mask, q.Reuse = 0, false
	q.Only, q.Except = nil, nil
	q.Radius = min(q.Radius, warmUpSide/2)
	if len(q.Clip) > 0 || q.MinDistance != 0 || q.MaxDistance != 0 {
		q.Clip = []mgl64.Vec4{{0, 0, 1, 1}}
		q.MinDistance, q.MaxDistance = 0, 0
	}
	// Two variants reach all the pipelines: a region with fewer pixels than IDs is counted by different ones, a huge
	// primitive is drawn by different ones, and only a wide region has a depth pyramid of several levels.
	for _, variant := range [...]struct {
		radius float64
		large  float32
	}{{2, 100 * warmUpSide}, {warmUpSide / 2, 1.2 * warmUpSide}} {
		q.Region = warmUpRegion(q.Region.Shape, variant.radius)
		s, err := warmUpScene(has, variant.large)
		if err != nil {
			return err
		}
		tiny := wrap(s, r.gpu, r.runner.On(stage.Of(s)))
		tiny.warming = true
		_, err = tiny.SelectContext(ctx, warmUpView(), q)
		err = errors.Join(err, tiny.Close())
		// Running out of memory is not an error here: the real query will evict geometry to make room.
		if err != nil && !errors.Is(err, ErrOutOfMemory) {
			return err
		}
	}
	return nil
}
