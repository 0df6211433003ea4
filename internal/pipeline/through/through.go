// Package through tests the primitives of draw lists against the region by their exact geometry, without
// depth. It also finds the primitives that are too small to own a pixel, and yet not hidden.
package through

import (
	"cmp"

	"github.com/vkpick/vkpick/internal/device/script"
	"github.com/vkpick/vkpick/internal/model/spatial"
	"github.com/vkpick/vkpick/internal/pipeline/cull"
	"github.com/vkpick/vkpick/internal/pipeline/lent"
	"github.com/vkpick/vkpick/internal/pipeline/visibility"
)

// A Test says what to find out about the primitives of a list.
type Test struct {
	GridSide uint32 // of the batch's grid
	// With Subpixel, a primitive touches the region only if it covers no pixel centre, and is not behind the biased
	// depths in Canvas.
	Subpixel bool
	Canvas   visibility.Canvas
	// Touches and Leaves say which of the two masks of a Verdict are wanted.
	Touches, Leaves bool
	// ByObject says that only one primitive of each object need be reported for each mask.
	ByObject bool
	Lanes    int
	// Lent, unless nil, is asked for the primitives that touch the region, and with FetchLeaving for those that leave it.
	Lent         *lent.Pass
	FetchLeaving bool
}

// A Verdict is the result for up to 32 primitives. Bit i of each mask is for the primitive ID - i.
type Verdict struct {
	ID              uint64
	Touches, Leaves uint32 // the primitives with a point inside the region, and with a point outside it
}

const (
	// touches and leaves are TOUCHES and LEAVES in verdict.glsl.
	touches, leaves = 1, 2
	// mostFans is the most triangles in the fan of an outline that the ring of polygon.glsl holds.
	mostFans = 16
	// cuttingIterations bounds the loop iterations of through.glsl before it comes to the region.
	cuttingIterations = 2000
)

// verdictWords is the size of a Verdict in the answer.
const verdictWords = 4

// Verdicts collects the verdicts of one query. It keeps its memory from one query to the next.
type Verdicts struct {
	answers []answer
	cutouts bool
	pages   []page
}

type answer struct{ count, verdicts script.Range }

// Reset forgets the last query.
func (v *Verdicts) Reset() { *v = Verdicts{answers: v.answers[:0], pages: v.pages[:0]} }

// SetRegion writes the region into the script's input, in bindings of at most mostWords. Every Test but that of
// Subpixel reads it, so in a script that runs in parts it must come before the input is shared.
func (v *Verdicts) SetRegion(s *script.Script, r *spatial.Region, mostWords int) {
	v.pages = appendPages(v.pages[:0], s, r, mostWords)
}

// HasCutouts reports whether any of the primitives that are tested may have a cutout, which the pass ignores.
func (v *Verdicts) HasCutouts() bool { return v.cutouts }

// push is the block Push of verdict.glsl.
type push struct {
	canvas             visibility.Canvas
	list               cull.List
	gridSide, lastPage uint32
	undecided          uint32
	decisive, settling uint32
	firstFan, endFan   uint32
	rows               [2]uint32
}

// Test adds the tests of a batch that the device has just culled: a quick test of each primitive's corners,
// and then an exact test of the primitives that are still undecided.
func (v *Verdicts) Test(s *script.Script, b *cull.Batch, t *Test) {
	masks, maskWords := 4*int(b.List.Large), 2*b.Clusters // two for each entry
	constants := push{
		canvas: t.Canvas, list: b.List, gridSide: t.GridSide,
		undecided: uint32(masks + maskWords), decisive: touches,
	}
	if t.Leaves {
		constants.decisive = leaves
	}
	if t.Subpixel && t.byObject(b) {
		constants.settling = touches
	}
	s.Enter(script.Testing)
	s.Fill(b.Memory.Part(masks, maskWords), 0)
	v.glance(s, b, t, constants)
	if t.Subpixel {
		s.DispatchIndirect(callOf(script.Program{Shader: "through/subpixel"}, b, constants), b.LargeGroups())
	} else {
		v.testExactly(s, b, constants)
	}
	v.answers = append(v.answers, t.collect(s, b))
	v.cutouts = v.cutouts || b.Cutouts.Words > 0
}

