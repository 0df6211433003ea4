package lent

import (
	"cmp"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/vkpick/vkpick/internal/device/residency"
	"github.com/vkpick/vkpick/internal/device/script"
	"github.com/vkpick/vkpick/internal/model/spatial"
)

const (
	// unitThreads and unitWords are the threads and the size of a Unit in unpack.comp.
	unitThreads, unitWords = residency.SliceSize, 8
	planeWords             = 16
)

// RoomWords returns the working memory that a batch may unpack into, where a binding has some words.
func RoomWords(bindingWords int) int { return min(bindingWords/8, 1<<22) &^ (script.Alignment - 1) }

// A Run is some consecutive items of a source: by their numbers within it, or if Sorted by their places in its order.
// The zero value is none.
type Run struct {
	Source       *Source
	First, Count int
	Sorted       bool
	// Within, unless nil, holds planes in the part's space. What is wholly beyond one of them does not matter.
	Within *[4]spatial.Row
}

// clusterSize returns the most primitives in each of the run's clusters.
func (r *Run) clusterSize() int {
	if r.Sorted || r.Source.Set == nil {
		return 1
	}
	return residency.ClusterSize
}

func (r *Run) unitSize() int { return unitThreads * r.clusterSize() }

// unitWords returns the room that a unit of some items takes, but for its slice's header.
func (r *Run) unitWords(items int) int {
	set, size := r.Source.Set, r.clusterSize()
	if set == nil {
		return residency.RowWords * items
	}
	clusters := script.Groups(items, size)
	if set.Arity == 1 {
		return clusters * (residency.ClusterWords + 4 + script.AlignUp(3*size, 4))
	}
	vertexWords := 4 << script.Bit(set.Cutout() != nil)
	return clusters*(residency.ClusterWords+script.AlignUp(size, 4)) + items*set.Arity*vertexWords
}

// Words returns at least the room that unpacking the run takes.
func (r *Run) Words() int {
	if r.Source == nil {
		return 0
	}
	whole, rest := r.Count/r.unitSize(), r.Count%r.unitSize()
	headers := script.Groups(r.Count, r.unitSize()) * (residency.SliceWords + unitWords)
	return whole*r.unitWords(r.unitSize()) + r.unitWords(rest) + headers + planeWords
}

// Cut yields the run in parts of at most some items and some words.
func (r Run) Cut(items, words int, yield func(Run)) {
	part := r
	part.Count = min(r.Count, items)
	for part.Count > 1 && part.Words() > words {
		part.Count = 1 << int(math.Log2(float64(part.Count-1)))
	}
	for size := part.Count; part.First < r.First+r.Count; part.First += size {
		part.Count = min(size, r.First+r.Count-part.First)
		yield(part)
	}
}

// Contents returns those of a run of primitives that lie within a box.
func (r *Run) Contents(box *spatial.Box) residency.Contents {
	clusters := script.Groups(r.Count, r.clusterSize())
	c := residency.Contents{
		Slices: script.Groups(clusters, unitThreads), Clusters: clusters, Fullest: min(clusters, unitThreads),
		HalfWidth: r.Source.Set.HalfWidth(),
	}
	if r.Source.Set.Arity > 1 {
		c.Longest = max(math.Sqrt(squaredDiagonal(*box)), math.SmallestNonzeroFloat32)
	}
	return c
}

// An Unpacker collects the runs of one batch, and lays them out. It keeps its memory from one batch to the next.
type Unpacker struct {
	at     map[Run]int // where each run starts, in words
	runs   []placedRun
	placed int // the words of all runs
	taken  int // with their units and planes
}

type placedRun struct {
	Run
	at int
}

// Words returns the room that the runs so far take.
func (u *Unpacker) Words() int { return u.taken }

// Growth returns how much room placing a run would add.
func (u *Unpacker) Growth(r Run) int {
	if _, placed := u.at[r]; placed {
		return 0
	}
	return r.Words()
}

