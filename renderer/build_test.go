package renderer_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/renderer"
	"github.com/vkpick/vkpick/scene"
	"github.com/vkpick/vkpick/scene/query"
)

// stackedCards has cards 10 apart, from 80 to 110 away. Only the wide one has no edge or vertex
// in the query's region.
func stackedCards(t *testing.T) (*drawingBoard, renderer.Query) {
	b := newDrawingBoard(t)
	b.add(scene.Spec{Name: "far", Mesh: b.mesh(b.card(100, -10, 9)), Mask: 1})
	b.add(scene.Spec{Name: "wide", Mesh: b.mesh(b.card(60, 20, 99)), Mask: 2})
	b.add(scene.Spec{Name: "near", Mesh: b.mesh(b.card(100, 10, 5)), Mask: 4})
	b.add(scene.Spec{Name: "middle", Mesh: b.mesh(b.card(100, 0, 7)), Mask: 3})
	q := renderer.Rect(90, 90, 110, 110)
	q.Through, q.ByPrimitive, q.Target = true, true, scene.TargetAny
	return b, q
}

func (b *drawingBoard) built(q renderer.Query, f query.Filter) ([]query.Result[renderer.Hit], renderer.Stats) {
	b.Helper()
	builder := query.NewBuilder[renderer.Hit](f)
	stats, err := b.Build(b.view, q, builder)
	results, resultsErr := builder.Results()
	b.check(err, resultsErr)
	return results, stats
}

func builtObjects(results []query.Result[renderer.Hit]) string {
	var names []string
	for _, r := range results {
		if r.Members != nil {
			r = r.Members[0]
		}
		names = append(names, r.Value.Path.Name())
	}
	return strings.Join(names, " ")
}

func TestBuildFindsObjectsWithAFaceAndAnEdgeNearestFirst(t *testing.T) {
	b, q := stackedCards(t)
	for nearest, want := range map[bool]string{false: "near middle far", true: "near"} {
		if results, _ := b.built(q, query.Filter{AllOf: query.TypeFace | query.TypeEdge, Nearest: nearest}); builtObjects(results) != want {
			t.Errorf("Nearest %t: %q, want %q", nearest, builtObjects(results), want)
		}
	}
	if results, _ := b.built(renderer.Rect(0, 0, 200, 200), query.Filter{}); len(results) != 1 || results[0].Type != query.TypeObject || results[0].Range.Start != 80 {
		t.Error(results)
	}
	if results, _ := b.built(renderer.Batch([]mgl64.Vec2{{50, 50}, {51, 50}}), query.Filter{}); len(results) != 1 {
		t.Error(results)
	}
	if _, err := b.Build(b.view, q, nil); !errors.Is(err, renderer.ErrInvalidQuery) {
		t.Error(err)
	}
}

func TestAFilterForFacesTakesARegionByPrimitive(t *testing.T) {
	b, q := stackedCards(t)
	q.ByPrimitive = false
	for _, f := range []query.Filter{{AnyOf: query.TypeFace}, {AllOf: query.TypeFace}} {
		if results, _ := b.built(q, f); builtObjects(results) != "wide near middle far" {
			t.Errorf("%+v keeps %q", f, builtObjects(results))
		}
	}
}

func TestBuildersChecksGiveTheGPULess(t *testing.T) {
	b, _ := stackedCards(t)
	// What a filter leaves out hides nothing, so more of the other cards may be drawn. This is in view
	// unless it is left out itself.
	speck := scene.Part{Shape: scene.Points, Positions: slices.Repeat([]mgl32.Vec3{{180, 20, 30}}, 200)}
	b.add(scene.Spec{Name: "specks", Mesh: b.mesh(speck), Mask: 4})
	q := renderer.Rect(0, 0, 200, 200)
	q.ByPrimitive, q.Target = true, scene.TargetAny
	_, all := b.built(q, query.Filter{})
	for want, f := range map[string]query.Filter{
		"middle far": {Mask: 1}, "middle": {Distance: &query.Range{Start: 95, End: 100}}, "wide": {AnyOf: query.TypeFace}, "": {AnyOf: query.TypeUser},
	} {
		if results, stats := b.built(q, f); builtObjects(results) != want || stats.Drawn >= all.Drawn {
			t.Errorf("%+v gives %q, want %q; it drew %d of %d", f, builtObjects(results), want, stats.Drawn, all.Drawn)
		}
	}
}

func TestNarrowingLosesNoThroughHit(t *testing.T) {
	b, q := stackedCards(t)
	random := rand.New(rand.NewPCG(4, 4))
	for range 40 {
		start := float64(70 + 10*random.IntN(4))
		f := query.Filter{AnyOf: query.Type(random.IntN(8) << 1), Mask: random.Uint64N(8), Distance: &query.Range{Start: start, End: start + float64(10*random.IntN(4))}}
		q.Mask, q.Target = random.Uint64N(8), []scene.Target{scene.TargetAny, scene.TargetAny, scene.TargetFace, scene.TargetEdge}[random.IntN(4)]
		var got, want []string
		element := func(h renderer.Hit) string { return fmt.Sprint(h.Path, h.Kind, h.Index) }
		results, _ := b.built(q, f)
		for _, r := range results {
			if r.Members == nil {
				got = append(got, element(r.Value))
			}
			for _, m := range r.Members {
				got = append(got, element(m.Value))
			}
		}
		whole, err := b.Select(b.view, q)
		b.check(err)
		for h := range whole.Hits() {
			if (f.AnyOf == 0 || f.AnyOf&(1<<h.Kind) != 0) && (f.Mask == 0 || f.Mask&h.Mask != 0) && h.Distance >= start && h.Distance <= f.Distance.End {
				want = append(want, element(h))
			}
		}
		slices.Sort(got)
		if slices.Sort(want); !slices.Equal(got, want) {
			t.Errorf("%+v in %v, mask %d, target %s: %v, want %v", f, *f.Distance, q.Mask, q.Target, got, want)
		}
	}
}