// Collect is Test for a batch whose boxes have decided all: see cull.Near.
func (v *Verdicts) Collect(s *script.Script, b *cull.Batch, l *lent.Pass) {
	t := Test{Touches: true, Lent: l}
	v.answers = append(v.answers, t.collect(s, b))
}

// byObject reports whether one primitive can stand for its object. The host tests cutouts, so a batch that has any must
// report every primitive.
func (t *Test) byObject(b *cull.Batch) bool { return t.ByObject && b.Cutouts.Words == 0 }

func callOf(program script.Program, b *cull.Batch, constants push) *script.Call {
	return &script.Call{
		Program: program,
		Buffers: [4]script.Range{b.Memory, b.Geometry, 3: b.Outline},
		Push:    script.PushOf(&constants),
	}
}

func (v *Verdicts) glance(s *script.Script, b *cull.Batch, t *Test, constants push) {
	program := script.Program{
		Shader:    "through/glance",
		Constants: script.Constants{0, script.Bit(b.Sections), uint32(t.Lanes)},
	}
	given := b.Outline
	switch {
	case t.Subpixel:
		program.Shader = "through/specks"
	case v.hasOneBitmapTable():
		program.Shader, given = "through/pixels", v.pages[0].words
		constants.rows[1] = v.pages[len(v.pages)-1].rows[1]
	}
	call := callOf(program, b, constants)
	call.Buffers[3] = given
	s.DispatchIndirect(call, b.EntryGroups())
}

func (v *Verdicts) hasOneBitmapTable() bool {
	return v.pages[0].shape == spatial.Bitmap && v.pages[0].words == v.pages[len(v.pages)-1].words
}

// testExactly takes a dispatch for each page of the region. If a page has very many edges, each dispatch tests only a
// few triangles of each fan, and all are repeated.
func (v *Verdicts) testExactly(s *script.Script, b *cull.Batch, constants push) {
	atOnce := fansAtOnce(v.pages)
	for first := uint32(1); first <= mostFans; first += atOnce {
		constants.firstFan, constants.endFan = first, first+atOnce
		for i, p := range v.pages {
			constants.lastPage, constants.rows = script.Bit(i == len(v.pages)-1), p.rows
			program := script.Program{Shader: "through/through", Constants: script.Constants{uint32(p.shape)}}
			call := callOf(program, b, constants)
			call.Buffers[3] = cmp.Or(p.words, b.Outline)
			s.DispatchIndirect(call, b.LargeGroups())
		}
	}
}

// collect packs the verdicts into the answer.
func (t *Test) collect(s *script.Script, b *cull.Batch) answer {
	byObject, most := t.byObject(b), b.Clusters
	if byObject {
		most = min(most, 2*b.Slices)
	}
	a := answer{b.Found(), s.Answer(verdictWords * most)}
	s.Dispatch(&script.Call{
		Program: script.Program{Shader: "through/collect"},
		Buffers: [4]script.Range{b.Memory, b.Geometry, 3: a.verdicts},
		Push: script.PushOf(&struct {
			list                              cull.List
			touches, leaves, slices, byObject uint32
		}{b.List, -script.Bit(t.Touches), -script.Bit(t.Leaves), uint32(b.Slices), script.Bit(byObject)}),
	}, script.Groups(b.Slices, script.Threads), 1)
	found := lent.Findings{
		Records: a.verdicts, Stride: verdictWords, High: 1, Masks: [2]uint32{2, 2 + script.Bit(t.FetchLeaving)},
		Count: b.Memory, CountAt: b.FoundAt(),
	}
	t.Lent.Want(&found)
	return a
}

// Read calls take with each verdict that is not empty, in no order, and returns how many words
// it read.
func (v *Verdicts) Read(words []uint32, take func(Verdict)) (read int, err error) {
	for _, a := range v.answers {
		n := int(a.count.Of(words)[0]) * verdictWords
		if n > a.verdicts.Words {
			return read, script.ErrGarbage
		}
		for all := a.verdicts.Of(words)[:n]; len(all) > 0; all = all[verdictWords:] {
			take(Verdict{uint64(all[1])<<32 | uint64(all[0]), all[2], all[3]})
		}
		read += 1 + n
	}
	return read, nil
}
