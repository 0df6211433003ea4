package picture

import (
	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/scene"
)

// Widths of what is selected, in window units.
const (
	ghostWidth  = 1
	edgeWidth   = 1.5
	vertexWidth = 4
)

// drawSelection adds what the picks of pixels cannot show: selected edges and vertices, and,
// in stripes, what is selected but hidden.
func (p *Picture) drawSelection(c *canvas, planes []mgl64.Vec4) error {
	partly, wholly, wires := c.stencil(), c.stencil(), c.stencil()
	for path, s := range p.selected {
		world, err := path.Transform()
		if err != nil {
			return err
		}
		object := projector{view: p.view, planes: planes, world: world, parts: s.mesh.Parts()}
		if s.hidden && s.seen {
			object.ghost(partly, s)
		} else if s.hidden {
			object.ghost(wholly, s)
		}
		for _, w := range s.wires {
			width := edgeWidth
			if w.from == w.to {
				width = vertexWidth
			}
			object.add(wires, w.part, []uint32{uint32(w.from), uint32(w.to)}, width)
		}
	}
	partly.each(func(x, y int, share float64) {
		// A rim of part-covered pixels would fringe what is in plain sight.
		if share > 0.9 && !c.lit[c.PixOffset(x, y)/4] {
			c.stripe(x, y, share)
		}
	})
	wholly.each(c.stripe)
	wires.paint(gleam, 1)
	return nil
}

// stripe shows against any colour, the selection's own too.
func (c *canvas) stripe(x, y int, share float64) {
	if width := int(3 * c.scale); (x+y)/width%2 == 0 {
		c.mix(x, y, gleam, 0.85*share)
	} else {
		c.mix(x, y, highlight.Mul(0.45), 0.7*share)
	}
}

// A projector takes one object's primitives to the window.
type projector struct {
	view   scene.View
	planes []mgl64.Vec4
	world  mgl64.Mat4
	parts  []scene.Part
}

var drawnKinds = map[scene.Shape]scene.Kind{
	scene.Triangles: scene.KindFace, scene.Polygons: scene.KindFace, scene.Lines: scene.KindLine,
	scene.Points: scene.KindPoint, scene.Tetrahedra: scene.KindCell, scene.Hexahedra: scene.KindCell,
}

func (o *projector) ghost(to stencil, s *selection) {
	for part := range o.parts {
		kind := drawnKinds[o.parts[part].Shape]
		for index, corners := range s.mesh.Primitives(part) {
			if s.whole || s.elements[element{part, index, kind}] {
				o.add(to, part, corners, max(ghostWidth, o.parts[part].Material.Width))
			}
		}
	}
}

// add adds a triangle, or a segment or point of some width. It leaves out one that passes behind the eye.
func (o *projector) add(to stencil, part int, corners []uint32, width float64) {
	outline := make([]mgl64.Vec3, len(corners))
	for i, corner := range corners {
		v := o.parts[part].Positions[corner]
		local := mgl64.Vec3{float64(v[0]), float64(v[1]), float64(v[2])}.Add(o.parts[part].Origin)
		outline[i] = mgl64.TransformCoordinate(local, o.world)
	}
	for _, plane := range o.planes {
		outline = cut(outline, func(v mgl64.Vec3) float64 { return plane.Dot(v.Vec4(1)) })
	}
	window := make([]mgl64.Vec2, len(outline))
	for i, v := range outline {
		var ok bool
		if window[i], ok = o.view.Project(v); !ok {
			return
		}
	}
	if len(corners) == 3 {
		to.fill(window...)
	} else {
		to.loop(window, width)
	}
}
