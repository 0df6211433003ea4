package scenes

import (
	"image/color"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/scene"
)

// A harbourPaint is 0xRRGGBB in sRGB.
type harbourPaint uint32

const (
	harbourInherit   harbourPaint = 0 // takes the colour attribute of the caller
	harbourWhite     harbourPaint = 0xf4eee2
	harbourRed       harbourPaint = 0xcf3f36
	harbourIron      harbourPaint = 0x343a4a
	harbourTimber    harbourPaint = 0xb08252
	harbourTar       harbourPaint = 0x63452f
	harbourStone     harbourPaint = 0x948c90
	harbourLamplight harbourPaint = 0xffdf8e
)

func (p harbourPaint) color() color.NRGBA {
	if p == harbourInherit {
		return color.NRGBA{}
	}
	return color.NRGBA{R: uint8(p >> 16), G: uint8(p >> 8), B: uint8(p), A: 255}
}

// A harbourModel gathers flat faces into a part for each colour.
type harbourModel struct{ parts []scene.Part }

// A harbourRing is a closed outline.
type harbourRing []mgl64.Vec3

func (m *harbourModel) face(paint harbourPaint, corners ...mgl64.Vec3) *harbourModel {
	corners = slices.Compact(slices.Clone(corners))
	if corners[0] == corners[len(corners)-1] {
		corners = corners[1:]
	}
	if len(corners) < 3 {
		return m
	}
	i := slices.IndexFunc(m.parts, func(p scene.Part) bool { return p.Material.Color == paint.color() })
	if i < 0 {
		i = len(m.parts)
		m.parts = append(m.parts, scene.Part{Shape: scene.Polygons, Material: scene.Material{Color: paint.color()}})
	}
	part := &m.parts[i]
	part.Corners = append(part.Corners, uint32(len(corners)))
	for _, c := range corners {
		// Faces share their corners, so that each edge and vertex is picked as one.
		v := slices.Index(part.Positions, singlePrecision(c))
		if v < 0 {
			v, part.Positions = len(part.Positions), append(part.Positions, singlePrecision(c))
		}
		part.Indices = append(part.Indices, uint32(v))
	}
	return m
}

// skin joins rings, lowest first, that run anticlockwise seen from above.
func (m *harbourModel) skin(paint harbourPaint, rings ...harbourRing) *harbourModel {
	for r, high := range rings[1:] {
		for i, low := 0, rings[r]; i < len(low); i++ {
			j := (i + 1) % len(low)
			m.face(paint, low[i], low[j], high[j], high[i])
		}
	}
	return m
}

// solid is skin with both ends closed.
func (m *harbourModel) solid(paint harbourPaint, rings ...harbourRing) *harbourModel {
	bottom := slices.Clone(rings[0])
	slices.Reverse(bottom)
	return m.skin(paint, rings...).face(paint, bottom...).face(paint, rings[len(rings)-1]...)
}

// facets is skin in triangles, each of which chooses its colour by its middle.
func (m *harbourModel) facets(rings []harbourRing, paint func(middle mgl64.Vec3) harbourPaint) *harbourModel {
	for r, high := range rings[1:] {
		for i, low := 0, rings[r]; i < len(low); i++ {
			j := (i + 1) % len(low)
			for _, t := range [2]harbourRing{{low[i], low[j], high[j]}, {low[i], high[j], high[i]}} {
				m.face(paint(t[0].Add(t[1]).Add(t[2]).Mul(1.0/3)), t...)
			}
		}
	}
	return m
}

// box stands a box on the point (x, y, z).
func (m *harbourModel) box(paint harbourPaint, x, y, z, width, height, depth float64) *harbourModel {
	return m.solid(paint, harbourOblong(x, y, z, width, depth), harbourOblong(x, y+height, z, width, depth))
}

// lathe adds a solid of revolution round the vertical through (x, z). Its outline is pairs of radius and height.
func (m *harbourModel) lathe(paint harbourPaint, sides int, x, z float64, outline ...float64) *harbourModel {
	var rings []harbourRing
	for pair := range slices.Chunk(outline, 2) {
		rings = append(rings, harbourCircle(sides, x, pair[1], z, pair[0]))
	}
	return m.solid(paint, rings...)
}

// ropes adds a line between each pair of points.
func (m *harbourModel) ropes(paint harbourPaint, ends ...mgl64.Vec3) *harbourModel {
	part := scene.Part{Shape: scene.Lines, Material: scene.Material{Color: paint.color()}}
	for _, p := range ends {
		part.Positions = append(part.Positions, singlePrecision(p))
	}
	m.parts = append(m.parts, part)
	return m
}

func harbourOblong(x, y, z, width, depth float64) harbourRing {
	w, d := width/2, depth/2
	return harbourRing{{x - w, y, z + d}, {x + w, y, z + d}, {x + w, y, z - d}, {x - w, y, z - d}}
}

func harbourCircle(sides int, x, y, z, radius float64) harbourRing {
	ring := make(harbourRing, sides)
	for i := range ring {
		sin, cos := math.Sincos(2 * math.Pi * (float64(i) + 0.5) / float64(sides))
		ring[i] = mgl64.Vec3{x + radius*cos, y, z - radius*sin}
	}
	return ring
}

// rough moves each corner by up to across and up, the same way on every run.
func (r harbourRing) rough(across, up float64) harbourRing {
	for i, p := range r {
		r[i] = p.Add(mgl64.Vec3{across * harbourNoise(p, 1), up * harbourNoise(p, 2), across * harbourNoise(p, 3)})
	}
	return r
}

// harbourNoise returns a number from -1 to 1 that looks random.
func harbourNoise(p mgl64.Vec3, seed uint64) float64 {
	for _, x := range p {
		seed = (seed ^ uint64(int64(math.Round(x*16+0.123)))) * 0x9e3779b97f4a7c15
		seed ^= seed >> 29
	}
	return float64(seed>>40)/(1<<23) - 1
}

// harbourShade chooses one of some colours for a place.
func harbourShade(p mgl64.Vec3, paints ...harbourPaint) harbourPaint {
	return paints[int((harbourNoise(p, 4)+1)/2*float64(len(paints)))]
}
