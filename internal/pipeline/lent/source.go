package lent

import (
	"fmt"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/vkpick/vkpick/internal/device/gpu"
	"github.com/vkpick/vkpick/internal/device/residency"
	"github.com/vkpick/vkpick/internal/device/script"
	"github.com/vkpick/vkpick/internal/model/geom"
)

// A Source is some primitives or instances in the engine's buffers, as one query has them.
type Source struct {
	*residency.Lent
	// Tested counts the primitives, of all objects, that the through pass may find with the source's items.
	Tested int

	number  int // in the order in which the query came to it
	reached bool
	// kept holds the marks and then the order. If the query has no bounds, it holds only marks of its own making.
	kept     script.Range
	fit      fitting
	requests requests
}

// A Pass is all that one query does with the engine's buffers. It keeps its memory from one query to the next.
//
// The walks call Source and Reach. Then come Start, the other passes with their calls of Want, Fetch, and Read.
type Pass struct {
	script  *script.Script
	gpu     *gpu.Device
	sources map[*residency.Lent]*Source
	reached []*Source
	sorting script.Range // scratch memory, which sorts share
	fetcher
}

// Reset forgets the last query.
func (p *Pass) Reset() {
	if len(p.sources) == 0 {
		return
	}
	clear(p.sources)
	clear(p.reached)
	clear(p.uses)
	*p = Pass{sources: p.sources, reached: p.reached[:0], fetcher: fetcher{uses: p.uses[:0]}}
}

// Empty reports whether the query has reached none of the engine's buffers.
func (p *Pass) Empty() bool { return len(p.reached) == 0 }

// Reached returns the sources that the query has reached.
func (p *Pass) Reached() []*Source { return p.reached }

// Source returns the query's one source for some items.
func (p *Pass) Source(l *residency.Lent) *Source {
	if p.sources == nil {
		p.sources = map[*residency.Lent]*Source{}
	}
	if p.sources[l] == nil {
		p.sources[l] = &Source{Lent: l, number: len(p.sources)}
	}
	return p.sources[l]
}

// Reach says that the query depends on a source, which may be nil.
func (p *Pass) Reach(s *Source) {
	if s != nil && !s.reached {
		s.reached = true
		p.reached = append(p.reached, s)
	}
}

// Start adds the commands that come before any source is unpacked. An unsorted query reads nothing that fits have left
// on the device.
func (p *Pass) Start(s *script.Script, g *gpu.Device, unsorted bool) error {
	p.script, p.gpu = s, g
	s.Enter(script.Culling)
	for _, source := range p.reached {
		if err := source.checkSpans(script.StorageWords(g)); err != nil {
			return err
		}
		if source.Bounds != nil && !unsorted {
			source.kept = source.Order()
		} else if words := 2 * source.markWords(); words > 0 {
			source.kept = s.Scratch(words)
			p.mark(source)
		}
	}
	return nil
}

// bindingAlignment is a multiple of every device's alignment of storage buffers, in bytes.
const bindingAlignment = 4 * script.Alignment

// A span is some bytes of a buffer of the engine's.
type span struct {
	name          string
	handle        uint64
	offset, bytes int
}

// at returns where the span starts in its binding, in bytes.
func (s span) at() int { return s.offset % bindingAlignment }

func (s span) binding() script.Range {
	return script.Borrowed(s.handle, (s.offset-s.at())/4, script.Groups(s.at()+s.bytes, 4))
}

// values returns the span of the positions or the matrices.
func (s *Source) values() span {
	if s.Set == nil {
		b := s.Instances.Lent
		return span{"an InstanceBuffer", b.Handle, b.Offset, (b.Count-1)*b.Stride + b.Layout.Bytes()}
	}
	b := s.Set.Part.Buffer
	size, _ := b.Format.Bytes()
	return span{"a VertexBuffer", b.Handle, b.Offset, (b.Count-1)*b.Stride + size}
}

// indices returns the span of the indices, which is empty unless they are the engine's.
func (s *Source) indices() span {
	if s.Set == nil || s.Set.Part.IndexBuffer == nil {
		return span{}
	}
	b := s.Set.Part.IndexBuffer
	return span{"an IndexBuffer", b.Handle, b.Offset, b.Count * b.Format.Bytes()}
}

