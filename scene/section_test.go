package scene_test

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/internal/dev/solids"
	"github.com/vkpick/vkpick/scene"
)

func sectionsOf(t *testing.T, path scene.Path, clip ...mgl64.Vec4) []scene.Section {
	t.Helper()
	all, err := path.Sections(clip...)
	if err != nil {
		t.Fatal(err)
	}
	return all
}

// winding returns how often a solid wraps round a point, by the solid angles of its triangles.
func winding(s solids.Solid, p mgl64.Vec3) (turns float64) {
	for _, t := range s {
		a, b, c := t[0].Sub(p).Normalize(), t[1].Sub(p).Normalize(), t[2].Sub(p).Normalize()
		turns += math.Atan2(a.Dot(b.Cross(c)), 1+a.Dot(b)+b.Dot(c)+c.Dot(a)) / (2 * math.Pi)
	}
	return turns
}

// covers counts the triangles that hold a point of their plane, and whose fronts look along a normal.
func covers(triangles [][3]mgl64.Vec3, p, normal mgl64.Vec3) (n int) {
	for _, t := range triangles {
		left := func(a, b mgl64.Vec3) bool { return b.Sub(a).Cross(p.Sub(a)).Dot(normal) > 0 }
		if left(t[0], t[1]) && left(t[1], t[2]) && left(t[2], t[0]) {
			n++
		}
	}
	return n
}

func TestCapsCoverJustWhatIsInsideTheSolids(t *testing.T) {
	inside := 0
	for seed := range uint64(100) {
		random := rand.New(rand.NewPCG(seed, 2))
		hollow := slices.Concat(solids.Box(3, 3, 3), solids.Box(1, 2, 1).Moved(mgl64.Scale3D(-1, 1, 1)))
		parts := []solids.Solid{hollow.Moved(anyTurn(random)), solids.Washer(2, 1, 1, 16).Moved(anyTurn(random)), solids.RoundedSlab(4, 2, 1, 0.5, 3).Moved(anyTurn(random))}
		solid, given := slices.Concat(parts...), slices.Concat(parts[0], damaged(parts[1], random), parts[2])
		place := anyTurn(random).Mul4(mgl64.Scale3D(1.2, float64(seed%2)*2-1, 0.8))
		var clip []mgl64.Vec4
		for range 1 + seed%3 {
			clip = append(clip, anyDirection(random).Vec4(random.Float64()))
		}
		sections := sectionsOf(t, itemOf(t, place, given.Soup(random)), clip...)
		for i, plane := range clip {
			var own scene.Section
			if at := slices.IndexFunc(sections, func(s scene.Section) bool { return s.Cap.Index == i }); at >= 0 {
				own = sections[at]
			}
			away, enclosed := plane.Vec3().Mul(-1), 0.0
			for _, line := range own.Outlines {
				for n, to := range line[1:] {
					enclosed += line[n].Cross(to).Dot(away) / 2
				}
			}
			expectClose(t, "what the outlines enclose", enclosed, own.Area)
			for range 60 {
				p, want := anyDirection(random).Mul(3*random.Float64()), 0
				p = p.Add(away.Mul(plane.Dot(p.Vec4(1))))
				removed := slices.ContainsFunc(clip, func(other mgl64.Vec4) bool { return other.Dot(p.Vec4(1)) < -1e-9 })
				if !removed && winding(solid, mgl64.TransformCoordinate(p, place.Inv())) > 0.5 {
					want, inside = 1, inside+1
				}
				if got := covers(own.Triangles, p, away); got != want {
					t.Fatalf("seed %d, plane %d: %d triangles cover %v, want %d", seed, i, got, p, want)
				}
			}
		}
	}
	if inside < 2000 {
		t.Errorf("only %d points were inside", inside)
	}
}

