package picture

import (
	"hash/fnv"
	"image"
	"image/color"
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/internal/job"
	"github.com/vkpick/vkpick/renderer"
	"github.com/vkpick/vkpick/scene"
)

// tileSide bounds one batch of picks, and so the memory of its hits.
const tileSide = 256

// Colours, as red, green and blue from 0 to 1. Objects keep to cool hues, so the selection stands out.
var (
	backdrop  = mgl64.Vec3{0.085, 0.1, 0.135}
	highlight = mgl64.Vec3{1, 0.6, 0.12}
	gleam     = mgl64.Vec3{1, 0.8, 0.3}
	white     = mgl64.Vec3{1, 1, 1}
)

// A Picture collects queries and their hits, and then draws them over the scene.
type Picture struct {
	view     scene.View
	queries  []job.Query
	selected map[scene.Path]*selection
	spots    []mgl64.Vec3 // where point queries hit
}

// A selection is what was selected of one object.
type selection struct {
	mesh     *scene.Mesh
	whole    bool
	hidden   bool // it was found by a query that sees through things
	seen     bool // some of it is in the picture
	elements map[element]bool
	wires    []wire
}

type element struct {
	part, index int
	kind        scene.Kind
}

// A wire is an edge, or a vertex if its ends are the same.
type wire struct{ part, from, to int }

// New starts a picture of a view whose viewport is at the origin.
func New(view scene.View) *Picture {
	return &Picture{view: view, selected: map[scene.Path]*selection{}}
}

// Mark adds a query and its answer.
func (p *Picture) Mark(q job.Query, answer *renderer.Result) {
	p.queries = append(p.queries, q)
	for hit := range answer.Hits() {
		s := p.selected[hit.Path]
		if s == nil {
			s = &selection{mesh: hit.Mesh, elements: map[element]bool{}}
			p.selected[hit.Path] = s
		}
		s.hidden = s.hidden || q.Through || q.Subpixel
		switch {
		case hit.Kind == scene.KindEdge:
			s.wires = append(s.wires, wire{hit.Part, hit.Vertices[0], hit.Vertices[1]})
		case hit.Kind == scene.KindVertex:
			s.wires = append(s.wires, wire{hit.Part, hit.Vertices[0], hit.Vertices[0]})
		case q.ByPrimitive:
			s.elements[element{hit.Part, hit.Index, hit.Kind}] = true
		default:
			s.whole = true
		}
		if q.Shape == job.At {
			p.spots = append(p.spots, hit.Position)
		}
	}
}

func (s *selection) holds(hit *renderer.Hit) bool {
	switch {
	case s == nil:
		return false
	case s.whole || s.elements[element{hit.Part, hit.Index, hit.Kind}]:
		return true
	case hit.Kind == scene.KindCell: // selected by one of its sides?
		sides := 4
		if hit.Mesh.Parts()[hit.Part].Shape == scene.Hexahedra {
			sides = 6
		}
		for side := range sides {
			if s.elements[element{hit.Part, hit.Index*sides + side, scene.KindFace}] {
				return true
			}
		}
	}
	return false
}

// A canvas is the picture while it is drawn.
type canvas struct {
	*image.RGBA
	view   scene.View
	lamp   mgl64.Vec3
	scale  float64  // pixels to a window unit
	owners []uint32 // for each pixel, a hash of its surface's path, or 0
	lit    []bool   // for each pixel, whether it shows the selection
}

// Draw picks every pixel, with the culling, planes and filters of settings, and returns the
// picture. It tells progress how many tiles are done.
func (p *Picture) Draw(r *renderer.Renderer, settings job.Query, progress func(done, total int64)) (*image.RGBA, error) {
	viewport := p.view.Viewport()
	bounds := image.Rect(0, 0, viewport.Width, viewport.Height)
	c := &canvas{RGBA: image.NewRGBA(bounds), view: p.view, lamp: lamp(p.view), scale: max(viewport.Scale, 1)}
	c.owners, c.lit = make([]uint32, len(c.Pix)/4), make([]bool, len(c.Pix)/4)
	seen := job.Query{Query: renderer.Query{
		Cull: settings.Cull, Clip: settings.Clip, Mask: settings.Mask, SkipTranslucent: settings.SkipTranslucent,
		MinDistance: settings.MinDistance, MaxDistance: settings.MaxDistance,
	}}
	across, down := (viewport.Width+tileSide-1)/tileSide, (viewport.Height+tileSide-1)/tileSide
	for i := range across * down {
		tile := image.Rect(0, 0, tileSide, tileSide).Add(image.Pt(i%across, i/across).Mul(tileSide)).Intersect(bounds)
		if err := p.paint(c, r, seen, tile); err != nil {
			return nil, err
		}
		progress(int64(i+1), int64(across*down))
	}
	c.outlineObjects()
	if err := p.drawSelection(c, settings.Clip); err != nil {
		return nil, err
	}
	c.drawRegions(p.queries)
	c.drawSpots(p.spots)
	return c.RGBA, nil
}

