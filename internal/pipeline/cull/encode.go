package cull

import (
	"fmt"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/vkpick/vkpick/internal/device/gpu"
	"github.com/vkpick/vkpick/internal/device/residency"
	"github.com/vkpick/vkpick/internal/device/script"
	"github.com/vkpick/vkpick/internal/model/pick"
	"github.com/vkpick/vkpick/internal/model/spatial"
	"github.com/vkpick/vkpick/internal/pipeline/lent"
	"github.com/vkpick/vkpick/internal/pipeline/viewblock"
	"github.com/vkpick/vkpick/internal/pipeline/visibility"
)

// The jobs of a batch are in a segment of the input that fits one binding. It starts with the
// region's grid, if the through pass needs that, and holds each context and list of exceptions once.
//
//	a job      its first thread, the number of its first slice, its table, and its context
//	           the address of its chunk and how many slices that has, or zeros for a table of items
//	a context  the transform to eye space
//	           the first ordinal (two words), the number of the piece's first primitive, and flags
//	           the cutout's address, and where the exceptions are and how many
//	           the part's origin, as two sets of float32 to be added
const (
	jobWords     = 8
	contextWords = residency.TransformWords + 16
)

// An inputPos is a position in a segment of the script's input.
type inputPos struct {
	segment int // counted from 1
	at      uint32
}

// A jobEncoder holds a culler's jobs, and writes them for the device.
type jobEncoder struct {
	jobs            []job
	order           []uint64
	spare           []uint64 // for sorting order
	batchKeys       []batchKey
	batchKeyNumbers map[batchKey]int32
	chosen          []*job
	occluders       []*job
	rounds          []Round

	segment, segmentAt int
	segmentPart        int    // the part of the script that the segment is in
	gridSide           uint32 // 0 if the segment has no grid
	batch              Batch
	pending            []uint32 // the jobs of the batch
	unpacker           lent.Unpacker
}

func (e *jobEncoder) dropJobs() {
	clear(e.jobs)
	clear(e.batchKeys)
	clear(e.batchKeyNumbers)
	e.pending = e.pending[:0]
	e.jobs = e.jobs[:0]
	e.order = e.order[:0]
	e.batchKeys = e.batchKeys[:0]
	e.batch = Batch{}
	e.unpacker.Reset()
}

// A Pass says where the device's culling is recorded, and for which step.
type Pass struct {
	Script    *script.Script
	Device    *gpu.Device
	Lists     *Lists
	Numbering Numbering
	Canvas    visibility.Canvas
	Purpose   Purpose
	// Small is the length in pixels up to which the compute rasteriser can take every primitive.
	Small float64
	// Splits says that the step can draw a batch's large faces in several passes.
	Splits bool
	// TestCost is what the through pass adds to the cost of each cluster: see script.Spend.
	TestCost int
	// Pause, if set, is called before each batch. It may run the script so far, and start another part.
	Pause func() error
}

// GridSide returns the cells along each side of the grid in Batch.Outline.
func (c *Culler) GridSide() uint32 { return c.gridSide }

