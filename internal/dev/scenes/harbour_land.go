package scenes

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"

	list "github.com/vkpick/vkpick/scene/displaylist"
)

func harbourWater() *harbourModel {
	const sides = 72
	var rings []harbourRing
	for radius := 700.0; radius > 2; radius -= max(3.5, radius/10) {
		rings = append(rings, harbourCircle(sides, -27, -0.1, 2, radius).rough(radius/42, min(0.16, radius/150)))
	}
	rings = append(rings, harbourCircle(sides, -27, -0.1, 2, 0))
	return new(harbourModel).facets(rings, func(p mgl64.Vec3) harbourPaint {
		return harbourShade(p, 0x23648a, 0x25688e, 0x276c91)
	})
}

// mound adds a rough hill of rock, with grass above a height.
func (m *harbourModel) mound(sides int, x, z, radius, height, grassAbove float64) *harbourModel {
	var rings []harbourRing
	for _, r := range [][2]float64{{1, -0.2}, {0.86, 0.36}, {0.66, 0.8}, {0.4, 1}} {
		rings = append(rings, harbourCircle(sides, x, r[1]*height, z, r[0]*radius).rough(r[0]*radius/8, (1.1-r[1])*height/7))
	}
	rings = append(rings, harbourCircle(sides, x, height*1.04, z, 0))
	return m.facets(rings, func(p mgl64.Vec3) harbourPaint {
		if p[1] > grassAbove {
			return harbourShade(p, 0x5e8c4a, 0x6b9a50, 0x547f47)
		}
		return harbourShade(p, 0x77707e, 0x867c84, 0x686373)
	})
}

func harbourIsland() *harbourModel {
	m := new(harbourModel).mound(13, 0, 0, 12.5, 4.8, 3.7)
	rocks := [][4]float64{
		{-10, 9, 3.4, 2.2}, {10, -5, 3.6, 2.6}, {3, 13.5, 2.2, 1.4},
		{-14, -3, 3, 3}, {-4, 16, 1.3, 0.9}, {13.5, 3, 1.5, 1},
	}
	for _, r := range rocks {
		m.mound(6, r[0], r[1], r[2], r[3], math.Inf(1))
	}
	return m
}

func harbourHills() *harbourModel {
	m := new(harbourModel)
	hills := [][4]float64{
		{42, -58, 36, 11}, {82, -52, 40, 17}, {70, -115, 58, 22}, {-70, -280, 46, 13}, {-245, -270, 38, 8},
	}
	for _, h := range hills {
		m.mound(12, h[0], h[1], h[2], h[3], 2.5)
	}
	return m
}

func (y *harbourBuilder) buildLighthouse() {
	const sides, bands, top = 12, 5, 13.5
	tower := new(harbourModel).lathe(harbourStone, sides, 0, 0, 3.5, -0.5, 3.3, 1)
	for band := range bands {
		low, high := float64(band)/bands, float64(band+1)/bands
		tower.skin([2]harbourPaint{harbourRed, harbourWhite}[band%2],
			harbourCircle(sides, 0, 1+(top-1)*low, 0, 2.8-1.1*low), harbourCircle(sides, 0, 1+(top-1)*high, 0, 2.8-1.1*high))
	}
	// The gallery lies well below the lamp, so that the beam clears its rail.
	gallery := new(harbourModel).lathe(harbourIron, sides, 0, 0, 1.7, top-0.6, 2.5, top, 2.5, top+0.25).
		lathe(harbourWhite, sides, 0, 0, 1.4, top+0.25, 1.4, top+1.1)
	rail := harbourCircle(sides, 0, top+1.05, 0, 2.4)
	var bars []mgl64.Vec3
	for i, p := range rail {
		bars = append(bars, p, rail[(i+1)%sides], p, p.Sub(mgl64.Vec3{0, 0.8, 0}))
	}
	sill, eaves := harbourCircle(8, 0, top+1.1, 0, 1.25), harbourCircle(8, 0, top+3.3, 0, 1.25)
	lantern := new(harbourModel).skin(harbourLamplight, sill, eaves)
	lantern.parts[0].Material.Translucent = true
	windows := new(harbourModel).box(harbourLamplight, 0, 4.2, 2.3, 0.6, 1, 0.4)
	windows.box(harbourLamplight, 0, 9.2, 1.85, 0.55, 0.9, 0.4)
	roof := new(harbourModel).lathe(harbourRed, 8, 0, 0, 1.7, top+3.3, 0.9, top+4.3, 0.12, top+4.8, 0, top+5.9)
	s := y.segment(lighthouseSegment, "lighthouse",
		y.primitive("tower", tower), y.primitive("door", new(harbourModel).box(harbourTar, 0, 1, 2.5, 1.1, 1.9, 0.5)),
		y.glowing("windows", windows), y.primitive("gallery", gallery.ropes(harbourIron, bars...)),
		list.Label(1), y.glowing("lantern", lantern), y.beam(top+2.7),
		y.primitive("roof", roof),
		list.Label(2))
	y.place(s, houseSegment, harbourPose(-5, -0.9, -0.5, 0).Mul4(mgl64.Scale3D(0.7, 0.6, 0.7)), harbourWhite)
}

func (y *harbourBuilder) buildTown() {
	y.buildHouse()
	post := new(harbourModel).lathe(harbourIron, 6, 0, 0, 0.18, 0, 0.08, 0.6, 0.07, 3)
	post.lathe(harbourIron, 4, 0, 0, 0.5, 3.65, 0, 4)
	y.segment(lampSegment, "lamp",
		y.primitive("post", post),
		y.glowing("light", new(harbourModel).lathe(harbourLamplight, 4, 0, 0, 0.24, 3, 0.38, 3.65)))
	crown := new(harbourModel).lathe(harbourInherit, 7, 0, 0, 2.1, 1.2, 0.9, 3.4, 1.6, 3.3, 0.55, 5.2, 1.1, 5.1, 0, 7.4)
	y.segment(treeSegment, "tree",
		y.primitive("trunk", new(harbourModel).lathe(harbourTar, 5, 0, 0, 0.35, -3, 0.25, 1.5)),
		y.primitive("crown", crown))
	y.buildQuay()
	y.buildJetty()
}

