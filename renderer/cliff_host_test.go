package renderer_test

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/renderer"
	"github.com/vkpick/vkpick/scene"
)

var yardMiddle = mgl64.Vec3{yardSide / 2, yardSide / 2, 0}

// limitYards make the scenes on which a Limit is timed.
var limitYards = []struct {
	name  string
	build func(*testing.B) *yard
}{
	{"ball", func(b *testing.B) *yard {
		part := ball(yardMiddle, 80)
		ids := make([]uint32, len(part.Positions))
		for i := range ids {
			ids[i] = uint32(i / 708 / 100) // bands
		}
		part.FeatureIDs = []scene.FeatureIDSet{{IDs: ids}}
		return newYard(b, part)
	}},
	{"crates", func(b *testing.B) *yard { return newYard(b).withCrates() }},
	{"wall-face-on", func(b *testing.B) *yard { // all of whose triangles are equally far
		wall := sheet(707, 0)
		wall.Origin = yardMiddle.Sub(mgl64.Vec3{50, 50})
		y := newYard(b, wall)
		above := scene.Camera{Eye: yardMiddle.Add(mgl64.Vec3{2: 9}), Target: yardMiddle, Ortho: 120, Far: 99}
		y.view = sure(above.View(fullHD))
		return y
	}},
}

// BenchmarkCliffOfLimitInARectangle compares a through rectangle with and without a small Limit.
func BenchmarkCliffOfLimitInARectangle(b *testing.B) {
	ranged := func(q *renderer.Query) { q.MinDistance = 5 }
	for _, place := range limitYards {
		y := place.build(b)
		row := func(name string, options ...option) {
			rect := func(n int) func() float64 {
				q := asking(renderer.Rect(660, 240, 1260, 840), append(options, through, limit(n))...)
				return usual(1, func() { sure(y.Select(y.view, q)) })
			}
			b.Run(place.name+"/"+name, func(b *testing.B) { report(b, 3, rect(10), rect(0)) })
		}
		row("objects")
		row("elements", byPrimitive)
		row("window", window, byPrimitive)
		row("ranged", ranged)
		row("feature-ids", byFeatureID)
	}
}

// BenchmarkCliffOfLimitInAVolume compares a sphere or a box with and without a small Limit.
func BenchmarkCliffOfLimitInAVolume(b *testing.B) {
	centre, half := yardMiddle.Add(mgl64.Vec3{11, 7, 45}), mgl64.Vec3{40, 40, 50}
	for _, place := range limitYards {
		w := renderer.World{Scene: place.build(b).scene}
		row := func(name string, q renderer.Query, options ...option) {
			volume := func(n int) func() float64 {
				q := asking(q, append(options, limit(n))...)
				return usual(9, func() { sure(w.Select(q)) })
			}
			b.Run(place.name+"/"+name, func(b *testing.B) { report(b, 3, volume(10), volume(0)) })
		}
		sphere := renderer.Sphere(centre, 60)
		row("objects", sphere)
		row("elements", sphere, byPrimitive)
		row("window", sphere, window, byPrimitive)
		row("feature-ids", sphere, byFeatureID)
		row("box", renderer.Box(centre.Sub(half), centre.Add(half)), byPrimitive)
	}
}

// BenchmarkCliffOfLocate compares a sphere round nine large objects, with Locate, to a Nearest of each.
func BenchmarkCliffOfLocate(b *testing.B) {
	mesh, centre := sure(scene.NewMesh(ball(mgl64.Vec3{}, 10))), mgl64.Vec3{33, 28, 25}
	all, each := worldOf(), make([]renderer.World, 9)
	for i := range each {
		spec := scene.Spec{Mesh: mesh, Transform: mgl64.Translate3D(float64(i%3*30), float64(i/3*30), 0)}
		each[i] = worldOf()
		sure(each[i].Scene.Add(spec))
		sure(all.Scene.Add(spec))
	}
	q := renderer.Sphere(centre, 99)
	q.Locate = true
	report(b, 1.2, usual(9, func() { sure(all.Select(q)) }), usual(9, func() {
		for _, w := range each {
			sure(w.Select(renderer.Nearest(centre)))
		}
	}))
}

