// Package idpass draws the IDs of draw lists.
//
// Large primitives go through the ID render pass. Small ones, of which a list that the device has
// made mostly consists, go through a compute rasteriser. Both snap to the same grid and fill by
// the same rule, and they meet in the visibility buffer.
package idpass

import (
	"image"
	"math"

	"github.com/vkpick/vkpick/internal/device/gpu"
	"github.com/vkpick/vkpick/internal/device/residency"
	"github.com/vkpick/vkpick/internal/device/script"
	"github.com/vkpick/vkpick/internal/pipeline/cull"
	"github.com/vkpick/vkpick/internal/pipeline/visibility"
)

// maxFrame is the longest side of a viewport, in pixels. Beyond it float32 cannot name a step of the
// sub-pixel grid, and some drivers overflow.
const maxFrame = 4096

// A Pass draws the tiles of one query.
type Pass struct {
	Script *script.Script
	Device *gpu.Device
	View   image.Rectangle // all the pixels of the view
	// Format is that of the attachment, and TileSize that of the largest tile.
	Format   script.Format
	TileSize image.Point
	// IDShift is how many low bits to drop from each ID, so that it names only an object.
	IDShift int
	// Parallel says that the view is orthographic, where faces at different depths often line up.
	Parallel bool

	// Buffer is the visibility buffer of the current tile.
	Buffer   visibility.Buffer
	holds    residency.Class // what the attachments hold, or residency.Classes if nothing
	partial  bool            // the ID attachment holds only the area that was last copied into it
	occluded bool            // the tile's occluders have been drawn
}

// StartTile moves on to a tile.
func (p *Pass) StartTile(tile image.Rectangle, l visibility.Layout) {
	p.Buffer = visibility.New(tile, l)
	p.holds, p.occluded = residency.Classes, false
}

// margin returns how many pixels the viewport reaches beyond a tile. The render pass clips there, which moves
// edges, so no edge that it shares with the compute rasteriser may be longer.
func (p *Pass) margin() int {
	return min(p.Device.Tuning.SmallSide, (p.frameSide()-max(p.TileSize.X, p.TileSize.Y))/2)
}

func (p *Pass) frameSide() int {
	return min(maxFrame, p.Device.Limits.ViewportSize, p.Device.Limits.ViewportBound-1)
}

// frame returns the pixels that the viewport spans. It is the whole view and the margin, so that every
// tile is rasterised alike, or else as much of that round the tile as the device allows.
func (p *Pass) frame() image.Rectangle {
	all, tile, side := p.View.Inset(-p.margin()), p.Buffer.Tile, p.frameSide()
	if max(all.Dx(), all.Dy()) <= side {
		return all
	}
	return tile.Inset((max(tile.Dx(), tile.Dy()) - side) / 2).Intersect(all)
}

// push is the block Push of draw.glsl.
type push struct {
	canvas         visibility.Canvas
	list           cull.List
	toClip         [4]float32
	key            [2]uint32
	idShift, sweep uint32
	smallSide      int32
	smallArea      float32
	listed, masks  uint32
	steps, spare   uint32
	occluders      visibility.Occluders
}

func (p *Pass) push(b *cull.Batch) push {
	frame := p.frame()
	sx, sy := 2/float64(frame.Dx()), 2/float64(frame.Dy())
	left, top := -1-sx*float64(frame.Min.X), -1-sy*float64(frame.Min.Y)
	return push{
		canvas: p.Buffer.Canvas, list: b.List, key: p.Buffer.Key(b.Class), idShift: uint32(p.IDShift),
		toClip:    [4]float32{float32(sx), float32(sy), float32(left), float32(top)},
		smallSide: int32(p.margin()), smallArea: float32(p.Device.Tuning.SmallArea), listed: math.MaxUint32, masks: b.Masks,
		steps: uint32(p.Device.Tuning.OcclusionSteps), spare: b.SpareWords(), occluders: p.Buffer.Occluders,
	}
}

// The bits of CARE in draw.glsl.
const (
	sections = 1 << iota
	trims
	depthBias
	wide
	filters
	cutouts
	merges
	occluded
	chooses
)

// call returns a call of a shader on a batch. Used is the bits of CARE that the shader reads; the rest are
// cleared, so that they make no extra pipelines.
func (p *Pass) call(shader string, b *cull.Batch, used uint32) script.Call {
	arity, constants := b.Class.Arity(), p.push(b)
	biased := p.Buffer.DepthBias && (b.Class.IsSurface() || b.Class.IsWireframe())
	care := script.Bit(b.Sections)*sections |
		script.Bit(b.Trims)*trims |
		script.Bit(biased)*depthBias |
		script.Bit(p.Buffer.Wide)*wide |
		script.Bit(b.Masks != 0)*filters |
		script.Bit(b.Cutouts.Words > 0)*cutouts |
		script.Bit(p.drawsOverBuffer(b) && !p.Buffer.Empty())*merges |
		script.Bit(p.occluded && b.Class == 0)*occluded |
		chooses
	return script.Call{
		Program: script.Program{Shader: shader, Constants: script.Constants{uint32(arity), care & used}},
		Buffers: [4]script.Range{b.Memory, b.Geometry, 3: b.Cutouts}, Push: script.PushOf(&constants),
	}
}

// Plain is the program that a plain click draws with.
var Plain = script.Program{Shader: "idpass/face", Draws: true, Constants: script.Constants{3}}

// draw returns the call that draws a batch's large primitives, and the vertices of each.
func (p *Pass) draw(b *cull.Batch) (call script.Call, vertices int) {
	call = p.call(Plain.Shader, b, sections|cutouts|trims|depthBias|wide|merges)
	call.Draws = true
	switch b.Class.Arity() {
	case 3:
		return call, 3
	case 0:
		call.Shader = "idpass/ellipsoid"
		return call, 6
	}
	call.Shader = "idpass/thin"
	if b.Class.IsWireframe() || p.drawsOverBuffer(b) {
		call.Buffers[3] = p.Buffer.Range // which thin.frag reads
	}
	return call, 6
}

// drawsOverBuffer reports whether the render pass draws a batch straight over the visibility buffer. It can where the
// attachment has the very words of the buffer's only plane. That costs two copies of all that the batch may reach, so
// it pays only for coarse faces. Otherwise merge.comp joins the two, over no more than was drawn.
func (p *Pass) drawsOverBuffer(b *cull.Batch) bool { return p.Format == script.Keyed && b.Coarse }

// renderPass returns a pass over the whole tile, which starts empty.
func (p *Pass) renderPass() script.Pass {
	p.Script.SetTarget(p.Format, p.TileSize)
	return script.Pass{Format: p.Format, Tile: p.Buffer.Tile, Area: p.Buffer.Tile, Frame: p.frame()}
}

// merge returns the call that merges the ID attachment into the visibility buffer.
func (p *Pass) merge(b *cull.Batch, bounded bool) script.Call {
	call := p.call("idpass/merge", b, depthBias|wide)
	call.Constants[2] = script.Bit(bounded)
	call.Constants[0] = 3 // all classes merge as faces do
	if !b.Class.IsSurface() {
		call.Constants[1] &^= depthBias
	}
	call.Buffers = [4]script.Range{p.Buffer.Range}
	if bounded {
		call.Buffers[0] = b.Memory
	}
	return call
}
