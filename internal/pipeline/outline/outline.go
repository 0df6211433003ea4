// Package outline draws tints and outlines from visibility buffers.
//
// The host turns the highlights into tables. The device tags the pixels whose owners are in a table, spreads
// outlines from the rims of the tagged areas, and paints the cells that hold a tag or an outline.
package outline

import (
	"image"
	"image/color"
	"math"
	"slices"

	"github.com/vkpick/vkpick/internal/device/gpu"
	"github.com/vkpick/vkpick/internal/device/script"
	"github.com/vkpick/vkpick/internal/model/itemset"
	"github.com/vkpick/vkpick/internal/pipeline/cull"
	"github.com/vkpick/vkpick/internal/pipeline/visibility"
)

const (
	// MaxHighlights is the most highlights that a tag of stencil.glsl can number.
	MaxHighlights = 1<<12 - 1
	// MaxWidth is the greatest width of an outline, in pixels.
	MaxWidth = 64
	// cell is CELL in stencil.glsl.
	cell = 16
	// cellsPerGroup is how many cells of a row a workgroup of spread.comp or rgba.comp takes.
	cellsPerGroup = 4
	// These are the costs of tagging a pixel, of painting one, and of an iteration of spread.comp.
	tagCost, paintCost, spreadCost = 8, 16, 2
)

// A Highlight is a set of items with their style. A later highlight covers an earlier one.
type Highlight struct {
	Set           *itemset.Set
	Outline, Fill color.NRGBA
	Width         float64 // in pixels
	Hidden        float64 // opacity of the hidden parts, from 0 to 1
}

// Margin returns how many pixels outside an area a highlight can lie and still paint into it.
func Margin(highlights []Highlight) int {
	width := 0.0
	for _, h := range highlights {
		width = max(width, h.Width)
	}
	return int(math.Ceil(width)) + 1
}

// AppendStyles writes the styles to a script's input. Style 0 paints nothing.
func AppendStyles(s *script.Script, highlights []Highlight) script.Range {
	pack := func(c color.NRGBA) uint32 { return uint32(c.R) | uint32(c.G)<<8 | uint32(c.B)<<16 | uint32(c.A)<<24 }
	at := s.Align()
	s.Input = append(s.Input, 0, 0, 0, 0)
	for _, h := range highlights {
		s.Input = script.AppendFloats(append(s.Input, pack(h.Outline), pack(h.Fill)), h.Width, h.Hidden)
	}
	return s.Given(at)
}

// Filter masks out the primitives of a batch that are not in a table. The batch must not be AllSmall.
func Filter(s *script.Script, b *cull.Batch, lanes int, n cull.Numbering, table script.Range) {
	b.Masks = b.SpareWords()
	s.DispatchIndirect(&script.Call{
		Program: script.Program{Shader: "outline/filter", Constants: script.Constants{uint32(lanes)}},
		Buffers: [4]script.Range{b.Memory, table},
		Push: script.PushOf(&struct {
			cull.List
			cull.TablePush
			masks uint32
		}{b.List, n.TablePush(), b.Masks}),
	}, b.EntryGroups())
}

// A Stencil holds the highlights of an area of the view, and of its margin.
type Stencil struct {
	Area, Pixels image.Rectangle

	script         *script.Script
	memory, styles script.Range
	margin         int
	spreads        int  // the most iterations that spreading takes for each pixel, on average
	filled         bool // a tagged pixel may have a colour of its own
}

func (t *Stencil) cells() image.Point {
	return image.Pt(script.Groups(t.Pixels.Dx(), cell), script.Groups(t.Pixels.Dy(), cell))
}

// Side returns the longest side, in pixels, of a square stencil that fits in words.
func Side(words int) int { return int(math.Sqrt(float64(words)*0.98)) &^ (cell - 1) }

// NewStencil clears a stencil in the script's Plane, from the word at on. Pixels is area with its margin, and styles is
// what AppendStyles made of the highlights.
func NewStencil(
	s *script.Script, at int, area, pixels image.Rectangle, highlights []Highlight, styles script.Range,
) *Stencil {
	t := &Stencil{Area: area, Pixels: pixels, script: s, styles: styles, margin: Margin(highlights)}
	t.spreads = spreadsPerPixel(highlights)
	t.filled = slices.ContainsFunc(highlights, func(h Highlight) bool { return h.Fill.A > 0 })
	words := script.AlignUp(pixels.Dx(), 4)*pixels.Dy() + 2*t.cells().X*t.cells().Y
	t.memory = script.Plane(at, script.AlignUp(words, 4))
	s.Enter(script.Reducing)
	s.Fill(t.memory, 0)
	return t
}

// Owners says where to look for the primitives of a subset.
type Owners struct {
	// Buffer holds the owners of the pixels in Area, by Numbering.
	Buffer    *visibility.Buffer
	Area      image.Rectangle
	Numbering cull.Numbering
	// Scene is a visibility buffer of the whole scene that has those pixels too.
	Scene *visibility.Buffer
}

