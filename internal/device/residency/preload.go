package residency

import (
	"errors"
	"iter"

	"github.com/vkpick/vkpick/internal/device/gpu"
	"github.com/vkpick/vkpick/internal/device/script"
	"github.com/vkpick/vkpick/internal/model/geom"
	"github.com/vkpick/vkpick/internal/model/spatial"
	"github.com/vkpick/vkpick/internal/model/stage"
)

// Preload loads more of what queries for a goal can reach, up to about words. It returns an estimate of
// the words left, or 0 once the device is full.
func (s *Store) Preload(to *script.Script, d *Delivery, goal geom.Goal, words int) (left int, err error) {
	for block, chunk := range s.everything(goal) {
		switch {
		case s.pending < words:
			s.Ask(block, chunk)
		case block != nil && !block.ready:
			left += block.estimate()
		case chunk != nil && !chunk.ready:
			left += chunk.estimate()
		}
	}
	before := s.evictions
	err = s.Load(to, d)
	if errors.Is(err, gpu.ErrNoRoom) || err == nil && s.evictions > before {
		return 0, nil
	}
	return left, err
}

// everything yields each chunk, and then each block of placements and instances.
func (s *Store) everything(goal geom.Goal) iter.Seq2[*Block, *Chunk] {
	return func(yield func(*Block, *Chunk) bool) {
		cut := func(t *spatial.Tree, size int) []spatial.Subtree {
			if len(t.Nodes) == 0 {
				return nil
			}
			return t.AppendCut(nil, t.Root(), size)
		}
		for part := range s.stage.Parts() {
			if part.Buffer != nil {
				continue
			}
			for set := range stage.SetsOf(part, goal) {
				for _, subtree := range cut(&set.Clusters().Tree, s.ChunkSize()) {
					if !yield(nil, s.Chunk(set, subtree)) {
						return
					}
				}
			}
		}
		for _, x := range s.stage.Indexes() {
			for _, subtree := range cut(&x.Tree, s.BlockSize(&x.Tree)) {
				if !yield(s.Placements(x, goal, subtree), nil) {
					return
				}
			}
		}
		for in := range s.stage.Instances() {
			if in.Lent != nil {
				continue
			}
			for _, subtree := range cut(&in.Tree, s.BlockSize(&in.Tree)) {
				if !yield(s.Instances(in, subtree), nil) {
					return
				}
			}
		}
	}
}
