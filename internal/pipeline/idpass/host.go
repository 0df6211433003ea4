package idpass

import (
	"slices"

	"github.com/vkpick/vkpick/internal/device/script"
	"github.com/vkpick/vkpick/internal/pipeline/cull"
)

// mergeWidth and mergeHeight are the pixels of a workgroup of merge.comp.
const mergeWidth, mergeHeight = 512, 8

// DrawNarrowed draws batches that the host has listed, whose primitives are too few to be worth sorting by
// size. The owners end up in the attachment or, if there is a wireframe, in the visibility buffer.
func (p *Pass) DrawNarrowed(batches []cull.Batch) {
	p.Script.Enter(script.Drawing)
	wireframe := slices.IndexFunc(batches, func(b cull.Batch) bool { return b.Class.IsWireframe() })
	if wireframe < 0 {
		p.drawTogether(batches)
		return
	}
	p.Buffer.Clear(p.Script, script.Range{})
	for _, some := range [2][]cull.Batch{batches[:wireframe], batches[wireframe:]} {
		if len(some) > 0 {
			p.drawTogether(some)
			call := p.merge(&some[0], false)
			size := p.Buffer.Tile.Size()
			p.Script.Dispatch(&call, script.Groups(size.X, mergeWidth), script.Groups(size.Y, mergeHeight))
		}
	}
}

func (p *Pass) drawTogether(batches []cull.Batch) {
	p.Script.BeginPass(p.renderPass())
	for i := range batches {
		b := &batches[i]
		if i > 0 && b.Class.Layer() != batches[i-1].Class.Layer() {
			p.Script.ClearDepth()
		}
		call, vertices := p.draw(b)
		p.Script.Draw(&call, vertices*b.Primitives)
	}
	p.Script.EndPass()
}
