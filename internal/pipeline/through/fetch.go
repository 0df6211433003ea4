package through

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/vkpick/vkpick/internal/device/gpu"
	"github.com/vkpick/vkpick/internal/device/residency"
	"github.com/vkpick/vkpick/internal/device/script"
	"github.com/vkpick/vkpick/internal/model/geom"
)

// A Fetcher reads positions back from the engine's buffers, so that the host can place hits on
// them. It keeps its memory from one query to the next.
type Fetcher struct{ fetches map[*geom.Buffer]fetch }

type fetch struct {
	answer    script.Range
	positions []mgl32.Vec3 // once they have been read
}

// Reset forgets the last query.
func (f *Fetcher) Reset() { clear(f.fetches) }

// Empty reports whether nothing is fetched.
func (f *Fetcher) Empty() bool { return len(f.fetches) == 0 }

// Fetch adds a dispatch that copies a buffer's positions to the answer, unless this query has one already.
func (f *Fetcher) Fetch(s *script.Script, g *gpu.Device, b *geom.Buffer) error {
	if _, ok := f.fetches[b]; ok {
		return nil
	}
	from, err := residency.BorrowedRange(b, script.StorageWords(g))
	if err != nil {
		return err
	}
	if f.fetches == nil {
		f.fetches = map[*geom.Buffer]fetch{}
	}
	to := s.Answer(3 * b.Count)
	f.fetches[b] = fetch{answer: to}
	constants := struct{ first, stride, count uint32 }{
		first: residency.BorrowedAddress(b, 0), stride: uint32(b.Stride / 4), count: uint32(b.Count),
	}
	s.Dispatch(&script.Call{
		Program: script.Program{Shader: "through/fetch"}, Buffers: [4]script.Range{2: from, 3: to},
		Push: script.PushOf(&constants),
	}, min(script.Groups(b.Count, script.Threads), g.Limits.WorkgroupCount), 1)
	return nil
}

// Read returns a buffer's positions, or nil if they were not fetched, and how many words it read.
func (f *Fetcher) Read(words []uint32, b *geom.Buffer) (positions []mgl32.Vec3, read int) {
	got, ok := f.fetches[b]
	if ok && got.positions == nil {
		got.positions, read = make([]mgl32.Vec3, b.Count), got.answer.Words
		for i, word := range got.answer.Of(words) {
			got.positions[i/3][i%3] = math.Float32frombits(word)
		}
		f.fetches[b] = got
	}
	return got.positions, read
}