func (y *harbourBuilder) buildHouse() {
	const eaves, ridge = 5, 7.6
	walls := new(harbourModel).solid(harbourInherit,
		harbourOblong(0, 0, 0, 5, 6), harbourOblong(0, eaves, 0, 5, 6), harbourOblong(0, ridge, 0, 0, 6))
	roof := new(harbourModel).box(harbourStone, 1.3, 6, -1, 0.7, 2.3, 0.8)
	for _, x := range []float64{-2.95, 2.95} {
		slope := func(lift float64) harbourRing {
			low, high := eaves-0.45+lift, ridge+lift
			return harbourRing{{x, low, 3.4}, {x, low, -3.4}, {0, high, -3.4}, {0, high, 3.4}}
		}
		roof.solid(0x9c4538, slope(0.03), slope(0.35))
	}
	windows := new(harbourModel)
	for _, at := range [][2]float64{{-1.2, 3.2}, {1.2, 3.2}, {1.2, 0.9}, {0, 5.3}} {
		windows.box(harbourLamplight, at[0], at[1], 3, 0.9, 1.1, 0.12)
	}
	for _, z := range []float64{-1.3, 1.3} {
		windows.box(harbourLamplight, 0, 2.6, z, 5.12, 1.1, 0.9)
	}
	y.segment(houseSegment, "house", y.primitive("walls", walls), y.primitive("roof", roof),
		y.primitive("door", new(harbourModel).box(harbourTar, -1.1, 0, 3, 1.1, 2.1, 0.16)), y.glowing("windows", windows))
}

func (y *harbourBuilder) buildQuay() {
	const level = 2
	wall := new(harbourModel).box(0x7b7480, 6, -1, -5, 54, level+0.7, 26).box(0xaaa09a, 6, level-0.3, -5, 54.5, 0.3, 26.5)
	bollards, cargo := new(harbourModel), new(harbourModel)
	for x := -19.0; x < 32; x += 5.5 {
		bollards.lathe(harbourIron, 6, x, 7.4, 0.22, level, 0.2, level+0.5, 0.34, level+0.6, 0.2, level+0.8)
	}
	cargo.box(harbourTimber, -8, level, 5, 1.4, 1.4, 1.4)
	cargo.box(0xc79a62, -6.4, level, 5.4, 1.1, 1.1, 1.1)
	cargo.box(0xc79a62, -7.9, level+1.4, 5, 1, 1, 1)
	for _, x := range []float64{7, 8.2, 15} {
		cargo.lathe(harbourTar, 8, x, 5.5, 0.42, level, 0.55, level+0.6, 0.42, level+1.2)
	}
	s := y.segment(quaySegment, "quay",
		y.primitive("wall", wall), y.primitive("bollards", bollards), y.primitive("cargo", cargo), list.Label(1))
	housePaints := []harbourPaint{
		0xe9b44c, 0xd8604c, 0xf0e4cf, 0x5b9bb5, 0xe58f65, 0x86ad84, 0xd98a9c, 0xe9b44c, 0xf0e4cf, 0x7f8fc4, 0xd8604c,
	}
	for i, paint := range housePaints {
		at := mgl64.Vec3{-16 + 6.3*float64(i), level, -2}
		tall := 1.05 + 0.22*harbourNoise(at, 7)
		if i >= 7 {
			at, tall = mgl64.Vec3{-10 + 9*float64(i-7), level, -12}, tall+0.45
		}
		pose := harbourPose(at[0], at[1], at[2]+0.6*harbourNoise(at, 5), 0)
		y.place(s, houseSegment, pose.Mul4(mgl64.Scale3D(1, tall, 1)), paint)
	}
	y.add(s, list.Label(2))
	for _, x := range []float64{-19.5, -10.5, 4, 12.5, 22} {
		y.place(s, lampSegment, harbourPose(x, level, 6, 0), 0)
	}
	y.add(s, list.Label(3))
	trees := []mgl64.Vec3{
		{-18, 2, -10}, {-16, 2, -15}, {-6, 8, -28}, {2, 10.5, -34},
		{9, 10, -30}, {17, 9, -33}, {28, 2, -4}, {27, 3, -13},
	}
	for i, at := range trees {
		y.place(s, treeSegment, harbourPose(at[0], at[1], at[2], float64(i)), [2]harbourPaint{0x2f6b4f, 0x3d7d52}[i%2])
	}
}

func (y *harbourBuilder) buildJetty() {
	const planks, pitch = 20, 0.95
	deck, piles := new(harbourModel), new(harbourModel)
	for i := range planks {
		z := pitch * float64(i)
		deck.box([3]harbourPaint{harbourTimber, 0xa27648, 0xba8e5c}[i*i%5%3], 0, 1.3, z, 3.4, 0.2, pitch-0.08)
		if i%4 == 3 {
			piles.lathe(harbourTar, 6, -1.75, z, 0.24, -1, 0.22, 2.2).lathe(harbourTar, 6, 1.75, z, 0.24, -1, 0.22, 2.2)
		}
	}
	s := y.segment(jettySegment, "jetty", y.primitive("deck", deck), y.primitive("piles", piles))
	y.place(s, lampSegment, harbourPose(1, 1.5, pitch*(planks-1), 0), 0)
}
