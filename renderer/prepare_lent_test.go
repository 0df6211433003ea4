package renderer_test

import (
	"math/rand/v2"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/internal/dev/gputest"
	"github.com/vkpick/vkpick/pickpass"
	"github.com/vkpick/vkpick/renderer"
	"github.com/vkpick/vkpick/scene"
	"github.com/vkpick/vkpick/vk"
)

// lendAtRandom adds parts and instances of any form round the origin, and returns all that it added.
func (g *rig) lendAtRandom(d *dice) *scene.Set {
	add := func(part scene.Part, instances *scene.InstanceBuffer) {
		sure(g.scene.Add(scene.Spec{Mesh: sure(scene.NewMesh(part)), InstanceBuffer: instances}))
	}
	for _, primitives := range []int{5, 2000} {
		p := d.lendPart(g, &storedFormats[d.IntN(len(storedFormats))], primitives)
		d.rewrite(p, g.scene)
		add(p.lent, nil)
	}
	m := g.lendMatrices(scene.Columns4x4, anyOf(d, 2, 2000), 0, 64, 15)
	m.Tracked = d.oneIn(2)
	for i := range m.Count {
		m.put(i, mgl64.Translate3D(d.within(3).Elem()))
	}
	add(panel(0, 0, 0.1, 0.1, 0), &m.InstanceBuffer)
	return whole(g.scene.Root())
}

func TestAfterPrepareLentBuffersCompileNothing(t *testing.T) {
	spy := gputest.Watch(t)
	for seed := *firstSeed; seed < *firstSeed+max(*seedCount/6, 1); seed++ {
		g, d := coldRig(t), &dice{Rand: rand.New(rand.NewPCG(seed, 50))}
		g.view = sure(scene.Camera{Eye: mgl64.Vec3{0, 0, 12}}.View(flatPort))
		all := g.lendAtRandom(d)
		options := anyOf(d, nil, []option{radius(3), target(scene.TargetAny)}, []option{through, byPrimitive})
		queries := []renderer.Query{asking(renderer.At(50, 50), options...), wholeView, renderer.Rect(48, 48, 51, 51)}
		const format = vk.FormatR8G8B8A8Unorm
		g.check(g.Prepare(t.Context(), renderer.PrepareOptions{Queries: queries, Outlines: []uint32{uint32(format), 0}}))
		before, hits := pipelinesMade(spy), 0
		for range 2 {
			for _, q := range queries {
				hits += sure(g.Select(g.view, q)).Len()
			}
			g.outline(format, all)
			sure(g.ReadOutlines(g.view, pickpass.Options{}, pickpass.Highlight{Set: all}))
		}
		if compiled := pipelinesMade(spy) - before; compiled != 0 || hits == 0 {
			t.Errorf("-seed %d: %d pipelines were compiled, for %d hits", seed, compiled, hits)
		}
	}
}

func TestPrepareBoundsATrackedBuffer(t *testing.T) {
	g := newRig(t)
	ground := sheet(60, 2)
	g.lend(&ground, 200)
	ground.Buffer.Tracked = true
	g.add("ground", ground)
	g.check(g.Prepare(t.Context(), renderer.PrepareOptions{Queries: []renderer.Query{renderer.At(0, 0)}}))
	first, second := g.run(renderer.At(50, 50)), g.run(renderer.At(50, 50))
	if a, b := first.Stats(), second.Stats(); first.Len() != 1 || a.BytesRead != b.BytesRead || a.BytesUploaded != 0 {
		t.Errorf("the first click has %d hits and took %+v, and the second %+v", first.Len(), a, b)
	}
}