// Tag tags the pixels whose owners are in the tables of a subset of some layer.
func (t *Stencil) Tag(l Layer, tables Tables, o *Owners) {
	const groupSide = 8
	patched := tables.patches.Words > 0
	last := o.Scene.Range // which only wires read, and those have no patches
	if patched {
		last = tables.patches
	}
	call := script.Call{Buffers: [4]script.Range{o.Buffer.Range, tables.Rows, t.memory, last}}
	call.Shader = "outline/tag"
	call.Constants = script.Constants{uint32(l), script.Bit(o.Buffer.Wide), script.Bit(patched)}
	call.Push = script.PushOf(&struct {
		visibility.Canvas
		cull.TablePush
		stencil, area, scene [4]int32
	}{o.Buffer.Canvas, o.Numbering.TablePush(), script.Corners(t.Pixels), script.Corners(o.Area), o.Scene.Canvas.Tile})

	t.filled = t.filled || l == Wires
	t.script.Enter(script.Reducing)
	t.script.Spend(tagCost * o.Area.Dx() * o.Area.Dy())
	t.script.Dispatch(&call, script.Groups(o.Area.Dx()/cell+2, groupSide), script.Groups(o.Area.Dy(), groupSide))
}

// paintPush is the block Push of paint.glsl.
type paintPush struct {
	stencil, area [4]int32
	shift         [2]int32
	toClip        [2]float32
}

func (t *Stencil) call(shader string, push paintPush) *script.Call {
	push.stencil, push.area = script.Corners(t.Pixels), script.Corners(t.Area)
	return &script.Call{
		Program: script.Program{Shader: shader},
		Buffers: [4]script.Range{1: t.styles, 2: t.memory},
		Push:    script.PushOf(&push),
	}
}

// groups returns the workgroups that have a thread for each row of each cell.
func (t *Stencil) groups() image.Point {
	return image.Pt(script.Groups(t.cells().X, cellsPerGroup), t.cells().Y)
}

// spreadsPerPixel bounds how many rim pixels spread over each pixel, on average. One spreads only half way to the next
// of its tag in its row, so each tag covers a pixel from at most one place in each row that is near enough.
func spreadsPerPixel(highlights []Highlight) int {
	sum, longest := 0, 0
	for _, h := range highlights {
		side := 2*int(math.Ceil(h.Width)) + 1
		longest = max(longest, side)
		sum += side
		if h.Hidden > 0 { // which has a second tag
			sum += side
		}
	}
	return min(sum, longest*longest)
}

// columnsAtOnce returns how many pixels of its row a thread of spread.comp can spread from in one dispatch. Each
// looks four ways as far as the margin, and then covers a square.
func (t *Stencil) columnsAtOnce() int {
	const otherIterations = 256
	side := 2*t.margin + 1
	return min((script.MaxIterations-otherIterations)/(2*side+side*side), cell)
}

// Spread adds the outlines. It follows the last Tag.
func (t *Stencil) Spread(g *gpu.Device) {
	columns, groups := t.columnsAtOnce(), t.groups()
	groupCost := (tagCost*cell + spreadCost*t.spreads*columns) * cell * cellsPerGroup
	groupsAtOnce := max(script.MostPerCommand(g)/groupCost, 1)
	width := min(groupsAtOnce, groups.X)
	height := groupsAtOnce / width
	for y := 0; y < groups.Y; y += height {
		for x := 0; x < groups.X; x += width {
			some := image.Rect(x, y, min(x+width, groups.X), min(y+height, groups.Y))
			for first := 0; first < cell; first += columns {
				t.script.Spend(groupCost * some.Dx() * some.Dy())
				t.spreadFrom(some, (1<<columns-1)<<first)
			}
		}
	}
}

// spreadFrom spreads from the cells of some workgroups, in the columns whose bits are set.
func (t *Stencil) spreadFrom(groups image.Rectangle, columns uint32) {
	call := t.call("outline/spread", paintPush{})
	call.Push = script.PushOf(&struct {
		stencil          [4]int32
		corner           [2]int32
		painted, columns uint32
	}{
		stencil: script.Corners(t.Pixels),
		corner:  [2]int32{int32(groups.Min.X * cellsPerGroup * cell), int32(groups.Min.Y * cell)},
		painted: -script.Bit(t.filled),
		columns: columns,
	})
	t.script.Dispatch(call, groups.Dx(), groups.Dy())
}

// Blend paints the area over a canvas, in which the view has its corner at shift.
func (t *Stencil) Blend(onto *script.Canvas, shift image.Point, linear bool) {
	call := t.call("outline/blend", paintPush{
		shift:  [2]int32{int32(shift.X), int32(shift.Y)},
		toClip: [2]float32{2 / float32(onto.Size.X), 2 / float32(onto.Size.Y)},
	})
	call.Draws = true
	call.Constants[0] = script.Bit(linear)
	t.script.Blend(onto, t.Area.Add(shift), call, 6*t.cells().X*t.cells().Y)
}

// Answer paints the area into the answer, as premultiplied RGBA, and returns where.
func (t *Stencil) Answer() script.Range {
	call := t.call("outline/rgba", paintPush{})
	call.Buffers[3] = t.script.Answer(t.Area.Dx() * t.Area.Dy())
	t.script.Fill(call.Buffers[3], 0)
	t.script.Spend(paintCost * t.Area.Dx() * t.Area.Dy())
	t.script.Dispatch(call, t.groups().X, t.groups().Y)
	return call.Buffers[3]
}
