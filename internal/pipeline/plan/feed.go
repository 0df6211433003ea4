package plan

import (
	"image"

	"github.com/vkpick/vkpick/internal/device/residency"
	"github.com/vkpick/vkpick/internal/device/script"
	"github.com/vkpick/vkpick/internal/pipeline/cull"
)

// A feed brings to the device the geometry that a walk has reached: all of it atOnce, or in a stream of waves. The
// passes are the same for both.
type feed interface {
	// load follows the walks.
	load() error
	// reload has the indices of some of the engine's primitives on the device, if the host holds those.
	reload(*residency.Lent) error
	// hasWork reports whether the device may have anything to cull, and hasWireframe any edges or vertices.
	hasWork(*cull.Culler) bool
	hasWireframe(*cull.Culler) bool

	// reserve comes before passes that draw tiles of a size into an attachment of a format. The size may be zero.
	reserve(script.Format, image.Point) error
	// sweeps returns the classes to draw in each sweep over a tile's waves.
	sweeps(wireframeLast bool) []sweep
	// reaching returns what a tile needs. nextWave makes a first part of that the culler's jobs, and returns the rest.
	reaching(*cull.Culler, image.Rectangle) cull.Wave
	nextWave(*cull.Culler, cull.Wave) (cull.Wave, error)

	// pause marks a place where the script so far may run, and release one after which its geometry may be evicted.
	pause() error
	release() error
	// roomForTables precedes the writing of up to roomWords of input that passes will read after a pause, and
	// keepTables follows it. To make room it may drop what earlier calls kept, and reports whether it has.
	roomForTables() (dropped bool, err error)
	keepTables()
	// roomWords returns the most words that one pass may add to the input or to the answer.
	roomWords() int
}

// A sweep reports whether a class of primitives is drawn in it.
type sweep func(residency.Class) bool

var (
	oneSweep              = []sweep{func(residency.Class) bool { return true }}
	surfacesThenWireframe = []sweep{func(c residency.Class) bool { return !c.IsWireframe() }, residency.Class.IsWireframe}
)

// eachRound calls use with the rounds of a tile. With wireframeLast, edges and vertices come after all the surfaces,
// even those of later waves.
func (p *Plan) eachRound(c *cull.Culler, tile image.Rectangle, wireframeLast bool, use func(cull.Round) error) error {
	for _, takes := range p.feed.sweeps(wireframeLast) {
		for left := p.feed.reaching(c, tile); len(left) > 0; {
			rest, err := p.feed.nextWave(c, left)
			if err != nil {
				return err
			}
			left = rest
			for _, round := range c.Rounds(tile, &p.gpu.Tuning) {
				if !takes(round.Class) {
					continue
				}
				if err := use(round); err != nil {
					return err
				}
			}
			if err := p.feed.pause(); err != nil {
				return err
			}
		}
	}
	return nil
}

// atOnce is the feed of a query that is one script. Its geometry is a single wave, which is loaded before any pass.
type atOnce struct{ plan *Plan }

func (f atOnce) load() error {
	p := f.plan
	for _, c := range p.walked {
		c.All().Ask(p.store)
	}
	if err := p.store.Load(&p.Script, &p.Delivery); err != nil {
		return err
	}
	for _, c := range p.walked {
		c.Sort(c.All())
	}
	return nil
}

func (atOnce) reload(*residency.Lent) error { return nil }

func (atOnce) hasWork(c *cull.Culler) bool { return !c.Empty() }

func (atOnce) hasWireframe(c *cull.Culler) bool { return c.HasWireframe() }

func (atOnce) reserve(script.Format, image.Point) error { return nil }

// sweeps needs no second sweep, as the rounds of one wave end with its wireframe.
func (atOnce) sweeps(bool) []sweep { return oneSweep }

func (atOnce) reaching(c *cull.Culler, _ image.Rectangle) cull.Wave { return c.All() }

func (atOnce) nextWave(*cull.Culler, cull.Wave) (cull.Wave, error) { return nil, nil }

func (atOnce) pause() error { return nil }

func (atOnce) release() error { return nil }

func (atOnce) roomForTables() (bool, error) { return false, nil }

func (atOnce) keepTables() {}

func (f atOnce) roomWords() int { return script.RangeWords(f.plan.gpu) }
