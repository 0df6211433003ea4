package draw

import (
	"cmp"
	"image"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/internal/device/gpu"
	"github.com/vkpick/vkpick/pickpass"
	"github.com/vkpick/vkpick/scene"
	"github.com/vkpick/vkpick/vk"
)

// A Picture is what one frame shows.
type Picture struct {
	Model *Model
	// View is in perspective, and sees to infinity.
	View scene.View
	// Up is the direction from which the light comes.
	Up mgl64.Vec3
	// Samples is how many pixels of the canvas there are to one of the view, each way.
	Samples int
	// Clip holds the section plane, if there is one.
	Clip        []mgl64.Vec4
	Time        float64
	FalseColour bool
	// Hover is the object under the cursor, or the zero path. Only the harbour's beam shows it.
	Hover scene.Path
	// Highlight records what goes between the scene and the overlay, outside a render pass.
	Highlight func(pickpass.Canvas) error
	Marks     []Mark
	Shapes    []Shape
	// Glyphs holds a byte of coverage for each pixel of each glyph, four to a word.
	Glyphs []uint32
}

// A Painter records pictures onto its canvas.
type Painter struct {
	resources
	budget int

	bindings                                     bindings
	clearPass, loadPass, canvasPass, overlayPass pass
	pipelines                                    map[pipelineKey]vk.Pipeline
	uniforms, glyphs, shapes                     stream
	markBuffer                                   markBuffer

	sized                 resources // owns what follows
	canvas                target
	scene, mirror, shadow layer
}

// NewPainter returns a painter that adds about budget primitives to a layer in one frame.
func NewPainter(d *gpu.Device, budget int) (*Painter, error) {
	p := &Painter{
		resources: resources{Device: d},
		sized:     resources{Device: d},
		budget:    budget,
		pipelines: map[pipelineKey]vk.Pipeline{},
	}
	p.bindings = newBindings(&p.resources)
	p.clearPass = newPass(&p.resources, vk.AttachmentLoadOpClear, colourFormat, vk.FormatR32Uint, d.DepthFormat)
	p.loadPass = newPass(&p.resources, vk.AttachmentLoadOpLoad, p.clearPass.formats...)
	p.canvasPass = newPass(&p.resources, vk.AttachmentLoadOpDontCare, colourFormat)
	p.overlayPass = newPass(&p.resources, vk.AttachmentLoadOpLoad, colourFormat)
	if p.err != nil {
		p.Destroy()
		return nil, p.err
	}
	return p, nil
}

// Paint records a picture, outside a render pass. After a failure the painter is of no more use.
func (p *Painter) Paint(r *gpu.Recorder, picture *Picture) error {
	s := &frame{Painter: p, Picture: picture, r: r, eye: picture.Model.space.cameraOf(picture.View)}
	if err := s.prepare(); err != nil {
		return err
	}
	p.bind(picture.Model)
	r.BindSets(vk.PipelineBindPointGraphics, p.bindings.layout, p.bindings.set)
	s.paintLayers()
	s.paintCanvas()
	canvas := p.Canvas()
	p.note(picture.Highlight(pickpass.Canvas{
		View:   uint64(canvas.View),
		Format: uint32(canvas.Format),
		Layout: uint32(vk.ImageLayoutTransferSrcOptimal),
		Width:  canvas.Width,
		Height: canvas.Height,
	}))
	s.paintOverlay()
	return p.err
}

// Finished reports whether the last picture is complete. Until then, paint it again.
func (p *Painter) Finished() bool { return p.scene.finished() }

// Canvas returns the last picture, in the layout for the source of a transfer.
func (p *Painter) Canvas() *gpu.Image { return p.canvas.images[colourAttachment] }

// Destroy frees the painter. None of its frames may be running.
func (p *Painter) Destroy() {
	for _, s := range []stream{p.uniforms, p.glyphs, p.shapes, p.markBuffer.stream} {
		s.Destroy()
	}
	p.sized.destroy()
	p.destroy()
}

func (p *Painter) resize(size image.Point) {
	if size == p.canvas.size {
		return
	}
	p.sized.destroy()
	p.canvas = newTarget(&p.sized, p.canvasPass, size)
	newLayer := func(size image.Point) layer { return layer{target: newTarget(&p.sized, p.clearPass, size)} }
	p.scene = newLayer(size)
	p.mirror = newLayer(size.Div(mirrorShrink).Add(image.Pt(1, 1)))
	p.shadow = newLayer(image.Pt(shadowSide, shadowSide))
	p.note(p.sized.err)
}

// A frame is the state of recording one picture.
type frame struct {
	*Painter
	*Picture
	r         *gpu.Recorder
	values    uniforms
	eye, lamp camera // from the camera, and from the lighthouse
	bound     vk.Pipeline
}

// prepare sizes the images and fills the buffers.
func (s *frame) prepare() error {
	m, viewport := s.Model, s.View.Viewport()
	size := image.Pt(viewport.Width, viewport.Height).Mul(s.Samples)
	s.resize(size)
	s.values = uniforms{
		section: m.space.section(s.Clip), size: mgl32.Vec2{float32(size.X), float32(size.Y)},
		up: single4(s.Up.Vec4(0)), unit: float32(viewport.Scale) * float32(s.Samples), time: float32(s.Time),
	}
	if m.harbour != nil {
		s.note(s.lightHarbour())
	}
	s.markBuffer.set(&s.resources, m.space, s.Marks)
	return cmp.Or(s.err, s.uniforms.write(s.Device, wordsOf([]uniforms{s.values})),
		s.glyphs.write(s.Device, s.Glyphs), s.shapes.write(s.Device, wordsOf(s.Shapes)))
}
