package residency

import (
	"maps"

	"github.com/vkpick/vkpick/internal/model/geom"
)

// A mesh is the chunks and the cutout of one set on the device.
type mesh struct {
	chunks map[uint32]*Chunk // by their first position
	lent   []*Lent           // in their place, if the positions are in the engine's buffer
	cutout *cutout
}

type cutout struct {
	Extent
	texels    *geom.Cutout
	users     int
	countedIn uint64 // the last call of classify that counted its size
}

func (c *cutout) pack() []uint32 { return c.texels.AppendWords(nil) }

func (c *cutout) estimate() int { return c.texels.Words() }

// page and at return the place of a cutout, which may be nil.
func (c *cutout) page() *Page {
	if c == nil {
		return nil
	}
	return c.Page
}

func (c *cutout) at() uint32 {
	if c == nil {
		return 0
	}
	return c.At
}

func (s *Store) mesh(set *geom.Set) *mesh {
	set = set.Base()
	if m := s.meshes[set]; m != nil {
		return m
	}
	if l := lineageOf(set); s.outdated[l] != nil && set.Features == nil {
		s.meshes[set] = s.outdated[l]
		delete(s.outdated, l)
		return s.meshes[set]
	}
	m := &mesh{chunks: map[uint32]*Chunk{}}
	s.meshes[set] = m
	if texels := set.Cutout(); texels != nil {
		if s.cutouts[texels] == nil {
			s.cutouts[texels] = &cutout{texels: texels}
		}
		m.cutout = s.cutouts[texels]
		m.cutout.users++
	}
	return m
}

// Cutout has the next Load deliver the cutout of a set, which must have one, and returns its extent.
func (s *Store) Cutout(set *geom.Set) *Extent {
	c := s.mesh(set).cutout
	s.need(geometryWave, c)
	return &c.Extent
}

// A lineage names the triangles, edges or vertices of a part, and of the parts that moving its vertices makes.
type lineage struct {
	part  uint64
	arity int
}

func lineageOf(set *geom.Set) lineage { return lineage{set.Part.Lineage, set.Arity} }

// sweepMeshes retires the meshes of the sets that have left the stage, and reports whether any was one of features
// that a block may point at. A large mesh whose vertices have only moved is kept, for the moved set to inherit.
func (s *Store) sweepMeshes() (features bool) {
	maps.DeleteFunc(s.outdated, func(l lineage, m *mesh) bool {
		if s.stage.UsesLineage(l.part) {
			return false
		}
		s.retireMesh(m)
		return true
	})
	maps.DeleteFunc(s.meshes, func(set *geom.Set, m *mesh) bool {
		if !set.Dropped() && (set.Part.Cut != nil || s.stage.Uses(set.Part)) {
			return false
		}
		s.reposed = s.reposed || set.Rest() != nil && s.stage.Uses(set.Rest().Part)
		features = features || set.Dropped() && set.Part.Cut == nil
		l := lineageOf(set)
		moved := s.stage.UsesLineage(l.part) && set.Features == nil
		if moved && s.outdated[l] == nil && !s.IsLight(set) {
			for _, c := range m.chunks {
				c.set = nil
			}
			s.outdated[l] = m
		} else {
			s.retireMesh(m)
		}
		return true
	})
	return features
}

func (s *Store) retireMesh(m *mesh) {
	for _, c := range m.chunks {
		s.retire(&c.Extent)
	}
	for _, l := range m.lent {
		s.retireLent(l)
	}
	if c := m.cutout; c != nil {
		c.users--
		if c.users == 0 {
			s.retire(&c.Extent)
			delete(s.cutouts, c.texels)
		}
	}
}
