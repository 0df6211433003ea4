package cull

import (
	"cmp"
	"image"

	"github.com/vkpick/vkpick/internal/device/gpu"
	"github.com/vkpick/vkpick/internal/device/residency"
	"github.com/vkpick/vkpick/internal/device/script"
)

// A draw list has the same form whether the host or the device has made it. Each line below is four words:
//
//	a record  the three rows of a transform to eye space
//	          the point that positions are measured from, and flags
//	          the ID of the set's first position (two words), the cutout's address, and half the width
//	          what the through pass needs of a slice: see record.glsl
//	an entry  its record <<6 | how many primitives it has, the address of their data, the position of
//	          the first, and a mask of those for the render pass
//	an item   of the large list: an entry's ID (two words), the entry, and how many primitives the
//	          list has up to and including it. See VAST in layout.glsl
const (
	vastItem, vastPieces = 1 << 31, 4

	recordWords = 24
	entryWords  = 4
	// ItemWords is the size of an item. A list that the device makes has room for two large lists, to
	// sort from one to the other.
	ItemWords = 4
	// testWords is what an entry needs in the through pass, in place of items: two masks, and room for each of its
	// primitives on the list of undecided ones.
	testWords = 2 + residency.ClusterSize
)

// The counters of a list, as in layout.glsl.
const (
	entryGroups  = 0
	largeGroups  = 4
	largeCount   = 7
	drawArgs     = 8
	mergeGroups  = 12
	primitives   = 20
	found        = 21
	counterWords = 24
)

// A List is the struct of layout.glsl that says where a draw list's parts are.
type List struct{ Counters, Records, Entries, Large uint32 }

// A Batch is a draw list whose primitives one pipeline can draw.
type Batch struct {
	Class residency.Class
	List  List
	// Memory holds the list. If the device makes the list, Memory starts with the visibility buffer.
	Memory            script.Range
	Geometry, Cutouts script.Range
	// Sections says that there are section planes, or a range of distances.
	Sections bool
	// Trims says that a triangle may reach beyond the guard band.
	Trims bool
	// AllSmall says that no primitive is longer than Pass.Small, and so there is no large list.
	AllSmall bool
	// Coarse says that some of the jobs that the device culls are mostly of large faces.
	Coarse bool
	// Reach holds the pixels of the tile that the primitives may cover.
	Reach image.Rectangle
	// Masks, unless 0, is the offset of a word for each entry, with a bit set for each primitive to draw.
	Masks uint32

	// Primitives is how many primitives a list that the host made draws. They are all on the large list.
	Primitives int

	// Slices is how many slices the device culls, and Clusters the most entries that it can list.
	Slices, Clusters int
	// Passes is how many render passes share the large list, so that each fits a submission.
	Passes int
	// Outline holds the region as the through pass reads it.
	Outline  script.Range
	counters script.Range // the counters' copy in the answer
	cost     int
	dearest  int  // the highest cost of any cluster
	splits   bool // it costs more than one command may
}

// affordable returns how many more slices of some cost the batch can take. An empty one takes at least one.
func (b *Batch) affordable(sliceCost int, g *gpu.Device) int {
	slices := max(script.MostPerCommand(g)-b.cost, 0) / max(sliceCost, 1)
	if b.Slices == 0 {
		return max(slices, 1)
	}
	return slices
}

// mostPasses bounds Batch.Passes.
const mostPasses = 64

// splittable returns how many more slices of a job the batch can take if its large faces are drawn in several passes.
// That spares each pass its own list and its copies. Any cluster may end up in any pass, so each counts as the dearest.
func (b *Batch) splittable(j *job, g *gpu.Device) int {
	if b.AllSmall || !b.Coarse {
		return 0
	}
	most := script.MostPerCommand(g)
	each := max(b.dearest, j.clusterCost()) / mostPasses
	return max(most/max(each, coarseCost*script.ClusterCost)-b.Clusters, 0) / j.Fullest
}

// split sets Passes, and returns the cost of all but those passes.
func (b *Batch) split(g *gpu.Device) int {
	b.Passes = 1
	if !b.splits {
		return b.cost
	}
	b.Passes = min(script.Groups(b.Clusters*b.dearest, script.MostPerCommand(g)), b.Clusters)
	return b.Clusters * coarseCost * script.ClusterCost
}

// PassCost returns what each pass adds to the cost of a batch that splits.
func (b *Batch) PassCost() int {
	if !b.splits {
		return 0
	}
	return b.Clusters * b.dearest / b.Passes
}

func (b *Batch) counter(at, words int) script.Range {
	return b.Memory.Part(int(b.List.Counters)+at, words)
}

// SpareWords returns the offset of the second large list, which is free until the first is sorted.
func (b *Batch) SpareWords() uint32 { return 4*b.List.Large + uint32(ItemWords*b.Clusters) }

// EntryGroups returns the arguments of a dispatch with Tuning.Lanes threads for each entry.
func (b *Batch) EntryGroups() script.Range { return b.counter(entryGroups, 3) }

