package query_test

import (
	"errors"
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/scene"
	"github.com/vkpick/vkpick/scene/query"
)

type result = query.Result[string]

// family returns the paths of N, of its children f and g, and of two instances of g.
func family(t testing.TB) map[string]scene.Path {
	s := scene.New()
	n, _ := s.Add(scene.Spec{Name: "N"})
	_, errF := n.Add(scene.Spec{Name: "f"})
	_, errG := n.Add(scene.Spec{Name: "g", Instances: make([]mgl64.Mat4, 2)})
	if err := errors.Join(errF, errG); err != nil {
		t.Fatal(err)
	}
	paths := map[string]scene.Path{}
	for name, text := range map[string]string{"N": "/N", "f": "/N/f", "g": "/N/g", "g0": "/N/g#0", "g1": "/N/g#1"} {
		paths[name], _ = s.Lookup(text)
	}
	return paths
}

// play runs events such as "( a[5,5] face )".
func play(t *testing.T, b *query.Builder[string], events string) {
	t.Helper()
	paths := family(t)
	for _, event := range strings.Fields(events) {
		switch event {
		case "(":
			b.Begin()
		case ")":
			if err := b.End(); err != nil {
				t.Fatal(err)
			}
		default:
			name, span, ranged := strings.Cut(event, "[")
			r := result{Value: name, Path: paths[name], Type: map[string]query.Type{"face": query.TypeFace, "edge": query.TypeEdge}[name]}
			if _, err := fmt.Sscanf(span, "%g,%g]", &r.Range.Start, &r.Range.End); ranged && err != nil {
				t.Fatal(err)
			}
			b.Add(r)
		}
	}
}

func text(results []result) string {
	var names []string
	for _, r := range results {
		if r.Members != nil {
			r.Value = "{" + text(r.Members) + "}"
		}
		names = append(names, r.Value)
	}
	return strings.Join(names, ",")
}

func TestExamples(t *testing.T) {
	const both = query.TypeFace | query.TypeEdge
	for _, c := range []struct {
		name         string
		filter       query.Filter
		events, want string
	}{
		{"T1", query.Filter{}, "( ( ) )", ""},
		{"T1", query.Filter{}, "( ( a ) )", "a"},
		{"T1", query.Filter{}, "( a[5,5] b[7,7] ) ( c[1,1] )", "c,{a,b}"},
		{"T2", query.Filter{}, "( N f )", "f"},
		{"T2", query.Filter{}, "( f N )", "f"},
		{"T2", query.Filter{}, "( f f )", "f"},
		{"T2", query.Filter{}, "( N f g )", "{f,g}"},
		{"T2", query.Filter{}, "( N ) ( f )", "N,f"},
		{"T3", query.Filter{Nearest: true}, "a[1,5] b[4,6] c[5,9] d[5.5,7]", "a,b,c"},
		{"T3", query.Filter{Nearest: true}, "a[1,5] b[4,6] c[5,9] d[5.5,7] e[2,3]", "a,e"},
		{"T4", query.Filter{AllOf: both}, "( face edge ) ( face )", "{face,edge}"},
		{"T4", query.Filter{AllOf: both}, "( ( face ) ( edge ) )", ""},
		{"T5", query.Filter{AllOf: both, Nearest: true}, "( face[1,1] ) ( face[5,5] edge[5,5] )", "{face,edge}"},
		{"instances", query.Filter{}, "g g0 g1 N", "g0,g1"},
		{"any of", query.Filter{AnyOf: query.TypeEdge}, "( face edge )", "edge"},
		{"distance", query.Filter{Distance: &query.Range{Start: 2, End: 4}}, "a[0,1.9] b[0,2] c[4,9] d[4.1,9]", "b,c"},
		{"stable", query.Filter{}, "a[1,3] b[1,2] c[1,2]", "b,c,a"},
	} {
		b := query.NewBuilder[string](c.filter)
		play(t, b, c.events)
		if results, err := b.Results(); err != nil || text(results) != c.want {
			t.Errorf("%s: %s gives [%s], %v; want [%s]", c.name, c.events, text(results), err, c.want)
		}
	}
}

func TestT3Checks(t *testing.T) {
	b := query.NewBuilder[string](query.Filter{Nearest: true})
	play(t, b, "a[1,5] b[4,6] c[5,9] d[5.5,7] e[2,3]")
	if !b.CheckRange(query.Range{Start: 3, End: 8}) || b.CheckRange(query.Range{Start: 3.1, End: 8}) || b.Distance().End != 3 {
		t.Errorf("the open range is %v", b.Distance())
	}
}

func TestChecksRejectWhatTheFilterWould(t *testing.T) {
	b := query.NewBuilder[string](query.Filter{AnyOf: query.TypeEdge, Mask: 6})
	if b.CheckType(query.TypeFace) || !b.CheckType(query.TypeFace|query.TypeEdge) || b.CheckMask(9) || !b.CheckMask(3) {
		t.Error("a check is wrong")
	}
}

func TestMisuseIsAnError(t *testing.T) {
	var b query.Builder[string]
	if err := b.End(); !errors.Is(err, query.ErrUnbalanced) {
		t.Error(err)
	}
	play(t, &b, "( a")
	if _, err := b.Results(); !errors.Is(err, query.ErrUnbalanced) {
		t.Error(err)
	}
	play(t, &b, ")")
	if results, err := b.Results(); err != nil || text(results) != "a" {
		t.Error(results, err)
	}
	b.Add(result{Range: query.Range{Start: math.NaN()}, Path: family(t)["f"]})
	if _, err := b.Results(); err == nil || !strings.Contains(err.Error(), "/N/f") {
		t.Error(err)
	}
	if _, err := query.NewBuilder[string](query.Filter{Distance: &query.Range{Start: 1}}).Results(); err == nil {
		t.Error("an empty Distance was taken")
	}
}

func BenchmarkAdd(b *testing.B) {
	path := family(b)["f"]
	var builder query.Builder[string]
	for i := 0; b.Loop(); i++ {
		builder.Add(result{Path: path, Element: query.Element{Kind: scene.KindFace, Index: i}})
	}
}