// Place returns the address, in texels, of a run's first slice or row.
func (u *Unpacker) Place(r Run) uint32 {
	at, placed := u.at[r]
	if !placed {
		if u.at == nil {
			u.at = map[Run]int{}
		}
		at = u.placed
		u.at[r] = at
		u.runs = append(u.runs, placedRun{r, at})
		u.taken += r.Words()
		u.placed += r.Words() - planeWords - unitWords*script.Groups(r.Count, r.unitSize())
	}
	return uint32(at / 4)
}

// Reset forgets the runs.
func (u *Unpacker) Reset() {
	clear(u.at)
	clear(u.runs)
	u.runs, u.placed, u.taken = u.runs[:0], 0, 0
}

// unpackPush is the struct Step of unpack.comp.
type unpackPush struct {
	partLow   mgl32.Vec3
	units     uint32
	partHigh  mgl32.Vec3
	halfWidth float32
}

// Unpack adds the commands that lay out the runs in a range of Words words, and then forgets them.
func (u *Unpacker) Unpack(p *Pass, to script.Range) {
	s := p.script
	// The runs that one dispatch can take are brought together.
	slices.SortStableFunc(u.runs, func(a, b placedRun) int {
		return cmp.Or(a.Source.number-b.Source.number, int(script.Bit(a.Sorted))-int(script.Bit(b.Sorted)))
	})
	// The engine's buffers take the bindings that the input would need, so the units are copied behind the runs.
	input := s.Align()
	texel := func() uint32 { return uint32(u.placed+len(s.Input)-input) / 4 }
	planes := make([]uint32, len(u.runs))
	for i := range u.runs {
		if within := u.runs[i].Within; within != nil {
			planes[i] = texel()
			s.Input = appendPlanes(s.Input, within)
		}
	}
	units := texel()
	for i := range u.runs {
		s.Input = u.runs[i].appendUnits(s.Input, planes[i])
	}
	s.Copy(to.Part(u.placed, len(s.Input)-input), s.Given(input))
	for runs := u.runs; len(runs) > 0; {
		first, count := runs[0], 0
		for ; len(runs) > 0 && runs[0].Source == first.Source && runs[0].Sorted == first.Sorted; runs = runs[1:] {
			count += script.Groups(runs[0].Count, first.unitSize())
		}
		p.unpack(&first.Run, to, units, count)
		units += uint32(count * unitWords / 4)
	}
	u.Reset()
}

func appendPlanes(words []uint32, planes *[4]spatial.Row) []uint32 {
	for _, plane := range planes {
		plane = plane.Times(1 / cmp.Or(plane.Reach(1, 1, 1), 1))
		words = script.AppendFloats(words, plane.X, plane.Y, plane.Z, plane.W)
	}
	return words
}

func (r *placedRun) appendUnits(words []uint32, planes uint32) []uint32 {
	size, at := r.unitSize(), r.at
	units := script.Groups(r.Count, size)
	if r.Source.Set != nil {
		at += residency.SliceWords * units
	}
	for i := range units {
		count, slice := min(size, r.Count-i*size), r.at+residency.SliceWords*i
		words = append(words, uint32(r.First+i*size), uint32(count), uint32(at/4), uint32(slice/4), planes, 0, 0, 0)
		at += r.unitWords(count)
	}
	return words
}

// unpack runs some units that are all like those of one run.
func (p *Pass) unpack(like *Run, to script.Range, units uint32, count int) {
	s, push := like.Source, unpackPush{units: units}
	if s.Set != nil {
		push.partLow, push.partHigh, push.halfWidth = s.Set.Part.Box.Min, s.Set.Part.Box.Max, float32(s.Set.HalfWidth())
	}
	call := s.call("lent/unpack", script.Bit(like.Sorted), script.PushOf(&push))
	call.Buffers[0], call.Buffers[3] = to, s.kept
	p.run(&call, count*unitThreads, 2*like.clusterSize())
}
