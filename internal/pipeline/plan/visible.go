package plan

import (
	"errors"
	"image"

	"github.com/vkpick/vkpick/internal/device/script"
	"github.com/vkpick/vkpick/internal/model/spatial"
	"github.com/vkpick/vkpick/internal/pipeline/cull"
	"github.com/vkpick/vkpick/internal/pipeline/reduce"
	"github.com/vkpick/vkpick/internal/pipeline/through"
	"github.com/vkpick/vkpick/internal/pipeline/visibility"
)

// visibleArea plans what can be seen in a region. For a window selection, the through pass then finds what leaves it.
type visibleArea struct{ *Plan }

func startVisibleArea(p *Plan) planner {
	p.area = p.regionPixels()
	return visibleArea{p}
}

func (a visibleArea) encode() error {
	if a.area.Empty() {
		return nil
	}
	a.takeSnapshot()
	if a.Window {
		a.walkThrough()
	}
	if a.Reuse {
		a.captureIfItPays()
	}
	a.walkView(a.area)
	if a.listsEdges() && a.visible.Borrows() { // the host tests whether faces hide them
		const margin = 4
		a.walkNear(a.area.Inset(-margin))
	}
	return inOrder(a.loadGeometry, a.expectRegion, a.drawAndCount, a.testThrough, a.findNear, a.fetchFindings)
}

func (a visibleArea) drawAndCount() error {
	if !a.capture.active() && !a.feed.hasWork(&a.visible) {
		return nil
	}
	mask := a.appendRegionMask(&a.Script)
	if mask.Words > script.StorageWords(a.gpu) {
		return errors.New("the region is too large for the device's storage buffers")
	}
	// A capture has every pixel and every bit of their IDs, to serve any query. So only the count heeds the mask.
	if a.capture.active() {
		return a.eachCapturedTile(func(b *visibility.Buffer) error {
			a.countOwners(b, mask, a.idShift())
			return nil
		})
	}
	d := a.sceneDrawing(a.drawnArea(), a.idShift())
	d.mask = mask
	d.layout.DepthBias = d.layout.DepthBias || a.Subpixel
	return a.drawTiles(&d, a.isOutsideRegion, func(b *visibility.Buffer) error {
		a.countOwners(b, script.Range{}, 0)
		return a.findSubpixel(b)
	})
}

// drawnArea returns the part of the area that the scene may cover, as each pixel of a tile is cleared and counted.
func (a visibleArea) drawnArea() image.Rectangle {
	covered := a.visible.Pixels(a.area)
	if covered.Empty() || a.Subpixel { // which goes by the centres of the whole area
		return a.area
	}
	return covered
}

// idShift returns how many low bits of an ID do not matter to the answer.
func (p *Plan) idShift() int {
	if p.byObject() {
		return p.numbering.PrimitiveBits
	}
	return 0
}

func (a visibleArea) isOutsideRegion(tile image.Rectangle) bool {
	return a.Locate(spatial.RectOf(tile)) == spatial.Outside
}

// countOwners counts the pixels of each ID in a tile, less those outside mask, and without the IDs' low shift bits.
func (p *Plan) countOwners(b *visibility.Buffer, mask script.Range, shift int) {
	count := reduce.Count{
		Owners: reduce.InBuffer(b).Within(p.area),
		Top:    p.numbering.Top() >> p.idShift(),
		Shift:  shift,
		Mask:   mask,
		Table:  p.lists.Spare(),
	}
	if p.idShift() == 0 {
		count.Lent = &p.lent
	}
	p.counts.Reduce(&p.Script, p.gpu, &count)
}

// findSubpixel finds the primitives of a tile that own no pixel, and yet are not hidden, if the request wants them.
func (a visibleArea) findSubpixel(b *visibility.Buffer) error {
	if !a.Subpixel {
		return nil
	}
	a.Script.Enter(script.Culling)
	b.UpdatePyramid(&a.Script, true)
	test := through.Test{Subpixel: true, Canvas: b.Canvas, Touches: true}
	return a.cullAndTest(&a.visible, cull.Subpixel, b.Tile, &test)
}

func (a visibleArea) read(words []uint32) error {
	shift := a.idShift()
	top := a.numbering.Top() >> shift
	read, err := a.counts.Read(words, func(id uint64, pixels uint32) {
		a.findings = append(a.findings, finding{(top - id) << shift, pixels, ownsPixels})
	})
	if err != nil {
		return err
	}
	a.noteRead(read)
	return a.readRegion(words)
}
