package scene_test

import (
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
