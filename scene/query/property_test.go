package query_test

import (
	"cmp"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"github.com/vkpick/vkpick/scene"
	"github.com/vkpick/vkpick/scene/query"
)

// A plainBuilder follows the rules word for word, with no index and no checks.
type plainBuilder struct {
	query.Filter
	groups [][]result
	bounds []float64 // as each group began, and then as it is now
}

func above(a, b result) bool {
	if a.Element != (query.Element{}) {
		return a.Path == b.Path && a.Element == b.Element && a.Path != scene.Path{}
	}
	return a.Path.Contains(b.Path)
}

func (p *plainBuilder) put(r result) {
	last := len(p.groups) - 1
	p.groups[last] = slices.DeleteFunc(append(p.groups[last], r), func(m result) bool { return m.Range.Start > p.bounds[last+1] })
}

func (p *plainBuilder) add(r result) bool {
	group, bound := &p.groups[len(p.groups)-1], &p.bounds[len(p.groups)]
	if p.AnyOf != 0 && r.Type&p.AnyOf == 0 || p.Mask != 0 && r.Mask&p.Mask == 0 || r.Range.Start > *bound ||
		p.Distance != nil && (r.Range.End < p.Distance.Start || r.Range.Start > p.Distance.End) ||
		slices.ContainsFunc(*group, func(m result) bool { return above(r, m) }) {
		return false
	}
	*group = slices.DeleteFunc(*group, func(m result) bool { return above(m, r) })
	if p.Nearest {
		*bound = min(*bound, r.Range.End)
	}
	p.put(r)
	return true
}

func (p *plainBuilder) end() {
	last := len(p.groups) - 1
	members := p.groups[last]
	p.groups = p.groups[:last]
	all := result{Range: query.Range{Start: math.Inf(1), End: math.Inf(-1)}, Members: members}
	for _, m := range members {
		all.Type, all.Range = all.Type|m.Type, query.Range{Start: min(all.Range.Start, m.Range.Start), End: max(all.Range.End, m.Range.End)}
	}
	if len(members) == 0 || all.Type&p.AllOf != p.AllOf {
		p.bounds = p.bounds[:last+1]
		return
	}
	if p.bounds = slices.Delete(p.bounds, last, last+1); len(members) == 1 {
		all = members[0]
	}
	p.put(all)
}

func anyRange(random *rand.Rand) query.Range {
	start := float64(random.IntN(10))
	return query.Range{Start: start, End: start + float64(random.IntN(6))}
}

func anyFilter(random *rand.Rand) query.Filter {
	bits := func() int { return random.IntN(8) * random.IntN(2) }
	f := query.Filter{AnyOf: query.Type(bits()), AllOf: query.Type(bits()), Mask: uint64(bits()), Nearest: random.IntN(2) == 0}
	if random.IntN(3) == 0 {
		f.Distance = new(anyRange(random))
	}
	return f
}

// Every result is checked before each event, up to its own. One that a check has ever rejected
// must be one that the plain builder drops.
func TestBuilderFollowsTheRulesAndChecksNeverRejectWhatIsKept(t *testing.T) {
	named := family(t)
	paths := []scene.Path{{}}
	for _, name := range slices.Sorted(maps.Keys(named)) {
		paths = append(paths, named[name])
	}
	pruned := 0
	for seed := range uint64(3000) {
		random := rand.New(rand.NewPCG(seed, 1))
		filter, coming := anyFilter(random), make([]result, 14)
		for i := range coming {
			coming[i] = result{
				Value: strconv.Itoa(i), Type: 1 << random.IntN(3), Mask: 1 + random.Uint64N(7), Range: anyRange(random),
				Path: paths[random.IntN(len(paths))], Element: query.Element{Kind: scene.Kind(random.IntN(3))},
			}
		}
		b, rejected := query.NewBuilder[string](filter), map[string]bool{}
		plain := plainBuilder{filter, [][]result{nil}, []float64{math.Inf(1), math.Inf(1)}}
		for len(coming) > 0 || len(plain.groups) > 1 {
			for _, r := range coming {
				if open := b.Distance(); !b.CheckMask(r.Mask) || !b.CheckType(r.Type) || !b.CheckRange(r.Range) || r.Range.Start > open.End || r.Range.End < open.Start {
					rejected[r.Value] = true
				}
			}
			switch event := random.IntN(5); {
			case len(coming) == 0 || event == 0 && len(plain.groups) > 1:
				if plain.end(); b.End() != nil {
					t.Fatalf("seed %d: End failed", seed)
				}
			case event == 1:
				b.Begin()
				plain.groups, plain.bounds = append(plain.groups, nil), append(plain.bounds, plain.bounds[len(plain.groups)])
			default:
				r := coming[0]
				if kept := plain.add(r); b.Add(r) != kept || kept && rejected[r.Value] {
					t.Fatalf("seed %d: the rules keep %v: %t; a check rejected it: %t", seed, r, kept, rejected[r.Value])
				}
				coming = coming[1:]
			}
		}
		slices.SortStableFunc(plain.groups[0], func(x, y result) int {
			return cmp.Or(cmp.Compare(x.Range.Start, y.Range.Start), cmp.Compare(x.Range.End, y.Range.End))
		})
		if got, err := b.Results(); err != nil || text(got) != text(plain.groups[0]) {
			t.Fatalf("seed %d: got [%s], %v; want [%s]", seed, text(got), err, text(plain.groups[0]))
		}
		pruned += len(rejected)
	}
	if pruned == 0 {
		t.Error("no check rejected anything")
	}
}