// Cull has the device cull a round, in as many batches as that takes. It calls consume after each,
// to add the commands that read its list.
func (c *Culler) Cull(p *Pass, round Round, consume func(*Batch)) error {
	b, most, mostClusters := &c.batch, script.RangeWords(p.Device), p.Lists.clusters[script.Bit(p.Purpose != Visible)]
	for i, j := range round.jobs {
		k, of := &c.batchKeys[j.batchKey], &c.contexts[j.visit.context]
		for first := 0; first < j.Slices; {
			if b.Slices == 0 {
				if err := c.open(p, k, of); err != nil {
					return err
				}
			}
			count, clusters := min(j.Slices-first, p.Lists.slices-b.Slices), j.Clusters
			if clusters > mostClusters-b.Clusters {
				count = min(count, (mostClusters-b.Clusters)/j.Fullest)
			}
			sliceCost := (j.cost + p.TestCost*j.Clusters) / j.Slices
			whole, inPasses := b.affordable(sliceCost, p.Device), 0
			if p.Splits {
				inPasses = b.splittable(j, p.Device)
			}
			count = min(count, max(whole, inPasses))
			full := c.segmentWords(p.Script)+c.growth(of) > most || !c.hasRoomFor(j.visit.lent)
			if count == 0 || full || b.Slices > 0 && p.Script.HalfFull() {
				c.dispatch(p, k, consume)
				continue
			}
			c.appendJob(p.Script, j, k, first)
			first += count
			b.Slices += count
			b.Clusters += min(clusters, count*j.Fullest)
			b.cost += sliceCost * count
			b.dearest = max(b.dearest, j.clusterCost())
			b.splits = b.splits || count > whole
			b.Trims = b.Trims || j.visit.vast && k.Class.Arity() == 3
			b.AllSmall = b.AllSmall && j.longestPixels() <= p.Small
			b.Reach = b.Reach.Union(j.reach)
			b.Coarse = b.Coarse || j.coarse()
		}
		if i+1 == len(round.jobs) || round.jobs[i+1].batchKey != j.batchKey {
			c.dispatch(p, k, consume)
		}
	}
	return nil
}

func (c *Culler) segmentWords(s *script.Script) int {
	return len(s.Input) - c.segmentAt + len(c.pending)
}

// growth returns the most that a job adds to the segment.
func (c *Culler) growth(of *context) int {
	words := jobWords + contextWords + 8
	if of.exceptions >= 0 && c.exceptions[of.exceptions].segment != c.segment {
		words += c.exceptions[of.exceptions].end - c.exceptions[of.exceptions].first
	}
	return words
}

// open starts a batch, in a segment that has room for its first job.
func (c *Culler) open(p *Pass, k *batchKey, of *context) error {
	s, most := p.Script, script.RangeWords(p.Device)
	if p.Pause != nil {
		if err := p.Pause(); err != nil {
			return err
		}
	}
	noSegment := c.segment == 0 || c.segmentPart != s.Part
	lacksOutline := p.Purpose.tests() && c.gridSide == 0
	if noSegment || lacksOutline || c.segmentWords(s)+c.growth(of) > most {
		c.segment++
		c.segmentAt, c.segmentPart = s.Align(), s.Part
		c.gridSide = 0
		if p.Purpose.tests() {
			s.Input, c.gridSide = viewblock.AppendGrid(s.Input, c.Aperture, most/4)
		}
		if words := c.segmentWords(s) + c.growth(of); words > most {
			return fmt.Errorf("the overrides of one node take %d bytes, more than the device can bind", 4*words)
		}
	}
	c.batch = Batch{
		Class: k.Class, Geometry: k.Geometry.Range(), Cutouts: k.Cutouts.Range(),
		Sections: c.Cuts(), AllSmall: true,
	}
	return nil
}

func (c *Culler) appendJob(s *script.Script, j *job, k *batchKey, first int) {
	v, table := j.visit, j.table
	var geometry, cutout uint32
	switch {
	case v.chunk != nil:
		geometry, cutout = v.chunk.At/4, v.chunk.CutoutAt()
	case k.lentGeometry:
		geometry, cutout = c.unpacker.Place(v.lent.primitives), v.lent.primitives.Source.CutoutAt()
	}
	if k.lentObjects {
		table = c.unpacker.Place(v.lent.instances)
	}
	of := &c.contexts[v.context]
	if of.segment != c.segment {
		c.appendContext(s, of, cutout)
	}
	c.pending = append(c.pending, uint32(c.batch.Slices), uint32(first), table, of.at/4)
	c.pending = append(c.pending, geometry, uint32(j.objectSlices), 0, 0)
}

// here pads the input to a multiple of 4 words, and returns the position of its end.
func (c *Culler) here(s *script.Script) inputPos {
	s.Input = script.Pad(s.Input, 4)
	return inputPos{c.segment, uint32(len(s.Input) - c.segmentAt)}
}

