package channels

import (
	"errors"
	"fmt"
	"image"
	"math"
	"sync"

	"github.com/vkpick/vkpick/internal/host/resolve"
	"github.com/vkpick/vkpick/internal/model/geom"
	"github.com/vkpick/vkpick/internal/model/spatial"
	"github.com/vkpick/vkpick/internal/model/stage"
)

// ErrUnknownOwner says that a tile names a primitive that the Finder does not know.
var ErrUnknownOwner = errors.New("a pixel's owner is not in the scene")

// A piece is a record, with what all of its pixels share.
type piece struct {
	first, count uint64 // the numbers of its primitives; the count is 0 if the cache has nothing here
	order        []uint32
	object       int32
	plain        bool        // its primitives are surfaces, and need no feature IDs of an engine's vertices
	x, y         spatial.Row // from the part's space to homogeneous pixels
	ids          geom.PartIDs
	record       stage.Record
}

// A brush keeps this many pieces: 1<<setBits sets of two. That is room for those along a few rows.
const setBits = 8

// A brush paints rows on one goroutine.
type brush struct {
	*Painter
	find    Finder
	places  bool // Arrays.NeedPlaces
	failure error

	row, y int // the index in the arrays of the row's first pixel, and the row
	item   resolve.Item
	last   *piece
	sets   [1 << setBits]pieceSet
}

// A pieceSet holds the last two pieces of the objects that hash to it.
type pieceSet struct {
	pieces [2]*piece // the one used last comes first
}

var brushes = sync.Pool{New: func() any { return new(brush) }}

func newBrush(p *Painter) *brush {
	b, _ := brushes.Get().(*brush)
	b.Painter, b.find, b.places, b.last = p, p.NewFinder(), p.NeedPlaces(), &noPiece
	return b
}

// noPiece holds no primitive.
var noPiece piece

// release lets go of the scene and the arrays.
func (b *brush) release() {
	for _, set := range &b.sets {
		for _, p := range set.pieces {
			if p != nil {
				*p = piece{}
			}
		}
	}
	b.Painter, b.find, b.failure, b.item = nil, nil, nil, resolve.Item{}
	brushes.Put(b)
}

func (p *piece) holds(number uint64) bool { return p != nil && number-p.first < p.count }

// pieceOf returns the piece that holds a primitive, or nil after a failure.
func (b *brush) pieceOf(number uint64) *piece {
	const goldenRatio = 0x9e3779b97f4a7c15
	// An object of many parts is spread over the sets by its primitives' numbers.
	set := &b.sets[number>>min(b.PrimitiveBits, 10)*goldenRatio>>(64-setBits)].pieces
	if set[0].holds(number) {
		return set[0]
	}
	set[0], set[1] = set[1], set[0]
	if set[0] == nil {
		set[0] = new(piece)
	}
	if set[0].holds(number) || b.load(set[0], number) {
		return set[0]
	}
	return nil
}

// load makes p the piece that holds a primitive, and reports whether it could.
func (b *brush) load(p *piece, number uint64) bool {
	r := &p.record
	p.count = 0
	position, ok := b.find(number, r)
	if !ok {
		b.failure = ErrUnknownOwner
		return false
	}
	object := r.Ref.Number()
	if object > math.MaxInt32 {
		b.failure = fmt.Errorf("an object's number is %d, and an image has room for %d", object, math.MaxInt32)
		return false
	}
	p.first, p.count = number-uint64(position), uint64(r.Set.Count)
	p.order, p.object = r.Set.Clusters().Order, int32(object)
	p.x, p.y = b.Locator.Lens.X.After(&r.ToEye), b.Locator.Lens.Y.After(&r.ToEye)
	if b.FeatureIDs != nil {
		p.ids = r.IDs().Part(int(r.Part), b.Locator.Label)
	}
	p.plain = !r.Set.IsThin() && (!r.Borrowed() || !p.ids.Varies)
	return true
}

// paintRow writes one row of an area.
func (b *brush) paintRow(area image.Rectangle, tiles []Tile, y int) {
	b.row, b.y = y*b.Locator.Lens.Width, y
	x := area.Min.X
	for i := range tiles {
		if t := &tiles[i]; y >= t.Area.Min.Y && y < t.Area.Max.Y {
			b.blank(span{b.row + x, b.row + t.Area.Min.X})
			b.paintRuns(t)
			x = t.Area.Max.X
		}
	}
	b.blank(span{b.row + x, b.row + area.Max.X})
}

// paintRuns writes the brush's row of a tile.
func (b *brush) paintRuns(t *Tile) {
	start, width, left := (b.y-t.Area.Min.Y)*t.RowLength, t.Area.Dx(), b.row+t.Area.Min.X
	owners := t.Owners[2*start:][:2*width]
	for x := 0; x < width; {
		word := owners[2*x]
		value, end := uint64(word), x+1
		if t.Lows == nil {
			for end < width && owners[2*end] == word {
				end++
			}
		} else {
			lows := t.Lows[start:][:width]
			value = value<<32 | uint64(lows[x])
			for end < width && owners[2*end] == word && lows[end] == lows[x] {
				end++
			}
		}
		b.paintRun(span{left + x, left + end}, value)
		x = end
	}
}

// paintRun writes pixels that have the same value.
func (b *brush) paintRun(s span, value uint64) {
	if value&1 == 0 {
		b.blank(s)
		return
	}
	number, p := b.Top-value>>1, b.last
	if !p.holds(number) {
		p = b.pieceOf(number)
		if p == nil {
			return
		}
		b.last = p
	}
	prim := p.order[number-p.first]
	if b.places && !p.plain {
		b.resolveEach(s, p, prim)
		return
	}
	r := &p.record
	fill(b.Objects, s, p.object)
	fill(b.Parts, s, r.Part)
	fill(b.Kinds, s, r.Kind)
	if b.Indices != nil {
		fill(b.Indices, s, int32(r.Set.Index(r.Kind, prim)))
	}
	if b.places {
		b.paintSurface(s, p, prim)
	}
}

// resolveEach writes each pixel of a run as a hit on its owner.
func (b *brush) resolveEach(s span, p *piece, prim uint32) {
	b.item.Located = true
	for at := s.first; at < s.end; at++ {
		b.item.SetPrim(&p.record, prim) // afresh, as placing a hit on a ball changes its corners
		if pixel := image.Pt(at-b.row, b.y); b.Locator.Visible(&b.item.Place, pixel, pixel) {
			b.SetHit(at, &b.item, &b.Locator)
		} else {
			b.blank(span{at, at + 1})
		}
	}
}
