package plan

import (
	"fmt"
	"image"
	"math"

	"github.com/vkpick/vkpick/internal/host/sight"
	"github.com/vkpick/vkpick/internal/pipeline/cull"
)

// search returns a search of the whole scene, under the request's aperture and filter.
func (p *Plan) search() cull.Search {
	return cull.Search{Search: p.sight(), Store: p.store, Lent: p.lending()}
}

// sight is search for the host alone.
func (p *Plan) sight() sight.Search {
	return sight.Search{Stage: p.stage, Aperture: &p.Aperture, Filter: &p.Filter, Stop: p.Stop}
}

// takeSnapshot keeps the objects as they are now, for the answer to name. It comes before the walks.
func (p *Plan) takeSnapshot() {
	p.snapshot = p.stage.Snapshot()
	p.number()
}

// number numbers the primitives that the walks have reached so far.
func (p *Plan) number() { p.numbering = cull.NewNumbering(&p.snapshot, p.span()) }

// walk has a culler walk the top of the hierarchies, and notes it for loadGeometry.
func (p *Plan) walk(c *cull.Culler, search *cull.Search) {
	c.Walk(search)
	p.walked = append(p.walked, c)
	p.number()
}

// walkThrough walks for the through pass, and gives that the region.
func (p *Plan) walkThrough() {
	search := p.search()
	search.Inside, search.Outside = p.Through, p.Window
	p.walk(&p.through, &search)
	p.verdicts.SetRegion(&p.Script, &p.Region, p.workWords())
}

// walkVisible walks for the rasterisers, which will draw some pixels.
func (p *Plan) walkVisible(pixels image.Rectangle) {
	search := p.search()
	search.Pixels = pixels
	p.walk(&p.visible, &search)
}

// span returns the most primitives of any object that the walks have reached.
func (p *Plan) span() uint32 { return max(p.visible.Span, p.through.Span, p.near.Span) }

// loadGeometry readies what the walks have reached, for the device to cull.
func (p *Plan) loadGeometry() error {
	if err := p.Stop.Err(); err != nil {
		return err
	}
	if p.numbering.Bits() > 63 {
		const tooMany = "%d objects of up to %d primitives are more than a region can number"
		return fmt.Errorf(tooMany, p.snapshot.Ordinals, p.span())
	}
	if p.Borrows() {
		return p.loadWithLent()
	}
	return p.feed.load()
}

// needsPositions reports whether the host may need the positions of the primitives that a region finds. Of those that
// Subpixel adds, it tests only the cutouts and the range of distances.
func (p *Plan) needsPositions() bool {
	retests := p.Subpixel && (p.Ranged() || p.verdicts.HasCutouts() || p.Borrows())
	return p.Through || retests || p.Located || p.Limit > 0 || p.listsEdges() || p.ByID
}

// expectRegion is expectFindings for a region, if the host will need anything of what it finds.
func (p *Plan) expectRegion() error {
	needsVertices := p.ByPrimitive && p.lent.HasLentCorners()
	if !p.needsPositions() && !needsVertices {
		return nil
	}
	if p.Subpixel { // which may find a primitive in each tile that it is in
		return p.expectFindings(math.MaxInt32)
	}
	return p.expectFindings(pixelsOf(p.area))
}
