package residency

import (
	"encoding/binary"
	"maps"

	"github.com/vkpick/vkpick/internal/model/geom"
	"github.com/vkpick/vkpick/internal/model/spatial"
)

// A portion is a chunk with only some of its primitives, for a query that leaves the others out. Its clusters are cut
// short where one is missing, so no pass needs to know. It is retired after portionAge queries that have not used it.
const portionAge = 8

type portion struct {
	Chunk
	lastUser uint64
}

type portionKey struct {
	mesh *mesh
	set  *geom.Set
	runs string
}

// Portion is Chunk for only those primitives of the subtree that are in some runs.
func (s *Store) Portion(set *geom.Set, subtree spatial.Subtree, only spatial.Runs) *Chunk {
	if only.Hold(subtree) {
		return s.Chunk(set, subtree)
	}
	var ends []byte
	for run := range only.In(subtree) {
		ends = binary.LittleEndian.AppendUint64(ends, uint64(run.First)<<32|uint64(run.End))
	}
	key := portionKey{s.mesh(set), set.Base(), string(ends)}
	p := s.portions[key]
	if p == nil {
		p = &portion{Chunk: Chunk{set: key.set, subtree: subtree, cutout: key.mesh.cutout, only: only}}
		s.portions[key] = p
	}
	p.lastUser = s.query
	return &p.Chunk
}

func (s *Store) retireOldPortions() {
	maps.DeleteFunc(s.portions, func(_ portionKey, p *portion) bool {
		old := p.lastUser+portionAge < s.query
		if old {
			s.retire(&p.Extent)
		}
		return old
	})
}

// cutTo returns the parts of some clusters that are in the runs.
func cutTo(only spatial.Runs, clusters []spatial.Subtree) (parts []spatial.Subtree) {
	for _, cluster := range clusters {
		for part := range only.In(cluster) {
			parts = append(parts, part)
		}
	}
	return parts
}
