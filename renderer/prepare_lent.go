package renderer

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/vkpick/vkpick/internal/device/gpu"
	"github.com/vkpick/vkpick/internal/model/geom"
	"github.com/vkpick/vkpick/internal/model/stage"
	"github.com/vkpick/vkpick/scene"
	"github.com/vkpick/vkpick/vk"
)

// A loan is what decides the pipelines that read a part, or some instances, from the engine's buffers.
type loan struct {
	arity     int
	instances bool // the matrices are lent, and the part is on the host
	tracked   bool

	format              scene.PositionFormat
	hostIndices, cutout bool
	indices             scene.IndexBuffer // only its form. Count is 1, or 0 if the indices are not lent
}

// loansOf returns the kinds of loan that a stage has. It needs the lock.
func loansOf(st *stage.Stage) map[loan]bool {
	loans := map[loan]bool{}
	for part := range st.Parts() {
		if part.Buffer != nil {
			loans[loanOf(part)] = true
		}
	}
	for instances := range st.Instances() {
		for arity, count := range st.Primitives {
			if instances.Lent != nil && count > 0 {
				loans[loan{arity: arity, instances: true, tracked: instances.Lent.Tracked}] = true
			}
		}
	}
	return loans
}

func loanOf(part *geom.Part) loan {
	l := loan{
		arity: part.Drawn.Arity, tracked: part.Buffer.Tracked, format: part.Buffer.Format,
		hostIndices: part.Drawn.HostCorners() != nil, cutout: part.Drawn.Cutout() != nil,
	}
	if b := part.IndexBuffer; b != nil {
		l.indices = scene.IndexBuffer{Count: 1, Format: b.Format, Strip: b.Strip, Restart: b.Restart}
		l.tracked = l.tracked && b.Tracked
	}
	return l
}

const (
	// What is found among a few items is read back with all of them, and among many, as a list.
	fewItems, manyItems = 6, 6 << 9
	// itemWords is the room that each item has: a matrix, or else a position and an index.
	itemWords, positionWords = 12, 3
	// lentReach bounds all that a warm-up scene lends.
	lentReach = 2 * warmUpSide
)

// A loanSize is how much a warm-up scene lends, and whether it keeps bounds. Those serve only many items, and only
// queries that reach few of them, so a tracked loan needs the pipelines of an untracked one too.
type loanSize struct {
	items, indices int
	tracked        bool
}

// onLentScenes calls use with scenes that are like a loan, on a buffer of the renderer's own.
func (r *Renderer) onLentScenes(l loan, use func(*scene.Scene) error) error {
	buffer, err := r.gpu.NewBuffer(4*itemWords*manyItems, vk.BufferUsageStorageBufferBit, gpu.Upload)
	if err != nil {
		return err
	}
	defer buffer.Destroy()
	l.fill(buffer.Words())
	sizes := []loanSize{{fewItems, fewItems, false}, {manyItems, fewItems, false}}
	if l.tracked {
		sizes = append(sizes, loanSize{manyItems, manyItems, true})
	}
	for _, size := range sizes {
		s, err := l.scene(uint64(buffer.Handle), size)
		if err != nil {
			return err
		}
		if err := use(s); err != nil {
			return err
		}
	}
	return nil
}

// fill writes one matrix, or the corners of one triangle and indices that count up. All the other items are zero.
func (l *loan) fill(words []uint32) {
	clear(words)
	if l.instances {
		for axis := range 3 {
			words[5*axis] = math.Float32bits(1)
		}
		return
	}
	one := uint32(1)
	switch l.format {
	case scene.Float32:
		one = math.Float32bits(1)
	case scene.Float16:
		one = 0x3c00
	}
	putField(words[positionWords:], 0, l.format.Bits(), one)
	putField(words[2*positionWords:], 1, l.format.Bits(), one)
	for i := range manyItems {
		putField(words[positionWords*manyItems:], i, 8*l.indices.Format.Bytes(), uint32(i))
	}
}

// putField sets one of the fields of some bits that are packed in words. It must be zero, and lie within a word.
func putField(words []uint32, field, bits int, value uint32) {
	words[field*bits/32] |= value << (field * bits % 32)
}

// scene lends vertices or instances from a buffer that fill has written.
func (l *loan) scene(handle uint64, size loanSize) (*scene.Scene, error) {
	s, high := scene.New(), mgl32.Vec3{lentReach, lentReach, lentReach}
	part := diagonal(l.arity, 1, warmUpSide)
	if l.instances {
		return s, addWarmUpPart(s, part, nil, scene.Spec{InstanceBuffer: &scene.InstanceBuffer{
			Handle: handle, Stride: 4 * itemWords, Count: size.items, Layout: scene.Rows3x4,
			Min: high.Mul(-1), Max: high, Tracked: size.tracked,
		}})
	}
	unit := geom.Buffer{Format: l.format}
	part = scene.Part{Shape: part.Shape, Buffer: &scene.VertexBuffer{
		Handle: handle, Stride: 4 * positionWords, Count: size.items, Format: l.format,
		Scale: high.Mul(0.5 / unit.Factors()[0]), Max: high, Tracked: size.tracked,
	}}
	if l.indices.Count > 0 {
		b := l.indices
		b.Handle, b.Offset, b.Count, b.Tracked = handle, 4*positionWords*manyItems, size.indices, size.tracked
		part.IndexBuffer = &b
	} else {
		part.FeatureIDs = firstVertexApart(size.items)
	}
	if l.hostIndices {
		part.Indices = make([]uint32, size.indices)
		for i := range part.Indices {
			part.Indices[i] = uint32(i)
		}
	}
	var finishes []finish
	if l.cutout {
		finishes = append(finishes, withCutout)
	}
	return s, addWarmUpPart(s, part, finishes, scene.Spec{})
}

// fitLent bounds what queries for some goals may reach of the tracked buffers. The renderer must stay open meanwhile.
func (r *Renderer) fitLent(goals []geom.Goal) error {
	for _, goal := range goals {
		if err := r.runner.FitLent(goal); err != nil {
			return err
		}
	}
	return nil
}
