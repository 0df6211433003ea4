// Package visibility is the buffer in which the two rasterisers meet, and the depth pyramid over it.
//
// Each pixel of a tile holds the greatest key written to it and, among equal keys, the greatest value. A key
// is a depth, with bits that rank the classes of primitives. A value is id<<1 | pickable. IDs count down in
// the order that breaks ties, so the result does not depend on the order of work.
package visibility

import (
	"image"
	"math"

	"github.com/vkpick/vkpick/internal/device/gpu"
	"github.com/vkpick/vkpick/internal/device/residency"
	"github.com/vkpick/vkpick/internal/device/script"
)

// A Layout says what a pixel holds.
type Layout struct {
	// DepthBias adds a plane that holds the depth of the nearest face, and that depth with its bias.
	DepthBias bool
	// Layered gives keys a layer in their top bits, so that a wireframe covers the surfaces. It needs DepthBias.
	Layered bool
	// Wide adds a plane for the low words of IDs that do not fit one word.
	Wide bool
}

// Key returns how a class's keys are built: the left shift of the depth, and the bits to OR in.
func (l Layout) Key(c residency.Class) [2]uint32 {
	if l.Layered {
		return [2]uint32{0, uint32(c.Layer()) << 29}
	}
	kind := uint32(3-c.Arity()) % 3 // 0 for a surface, 1 for a line and 2 for a point
	return [2]uint32{2, script.Bit(c.IsOverlay())<<31 | kind}
}

func (l Layout) pixelWords() int { return 2 + 2*int(script.Bit(l.DepthBias)) + int(script.Bit(l.Wide)) }

// groupWidth and groupHeight are the threads of a workgroup of the shaders.
const groupWidth, groupHeight = 32, 2

// TileSide returns the longest side of a tile. A tile takes at most half of a binding, which leaves
// the rest for lists, and a table of four words a pixel fits another.
func (l Layout) TileSide(g *gpu.Device) int {
	pixels := script.RangeWords(g) / (2*l.pixelWords() + 1)
	byMemory := int(math.Sqrt(float64(pixels))) &^ 3
	byLimits := min(g.Limits.FramebufferSize, g.Limits.ViewportSize*2/3, groupHeight*g.Limits.WorkgroupCount)
	return min(g.Tuning.TileSize, byMemory, byLimits)
}

// A Canvas is the struct Canvas of layout.glsl: a buffer's tile and the offsets of its planes.
type Canvas struct {
	Tile                       [4]int32
	surfaces, lows, pyramid, _ uint32
}

// CanvasOf returns the canvas of a tile that has no buffer.
func CanvasOf(tile image.Rectangle) Canvas {
	return Canvas{Tile: script.Corners(tile)}
}

// A source is what the pyramid is made from, as pyramid.comp numbers them.
type source uint32

const (
	owners source = iota
	surfaces
	depthBias
)

const levels = 3

// A Buffer is one tile. It is drawn at the start of a script's working memory.
type Buffer struct {
	Layout
	Tile      image.Rectangle
	Canvas    Canvas
	Occluders Occluders
	Range     script.Range

	source  source // of the pyramid
	written bool
	blank   bool // the plane of owners is yet to be cleared
	stale   bool // something has been drawn since the pyramid was built
}

// New lays out the buffer of a tile.
func New(tile image.Rectangle, l Layout) Buffer {
	b := Buffer{Layout: l, Tile: tile, Canvas: CanvasOf(tile)}
	pixels := uint32(script.AlignUp(tile.Dx(), 4) * tile.Dy())
	if l.DepthBias {
		b.Canvas.surfaces, b.source = pixels, surfaces
	}
	b.Canvas.lows = 2 * (pixels + b.Canvas.surfaces)
	b.Canvas.pyramid = pixels * uint32(l.pixelWords())
	words := int(b.Canvas.pyramid)
	for level := range levels {
		across := b.cellsAcross(level)
		words += script.AlignUp(across.X, 4) * across.Y
	}
	b.Occluders, words = layOutOccluders(tile.Size(), words)
	b.Range = script.Work(0, script.AlignUp(words, script.Alignment))
	return b
}