func TestWhatGetsACap(t *testing.T) {
	box, level := solids.Box(2, 3, 2), mgl64.Vec4{0, 0, -1, 0.5}
	beside := box.Moved(mgl64.Translate3D(2, 0, 0))
	for name, c := range map[string]struct {
		parts []scene.Part
		area  float64
	}{
		"a box":                       {[]scene.Part{box.Part()}, 6},
		"one without a lid":           {[]scene.Part{box[:len(box)-1].Part()}, 6},
		"one without a side":          {[]scene.Part{box[2:].Part()}, 0},
		"one that is inside out":      {[]scene.Part{box.Moved(mgl64.Scale3D(-1, 1, 1)).Part()}, 6},
		"one of three materials":      {[]scene.Part{box[:3].Part(), box[3:8].Part(), box[8:].Part()}, 6},
		"two that share a side":       {[]scene.Part{slices.Concat(box, beside).Part()}, 12},
		"the same one twice":          {[]scene.Part{slices.Concat(box, box).Part()}, 6},
		"two that overlap in a plane": {[]scene.Part{slices.Concat(box, box.Moved(mgl64.Translate3D(1, 0, 0))).Part()}, 9},
	} {
		sections := sectionsOf(t, itemOf(t, mgl64.Ident4(), c.parts...), level)
		if len(sections) != 1 || len(sections[0].Outlines) != 1 || len(sections[0].Outlines[0]) != 4+int(min(c.area, 1)) {
			t.Errorf("%s has the sections %v, want one of a box", name, sections)
			continue
		}
		expectClose(t, "the area of "+name, sections[0].Area, c.area)
	}
}

func TestAnOpenPartInAnothersCapKeepsItsOutline(t *testing.T) {
	wide, open := solids.Box(4, 3, 2), solids.Box(2, 3, 2)[2:]
	sections := sectionsOf(t, itemOf(t, mgl64.Ident4(), wide.Part(), open.Part()), mgl64.Vec4{0, 0, -1, 0.5})
	if len(sections) != 2 || len(sections[1].Outlines) != 1 || len(sections[1].Outlines[0]) != 4 {
		t.Fatalf("the sections are %v, want a box and three sides", sections)
	}
	expectClose(t, "the area", sections[0].Area+sections[1].Area, 12)
}

func TestCutsHaveFeatures(t *testing.T) {
	washer := itemOf(t, mgl64.Ident4(), solids.Washer(3, 1, 2, 20).Part())
	if got := census(featuresOf(t, washer, 30, mgl64.Vec4{0, 0, 1, 0.3})); got != "1 plane 2 arc " {
		t.Errorf("a washer's cut has %s", got)
	}
	box := itemOf(t, mgl64.Ident4(), solids.Box(2, 2, 2).Part())
	if got := census(featuresOf(t, box, 30, mgl64.Vec4{0, 0, 1, 0}, mgl64.Vec4{1, 0, 0, 0})); got != "2 plane 7 line 6 point " {
		t.Errorf("a box cut twice has %s", got)
	}
}

// roundEdges returns the circles and ellipses of a cut by rising radius, and a census of all its features.
func roundEdges(t *testing.T, path scene.Path, plane mgl64.Vec4) ([]*scene.Feature, string) {
	t.Helper()
	all := featuresOf(t, path, 30, plane)
	round := slices.Concat(all[scene.FormArc], all[scene.FormEllipse])
	slices.SortFunc(round, func(a, b *scene.Feature) int { return cmp.Compare(a.Radius, b.Radius) })
	return round, census(all)
}

