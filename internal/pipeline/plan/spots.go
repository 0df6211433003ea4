package plan

import (
	"image"
	"slices"

	"github.com/vkpick/vkpick/internal/device/script"
	"github.com/vkpick/vkpick/internal/host/resolve"
	"github.com/vkpick/vkpick/internal/model/spatial"
	"github.com/vkpick/vkpick/internal/pipeline/reduce"
	"github.com/vkpick/vkpick/internal/pipeline/visibility"
)

// spots plans the best hit round each of some points, where the host has left the search to the device.
type spots struct{ *Plan }

func startSpots(p *Plan) planner {
	if p.narrowSpots() {
		return narrowedSpots{p}
	}
	return spots{p}
}

func (s spots) encode() error {
	s.best.Start(s.Points, s.Radius, s.Rank)
	if s.area.Empty() {
		return nil
	}
	s.takeSnapshot()
	search := s.search()
	search.Pixels = s.area
	if pixelsOf(s.area) <= mostWalkedPixels {
		search.Backdrop = s.narrower.Backdrop(&search.Search, s.area, s.gpu.Tuning.HostSteps)
	}
	s.walk(&s.visible, &search)
	return inOrder(s.loadGeometry, s.expectWinners, s.drawAndRank, s.fetchFindings)
}

// expectWinners is expectFindings for a winner from each tile that a point's spot reaches.
func (s spots) expectWinners() error {
	if !s.Borrows() {
		return nil
	}
	side := s.tileSide(visibility.Layout{DepthBias: true, Layered: true, Wide: true})
	tiles := 2*script.Groups(s.spotSide()-1, side) + 1 // across; those of an area are at least half as wide as they may be
	s.best.Lent = &s.lent
	return s.expectFindings(len(s.Points) * tiles * tiles)
}

func (s spots) drawAndRank() error {
	if !s.feed.hasWork(&s.visible) {
		return nil
	}
	d := s.sceneDrawing(s.area, 0)
	d.mask = s.appendMask()
	return s.drawTiles(&d, s.hasNoPointNear, func(b *visibility.Buffer) error {
		owners := reduce.InBuffer(b)
		s.best.Reduce(&s.Script, s.gpu, &owners, s.Viewport())
		return nil
	})
}

// appendMask appends a bit for each pixel of the area, which is set if the pixel is near a point. If too many are set
// to repay a mask, the result is the zero Range.
func (s spots) appendMask() script.Range {
	side, stride := s.spotSide(), spatial.MaskStride(s.area)
	words := stride * s.area.Dy()
	if 2*len(s.Points)*side*side > pixelsOf(s.area) || words > script.StorageWords(s.gpu) {
		return script.Range{}
	}
	at := s.Script.Align()
	s.Script.Input = append(s.Script.Input, make([]uint32, words)...)
	mask := s.Script.Input[at:]
	for _, point := range s.Points {
		spot := s.Around(point, s.Radius).Sub(s.area.Min)
		for y := spot.Min.Y; y < spot.Max.Y; y++ {
			for x := spot.Min.X; x < spot.Max.X; x++ {
				mask[y*stride+x/32] |= 1 << (x % 32)
			}
		}
	}
	return s.Script.Given(at).AsStorage()
}

func (s spots) read(words []uint32) error {
	for i, w := range s.readWinners(words) {
		if w.ID != 0 {
			s.findings = append(s.findings, finding{s.numbering.Top() - w.ID, uint32(i), winsPoint})
		}
	}
	if err := s.decodeFindings(s.Lens); err != nil {
		return err
	}
	return s.readFetched(words)
}

// spotSide returns the side of the square of pixels that lie within the radius of a point.
func (p *Plan) spotSide() int { return 2*int(p.Radius) + 1 }

func (p *Plan) hasNoPointNear(tile image.Rectangle) bool {
	near := tile.Inset(-int(p.Radius))
	return !slices.ContainsFunc(p.Points, func(point image.Point) bool { return point.In(near) })
}

// readWinners returns the winner at each point, and gives the Answer a spot for each, which names no record yet.
func (p *Plan) readWinners(words []uint32) []reduce.Winner {
	winners, read := p.best.Read(words, p.winners[:0])
	p.winners = winners
	p.noteRead(read)
	for _, w := range winners {
		p.Answer.Spots = append(p.Answer.Spots, resolve.Spot{Record: -1, X: uint16(w.Pixel.X), Y: uint16(w.Pixel.Y)})
	}
	return winners
}