func (c *Culler) appendContext(s *script.Script, of *context, cutout uint32) {
	var except exceptions
	if of.exceptions >= 0 {
		e := &c.exceptions[of.exceptions]
		if e.segment != c.segment {
			e.inputPos = c.here(s)
			s.Input = append(s.Input, c.excepted[e.first:e.end]...)
		}
		except = *e
	}
	toEye := of.toEye
	toEye[2].W -= c.DepthOrigin()
	of.inputPos = c.here(s)
	s.Input = residency.AppendTransform(s.Input, &toEye)
	s.Input = append(s.Input, uint32(of.ordinal), uint32(of.ordinal>>32), of.first, uint32(of.flags))
	s.Input = append(s.Input, cutout, except.at, uint32(except.end-except.first), 0)
	high := spatial.Widen(mgl32.Vec3{float32(of.origin[0]), float32(of.origin[1]), float32(of.origin[2])})
	low := of.origin.Sub(high)
	s.Input = script.AppendFloats(s.Input, high[0], high[1], high[2], 0, low[0], low[1], low[2], 0)
}

// push is the block Push of cull.comp.
type push struct {
	canvas                                visibility.Canvas
	list                                  List
	mask, ordinals                        [2]uint32
	jobs, jobCount, slices, primitiveBits uint32
	skipped, cleared, toggled             residency.Flags
	gridSide, wants, layer                uint32
}

func halves(n uint64) [2]uint32 { return [2]uint32{uint32(n), uint32(n >> 32)} }

func (c *Culler) dispatch(p *Pass, k *batchKey, consume func(*Batch)) {
	s, b, f := p.Script, &c.batch, c.search.Filter
	s.Enter(script.Culling)
	unpacked := p.Lists.place(b, p.Purpose, c.unpacker.Words())
	constants := push{
		canvas: p.Canvas, list: b.List, mask: halves(f.Mask), ordinals: halves(p.Numbering.Ordinals),
		jobs: c.here(s).at / 4, jobCount: uint32(len(c.pending) / jobWords),
		slices: uint32(b.Slices), primitiveBits: uint32(p.Numbering.PrimitiveBits),
		skipped:  residency.Translucent.If(f.SkipTranslucent) | residency.Blocks.If(p.Purpose.tests()),
		cleared:  residency.OneSided.If(f.Cull != pick.CullMaterial),
		toggled:  residency.OneSided.If(f.Cull == pick.CullBack) | residency.Clockwise.If(c.Lens.Clockwise),
		gridSide: c.gridSide,
		wants:    script.Bit(c.search.Inside)<<spatial.Inside | script.Bit(c.search.Outside)<<spatial.Outside,
	}
	purpose := p.Purpose
	if purpose == Visible && b.Class.IsWireframe() {
		purpose, constants.layer = wireframe, visibility.Layout{Layered: true}.Key(b.Class)[1]
	}
	s.Input = append(s.Input, c.pending...)
	c.pending = c.pending[:0]
	b.Outline = s.Given(c.segmentAt)
	objects := k.objects.Range()
	if unpacked.Words > 0 {
		c.unpacker.Unpack(c.search.Lent.Pass, unpacked)
	}
	if k.lentGeometry {
		b.Geometry = unpacked
	}
	if k.lentObjects {
		objects = unpacked
	}
	s.Spend(b.split(p.Device))
	specialisation := script.Constants{uint32(purpose), script.Bit(c.Cuts()), uint32(p.Device.Tuning.Lanes)}
	s.Dispatch(&script.Call{
		Program: script.Program{Shader: "cull/cull", Constants: specialisation},
		Buffers: [4]script.Range{b.Memory, b.Geometry, objects, b.Outline}, Push: script.PushOf(&constants),
	}, script.Groups(b.Slices, script.Threads), 1)
	consume(b)
	*b = Batch{}
}
