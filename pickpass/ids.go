package pickpass

import (
	"image"
	"image/color"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/internal/host/resolve"
	"github.com/vkpick/vkpick/internal/model/spatial"
	"github.com/vkpick/vkpick/internal/model/stage"
	"github.com/vkpick/vkpick/internal/pipeline/cull"
	"github.com/vkpick/vkpick/internal/pipeline/idpass"
	"github.com/vkpick/vkpick/internal/pipeline/plan"
	"github.com/vkpick/vkpick/internal/pipeline/runner"
	"github.com/vkpick/vkpick/scene"
	"github.com/vkpick/vkpick/vk"
)

// IDs is the result of an ID pass on the device. Its images are as large as the viewport, in the shader-read-only
// layout, with sampled and transfer usage. They are valid only for later commands of the same frame.
type IDs struct {
	Legend
	// Image has the ID of each pixel's owner, or 0 where nothing can be picked. A [Reducer] takes it.
	Image Image
	// Depths is VK_FORMAT_R32_SFLOAT, under the projection of [scene.View.Matrices]: 1 on the near
	// plane, and 0 on the far one and where there is nothing.
	Depths Image
}

// DrawIDs records the ID pass of a view.
func (f *Frame) DrawIDs(v scene.View, opts Options) (*IDs, error) {
	ask, err := askPicture(f.frame().Runner(), v, opts, plan.IDs, &plan.Output{})
	if err != nil {
		return nil, err
	}
	var ids *IDs
	err = f.record(ask, func(j *runner.Job) {
		var images [2]Image
		for i, m := range j.Exports() {
			images[i] = Image{uint64(m.View), uint32(vk.ImageLayoutShaderReadOnlyOptimal), m.Width, m.Height, uint64(m.Handle)}
		}
		ids = &IDs{legendOf(j), images[0], images[1]}
	})
	return ids, err
}

// An IDImage is the result of an ID pass, read back to the host. As an image, it has a colour for each ID.
type IDImage struct {
	Legend
	Width, Height int
	// IDs and Depths hold the pixels of the images of [IDs], row by row from the top left.
	IDs    []uint32
	Depths []float32
}

// ReadIDs runs the ID pass of a view in a submission of its own, and waits for it.
func (p *Pass) ReadIDs(v scene.View, opts Options) (*IDImage, error) {
	ask, err := askPicture(p.runner(), v, opts, plan.IDs, &plan.Output{ToHost: true})
	if err != nil {
		return nil, err
	}
	var m *IDImage
	err = p.runner().Run(ask, func(j *runner.Job) {
		m = &IDImage{legendOf(j), j.Lens.Width, j.Lens.Height, j.Picture.IDs, j.Picture.Depths}
	})
	return m, err
}

// ID returns the ID at a pixel, or 0 outside the image.
func (m *IDImage) ID(x, y int) uint32 {
	if !image.Pt(x, y).In(m.Bounds()) {
		return 0
	}
	return m.IDs[y*m.Width+x]
}

// Bounds implements [image.Image]. A nil image is empty.
func (m *IDImage) Bounds() image.Rectangle {
	if m == nil {
		return image.Rectangle{}
	}
	return image.Rect(0, 0, m.Width, m.Height)
}

// ColorModel implements [image.Image].
func (m *IDImage) ColorModel() color.Model { return color.RGBAModel }

// At implements [image.Image]. ID 0 is transparent, and neighbouring IDs get very different colours.
func (m *IDImage) At(x, y int) color.Color {
	id := m.ID(x, y)
	if id == 0 {
		return color.RGBA{}
	}
	id *= 0x9e3779b1
	return color.RGBA{uint8(id >> 24), uint8(id >> 16), uint8(id >> 8), 0xff}
}

// A Legend says what the IDs of one pass stand for, in the scene as it was then. It never changes, and
// outlives its frame and its Pass.
type Legend struct {
	ids      *idpass.Legend
	lens     *spatial.Lens
	filter   stage.Filter
	byObject bool
}

func legendOf(j *runner.Job) Legend {
	return Legend{j.Picture.Legend, j.Lens, j.Filter, !j.ByPrimitive}
}

// An Owner is what an ID stands for: one triangle, segment or point of an element, or with
// [Options.ByObject] an object. So a polygon has several IDs, and all have the same Item.
type Owner struct {
	scene.Item
	Key  uint64
	Mesh *scene.Mesh
	// Corners holds the primitive's corners, in the world. It is empty for an object, and where positions
	// or matrices are in the engine's buffers.
	Corners []mgl64.Vec3
}

// Lookup returns the owner that has an ID, and whether there is one.
func (l Legend) Lookup(id uint32) (Owner, bool) {
	if l.ids == nil {
		return Owner{}, false
	}
	var decoder cull.Decoder
	decoder.Start(&l.ids.Snapshot, l.ids.Numbering, l.filter, l.lens)
	number, numbered := l.ids.Number(id)
	record, position, found := decoder.Find(number)
	if !numbered || !found {
		return Owner{}, false
	}
	r := &decoder.Records[record]
	o := Owner{Item: scene.Item{Path: scene.Path(r.Ref)}, Key: r.Key, Mesh: (*scene.Mesh)(r.Mesh)}
	if l.byObject {
		return o, true
	}
	o.Part, o.Kind, o.Index = int(r.Part), scene.Kind(r.Kind), r.Set.Index(r.Kind, r.Set.Clusters().Order[position])
	o.Crease, o.Cut = r.Set.Crease(), r.Cut()
	if !r.Borrowed() && r.Unplaced == nil {
		var place resolve.Place
		place.Set(r, position)
		o.Corners = make([]mgl64.Vec3, r.Set.Arity)
		for i := range o.Corners {
			o.Corners[i] = l.lens.ToWorld.Point(place.Corners[i])
		}
	}
	return o, true
}
