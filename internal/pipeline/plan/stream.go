package plan

import (
	"errors"
	"image"

	"github.com/vkpick/vkpick/internal/device/gpu"
	"github.com/vkpick/vkpick/internal/device/residency"
	"github.com/vkpick/vkpick/internal/device/script"
	"github.com/vkpick/vkpick/internal/pipeline/cull"
	"github.com/vkpick/vkpick/internal/pipeline/reduce"
)

// A Runner runs a script to its end on one slot, and returns the answer.
type Runner func(*script.Script) ([]uint32, error)

// StreamTries returns how many values of halvings Stream takes, from 0 up.
func StreamTries(g *gpu.Device) int {
	const leastWords = 1 << 13 // of a binding, below which little is left to save
	tries := 1
	for script.RangeWords(g)>>(2*tries) >= leastWords {
		tries++
	}
	return tries
}

// Stream answers the query in whatever memory the device has left. It follows Narrow and the store's Begin. The stage
// must stay between Read and Done.
//
// Each halving halves the sides of the tiles, and so quarters the working memory. That leaves room for geometry which
// cannot be cut, such as a large cutout.
func (p *Plan) Stream(store *residency.Store, halvings int, run Runner) error {
	p.undoEncode()
	p.halvings = halvings
	p.Reuse = false
	if narrowed, ok := p.planner.(narrowedSpots); ok {
		p.planner = spots(narrowed) // as the host's lists need all their cutouts at once
	}
	s := &stream{plan: p, run: run}
	if err := p.encodeWith(store, s); err != nil {
		return err
	}
	if err := s.runPart(); err != nil {
		return err
	}
	return p.Read(s.answer)
}

// A stream is the feed of a query that does not fit the device. It loads the geometry in waves, near to far, and runs
// the script in parts while the planner is still writing it.
type stream struct {
	plan     *Plan
	run      Runner
	answer   []uint32 // of the parts that have run
	tablesAt int      // where the kept tables start in the input, or 0 before the first
}

// load leaves everything to nextWave.
func (*stream) load() error { return nil }

func (s *stream) reload(l *residency.Lent) error {
	if err := s.release(); err != nil {
		return err
	}
	p := s.plan
	p.store.AskLent(l)
	if err := p.store.Load(&p.Script, &p.Delivery); err != nil {
		return err
	}
	return s.pause()
}

func (*stream) hasWork(c *cull.Culler) bool { return len(c.All()) > 0 }

// hasWireframe goes by the request, as the classes of the geometry are known only once it is loaded.
func (s *stream) hasWireframe(*cull.Culler) bool { return s.plan.HasWireframe() }

// reserve allocates the working memory, before geometry takes the rest.
func (s *stream) reserve(format script.Format, tileSize image.Point) error {
	p := s.plan
	if p.Script.Part > 0 {
		if err := s.release(); err != nil {
			return err
		}
	}
	table, counts := reduce.CountWords(tileSize)
	p.Script.SetTarget(format, tileSize)
	p.Script.Reserve(max(p.lists.End(), p.lists.Spare()+table), s.partWords(), counts)
	return s.runPart()
}

func (*stream) sweeps(wireframeLast bool) []sweep {
	if wireframeLast {
		return surfacesThenWireframe
	}
	return oneSweep
}

func (*stream) reaching(c *cull.Culler, tile image.Rectangle) cull.Wave { return c.Reaching(tile) }

func (s *stream) nextWave(c *cull.Culler, left cull.Wave) (cull.Wave, error) {
	loaded, err := s.loadWave(left)
	if errors.Is(err, gpu.ErrNoRoom) && loaded == 0 {
		// The little that it needs may be spread over too many pages.
		if err := s.release(); err != nil {
			return nil, err
		}
		s.plan.store.EvictAll()
		loaded, err = s.loadWave(left)
	}
	if err != nil {
		return nil, err
	}
	c.Sort(left[:loaded])
	return left[loaded:], nil
}

// loadWave ends the last wave, loads as long a prefix of w as fits, and returns its length. Lack of room is an error
// only if nothing fits.
func (s *stream) loadWave(w cull.Wave) (loaded int, err error) {
	if err := s.release(); err != nil {
		return 0, err
	}
	p := s.plan
	for loaded < len(w) {
		// The first is loaded alone, so that it succeeds wherever anything can.
		w[loaded : loaded+1].Ask(p.store)
		asked := loaded + 1
		for loaded > 0 && asked < len(w) && p.store.Pending() < s.partWords()/4 {
			w[asked : asked+1].Ask(p.store)
			asked++
		}
		err := p.store.Load(&p.Script, &p.Delivery)
		if errors.Is(err, gpu.ErrNoRoom) && loaded > 0 {
			return loaded, s.pause()
		}
		if err != nil {
			return 0, err
		}
		loaded = asked
		if err := s.pause(); err != nil {
			return loaded, err
		}
	}
	return loaded, nil
}

// pause runs the script so far, if it has grown large.
func (s *stream) pause() error {
	if !s.plan.Script.HalfFull() {
		return nil
	}
	return s.runPart()
}

func (s *stream) release() error {
	err := s.runPart()
	s.plan.store.Continue()
	return err
}

func (s *stream) roomForTables() (dropped bool, err error) {
	if err := s.release(); err != nil {
		return false, err
	}
	input := &s.plan.Script
	if s.tablesAt == 0 {
		s.tablesAt = input.Align()
	}
	if input.Align()-s.tablesAt <= s.roomWords() {
		return false, nil
	}
	input.Unshare(s.tablesAt)
	return true, nil
}

func (s *stream) keepTables() { s.plan.Script.Share() }

func (s *stream) roomWords() int { return s.partWords() / 2 }

// partWords returns the room that a part has for each of its input, uploads and answer.
func (s *stream) partWords() int { return min(s.plan.workWords()/2, 1<<20) }

// runPart runs the script so far. Uploads that do not fit one part take further parts of their own.
func (s *stream) runPart() error {
	p := s.plan
	p.lists.Finish()
	for more := true; more; {
		more = p.Script.Postpone()
		words, err := s.run(&p.Script)
		if err != nil {
			return err
		}
		s.answer = p.Script.Continue(s.answer, words)
	}
	p.Delivery.Commit()
	return nil
}