// PlaneWords returns the buffer's size in words without the pyramid, which comes last.
func (b *Buffer) PlaneWords() int { return int(b.Canvas.pyramid) }

// RowLength returns how many pixels a row of a plane has room for.
func (b *Buffer) RowLength() int { return script.AlignUp(b.Tile.Dx(), 4) }

// Owners returns the plane of values and keys.
func (b *Buffer) Owners() script.Range { return b.Range.Part(0, 2*b.RowLength()*b.Tile.Dy()) }

// Lows returns the plane of the low words of wide IDs.
func (b *Buffer) Lows() script.Range {
	return b.Range.Part(int(b.Canvas.lows), b.RowLength()*b.Tile.Dy())
}

// Empty reports whether nothing has been drawn or masked since Clear.
func (b *Buffer) Empty() bool { return !b.written }

func (b *Buffer) cellsAcross(level int) image.Point {
	return image.Pt(script.Groups(b.Tile.Dx(), 4<<(2*level)), script.Groups(b.Tile.Dy(), 4<<(2*level)))
}

// dispatch runs a shader with one thread for each cell of a grid of the given size.
func dispatch(s *script.Script, call *script.Call, size image.Point) {
	s.Dispatch(call, script.Groups(size.X, groupWidth), script.Groups(size.Y, groupHeight))
}

// Clear empties the buffer. With a mask, which has a bit for each pixel that the query draws, the
// pixels outside it can never be owned.
func (b *Buffer) Clear(s *script.Script, mask script.Range) {
	s.Fill(b.Range, 0)
	masked := mask.Words > 0
	b.written, b.stale = masked, masked
	if masked {
		call := script.Call{Buffers: [4]script.Range{b.Range, mask}, Push: script.PushOf(&b.Canvas)}
		call.Shader = "visibility/mask"
		dispatch(s, &call, b.Tile.Size())
	}
}

// ClearLater is Clear without a mask, but leaves the owners to Ready or Overwrite. One of those must come before any
// use of them.
func (b *Buffer) ClearLater(s *script.Script) {
	owners := b.Owners().Words
	s.Fill(b.Range.Part(owners, b.Range.Words-owners), 0)
	b.written, b.stale, b.blank = false, false, true
}

// Ready clears the owners, if that is still to be done.
func (b *Buffer) Ready(s *script.Script) {
	if b.blank {
		s.Fill(b.Owners(), 0)
	}
	b.blank = false
}

// Overwrite reports whether the owners are still to be cleared. If so, the caller must write all of the tile's.
func (b *Buffer) Overwrite() bool {
	blank := b.blank
	b.blank = false
	return blank
}

// Drawn notes that primitives of a class have been offered to the buffer.
func (b *Buffer) Drawn(c residency.Class) {
	b.written = true
	b.stale = b.stale || !b.DepthBias || c.IsSurface()
}

// hasUpperLevels reports whether levelFor in visibility.glsl can choose any level but the first, for a box in the tile.
func (b *Buffer) hasUpperLevels() bool {
	const span = 12 // its SPAN
	return max(b.Tile.Dx(), b.Tile.Dy())-1 > 4*span
}

// UpdatePyramid rebuilds the depth pyramid if it is stale. With biased it is built from the biased depths, to
// cull a wireframe against, and otherwise from the depths.
func (b *Buffer) UpdatePyramid(s *script.Script, biased bool) {
	if biased && b.source != depthBias {
		b.source, b.stale = depthBias, true
	}
	if !b.stale {
		return
	}
	b.stale = false
	call := script.Call{Buffers: [4]script.Range{b.Range}, Push: script.PushOf(&b.Canvas)}
	call.Program = script.Program{Shader: "visibility/pyramid", Constants: script.Constants{uint32(b.source)}}
	dispatch(s, &call, b.cellsAcross(0))
	if b.hasUpperLevels() {
		call.Program = script.Program{Shader: "visibility/levels"}
		dispatch(s, &call, b.cellsAcross(levels-1))
	}
}
