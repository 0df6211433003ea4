package renderer

import (
	"context"
	"errors"
	"image"
	"image/draw"
	"math"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/internal/model/geom"
	"github.com/vkpick/vkpick/internal/model/stage"
	"github.com/vkpick/vkpick/scene"
)

// warmUpSide is the width and height of the warm-up scene, in units of the world and of the window.
const warmUpSide = 64

// contents is what decides the pipelines that a scene needs.
type contents struct {
	counts  [4]int // of primitives, by geom.Set.DrawnArity
	cutouts bool
	loans   map[loan]bool
	goals   []geom.Goal // of the queries to come
}

// A variant is one of the warm-up scenes, which between them reach all the pipelines.
type variant struct {
	radius float64 // of a region
	large  float32 // the size of the one primitive of each kind that is not small
	layers int     // how many copies of that lie behind it
	scale  int     // pixels to a unit
	ortho  float64 // as in a scene.Camera
	lends  bool    // it has scenes like the engine's buffers too
}

func (r *Renderer) variants() []variant {
	// Faces are taken to cover a view four times at most, and two of those are not in vain.
	occludedSide := math.Sqrt(float64(r.gpu.Tuning.OccluderPixels) / 2)
	return []variant{
		// A region with fewer pixels than IDs is counted by pipelines of its own, and a huge primitive is drawn by such.
		{radius: 2, large: 100 * warmUpSide, scale: 1, lends: true},
		// Only a wide region has a depth pyramid of several levels.
		{radius: warmUpSide / 2, large: 1.2 * warmUpSide, scale: 1},
		// Only many layers of large faces on many pixels have occluders, and in an orthographic view, twins.
		{radius: warmUpSide / 2, large: warmUpSide, layers: 8, scale: 2 + int(occludedSide/warmUpSide), ortho: warmUpSide},
	}
}

func (v variant) view() scene.View {
	const middle = warmUpSide / 2
	camera := scene.Camera{
		Eye: mgl64.Vec3{middle, middle, warmUpSide}, Target: mgl64.Vec3{middle, middle, 0},
		Ortho: v.ortho, Far: 4 * warmUpSide,
	}
	side := v.scale * warmUpSide
	view, _ := camera.View(scene.Viewport{Width: side, Height: side, Scale: float64(v.scale)}) // these numbers are valid
	return view
}

// A finish gives a part of a warm-up scene a trait that needs pipelines of its own.
type finish func(*scene.Part) error

func withCutout(p *scene.Part) (err error) {
	if p.Shape != scene.Triangles {
		return nil
	}
	p.UVs = make([]mgl32.Vec2, len(p.FeatureIDs[0].IDs)) // which each vertex has, lent or not
	texel := image.NewGray(image.Rect(0, 0, 1, 1))
	p.Material.Cutout, err = scene.NewCutout(texel, 0.5, scene.WrapRepeat, scene.WrapRepeat)
	return err
}

// scene returns a scene with many small primitives and a large one, for each kind that there is.
func (v variant) scene(has contents, finishes []finish) (*scene.Scene, error) {
	const smallPrimitives = 300
	layers := make([]mgl64.Mat4, 1+v.layers)
	for i := range layers {
		layers[i] = mgl64.Translate3D(0, 0, -float64(i)/float64(len(layers)))
	}
	s := scene.New()
	for arity, count := range has.counts {
		if count == 0 {
			continue
		}
		if err := addWarmUpPart(s, diagonal(arity, 1, v.large), finishes, scene.Spec{Instances: layers}); err != nil {
			return nil, err
		}
		if err := addWarmUpPart(s, diagonal(arity, smallPrimitives, 1), finishes, scene.Spec{}); err != nil {
			return nil, err
		}
	}
	return s, nil
}

// diagonal returns primitives of some size along the view's diagonal. The first lies behind the rest.
func diagonal(arity, count int, size float32) scene.Part {
	part := scene.Part{Shape: [...]scene.Shape{scene.Balls, scene.Points, scene.Lines, scene.Triangles}[arity]}
	if part.Shape == scene.Balls {
		part.Radii = []float32{size / 2}
	}
	for i := range count {
		at := mgl32.Vec3{float32(i % warmUpSide), float32(i % warmUpSide), float32(min(i, 1))}
		corners := []mgl32.Vec3{at, at.Add(mgl32.Vec3{size}), at.Add(mgl32.Vec3{1: size})}
		part.Positions = append(part.Positions, corners[:max(arity, 1)]...)
	}
	part.FeatureIDs = firstVertexApart(len(part.Positions))
	return part
}

