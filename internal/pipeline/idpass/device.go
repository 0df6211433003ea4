package idpass

import (
	"math"

	"github.com/vkpick/vkpick/internal/device/script"
	"github.com/vkpick/vkpick/internal/pipeline/cull"
)

// sortWays is WAYS in sort.comp.
const sortWays = 32

// mostSmall bounds the length in pixels of a primitive that one thread of the compute rasteriser may have to
// draw. Lavapipe ends a thread's loops after 65,535 iterations.
const mostSmall = 40

// Small returns the length in pixels up to which a batch's primitives can all go through the compute
// rasteriser, whatever their area. That spares the batch the render pass.
func (p *Pass) Small() float64 { return float64(min(p.margin()-1, mostSmall)) }

// Draw draws a batch that the device has just culled into the visibility buffer.
func (p *Pass) Draw(b *cull.Batch) {
	p.Script.Enter(script.Drawing)
	p.rasterise(b)
	if !b.AllSmall {
		p.drawLarge(*b)
	}
	p.Buffer.Drawn(b.Class)
}

// rasterise draws the small primitives, and lists the rest.
func (p *Pass) rasterise(b *cull.Batch) {
	shaders, sweeps := [2]string{"idpass/strokes64", "idpass/triangles64"}, uint32(1)
	if !p.Device.Host().Int64Atomics || p.Buffer.Wide {
		shaders, sweeps = [2]string{"idpass/strokes32", "idpass/triangles32"}, 2+script.Bit(p.Buffer.Wide)
	}
	call := p.call(shaders[b.Class.Arity()/3], b, sections|cutouts|borrows|depthBias|wide|filters)
	constants := p.push(b)
	call.Constants[2] = uint32(p.Device.Tuning.Lanes)
	if b.AllSmall {
		constants.smallArea, constants.listed = math.MaxFloat32, 0
	}
	for constants.sweep = 0; constants.sweep < sweeps; constants.sweep++ {
		call.Push = script.PushOf(&constants)
		p.Script.DispatchIndirect(&call, b.EntryGroups())
	}
}

// drawLarge culls the large primitives one by one, sorts them, and draws them in the render pass.
func (p *Pass) drawLarge(b cull.Batch) {
	s := p.Script
	call := p.call("idpass/large", &b, sections|borrows)
	s.DispatchIndirect(&call, b.LargeGroups())

	_, vertices := p.draw(&b)
	constants := struct{ counters, from, to, run, vertices uint32 }{
		b.List.Counters, b.List.Large, b.SpareWords() / 4, 1, uint32(vertices),
	}
	call = script.Call{Program: script.Program{Shader: "idpass/sort"}, Buffers: [4]script.Range{b.Memory}}
	for ; constants.run == 1 || int(constants.run) < b.Clusters; constants.run *= sortWays {
		call.Push = script.PushOf(&constants)
		s.DispatchIndirect(&call, b.LargeGroups())
		constants.from, constants.to = constants.to, constants.from
	}
	b.List.Large = constants.from

	// The depth attachment is kept from batch to batch, to reject fragments early. A fragment that ties with
	// an earlier depth is merged into the buffer, which holds the earlier owner and breaks the tie.
	p.beginPass(p.holds == b.Class)
	p.holds = b.Class
	call, _ = p.draw(&b)
	s.DrawIndirect(&call, b.DrawArgs())
	s.EndPass()
	call = p.merge(&b, true)
	s.DispatchIndirect(&call, b.MergeGroups())
}
