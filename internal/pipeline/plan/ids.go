package plan

import (
	"math"

	"github.com/vkpick/vkpick/internal/device/script"
	"github.com/vkpick/vkpick/internal/pipeline/idpass"
	"github.com/vkpick/vkpick/internal/pipeline/visibility"
)

// ids plans the images of a whole view's IDs and depths.
type ids struct {
	*Plan
	legend              script.Range
	idTiles, depthTiles []pictureTile // if they go to the host
}

func startIDs(p *Plan) planner {
	p.area = p.Viewport()
	return &ids{Plan: p}
}

func (m *ids) encode() error {
	*m = ids{Plan: m.Plan}
	m.takeSnapshot()
	if m.Reuse {
		m.captureAlways()
	}
	m.walkView(m.area)
	return inOrder(m.loadGeometry, m.appendLegend, m.drawAndExport)
}

func (m *ids) appendLegend() error {
	legend, err := idpass.NewLegend(m.snapshot, m.numbering, m.Goal, m.cutSpans(), !m.ByPrimitive)
	if err != nil {
		return err
	}
	m.Picture.Legend = legend
	m.legend = legend.Append(&m.Script).AsStorage() // but for its index, which is short
	return nil
}

func (m *ids) drawAndExport() error {
	export := m.exportToImages
	if m.ToHost {
		export = m.exportToHost
	}
	if m.capture.active() {
		return m.eachCapturedTile(export)
	}
	d := m.sceneDrawing(m.area, 0)
	return m.drawTiles(&d, nil, export)
}

func (m *ids) exportToImages(b *visibility.Buffer) error {
	words := idpass.ExportWords(b)
	planes := script.Plane(0, 2*words)
	m.Picture.Legend.Export(&m.Script, b, m.legend, planes)
	for i := range 2 {
		m.Script.Export(i, m.Viewport().Size(), b.Tile, planes.Part(i*words, words), idpass.RowLength(b))
	}
	return nil
}

func (m *ids) exportToHost(b *visibility.Buffer) error {
	words := idpass.ExportWords(b)
	planes := m.Script.Answer(2 * words)
	m.Picture.Legend.Export(&m.Script, b, m.legend, planes)
	m.idTiles = append(m.idTiles, pictureTile{b.Tile, planes.Part(0, words), idpass.RowLength(b)})
	m.depthTiles = append(m.depthTiles, pictureTile{b.Tile, planes.Part(words, words), idpass.RowLength(b)})
	return m.feed.pause()
}

func (m *ids) read(words []uint32) error {
	if !m.ToHost {
		return nil
	}
	to := &m.Picture
	to.IDs = make([]uint32, pixelsOf(m.area))
	for first, row := range rowsOf(m.idTiles, words, m.area.Dx()) {
		copy(to.IDs[first:], row)
	}
	to.Depths = make([]float32, pixelsOf(m.area))
	for first, row := range rowsOf(m.depthTiles, words, m.area.Dx()) {
		for x, word := range row {
			to.Depths[first+x] = math.Float32frombits(word)
		}
	}
	return nil
}
