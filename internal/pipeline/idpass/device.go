package idpass

import (
	"math"

	"github.com/vkpick/vkpick/internal/device/script"
	"github.com/vkpick/vkpick/internal/pipeline/cull"
)

// sortWays is WAYS in sort.comp.
const sortWays = 64

// drawWords is the size of a VkDrawIndirectCommand.
const drawWords = 4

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
	p.Buffer.Drawn(b.Class)
	if b.AllSmall {
		return
	}
	if p.mayHaveTwins(b) {
		p.dropTwins(b)
	}
	p.drawLarge(*b, occluded)
}

// mayHaveTwins reports whether dropTwins is worth its dispatches. A tile has occluders if it has many layers.
func (p *Pass) mayHaveTwins(b *cull.Batch) bool {
	return p.Parallel && p.occluded && b.Class.Arity() == 3 && b.Cutouts.Words == 0
}

// dropTwins takes off the large list each face that lies behind one with the same corners on screen.
func (p *Pass) dropTwins(b *cull.Batch) {
	p.Script.Fill(b.Memory.Part(int(b.SpareWords()), cull.ItemWords*b.Clusters), 0)
	call := p.call("idpass/twins", b, sections)
	for sweep := range uint32(2) {
		call.Constants[2] = sweep
		p.Script.DispatchIndirect(&call, b.LargeGroups())
	}
}

// DrawOccluders is Draw for only those faces of a batch that are large and likely to show. It finds them by rasterising
// the batch at a few samples. When the batch is drawn again they are left out, and hide most of the rest.
func (p *Pass) DrawOccluders(b *cull.Batch) {
	p.Script.Enter(script.Culling)
	call := p.call("idpass/sample", b, sections|cutouts)
	call.Constants[2] = uint32(p.Device.Tuning.Lanes)
	p.Script.DispatchIndirect(&call, b.EntryGroups())
	call = p.call("idpass/choose", b, 0)
	p.Script.Dispatch(&call, script.Groups(p.Buffer.Occluders.Samples(), script.Threads), 1)
	p.Script.Enter(script.Drawing)
	p.drawLarge(*b, chooses)
	p.Buffer.Drawn(b.Class)
	p.occluded = true
}

// The compute rasterisers by arity, with 64-bit atomics and without.
var (
	rasterisers64 = [4]string{"idpass/ellipsoids64", "idpass/strokes64", "idpass/strokes64", "idpass/triangles64"}
	rasterisers32 = [4]string{"idpass/ellipsoids32", "idpass/strokes32", "idpass/strokes32", "idpass/triangles32"}
)

// rasterise draws the small primitives, and lists the rest.
func (p *Pass) rasterise(b *cull.Batch) {
	shaders, sweeps := &rasterisers64, uint32(1)
	if !p.Device.Host().Int64Atomics || p.Buffer.Wide {
		shaders, sweeps = &rasterisers32, 2+script.Bit(p.Buffer.Wide)
	}
	call := p.call(shaders[b.Class.Arity()], b, sections|cutouts|depthBias|wide|filters|occluded)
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

// drawLarge culls the large primitives one by one, sorts them, and draws them in the render pass. care is chooses if
// it is to take only occluders, and otherwise occluded.
func (p *Pass) drawLarge(b cull.Batch, care uint32) {
	s := p.Script
	call := p.call("idpass/large", &b, sections|care)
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

	args := b.DrawArgs()
	if b.Passes > 1 {
		args = p.splitDraw(&b, constants.to)
	}
	p.render(&b, args)
}

// splitDraw cuts the draw of a sorted list of faces into one for each of the batch's passes. It returns their
// arguments, which it writes from the texel at on, over the large list that the sort has left.
func (p *Pass) splitDraw(b *cull.Batch, at uint32) script.Range {
	constants := struct{ counters, to, passes uint32 }{b.List.Counters, at, uint32(b.Passes)}
	p.Script.Dispatch(&script.Call{
		Program: script.Program{Shader: "idpass/split"}, Buffers: [4]script.Range{b.Memory}, Push: script.PushOf(&constants),
	}, script.Groups(b.Passes, script.Threads), 1)
	return b.Memory.Part(4*int(at), drawWords*b.Passes)
}

// render draws a sorted large list, and leaves the greater of each fragment and the buffer's pixel in the buffer. Args
// has the arguments of each pass's draw.
func (p *Pass) render(b *cull.Batch, args script.Range) {
	s, pass, overBuffer := p.Script, p.renderPass(), p.drawsOverBuffer(b)
	// The depth attachment is kept from batch to batch, to reject fragments early. A fragment that ties with
	// an earlier depth passes, and is then compared with the earlier owner in the buffer.
	pass.Keep = p.holds == b.Class
	if overBuffer {
		pass.Plane, pass.RowLength = p.Buffer.Owners(), p.Buffer.RowLength()
		pass.Loads = !p.Buffer.Overwrite()
		if pass.Loads {
			pass.Area = b.Reach.Intersect(pass.Tile)
		}
	} else {
		p.Buffer.Ready(s)
		pass.Keep = pass.Keep && !p.partial // or the merge would read IDs that are undefined
	}
	if pass.Area.Empty() {
		return
	}
	p.holds = b.Class
	p.partial = overBuffer
	call, _ := p.draw(b)
	for i := range b.Passes {
		pass.Stores = overBuffer && i+1 == b.Passes
		s.Spend(b.PassCost())
		s.BeginPass(pass)
		s.DrawIndirect(&call, args.Part(drawWords*i, drawWords))
		s.EndPass()
		pass.Keep, pass.Loads = true, false
	}
	if !overBuffer {
		call = p.merge(b, true)
		s.DispatchIndirect(&call, b.MergeGroups())
	}
}
