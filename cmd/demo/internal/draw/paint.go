package draw

import (
	"image/color"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/cmd/demo/internal/locate"
	"github.com/vkpick/vkpick/scene"
)

// defaultColours tell apart the meshes that have no colour.
var defaultColours = []color.NRGBA{
	{196, 202, 212, 255},
	{120, 158, 196, 255},
	{214, 196, 160, 255},
	{128, 176, 164, 255},
	{164, 168, 180, 255},
	{176, 150, 184, 255},
}

// heights colours the points that have no colour, from the lowest to the highest.
var heights = []mgl64.Vec3{{44, 82, 150}, {42, 150, 160}, {120, 190, 120}, {226, 210, 140}, {250, 246, 236}}

var white = color.NRGBA{255, 255, 255, 255}

// blank reports whether meshes have no colour but white, which is glTF's default.
func blank(meshes []*scene.Mesh) bool {
	coloured := func(p scene.Part) bool {
		return p.Colors != nil || p.Material.Color != white && p.Material.Color != color.NRGBA{}
	}
	return !slices.ContainsFunc(meshes, func(m *scene.Mesh) bool { return slices.ContainsFunc(m.Parts(), coloured) })
}

// paintOf returns the colour of each vertex of a part of the mesh that is being added.
func (g *geometry) paintOf(part *scene.Part, bounds scene.Box) func(vertex int) color.NRGBA {
	base := part.Material.Color
	plain := g.blank || base == color.NRGBA{}
	lowest, height := min(bounds.Min.Dot(g.up), bounds.Max.Dot(g.up)), math.Abs(bounds.Max.Sub(bounds.Min).Dot(g.up))
	switch {
	case plain && part.Colors != nil:
		base = white
	case plain && locate.IsPoints(part.Shape) && height > 0:
		return func(i int) color.NRGBA {
			return heightColour((locate.Vertex(part, i).Dot(g.up) - lowest) / height)
		}
	case plain:
		base = defaultColours[len(g.meshes)%len(defaultColours)]
	}
	if !part.Material.Translucent {
		base.A = 255
	}
	if part.Colors == nil {
		return func(int) color.NRGBA { return base }
	}
	return func(i int) color.NRGBA {
		c := part.Colors[i]
		return color.NRGBA{times(base.R, c.R), times(base.G, c.G), times(base.B, c.B), base.A}
	}
}

func times(a, b uint8) uint8 { return uint8(int(a) * int(b) / 255) }

func heightColour(share float64) color.NRGBA {
	at := mgl64.Clamp(share, 0, 0.999) * float64(len(heights)-1)
	low, high := heights[int(at)], heights[int(at)+1]
	c := low.Add(high.Sub(low).Mul(at - float64(int(at))))
	return color.NRGBA{uint8(c[0]), uint8(c[1]), uint8(c[2]), 255}
}
