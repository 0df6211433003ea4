package picture

import (
	"hash/fnv"
	"image"
	"image/color"
	"image/draw"
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/internal/model/pick"
	"github.com/vkpick/vkpick/internal/model/spatial"
	"github.com/vkpick/vkpick/pickpass"
	"github.com/vkpick/vkpick/renderer"
	"github.com/vkpick/vkpick/scene"
)

// Colours, as red, green and blue from 0 to 1. Objects keep to cool hues, so the selection stands out.
var (
	backdrop  = mgl64.Vec3{0.085, 0.1, 0.135}
	highlight = mgl64.Vec3{1, 0.6, 0.12}
	capColour = mgl64.Vec3{0.95, 0.36, 0.32}
	white     = mgl64.Vec3{1, 1, 1}
)

// A Picture collects queries and their hits, and then draws them over the scene.
type Picture struct {
	view    scene.View
	queries []renderer.Query
	// The selection, by whether the query that found it sees through things.
	visible, hidden scene.Set
	others          scene.Set    // the second objects of pairs
	spots           []mgl64.Vec3 // where point queries hit, and where pairs are nearest
}

// New starts a picture of a view whose viewport is at the origin.
func New(view scene.View) *Picture { return &Picture{view: view} }

// Mark adds a query and its answer.
func (p *Picture) Mark(q renderer.Query, answer *renderer.Result) {
	if pick.InView.Has(q.Region.Shape) {
		p.queries = append(p.queries, q)
	}
	selected := &p.visible
	if q.Through || q.Subpixel || pick.InWorld.Has(q.Region.Shape) {
		selected = &p.hidden
	}
	if pick.Paired.Has(q.Region.Shape) {
		p.markPairs(answer)
		return
	}
	if !(pick.OneHit | pick.Batches).Has(q.Region.Shape) {
		selected.AddAll(answer.Set())
		return
	}
	for hit := range answer.Hits() {
		p.spots = append(p.spots, hit.Position)
		switch {
		case q.ByPrimitive || hit.Crease > 0 || hit.Kind == scene.KindEdge || hit.Kind == scene.KindVertex:
			selected.Add(hit.Item())
		case q.ByFeatureID:
			selected.Add(hit.FeatureIDItem())
		default:
			selected.Add(scene.Item{Path: hit.Path})
		}
	}
}

func (p *Picture) markPairs(answer *renderer.Result) {
	for hit := range answer.Hits() {
		p.hidden.Add(scene.Item{Path: hit.Path})
		p.others.Add(scene.Item{Path: hit.Other.Path})
		p.spots = append(p.spots, hit.Position, hit.Other.Position)
	}
}

// A canvas is the picture while it is drawn.
type canvas struct {
	*image.RGBA
	view   scene.View
	lamp   mgl64.Vec3
	scale  float64  // pixels to a window unit
	owners []uint32 // for each pixel, a hash of its surface's path, or 0
}

// Draw returns the picture, with the culling, planes and filters of settings. It tells progress how many
// of its steps are done.
func (p *Picture) Draw(
	r *renderer.Renderer, settings renderer.Query, progress func(done, total int64),
) (*image.RGBA, error) {
	opts := settings.PassOptions()
	opts.Target = scene.TargetDrawn
	ids, err := r.ReadIDs(p.view, opts)
	if err != nil {
		return nil, err
	}
	progress(1, 3)
	c := &canvas{RGBA: image.NewRGBA(ids.Bounds()), view: p.view, lamp: lamp(p.view)}
	c.scale = max(p.view.Viewport().Scale, 1)
	c.owners = make([]uint32, len(ids.IDs))
	selected := p.visible.Clone()
	selected.AddAll(&p.hidden)
	unseen := p.hidden.Clone()
	unseen.RemoveAll(c.shade(ids, selected))
	if opts.Crease > 0 { // each face has a colour of its own
		opts.Target = scene.TargetFace
		ids, err = r.ReadIDs(p.view, opts)
		if err != nil {
			return nil, err
		}
		unseen.RemoveAll(c.shade(ids, selected))
	}
	c.outlineObjects()
	progress(2, 3)
	visible := pickpass.Highlight{
		Set: &p.visible, Outline: color.NRGBA{255, 204, 77, 255}, Width: 1, Fill: color.NRGBA{255, 153, 31, 140},
	}
	hidden := visible
	hidden.Set, hidden.Hidden = &p.hidden, 0.8
	// What is wholly hidden has a paler colour, to show through other things that are selected too.
	buried := pickpass.Highlight{
		Set: unseen, Outline: color.NRGBA{255, 240, 200, 255}, Width: 1, Fill: color.NRGBA{255, 190, 80, 170}, Hidden: 0.9,
	}
	others := pickpass.Highlight{
		Set: &p.others, Outline: color.NRGBA{90, 225, 255, 255}, Width: 1, Fill: color.NRGBA{40, 170, 255, 70}, Hidden: 0.8,
	}
	selection, err := r.ReadOutlines(p.view, opts, others, visible, hidden, buried)
	if err != nil {
		return nil, err
	}
	draw.Draw(c.RGBA, c.Rect, selection, image.Point{}, draw.Over)
	c.drawRegions(p.queries)
	c.drawSpots(p.spots)
	progress(3, 3)
	return c.RGBA, nil
}

// shade gives each pixel the colour of its owner, or of the selection. It returns the selected
// elements that own a pixel, and their objects.
func (c *canvas) shade(ids *pickpass.IDImage, selected *scene.Set) *scene.Set {
	seen := new(scene.Set)
	hashes := map[scene.Path]uint32{}
	var colour color.RGBA
	var surface uint32
	for i, id := range ids.IDs {
		x, y := i%ids.Width, i/ids.Width
		if id == 0 && c.Pix[4*i+3] != 0 { // an earlier pass has found a line or point there
			continue
		}
		if i == 0 || id != ids.IDs[i-1] {
			colour, surface = rgba(backdrop), 0
			if owner, ok := ids.Lookup(id); ok {
				if hashes[owner.Path] == 0 {
					hashes[owner.Path] = hashPath(owner.Path)
				}
				hash := hashes[owner.Path]
				if owner.Crease > 0 {
					hash = scramble(hash+uint32(owner.Index)+uint32(owner.Part)<<24) | 1
				}
				tint := hue(hash)
				if owner.Kind == scene.KindCap {
					tint = capColour
				}
				if selected.Covers(owner.Item) {
					tint = highlight
					seen.Add(owner.Item, scene.Item{Path: owner.Path})
				}
				colour, surface = rgba(tint.Mul(c.brightness(&owner, x, y))), hash*uint32(len(owner.Corners)/3)
			}
		}
		c.owners[i] = surface
		c.SetRGBA(x, y, colour)
	}
	return seen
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
func (c *canvas) brightness(owner *pickpass.Owner, x, y int) float64 {
	grain := float64(scramble(uint32(owner.Index)+uint32(owner.Part)<<24)) / math.MaxUint32
	if len(owner.Corners) < 3 {
		return 0.75 + 0.4*grain
	}
	normal := spatial.Unit(owner.Corners[1].Sub(owner.Corners[0]).Cross(owner.Corners[2].Sub(owner.Corners[0])))
	facing := normal.Dot(c.lamp)
	if _, sight := c.view.Ray(float64(x)/c.scale, float64(y)/c.scale); normal.Dot(sight) > 0 {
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
