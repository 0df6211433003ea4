package scenes

import (
	"github.com/go-gl/mathgl/mgl64"

	list "github.com/vkpick/vkpick/scene/displaylist"
)

// harbourHull returns a hull in the caller's colour with a white strake. Its bow points along +x.
func harbourHull(length, width, height float64) (hull, deck *harbourModel) {
	ring := func(level, spread float64) harbourRing {
		var r harbourRing
		plan := [][2]float64{{-0.5, 0.36}, {-0.15, 0.5}, {0.22, 0.42}, {0.5, 0}, {0.22, -0.42}, {-0.15, -0.5}, {-0.5, -0.36}}
		for _, p := range plan {
			sheer := 1 + max(p[0], 0)*0.6
			r = append(r, mgl64.Vec3{p[0] * length * (0.6 + 0.4*spread), level * height * sheer, p[1] * width * spread})
		}
		return r
	}
	hull = new(harbourModel).skin(harbourInherit, ring(-0.5, 0.4), ring(0.78, 0.97)).
		skin(harbourWhite, ring(0.78, 0.97), ring(1, 1), ring(1, 0.88), ring(0.72, 0.86))
	floor := ring(0.72, 0.86)
	return hull, new(harbourModel).face(harbourTimber, floor[0], floor[1], floor[5], floor[6]).
		face(harbourTimber, floor[1], floor[2], floor[4], floor[5]).face(harbourTimber, floor[2:5]...)
}

func (y *harbourBuilder) buildVessels() {
	y.buildSailingBoat()
	y.buildTrawler()
	hull, deck := harbourHull(3.8, 1.7, 0.65)
	deck.box(harbourTar, -0.8, 0.5, 0, 0.35, 0.12, 1.4).box(harbourTar, 0.4, 0.5, 0, 0.35, 0.14, 1.3)
	y.segment(dinghySegment, "dinghy", y.primitive("hull", hull), y.primitive("deck", deck))
	float := new(harbourModel).lathe(harbourInherit, 8, 0, 0, 0.6, -0.5, 0.9, 0.1, 0.8, 0.45, 0.45, 0.5, 0.36, 1.1)
	float.lathe(harbourWhite, 8, 0, 0, 0.36, 1.1, 0.28, 1.6)
	float.lathe(harbourInherit, 8, 0, 0, 0.28, 1.6, 0.2, 2.1)
	y.segment(buoySegment, "buoy",
		y.primitive("float", float),
		y.glowing("light", new(harbourModel).lathe(harbourLamplight, 6, 0, 0, 0.12, 2.1, 0.24, 2.3, 0, 2.6)))
	wings := new(harbourModel)
	for _, side := range []float64{-1, 1} {
		front, back := mgl64.Vec3{0.3, 0.35, 0.6 * side}, mgl64.Vec3{-0.1, 0.35, 0.6 * side}
		wings.face(harbourInherit, mgl64.Vec3{0.45, 0, 0}, mgl64.Vec3{-0.4, 0, 0}, back, front)
		wings.face(harbourInherit, front, back, mgl64.Vec3{-0.2, 0.1, 1.4 * side})
	}
	y.segment(gullSegment, "gull", y.primitive("wings", wings))
}

func (y *harbourBuilder) buildSailingBoat() {
	hull, deck := harbourHull(8.5, 2.9, 1.05)
	head, tack, clew := mgl64.Vec3{0.6, 10.2, 0}, mgl64.Vec3{0.6, 2.2, 0}, mgl64.Vec3{-3.8, 2.3, 0.5}
	bow := mgl64.Vec3{4.2, 1.4, 0}
	sail := func(paint harbourPaint, a, b, c mgl64.Vec3) *harbourModel {
		belly := a.Add(b).Add(c).Mul(1.0 / 3).Add(mgl64.Vec3{0, 0, 0.6})
		return new(harbourModel).face(paint, a, b, belly).face(paint, b, c, belly).face(paint, c, a, belly)
	}
	floor, roof := harbourOblong(-0.6, 0.75, 0, 3, 1.6), harbourOblong(-0.8, 1.65, 0, 2.2, 1.3)
	pennant := []mgl64.Vec3{{0.65, 11, 0}, {-0.8, 10.75, 0.2}, {0.65, 10.4, 0}}
	y.segment(boatSegment, "boat", y.primitive("hull", hull), y.primitive("deck", deck),
		y.primitive("cabin", new(harbourModel).solid(harbourWhite, floor, roof)),
		list.Label(1),
		y.primitive("mast", new(harbourModel).lathe(harbourTar, 6, 0.7, 0, 0.14, 0.7, 0.08, 11)),
		y.primitive("mainsail", sail(0xfaf3e3, head, clew, tack)),
		y.primitive("jib", sail(0xf3d9b1, mgl64.Vec3{0.95, 9.2, 0}, mgl64.Vec3{1.1, 2, 0.5}, mgl64.Vec3{4, 1.8, 0})),
		y.primitive("pennant", new(harbourModel).face(harbourInherit, pennant...)),
		y.primitive("rigging", new(harbourModel).ropes(harbourIron, head, bow, clew, tack, clew, mgl64.Vec3{-4.1, 1.05, 0})))
}

func (y *harbourBuilder) buildTrawler() {
	hull, deck := harbourHull(9.5, 3.6, 1.45)
	wheelhouse := new(harbourModel).box(harbourWhite, -1.6, 1, 0, 2.8, 2.5, 2.1)
	wheelhouse.box(harbourInherit, -1.55, 3.5, 0, 3.3, 0.22, 2.5)
	wheelhouse.lathe(harbourIron, 8, -2.3, 0, 0.32, 3.7, 0.3, 4.8)
	windows := new(harbourModel).box(harbourLamplight, -0.2, 2.5, 0, 0.1, 0.7, 1.6).
		box(harbourLamplight, -0.95, 2.5, 0, 0.8, 0.7, 2.2).box(harbourLamplight, -2.15, 2.5, 0, 0.8, 0.7, 2.2)
	catch := new(harbourModel).box(0xe9b44c, 0.7, 1.05, 0.5, 1, 0.7, 0.8)
	catch.box(0x5b9bb5, 0.8, 1.05, -0.5, 0.9, 0.9, 0.8)
	mast := new(harbourModel).lathe(harbourTar, 6, 1.9, 0, 0.14, 1, 0.09, 6.4)
	mast.box(harbourTar, 1.9, 5.2, 0, 0.12, 0.12, 2.2)
	top, fore, aft := mgl64.Vec3{1.9, 6.3, 0}, mgl64.Vec3{4.7, 1.9, 0}, mgl64.Vec3{-0.2, 3.7, 0}
	y.segment(trawlerSegment, "trawler", y.primitive("hull", hull), y.primitive("deck", deck),
		y.primitive("wheelhouse", wheelhouse), y.glowing("windows", windows),
		y.primitive("catch", catch),
		list.Label(1),
		y.primitive("mast", mast),
		y.glowing("light", new(harbourModel).lathe(harbourLamplight, 6, 1.9, 0, 0.1, 6.4, 0.22, 6.6, 0, 6.85)),
		y.primitive("rigging", new(harbourModel).ropes(harbourIron, top, fore, top, aft)))
}
