package residency_test

import (
	"math"
	"slices"
	"testing"

	"github.com/vkpick/vkpick/internal/dev/gputest"
	"github.com/vkpick/vkpick/internal/dev/steptest"
	"github.com/vkpick/vkpick/internal/device/gpu"
	"github.com/vkpick/vkpick/internal/device/residency"
	"github.com/vkpick/vkpick/internal/device/script"
)

// A query is a script that loads some chunks, and then copies their first words to its answer.
type query struct {
	script   script.Script
	delivery residency.Delivery
	starts   []script.Range
}

// chunksOf adds a sheet of n by n squares at a distance, and returns its chunks.
func chunksOf(r *steptest.Rig, n int, z float32) (chunks []*residency.Chunk) {
	node := r.Add(steptest.Sheet(n, 0, 64, z))
	r.Reading(func() {
		for part := range r.Stage.Parts() {
			if part.Box.Min[2]+float32(part.Origin[2]) != z {
				continue
			}
			tree := &part.Drawn.Clusters().Tree
			for _, subtree := range tree.AppendCut(nil, tree.Root(), r.Store.ChunkSize()) {
				chunks = append(chunks, r.Store.Chunk(part.Drawn, subtree))
			}
		}
	})
	if len(chunks) == 0 {
		r.Fatalf("%v has no chunks", node)
	}
	return chunks
}

// plan writes a query, while those from oldest on are in flight.
func plan(r *steptest.Rig, oldest uint64, chunks ...*residency.Chunk) *query {
	q := new(query)
	q.script.Reset()
	q.script.Input = make([]uint32, script.ViewWords)
	r.Reading(func() {
		r.Store.Begin(oldest)
		for _, c := range chunks {
			r.Store.Ask(nil, c)
		}
		r.Check(r.Store.Load(&q.script, &q.delivery))
	})
	for _, c := range chunks {
		q.starts = append(q.starts, q.script.Answer(residency.SliceWords))
		q.script.Copy(q.starts[len(q.starts)-1], c.Page.Range().Part(int(c.At), residency.SliceWords))
	}
	r.Store.Hold()
	return q
}

// run runs a query, and returns what it has copied.
func (q *query) run(r *steptest.Rig) (words []uint32) {
	r.Script, r.Delivery = q.script, q.delivery
	answer := r.Run()
	for _, start := range q.starts {
		words = append(words, start.Of(answer)...)
	}
	return words
}

const noneInFlight = math.MaxUint64

var eitherMemory = map[string]gpu.Profile{"unified": {}, "discrete": gputest.Discrete}

func TestASceneThatArrivesInPiecesLiesOnOnePage(t *testing.T) {
	for name, profile := range eitherMemory {
		t.Run(name, func(t *testing.T) {
			r := steptest.New(t, profile)
			var all []*residency.Chunk
			var want []uint32
			for i, n := range []int{20, 150, 30, 250} {
				piece := chunksOf(r, n, float32(5+i))
				all = append(all, piece...)
				want = append(want, plan(r, noneInFlight, piece...).run(r)...)
			}
			q := plan(r, noneInFlight, all...)
			if !slices.Equal(q.run(r), want) || q.delivery.Bytes != 0 {
				t.Errorf("the chunks have changed, or %d bytes of them were sent again", q.delivery.Bytes)
			}
			// A page is at most one binding long, which on SwiftShader holds only some of this scene.
			full := all[0].Page.Range().Words == script.RangeWords(r.GPU)
			if !full && slices.ContainsFunc(all, func(c *residency.Chunk) bool { return c.Page != all[0].Page }) {
				t.Errorf("the chunks lie on several pages, though the first has %d words", all[0].Page.Range().Words)
			}
		})
	}
}

func TestQueriesRunInAnyOrderWhileAPageGrows(t *testing.T) {
	// 0 is planned before the page grows, 1 grows it, and 2 fills a gap in its old part. Some never run.
	orders := [][]int{{0, 1, 2}, {2, 1, 0}, {1, 0, 2}, {2, 0, 1}, {2, 1}, {0, 2}, {1}, {0}, {}}
	for name, profile := range eitherMemory {
		t.Run(name, func(t *testing.T) {
			r := steptest.New(t, profile)
			pieces := [][]*residency.Chunk{chunksOf(r, 3, 5), chunksOf(r, 160, 6), chunksOf(r, 4, 7), chunksOf(r, 5, 8)}
			want := make([][]uint32, len(pieces))
			for i, piece := range pieces {
				want[i] = plan(r, noneInFlight, piece...).run(r)
			}
			for _, order := range orders {
				r.Reading(func() { r.Store.Begin(noneInFlight) })
				r.Store.EvictAll()
				resident := pieces[3]
				plan(r, noneInFlight, resident...).run(r)
				var queries []*query
				for _, piece := range pieces[:3] {
					queries = append(queries, plan(r, 1, slices.Concat(piece, resident)...))
				}
				for _, i := range order {
					if !slices.Equal(queries[i].run(r), slices.Concat(want[i], want[3])) {
						t.Errorf("in the order %v, query %d read wrong words", order, i)
					}
				}
				if !slices.Equal(plan(r, noneInFlight, slices.Concat(pieces...)...).run(r), slices.Concat(want...)) {
					t.Errorf("after the order %v, a query read wrong words", order)
				}
			}
		})
	}
}

func TestAPageThatHasGrownShrinksAgain(t *testing.T) {
	for name, profile := range eitherMemory {
		t.Run(name, func(t *testing.T) {
			r := steptest.New(t, profile)
			r.Add(steptest.Sheet(3, 0, 64, 5))
			uploaded(r)
			large := r.Add(steptest.Sheet(300, 0, 64, 6))
			sent := uint64(uploaded(r))
			held := r.GPU.Allocated()
			r.Check(large.Remove())
			uploaded(r)
			if left := r.GPU.Allocated(); left > held-sent/2 {
				t.Errorf("%d bytes were held with a mesh of %d, and %d without it", held, sent, left)
			}
		})
	}
}
