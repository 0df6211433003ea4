package renderer_test

import (
	"flag"
	"math/rand/v2"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/internal/dev/solids"
	"github.com/vkpick/vkpick/internal/model/geom"
	"github.com/vkpick/vkpick/renderer"
	"github.com/vkpick/vkpick/scene"
	"github.com/vkpick/vkpick/scene/load"
)

var (
	cadModel  = flag.String("model", "", "a `file`, with y up, for the CAD benchmarks to use in place of 2,500 washers")
	cadHeight = flag.Float64("height", 0, "the y at which the CAD benchmarks cut")
)

// newWorkshop frames the model, from above and to one side.
func newWorkshop(b *testing.B) *yard {
	y := &yard{scene: scene.New(), random: rand.New(rand.NewPCG(1, 2))}
	if *cadModel != "" {
		y.scene = sure(load.File(*cadModel, load.Options{})).Scene
	}
	for i := 0; i < 2500 && *cadModel == ""; i++ {
		lying := solids.Washer(0.45, 0.2, 0.5, 48).Moved(mgl64.HomogRotate3DX(mgl64.DegToRad(80)))
		y.add(sure(scene.NewMesh(lying.Part())), mgl64.Vec3{float64(i % 50), 0, float64(i / 50)})
	}
	y.view = sure(scene.Camera{Eye: mgl64.Vec3{1, 1, 1}}.Framing(sure(y.scene.Bounds()), fullHD).View(fullHD))
	y.Renderer = sure(renderer.New(y.scene, renderer.Options{}))
	b.Cleanup(func() { succeed(y.Close()) })
	return y
}

// onModel returns a reading that is the mean time of clicks, with some options, at points where the model is.
func (y *yard) onModel(options ...option) func() float64 {
	var queries []renderer.Query
	for y.random = rand.New(rand.NewPCG(1, 2)); len(queries) < 300; {
		if q := renderer.At(y.anywhere().Elem()); sure(y.Select(y.view, q)).Len() > 0 {
			for _, set := range options {
				set(&q)
			}
			queries = append(queries, q)
		}
	}
	return func() float64 {
		return timed(func() {
			for _, q := range queries {
				y.pick(q)
			}
		}) / float64(len(queries))
	}
}

func BenchmarkCADQueries(b *testing.B) {
	y := newWorkshop(b)
	b.Run("snap", func(b *testing.B) {
		report(b, 5, y.onModel(snapping(
			renderer.SnapCorner, renderer.SnapIntersection, renderer.SnapMidpoint, renderer.SnapCentre, renderer.SnapEdge, renderer.SnapFace,
		), radius(8)), y.onModel(radius(4), ranked(renderer.RankDepth)))
	})
	cut, caps := clipped(mgl64.Vec4{0, -1, 0, *cadHeight}), func(q *renderer.Query) { q.Caps = true }
	b.Run("capped click", func(b *testing.B) { report(b, 2, y.onModel(cut, caps), y.onModel(cut)) })
	b.Run("capped view", func(b *testing.B) {
		all := func(capped option) func() float64 {
			q := renderer.Rect(0, 0, 1920, 1080)
			cut(&q)
			capped(&q)
			return usual(1, func() { sure(y.Select(y.view, q)) })
		}
		report(b, 2, all(caps), all(plain))
	})
}

func BenchmarkCADDerivingOverIndexing(b *testing.B) {
	for name, p := range map[string]scene.Part{"ball": ball(mgl64.Vec3{}, 1), "flat-shaded washer": solids.Washer(2, 1, 1, 20_000).Part()} {
		after := func(do func(*geom.Part)) func() float64 {
			return func() float64 {
				part := sure(geom.NewPart(geom.Source{Positions: p.Positions, Indices: p.Indices}))
				return timed(func() { do(part) })
			}
		}
		b.Run(name, func(b *testing.B) {
			report(b, 15, after(func(p *geom.Part) { p.Features(scene.DefaultCrease).Edges() }), after(func(p *geom.Part) { p.Drawn.Clusters() }))
		})
	}
}
