package through

import (
	"math"
	"math/bits"
	"slices"

	"github.com/vkpick/vkpick/internal/device/residency"
	"github.com/vkpick/vkpick/internal/device/script"
	"github.com/vkpick/vkpick/internal/model/spatial"
)

const (
	// rim is RIM in region.glsl: the shape of a page of a stroke's rim.
	rim = spatial.Bitmap + 1
	// edgesPerGroup is GROUP in region.glsl.
	edgesPerGroup = 32
	// mostRimEdges keeps the test of one triangle against a page within a thread's iterations.
	mostRimEdges = 1 << 15
	// iterationsPerRow is stated in bitmap.glsl.
	iterationsPerRow = 2 * 22
	// regionIterations is how many loop iterations a thread has left when it comes to the region.
	regionIterations = script.MaxIterations - cuttingIterations
)

// A page is as much of the region as one dispatch of the exact test looks at. What the dispatches find adds up.
type page struct {
	shape spatial.Outline
	words script.Range // none for a rectangle or a disc, which the view holds
	edges int
	rows  [2]uint32 // of a bitmap: the first, and the one after the last
}

// appendPages writes a region into the script's input. It cuts a rim or a bitmap into pages of at most mostWords.
func appendPages(pages []page, s *script.Script, r *spatial.Region, mostWords int) []page {
	switch r.Outline {
	case spatial.Lasso:
		return append(pages, edgePage(s, spatial.Lasso, append(slices.Clip(r.Points), r.Points[0]), 1))
	case spatial.Stroke:
		// The shader looks at the start of each edge, so the last point starts one too.
		pages = append(pages, edgePage(s, spatial.Stroke, append(slices.Clip(r.Points), r.Points[len(r.Points)-1]), 1))
		for ends := range slices.Chunk(r.Rim, 2*min(mostWords/5, mostRimEdges)) {
			pages = append(pages, edgePage(s, rim, ends, 2))
		}
		return pages
	case spatial.Bitmap:
		return appendBitmapPages(pages, s, r, mostWords)
	}
	return append(pages, page{shape: r.Outline})
}

// appendBitmapPages cuts a bitmap into tables that each fit a binding, and those into as many rows as a thread can
// test.
func appendBitmapPages(pages []page, s *script.Script, r *spatial.Region, mostWords int) []page {
	const rowsPerPage = regionIterations/iterationsPerRow - 1
	stride, first := spatial.MaskStride(r.Pixels()), 0
	rowsPerTable := max((mostWords-8)/(2*stride+2)-1, 1)
	for rows := range slices.Chunk(r.AppendMask(nil), rowsPerTable*stride) {
		at, end := s.Align(), first+len(rows)/stride
		s.Input = script.Pad(appendBitmap(s.Input, rows, first, stride), 4)
		for row := first; row < end; row += rowsPerPage {
			tested := [2]uint32{uint32(row), uint32(min(row+rowsPerPage, end))}
			pages = append(pages, page{shape: spatial.Bitmap, words: s.Given(at), rows: tested})
		}
		first = end
	}
	return pages
}

// edgePage writes a page of edges: their count, a box for each group of them, and their points. Edge i goes from point
// step*i to the next.
func edgePage(s *script.Script, shape spatial.Outline, points []spatial.Point, step int) page {
	at, edges := s.Align(), (len(points)-2)/step+1
	s.Input = append(s.Input, uint32(edges), 0, 0, 0)
	for first := 0; first < edges; first += edgesPerGroup {
		last := min(first+edgesPerGroup, edges) - 1
		box := spatial.BoundsOf(points[step*first : step*last+2])
		s.Input = script.AppendFloats(s.Input, box.X0, box.Y0, box.X1, box.Y1)
	}
	for _, p := range points {
		s.Input = script.AppendFloats(s.Input, p.X, p.Y)
	}
	s.Input = script.Pad(s.Input, 4)
	return page{shape: shape, words: s.Given(at), edges: edges}
}

// appendBitmap appends a BitmapTable of bitmap.glsl, and then the BitmapWords of some rows of a mask. They have one
// more column and one more row than the mask, which end the summed-area table.
func appendBitmap(words, rows []uint32, firstRow, stride int) []uint32 {
	words = append(words, uint32(firstRow), uint32(stride+1), 0, 0)
	above := make([]uint32, stride+1)
	for row := range slices.Chunk(append(slices.Clip(rows), make([]uint32, stride)...), stride) {
		left := uint32(0)
		for i, word := range row {
			words = append(words, above[i], word)
			above[i] += left
			left += uint32(bits.OnesCount32(word))
		}
		words = append(words, above[stride], 0)
		above[stride] += left
	}
	return words
}

// fansAtOnce returns how many triangles of a fan a thread can test against any of the pages in one dispatch. It is
// never 0: cropping a lasso or a stroke at most triples its 16,384 points, and one triangle then takes 53,000
// iterations.
func fansAtOnce(pages []page) uint32 {
	edges := 0
	for _, p := range pages {
		edges = max(edges, p.edges)
	}
	return uint32(regionIterations / ((script.Groups(edges, edgesPerGroup) + 1) * (edgesPerGroup + 2)))
}

// Cost returns about what a region adds to the cost of testing a cluster. A primitive near the outline is tested
// against the box of each group of edges, and against the edges of the groups that cross its row or are within reach.
func Cost(r *spatial.Region) int {
	const (
		nearOutline      = 16 // pixels
		bitmapIterations = 16
	)
	switch {
	case r.Outline == spatial.Bitmap:
		return residency.ClusterSize * bitmapIterations
	case r.Outline != spatial.Lasso && r.Outline != spatial.Stroke || r.Empty():
		return 0
	}
	var length, climb float64
	for i, from := range r.Points {
		to := r.Points[(i+1)%len(r.Points)]
		length += math.Hypot(to.X-from.X, to.Y-from.Y)
		climb += math.Abs(to.Y - from.Y)
	}
	pixels, edges := r.Pixels(), float64(len(r.Points))
	crossings := climb / float64(max(pixels.Dy(), 1))
	tested := crossings * edgesPerGroup
	if r.Outline == spatial.Stroke {
		tested += crossings * edges * min(2*r.Radius/length, 1)
		edges += float64(len(r.Rim) / 2)
		length = 2*length + 2*math.Pi*r.Radius
	}
	shareNear := min(length*nearOutline/float64(max(pixels.Dx()*pixels.Dy(), 1)), 1)
	return int(residency.ClusterSize * shareNear * (edges/edgesPerGroup + min(tested, edges)))
}