func (s *Source) checkSpans(mostWords int) error {
	for _, sp := range [...]span{s.values(), s.indices()} {
		if sp.binding().Words > mostWords {
			return fmt.Errorf("%s spans %d bytes, more than the device can bind: split it", sp.name, sp.bytes)
		}
	}
	return nil
}

// The bits of FORM in source.glsl, above the arity.
const (
	countsUp = 4 << iota
	short
	strip
	restarts
	sides
	hasUVs
	marked
)

// formOf returns FORM for a set of a part.
func formOf(set *geom.Set) uint32 {
	form, b := uint32(set.Arity), set.Part.IndexBuffer
	switch {
	case set.CornersLent():
		form |= script.Bit(b.Format == geom.Uint16)*short | script.Bit(b.Strip)*strip | script.Bit(b.Restart)*restarts
		form |= script.Bit(set.Kind == geom.Edge)*sides | script.Bit(b.Strip && b.Restart && set.Arity == 3)*marked
	case b != nil:
		form |= countsUp | marked
	case set.Cutout() != nil:
		form |= hasUVs
	case set.HostCorners() == nil:
		form |= countsUp
	}
	return form
}

// sourcePush is the struct Source of source.glsl.
type sourcePush struct {
	factors                        mgl32.Vec3
	first                          uint32
	centre                         mgl32.Vec3
	rowStep                        uint32
	extent                         mgl32.Vec3
	columnStep                     uint32
	at, stride, valueCount         uint32
	indexAt, baseVertex, markWords uint32
	_                              [2]uint32 // from and end, which dispatch sets
}

// The words of a sourcePush, and the one at which from is.
const sourceWords, fromWord = 20, 18

// call returns a call of one step of a shader that includes source.glsl. It binds the indices and the values.
func (s *Source) call(shader string, step uint32, stepPush script.Push) script.Call {
	values := s.values()
	call := script.Call{Program: script.Program{Shader: shader}, Buffers: [4]script.Range{2: values.binding()}}
	push := sourcePush{first: uint32(s.First), at: uint32(values.at()), markWords: uint32(s.markWords())}
	if s.Set == nil {
		s.describeInstances(&push)
	} else {
		call.Constants = script.Constants{uint32(s.Set.Part.Buffer.Format), formOf(s.Set)}
		call.Buffers[1] = s.describePrimitives(&push)
	}
	call.Constants[2] = step
	call.Push = script.PushOf(&push)
	copy(call.Push[sourceWords:], stepPush[:])
	return call
}

func (s *Source) describeInstances(push *sourcePush) {
	b := s.Instances.Lent
	row, column := b.Layout.Steps()
	push.rowStep, push.columnStep, push.stride = uint32(row), uint32(column), uint32(b.Stride)
	box := s.Local.Box([3]float64{})
	push.centre, push.extent = box.Centre(), box.Max.Sub(box.Min).Mul(0.5)
}

// describePrimitives returns the binding of the indices.
func (s *Source) describePrimitives(push *sourcePush) script.Range {
	vertices, indices := s.Set.Part.Buffer, s.Set.Part.IndexBuffer
	push.factors, push.stride, push.valueCount = vertices.Factors(), uint32(vertices.Stride), uint32(vertices.Count)
	if table := s.Table(); table != nil {
		push.indexAt = table.At
		return table.Page.Range()
	}
	if !s.Set.CornersLent() {
		return script.Range{}
	}
	push.indexAt, push.baseVertex = uint32(s.indices().at()/indices.Format.Bytes()), uint32(indices.BaseVertex)
	return s.indices().binding()
}

// itemCost is the cost of reading one primitive or instance, and of what a step does with it: see script.Spend.
const itemCost = 16

// dispatch runs some threads of a call, in as many dispatches as the device needs. Each reads up to some items. Two
// words of the push constants, from the one at from on, get the threads of each dispatch.
func (p *Pass) dispatch(call *script.Call, from, threads, items int) {
	most := script.Threads * p.gpu.Limits.WorkgroupCount
	most = min(most, max(script.MostPerCommand(p.gpu)/(items*itemCost), script.Threads))
	for first := 0; first < threads; first += most {
		count := min(most, threads-first)
		call.Push[from], call.Push[from+1] = uint32(first), uint32(first+count)
		p.script.Spend(count * items * itemCost)
		p.script.Dispatch(call, script.Groups(count, script.Threads), 1)
	}
}

// run is dispatch for a call of Source.call.
func (p *Pass) run(call *script.Call, threads, items int) { p.dispatch(call, fromWord, threads, items) }