// firstVertexApart returns feature IDs for some vertices. A highlight of ID 0 covers only part of the first triangle.
func firstVertexApart(vertices int) []scene.FeatureIDSet {
	ids := make([]uint32, vertices)
	ids[0] = 1
	return []scene.FeatureIDSet{{IDs: ids}}
}

func addWarmUpPart(s *scene.Scene, part scene.Part, finishes []finish, spec scene.Spec) error {
	for _, apply := range finishes {
		if err := apply(&part); err != nil {
			return err
		}
	}
	mesh, err := scene.NewMesh(part)
	if err != nil {
		return err
	}
	spec.Mesh = mesh
	_, err = s.Add(spec)
	return err
}

// region returns a region of some shape, round the middle of the view.
func (v variant) region(shape Shape) Region {
	const middle = warmUpSide / 2
	from, to := middle+1-v.radius, middle+v.radius
	switch shape {
	case ShapeRect:
		return Rect(from, from, to, to).Region
	case ShapeBatch, ShapeLasso, ShapeStroke:
		return Region{Shape: shape, Points: []mgl64.Vec2{{from, from}, {from, to}, {to, from}}, Radius: 1}
	case ShapeBitmap:
		side, first, end := v.scale*warmUpSide, v.scale*int(from), v.scale*int(to)
		mask := image.NewGray(image.Rect(0, 0, side, side))
		draw.Draw(mask, image.Rect(first, first, end, end), image.White, image.Point{}, draw.Src)
		return Bitmap(mask).Region
	}
	return Region{Shape: shape, Point: mgl64.Vec3{middle - 1, middle - 1}, Radius: v.radius}
}

// warmUpFilter returns a filter that needs the same pipelines as f, and leaves all of a warm-up scene there.
func warmUpFilter(f Filter) Filter {
	f.Mask, f.Only, f.Except = 0, nil, nil
	if len(f.Clip) > 0 || f.MinDistance != 0 || f.MaxDistance != 0 {
		f.Clip = []mgl64.Vec4{{0, 0, 1, 1}}
		f.MinDistance, f.MaxDistance = 0, 0
	}
	return f
}

// onWarmUpScenes calls use with a renderer for each of some tiny scenes that have the same kinds of primitives as the
// real one. What runs there has its pipelines compiled, even on drivers that put that off until the first draw.
func (r *Renderer) onWarmUpScenes(has contents, use func(tiny *Renderer, v variant) error) error {
	for _, v := range r.variants() {
		err := r.eachWarmUpScene(v, has, func(s *scene.Scene) error {
			tiny := wrap(s, r.gpu, r.runner.On(stage.Of(s)))
			tiny.warming = true
			err := tiny.fitLent(has.goals)
			if err == nil {
				err = use(tiny, v)
			}
			return errors.Join(err, tiny.Close())
		})
		// Running out of memory is not an error here: the real query will evict geometry to make room.
		if err != nil && !errors.Is(err, ErrOutOfMemory) {
			return err
		}
	}
	return nil
}

// eachWarmUpScene calls use with the scenes of one variant.
func (r *Renderer) eachWarmUpScene(v variant, has contents, use func(*scene.Scene) error) error {
	// A query may reach parts with any of the scene's traits, or none.
	mixes := [][]finish{nil}
	if has.cutouts {
		mixes = append(mixes, []finish{withCutout})
	}
	for _, finishes := range mixes {
		s, err := v.scene(has, finishes)
		if err != nil {
			return err
		}
		if err := use(s); err != nil {
			return err
		}
	}
	if !v.lends {
		return nil
	}
	for l := range has.loans {
		if err := r.onLentScenes(l, use); err != nil {
			return err
		}
	}
	return nil
}

// warmUpQuery compiles the pipelines of queries like q.
func (r *Renderer) warmUpQuery(ctx context.Context, q Query, has contents) error {
	q.Filter, q.Reuse = warmUpFilter(q.Filter), false
	radius := q.Radius
	return r.onWarmUpScenes(has, func(tiny *Renderer, v variant) error {
		q.Region = v.region(q.Region.Shape)
		q.Radius = min(radius, v.radius) / float64(v.scale)
		_, err := tiny.SelectContext(ctx, v.view(), q)
		return err
	})
}