func TestACutOfARoundFaceIsACircleOrAnEllipse(t *testing.T) {
	tube, same, slanted := solids.Washer(2, 1, 20, 16), mgl64.Ident4(), mgl64.Vec4{0, math.Sqrt(3), -1, 0.5}
	// Its rims are turned against each other, so that the cut has no vertex on the cylinder.
	twisted := solids.Washer(2, 1, 20, 24).Mapped(func(p mgl64.Vec3) mgl64.Vec3 { return mgl64.Rotate3DZ(p[2] / 200).Mul3x1(p) })
	ball := solids.Turned(32, solids.Bend(0, 0, 5, -90, 90, 16))
	cone := solids.Turned(32, []mgl64.Vec3{{0, 0}, {4, 0}, {2, 4}, {0, 4}})
	wheel := solids.Turned(48, []mgl64.Vec3{{0, -1}}, solids.Bend(4, 0, 1, -90, 90, 12), []mgl64.Vec3{{0, 1}})
	for name, c := range map[string]struct {
		solid        solids.Solid
		place        mgl64.Mat4
		plane        mgl64.Vec4
		census       string
		centre       mgl64.Vec3 // of the largest
		minor, major float64
	}{
		"a tube at 60 degrees": {tube, same, slanted, "1 plane 2 ellipse ", mgl64.Vec3{0, 0, 0.5}, 2, 4},
		"a twisted tube":       {twisted, same, mgl64.Vec4{0, 0, -1, 1}, "1 plane 2 arc ", mgl64.Vec3{0, 0, 1}, 2, 0},
		"a stretched tube":     {tube, mgl64.Scale3D(3, -3, 0.5).Mul4(mgl64.Scale3D(1, 1, 8)), slanted, "1 plane 2 ellipse ", mgl64.Vec3{0, 0, 0.5}, 6, 12},
		"a squashed tube":      {tube, mgl64.Scale3D(1, 2, 1), mgl64.Vec4{0, 0, -1, 1}, "1 plane 2 ellipse ", mgl64.Vec3{0, 0, 1}, 2, 4},
		"a tube, lengthwise":   {tube, same, mgl64.Vec4{1, 0, 0, 0.1}, "1 plane 8 line 8 point ", mgl64.Vec3{}, 0, 0},
		"a ball":               {ball, same, mgl64.Vec4{-0.6, 0, -0.8, 3}, "1 plane 1 arc ", mgl64.Vec3{1.8, 0, 2.4}, 4, 0},
		"a cone":               {cone, same, mgl64.Vec4{0, 0, -1, 1}, "1 plane 1 arc ", mgl64.Vec3{0, 0, 1}, 3.5, 0},
		"a wheel":              {wheel, same, mgl64.Vec4{0, 0, -1, 0.6}, "1 plane 1 arc ", mgl64.Vec3{0, 0, 0.6}, 4.8, 0},
	} {
		round, got := roundEdges(t, itemOf(t, c.place, c.solid.Part()), c.plane)
		if got != c.census {
			t.Errorf("the cut of %s has %s", name, got)
		}
		for _, f := range round[max(len(round)-1, 0):] {
			off := f.Centre.Sub(c.centre).Len() + math.Abs(f.Radius-c.minor) + math.Abs(f.Major.Len()-c.major)
			if off > 1e-4 || f.Axis.Dot(c.plane.Vec3().Normalize()) > -0.9999 && f.Axis.Dot(c.plane.Vec3().Normalize()) < 0.9999 || f.Deviation > 0.03*c.minor {
				t.Errorf("%s: the %v at %v has the axis %v, the radii %g and %v, and is %g off", name, f.Form, f.Centre, f.Axis, f.Radius, f.Major, f.Deviation)
			}
		}
	}
	tyres, got := roundEdges(t, itemOf(t, same, wheel.Part()), mgl64.Vec4{0.1, 1, 0, 0})
	if got != "1 plane 2 line 2 arc 4 point " || math.Abs(tyres[0].Radius-1)+math.Abs(tyres[0].Centre.Len()-4) > 1e-4 {
		t.Errorf("a wheel cut through its axis has %s", got)
	}
}

// Saved selections hold these numbers. The release of version 1 gave the same.
func TestTheEdgesOfACutKeepTheirNumbers(t *testing.T) {
	both := slices.Concat(solids.Box(2, 4, 2), solids.RoundedSlab(4, 4, 2, 1, 6).Moved(mgl64.Translate3D(6, 1, 0)))
	path, level := itemOf(t, mgl64.Ident4(), both.Part()), mgl64.Vec4{0, 0, -1, 0.5}
	if _, got := roundEdges(t, path, level); got != "1 plane 8 line 4 arc 12 point " {
		t.Errorf("the cut has %s", got)
	}
	for index, centre := range []mgl64.Vec3{{6, 1, 0.5}, {1, 0, 0.5}, {0, 2, 0.5}, {-1, 0, 0.5}, {0, -2, 0.5}} {
		f, err := scene.Item{Path: path, Kind: scene.KindEdge, Index: index, Crease: 30, Cut: true}.Feature(level)
		if err != nil || f.Centre.Sub(centre).Len() > 1e-5 {
			t.Errorf("edge %d is %+v: %v", index, f, err)
		}
	}
}