// BenchmarkCliffOfARareMask compares Nearest among 100,000 crates with a mask that ten of them have, and with none.
func BenchmarkCliffOfARareMask(b *testing.B) {
	const common, rare = 1, 2
	mesh, random := sure(scene.NewMesh(crate)), rand.New(rand.NewPCG(9, 10))
	maskOf := func(i int) uint64 {
		if i%10_007 == 99 {
			return rare
		}
		return common
	}
	nodes := func(blocks bool) *scene.Scene {
		s := scene.New()
		for i := range yardCrates {
			sure(s.Add(scene.Spec{Mesh: mesh, Transform: mgl64.Translate3D(placeOf(i).Elem()), Mask: maskOf(i), Blocks: blocks}))
		}
		return s
	}
	instances := func(usual uint64) *scene.Scene {
		s, spec := scene.New(), scene.Spec{Name: "crates", Mesh: mesh, Mask: usual}
		for i := range yardCrates {
			spec.Instances = append(spec.Instances, mgl64.Translate3D(placeOf(i).Elem()))
		}
		sure(s.Add(spec))
		for i := range yardCrates {
			if maskOf(i) != usual {
				succeed(sure(s.Lookup(fmt.Sprint("/crates#", i))).SetMask(maskOf(i)))
			}
		}
		return s
	}
	row := func(name string, s *scene.Scene) {
		nearest := func(mask uint64) func() float64 {
			return usual(99, func() {
				q := renderer.Nearest(placeOf(random.IntN(yardCrates)).Add(mgl64.Vec3{0.3, 0.4, 2}))
				q.Mask = mask
				sure(renderer.World{Scene: s}.Select(q))
			})
		}
		b.Run(name, func(b *testing.B) { report(b, 5, nearest(rare), nearest(0)) })
	}
	row("nodes", nodes(false))
	row("nodes-that-block", nodes(true))
	row("few-instances-overridden", instances(common))
	row("most-instances-overridden", instances(rare))
}

// A labelling is a scene of labels that are scattered above the yard.
type labelling struct {
	*yard
	move func() // one label, to anywhere
}

func newLabelling(b *testing.B, count int, screenSized, instanced bool) labelling {
	y, size := newYard(b), float32(1)
	if screenSized {
		size = 30
	}
	spec := scene.Spec{Mesh: sure(scene.NewMesh(panel(-size, 0, size, size/2, 0))), FacesEye: true, ScreenSized: screenSized}
	anywhere := func() mgl64.Mat4 {
		return mgl64.Translate3D(yardSide*y.random.Float64(), yardSide*y.random.Float64(), 20*y.random.Float64())
	}
	if instanced {
		for range count {
			spec.Instances = append(spec.Instances, anywhere())
		}
		n := sure(y.scene.Add(spec))
		return labelling{y, func() { succeed(n.SetInstance(y.random.IntN(count), anywhere())) }}
	}
	for range count {
		spec.Transform = anywhere()
		y.nodes = append(y.nodes, sure(y.scene.Add(spec)))
	}
	return labelling{y, func() { succeed(y.nodes[y.random.IntN(count)].SetTransform(anywhere())) }}
}

func (l labelling) ray() {
	to := mgl64.Vec3{yardSide * l.random.Float64(), yardSide * l.random.Float64()}
	from := yardMiddle.Add(mgl64.Vec3{0, -60, 200})
	_, _, err := renderer.World{Scene: l.scene, View: l.view}.Pick(renderer.Ray(from, to.Sub(from)))
	succeed(err)
}

// BenchmarkCliffOfLabels compares a click or a ray among 20,000 labels that face the eye with one among 200.
func BenchmarkCliffOfLabels(b *testing.B) {
	for _, kind := range []struct {
		name                   string
		screenSized, instanced bool
	}{{"nodes", false, false}, {"instances", false, true}, {"sized-nodes", true, false}, {"sized-instances", true, true}} {
		many := newLabelling(b, 20_000, kind.screenSized, kind.instanced)
		few := newLabelling(b, 200, kind.screenSized, kind.instanced)
		row := func(name string, step func(labelling)) {
			often := func(l labelling) func() float64 { // a sum, so that the rare rebuilds count
				return usual(1, func() {
					for range 1000 {
						step(l)
					}
				})
			}
			b.Run(kind.name+"/"+name, func(b *testing.B) { report(b, 10, often(many), often(few)) })
		}
		row("ray", labelling.ray)
		row("click", labelling.click)
		row("moving-camera", func(l labelling) {
			l.view = overYard(l.random.Float64(), fullHD)
			l.click()
		})
		row("moving-label", func(l labelling) {
			l.move()
			l.click()
		})
	}
}