func (p *Picture) paint(c *canvas, r *renderer.Renderer, seen job.Query, tile image.Rectangle) error {
	pixel := func(i int) (x, y int) { return tile.Min.X + i%tile.Dx(), tile.Min.Y + i/tile.Dx() }
	points := make([]mgl64.Vec2, tile.Dx()*tile.Dy())
	for i := range points {
		x, y := pixel(i)
		points[i] = mgl64.Vec2{float64(x) + 0.5, float64(y) + 0.5}.Mul(1 / c.scale)
		c.SetRGBA(x, y, rgba(backdrop))
	}
	answer, err := r.Select(p.view, seen.Over(job.Region{Shape: job.Batch, Points: points}).Query)
	if err != nil {
		return err
	}
	hashes := map[scene.Path]uint32{}
	for hit := range answer.Hits() {
		hash, known := hashes[hit.Path]
		if !known {
			hash = hashPath(hit.Path)
			hashes[hit.Path] = hash
		}
		x, y := pixel(hit.Point)
		i := c.PixOffset(x, y) / 4
		tint := hue(hash)
		if s := p.selected[hit.Path]; s.holds(&hit) {
			tint, c.lit[i], s.seen = highlight, true, true
		}
		if hit.Normal != (mgl64.Vec3{}) {
			c.owners[i] = hash
		}
		c.SetRGBA(x, y, rgba(tint.Mul(c.brightness(&hit))))
	}
	return nil
}

func hashPath(path scene.Path) uint32 {
	h := fnv.New32a()
	h.Write([]byte(path.String()))
	return scramble(h.Sum32()) | 1
}

func scramble(n uint32) uint32 {
	n = (n ^ n>>16) * 0x9e3779b1
	n = (n ^ n>>15) * 0x85ebca6b
	return n ^ n>>16
}

// hue returns a muted colour between green and violet.
func hue(hash uint32) (c mgl64.Vec3) {
	angle := 2 * math.Pi * (0.38 + 0.44*float64(hash>>16)/math.MaxUint16)
	grey := 0.56 + 0.14*float64(hash&0xff)/math.MaxUint8
	for i := range c {
		c[i] = grey + 0.17*math.Cos(angle-2*math.Pi*float64(i)/3)
	}
	return c
}

// lamp returns the direction of a light over the viewer's left shoulder.
func lamp(view scene.View) mgl64.Vec3 {
	viewport := view.Viewport()
	width, height := float64(viewport.Width), float64(viewport.Height)
	scale := max(viewport.Scale, 1)
	beyond := func(x, y float64) mgl64.Vec3 {
		origin, direction := view.Ray(x/scale, y/scale)
		return origin.Add(direction)
	}
	_, forward := view.Ray(width/2/scale, height/2/scale)
	left := beyond(0, height/2).Sub(beyond(width, height/2)).Normalize()
	return left.Mul(0.4).Add(forward.Cross(left).Mul(0.65)).Sub(forward.Mul(0.65)).Normalize()
}

// brightness lights a face, and gives each element a shade of its own.
func (c *canvas) brightness(hit *renderer.Hit) float64 {
	grain := float64(scramble(uint32(hit.Index)+uint32(hit.Part)<<24)) / math.MaxUint32
	if hit.Normal == (mgl64.Vec3{}) {
		return 0.75 + 0.4*grain
	}
	facing := hit.Normal.Dot(c.lamp)
	if hit.Back {
		facing = -facing
	}
	light := 0.5 + 0.5*facing
	return (0.42 + 0.72*light*light) * (0.95 + 0.1*grain)
}

func rgba(c mgl64.Vec3) color.RGBA {
	channel := func(v float64) uint8 { return uint8(255*mgl64.Clamp(v, 0, 1) + 0.5) }
	return color.RGBA{channel(c[0]), channel(c[1]), channel(c[2]), 255}
}

// mix moves a pixel some of the way to a colour.
func (c *canvas) mix(x, y int, to mgl64.Vec3, share float64) {
	old := c.RGBAAt(x, y)
	from := mgl64.Vec3{float64(old.R), float64(old.G), float64(old.B)}.Mul(1.0 / 255)
	c.SetRGBA(x, y, rgba(from.Add(to.Sub(from).Mul(share))))
}

// outlineObjects darkens the pixels where one object's surface meets another's.
func (c *canvas) outlineObjects() {
	width := c.Rect.Dx()
	for i, owner := range c.owners {
		differs := func(j int) bool { return c.owners[j] != 0 && c.owners[j] != owner }
		if x, y := i%width, i/width; owner != 0 && (x > 0 && differs(i-1) || y > 0 && differs(i-width)) {
			c.mix(x, y, backdrop, 0.45)
		}
	}
}
