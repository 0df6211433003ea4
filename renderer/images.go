package renderer

import (
	"cmp"
	"context"
	"fmt"
	"image"
	"unsafe"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/vkpick/vkpick/internal/host/channels"
	"github.com/vkpick/vkpick/internal/host/resolve"
	"github.com/vkpick/vkpick/internal/model/geom"
	"github.com/vkpick/vkpick/internal/model/pick"
	"github.com/vkpick/vkpick/internal/model/spatial"
	"github.com/vkpick/vkpick/internal/model/stage"
	"github.com/vkpick/vkpick/internal/pipeline/plan"
	"github.com/vkpick/vkpick/internal/pipeline/runner"
	"github.com/vkpick/vkpick/scene"
)

// Images are the caller's arrays for what the [Hit] at each pixel of a view says. Leave out those that are not needed.
// Each of the others has a value for every pixel of the viewport, row by row from the top left.
type Images struct {
	// Objects holds the [scene.Path.Number] of each hit's object, or -1 where there is no hit.
	Objects []int32
	// Parts, Kinds and Indices name the element. An index is the number of a face, a line, a point and so on, within its
	// part. Without a hit they hold -1, [scene.KindObject] and -1.
	Parts   []int32
	Kinds   []scene.Kind
	Indices []int32
	// Depths holds how far each hit is along the view's axis, in units of the world, or else infinity.
	Depths []float32
	// Vertices holds the corners of the triangle that was hit, or else -1, and Barycentrics their weights, or else 0.
	Vertices     [][3]int32
	Barycentrics []mgl32.Vec3
	// Normals holds each hit's normal in the world, or else zero.
	Normals []mgl32.Vec3
	// FeatureIDs holds each hit's feature ID, or else [scene.NoFeatureID].
	FeatureIDs []uint32
}

// ImageOptions say what images show. The zero value shows what a user sees.
type ImageOptions struct {
	Filter
	// FeatureLabel chooses the set of feature IDs, as that of a [Query] does.
	FeatureLabel string
}

// Render fills the images of a view. It blocks. Beyond them, it needs no memory that grows with the view.
func (r *Renderer) Render(v scene.View, opts ImageOptions, into Images) error {
	return r.RenderViews(context.Background(), []scene.View{v}, opts, []Images{into})
}

// RenderViews is [Renderer.Render] for many views, each with its own images. It draws one view while it reads another.
// If ctx ends, it finishes the tiles that it has begun, and returns ctx's error.
//
// It writes nothing if a view or an array is wrong, and never writes after it has returned.
func (r *Renderer) RenderViews(ctx context.Context, views []scene.View, opts ImageOptions, into []Images) error {
	if err := cmp.Or(checkImages(views, &opts, into), r.runner.Err()); err != nil {
		return err
	}
	q := Query{Filter: opts.Filter, FeatureLabel: opts.FeatureLabel, ByPrimitive: true}
	return runner.Overlap(ctx, len(views), func(i int) error {
		return r.render(ctx, stage.View(views[i]).Lens(), &q, into[i].arrays())
	})
}

// render fills the checked arrays of one view, a rectangle at a time.
func (r *Renderer) render(ctx context.Context, lens *spatial.Lens, q *Query, arrays *channels.Arrays) error {
	areas := plan.ChannelAreas(r.gpu, image.Rect(0, 0, lens.Width, lens.Height))
	return r.runner.RunSeries(ctx, len(areas), func(i int, to *plan.Request) {
		to.Start(q, lens, r.runner.Precision())
		to.SetChannels(areas[i], arrays)
	})
}

func checkImages(views []scene.View, opts *ImageOptions, into []Images) error {
	if len(into) != len(views) {
		return fmt.Errorf("%w: there are %d views, and Images for %d", ErrInvalidQuery, len(views), len(into))
	}
	for i, v := range views {
		err := into[i].check(stage.View(v).Lens())
		if err != nil && len(views) > 1 {
			return fmt.Errorf("view %d: %w", i, err)
		}
		if err != nil {
			return err
		}
	}
	return pick.CheckFilter(&opts.Filter)
}

func (m *Images) check(lens *spatial.Lens) error {
	if err := pick.CheckLens(lens); err != nil {
		return err
	}
	given := false
	for _, array := range []struct {
		name   string
		length int
		isNil  bool
	}{
		{"Objects", len(m.Objects), m.Objects == nil},
		{"Parts", len(m.Parts), m.Parts == nil},
		{"Kinds", len(m.Kinds), m.Kinds == nil},
		{"Indices", len(m.Indices), m.Indices == nil},
		{"Depths", len(m.Depths), m.Depths == nil},
		{"Vertices", len(m.Vertices), m.Vertices == nil},
		{"Barycentrics", len(m.Barycentrics), m.Barycentrics == nil},
		{"Normals", len(m.Normals), m.Normals == nil},
		{"FeatureIDs", len(m.FeatureIDs), m.FeatureIDs == nil},
	} {
		if !array.isNil && array.length != lens.Width*lens.Height {
			return fmt.Errorf("%w: Images.%s has %d values, and a view of %dx%d pixels needs %d",
				ErrInvalidQuery, array.name, array.length, lens.Width, lens.Height, lens.Width*lens.Height)
		}
		given = given || !array.isNil
	}
	if !given {
		return fmt.Errorf("%w: the Images have no array: make each one that is to be filled", ErrInvalidQuery)
	}
	return nil
}

func (m *Images) arrays() *channels.Arrays {
	return &channels.Arrays{
		Objects: m.Objects, Parts: m.Parts, Indices: m.Indices, Depths: m.Depths, Vertices: m.Vertices,
		Barycentrics: m.Barycentrics, Normals: m.Normals, FeatureIDs: m.FeatureIDs, SetHit: m.setHit,
		Kinds: unsafe.Slice((*geom.Kind)(unsafe.SliceData(m.Kinds)), len(m.Kinds)),
	}
}

// setHit writes one pixel.
func (m *Images) setHit(pixel int, item *resolve.Item, query *resolve.Locator) {
	var h Hit
	h.set(item, query)
	id := uint32(scene.NoFeatureID)
	if h.HasFeatureID {
		id = uint32(h.FeatureID.ID)
	}
	setPixel(m.Objects, pixel, int32(h.Path.Number()))
	setPixel(m.Parts, pixel, int32(h.Part))
	setPixel(m.Kinds, pixel, h.Kind)
	setPixel(m.Indices, pixel, int32(h.Index))
	setPixel(m.Depths, pixel, float32(query.Lens.ToEye[2].At(h.Position)))
	setPixel(m.Vertices, pixel, [3]int32{int32(h.Vertices[0]), int32(h.Vertices[1]), int32(h.Vertices[2])})
	setPixel(m.Barycentrics, pixel, channels.Narrow(h.Barycentric))
	setPixel(m.Normals, pixel, channels.Narrow(h.Normal))
	setPixel(m.FeatureIDs, pixel, id)
}

func setPixel[T any](array []T, pixel int, value T) {
	if array != nil {
		array[pixel] = value
	}
}