// LargeGroups returns the arguments of a dispatch over the large list, or over the through pass's undecided primitives.
func (b *Batch) LargeGroups() script.Range { return b.counter(largeGroups, 3) }

// DrawArgs returns the arguments of the indirect draw of the large list, once it is sorted.
func (b *Batch) DrawArgs() script.Range { return b.counter(drawArgs, 4) }

// MergeGroups returns the arguments of a dispatch over the pixels that this draw may reach.
func (b *Batch) MergeGroups() script.Range { return b.counter(mergeGroups, 3) }

// Found returns the word of the answer in which collect.comp counts its results.
func (b *Batch) Found() script.Range { return b.counters.Part(found, 1) }

// FoundAt returns where in Memory that count is made.
func (b *Batch) FoundAt() uint32 { return b.List.Counters + found }

// Lists gives the batches of a query their working memory, one after another.
type Lists struct {
	// Within, unless 0, is the most working memory that the lists reach into, in words. Otherwise they fill a binding.
	Within int
	// Unpacked is the most words that a batch takes ahead of its list, for what it reads of the engine's buffers. Call
	// MoveTo after setting it.
	Unpacked int

	script *script.Script
	ring   script.Range // of counters, which are cleared, and copied to the answer, many at a time
	copy   script.Range
	used   int // sets of counters taken from the ring
	// These two are indexed by 0 for the rasterisers and 1 for the through pass.
	counterCopies [2][]script.Range
	clusters      [2]int // the most clusters in a batch
	slices        int
}

// Start begins a query whose working memory is free from the word from onward.
func (l *Lists) Start(s *script.Script, g *gpu.Device, from int) {
	l.script = s
	l.used, l.Unpacked = 0, 0
	l.counterCopies = [2][]script.Range{l.counterCopies[0][:0], l.counterCopies[1][:0]}
	l.MoveTo(g, from)
}

// MoveTo places the query's later lists in working memory from the word from onward.
func (l *Lists) MoveTo(g *gpu.Device, from int) {
	l.Finish()
	words := cmp.Or(l.Within, script.RangeWords(g))
	l.ring = script.Work(from, script.AlignUp(counterWords*min(words/1024, 32), script.Alignment))
	room, groups := (words-l.ring.End()-l.Unpacked)/2, g.Limits.WorkgroupCount
	l.slices = min(room/recordWords, groups*script.Threads, g.Tuning.BatchSize/4)
	l.clusters = [2]int{
		min(room/(entryWords+2*ItemWords), groups*script.Threads/g.Tuning.Lanes, g.Tuning.BatchSize),
		min(room/(entryWords+testWords), groups*script.Threads/residency.ClusterSize, g.Tuning.BatchSize/4),
	}
}

// Spare returns the offset of the working memory that is free between batches.
func (l *Lists) Spare() int { return l.ring.End() }

// End returns where the largest batch would end.
func (l *Lists) End() int {
	drawn, tested := (entryWords+2*ItemWords)*l.clusters[0], (entryWords+testWords)*l.clusters[1]
	return l.Spare() + l.Unpacked + recordWords*l.slices + max(drawn, tested) + 4
}

// place lays out a batch's list, with counters of its own that are zero. It returns room for some words that the
// batch unpacks.
func (l *Lists) place(b *Batch, purpose Purpose, unpacked int) script.Range {
	if (l.used+1)*counterWords > l.ring.Words {
		l.Finish()
	}
	if l.used == 0 {
		l.script.Fill(l.ring, 0)
		l.copy = l.script.Answer(l.ring.Words)
	}
	b.counters = l.copy.Part(l.used*counterWords, counterWords)
	counterCopies := &l.counterCopies[script.Bit(purpose != Visible)]
	*counterCopies = append(*counterCopies, b.counters)
	records := l.Spare() + unpacked
	entries := records + recordWords*b.Slices
	large := entries + entryWords*b.Clusters
	b.List = List{uint32(l.ring.At + l.used*counterWords), uint32(records / 4), uint32(entries / 4), uint32(large / 4)}
	switch {
	case purpose != Visible:
		b.Memory = script.Work(0, script.AlignUp(large+testWords*b.Clusters, 4))
	case b.AllSmall:
		b.Memory = script.Work(0, large)
	default:
		b.Memory = script.Work(0, large+2*ItemWords*b.Clusters)
	}
	l.used++
	return script.Work(l.Spare(), unpacked)
}

// Finish copies the counters to the answer. It must follow the last batch of each part of the script.
func (l *Lists) Finish() {
	if l.used > 0 {
		l.script.Copy(l.copy, l.ring.Part(0, l.used*counterWords))
	}
	l.used = 0
}

// Totals returns how many primitives the device listed for the rasterisers, and for the through pass.
func (l *Lists) Totals(answer []uint32) (drawn, tested int) {
	var totals [2]int
	for i, counterCopies := range l.counterCopies {
		for _, counters := range counterCopies {
			totals[i] += int(counters.Of(answer)[primitives])
		}
	}
	return totals[0], totals[1]
}
