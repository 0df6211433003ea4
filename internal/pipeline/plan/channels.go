package plan

import (
	"errors"
	"image"

	"github.com/vkpick/vkpick/internal/device/gpu"
	"github.com/vkpick/vkpick/internal/device/script"
	"github.com/vkpick/vkpick/internal/host/channels"
	"github.com/vkpick/vkpick/internal/model/spatial"
	"github.com/vkpick/vkpick/internal/model/stage"
	"github.com/vkpick/vkpick/internal/pipeline/cull"
	"github.com/vkpick/vkpick/internal/pipeline/reduce"
	"github.com/vkpick/vkpick/internal/pipeline/visibility"
)

// ChannelAreas cuts a view into the rectangles that requests of the form Channels should take one at a time. Each
// needs the memory of about one tile.
func ChannelAreas(g *gpu.Device, view image.Rectangle) []image.Rectangle {
	return reduce.AppendTiles(nil, view, min(visibility.Layout{}.TileSide(g), reduce.CountSide(g)))
}

// SetChannels makes a request that has only a filter into one for an area of some arrays.
func (q *Request) SetChannels(area image.Rectangle, arrays *channels.Arrays) {
	r := spatial.RectOf(area)
	q.Region.SetRect(spatial.Point{X: r.X0, Y: r.Y0}, spatial.Point{X: r.X1, Y: r.Y1}, q.Lens.Viewport())
	q.Form, q.Arrays = Channels, arrays
}

// channelImages plans a rectangle of the caller's images. It reads back the owner of each pixel, and the host works
// out the rest.
type channelImages struct {
	*Plan
	drawn []drawnTile
}

// A drawnTile says where the planes of a visibility buffer are in the answer.
type drawnTile struct {
	area         image.Rectangle
	rowLength    int
	owners, lows script.Range
}

func startChannels(p *Plan) planner {
	p.area = p.regionPixels()
	return &channelImages{Plan: p}
}

func (m *channelImages) encode() error {
	m.drawn = nil
	m.takeSnapshot()
	m.walkVisible(m.area)
	return inOrder(m.loadGeometry, m.expectOwners, m.drawAndCopy, m.fetchFindings)
}

// expectOwners is expectFindings for the owner of each pixel, unless the images only name things.
func (m *channelImages) expectOwners() error {
	if !m.Arrays.NeedPlaces() {
		return nil
	}
	return m.expectFindings(pixelsOf(m.area))
}

func (m *channelImages) drawAndCopy() error {
	covered := m.visible.Pixels(m.area)
	if covered.Empty() || !m.feed.hasWork(&m.visible) {
		return nil
	}
	d := m.sceneDrawing(covered, 0)
	return m.drawTiles(&d, nil, func(b *visibility.Buffer) error {
		m.Script.Enter(script.Reducing)
		tile := drawnTile{area: b.Tile, rowLength: b.RowLength(), owners: m.copyToAnswer(b.Owners())}
		if b.Wide {
			tile.lows = m.copyToAnswer(b.Lows())
		}
		m.drawn = append(m.drawn, tile)
		m.wantOwners(b)
		return m.feed.pause()
	})
}

func (m *channelImages) copyToAnswer(plane script.Range) script.Range {
	to := m.Script.Answer(plane.Words)
	m.Script.Copy(to, plane)
	return to
}

func (m *channelImages) read(words []uint32) error {
	tiles := make([]channels.Tile, len(m.drawn))
	for i, t := range m.drawn {
		tiles[i] = channels.Tile{Area: t.area, RowLength: t.rowLength, Owners: t.owners.Of(words)}
		if t.lows.Words > 0 {
			tiles[i].Lows = t.lows.Of(words)
		}
	}
	if err := m.readFetched(words); err != nil {
		return err
	}
	painter := channels.Painter{
		Arrays: m.Arrays, Locator: m.Locator(), Top: m.numbering.Top(), PrimitiveBits: m.numbering.PrimitiveBits,
		NewFinder: m.newFinder,
	}
	err := painter.Paint(m.area, tiles)
	if errors.Is(err, channels.ErrUnknownOwner) {
		return script.ErrGarbage
	}
	return err
}

// newFinder returns a finder that takes numbers in any order.
func (m *channelImages) newFinder() channels.Finder {
	var decoder cull.Decoder
	return func(number uint64, to *stage.Record) (uint32, bool) {
		decoder.Start(&m.snapshot, m.numbering, m.Filter, m.Lens)
		record, position, ok := decoder.Find(number)
		if !ok {
			return 0, false
		}
		*to = decoder.Records[record]
		m.lent.Complete(to)
		return position, true
	}
}
