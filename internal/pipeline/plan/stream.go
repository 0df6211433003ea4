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

// A stream is the state of a query that runs in parts, with the geometry in waves that fit the device.
type stream struct {
	run    Runner
	answer []uint32
}

// Stream answers the query in whatever memory the device has left. It follows Narrow, the store's Begin, and an Encode
// that has failed. The stage must stay between Read and Done.
func (p *Plan) Stream(store *residency.Store, run Runner) error {
	p.restart()
	p.stream = &stream{run: run}
	if err := p.Encode(store); err != nil {
		return err
	}
	if err := p.runPart(); err != nil {
		return err
	}
	return p.Read(p.stream.answer)
}

func (p *Plan) runPart() error {
	p.lists.Finish()
	for more := true; more; {
		more = p.Script.Postpone()
		words, err := p.stream.run(&p.Script)
		if err != nil {
			return err
		}
		p.stream.answer = p.Script.Continue(p.stream.answer, words)
	}
	p.Delivery.Commit()
	return nil
}

// endWave runs the script so far, after which any geometry may be evicted.
func (p *Plan) endWave() error {
	err := p.runPart()
	p.store.Continue()
	return err
}

// flushIfLarge runs a streamed script so far, if it has grown large.
func (p *Plan) flushIfLarge() error {
	if !p.Script.HalfFull() {
		return nil
	}
	return p.runPart()
}

// partWords returns the room that a part has for each of its input, uploads and answer.
func (p *Plan) partWords() int { return min(script.RangeWords(p.gpu)/2, 1<<20) }

// reserve allocates a streamed query's working memory, before geometry takes the rest.
func (p *Plan) reserve() error {
	if p.stream == nil {
		return nil
	}
	if p.Script.Part > 0 {
		if err := p.endWave(); err != nil {
			return err
		}
	}
	table, counts := reduce.CountWords(p.draw.TileSize)
	p.Script.SetTarget(p.draw.Format, p.draw.TileSize)
	p.Script.Reserve(max(p.lists.End(), p.lists.Spare()+table), p.partWords(), counts)
	return p.runPart()
}

func (p *Plan) hasWork(c *cull.Culler) bool { return !c.Empty() || p.stream != nil && len(c.All()) > 0 }

// eachRound calls use with the rounds of a tile. With wireframeLast, edges and vertices come after all
// the surfaces, even those of later waves.
func (p *Plan) eachRound(c *cull.Culler, tile image.Rectangle, wireframeLast bool, use func(cull.Round) error) error {
	rounds := func(skip func(residency.Class) bool) error {
		for _, round := range c.Rounds(tile, &p.gpu.Tuning) {
			if skip != nil && skip(round.Class) {
				continue
			}
			if err := use(round); err != nil {
				return err
			}
		}
		return p.flushIfLarge()
	}
	if p.stream == nil {
		return rounds(nil)
	}
	for sweep := range 1 + script.Bit(wireframeLast) {
		for left := c.Reaching(tile); len(left) > 0; {
			n, err := p.loadWave(left)
			if err != nil {
				return err
			}
			c.Sort(left[:n])
			if err := rounds(func(class residency.Class) bool { return wireframeLast && script.Bit(class.IsWireframe()) != sweep }); err != nil {
				return err
			}
			left = left[n:]
		}
	}
	return nil
}

// loadWave ends the last wave, loads as long a prefix of w as fits, and returns its length.
func (p *Plan) loadWave(w cull.Wave) (loaded int, err error) {
	if err := p.endWave(); err != nil {
		return 0, err
	}
	for retried := false; loaded < len(w); {
		next := loaded
		for ; next < len(w) && (next == loaded || loaded > 0 && p.store.Pending() < p.partWords()/4); next++ {
			w[next : next+1].Ask(p.store)
		}
		switch err := p.store.Load(&p.Script, &p.Delivery); {
		case err == nil:
			loaded = next
		case !errors.Is(err, gpu.ErrNoRoom) || retried && loaded == 0:
			return 0, err
		case loaded > 0:
			return loaded, p.flushIfLarge()
		default: // the little that it needs is spread over too many pages
			if err := p.endWave(); err != nil {
				return 0, err
			}
			p.store.EvictAll()
			retried = true
		}
		if err := p.flushIfLarge(); err != nil {
			return 0, err
		}
	}
	return loaded, nil
}
