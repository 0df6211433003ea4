package stage

import (
	"slices"
	"sync"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/internal/model/geom"
	"github.com/vkpick/vkpick/internal/model/pick"
	"github.com/vkpick/vkpick/internal/model/spatial"
)

// keptSections is how many sections a stage caches, such as one for each pane of an editor.
const keptSections = 4

// Planes is some section planes in the world, whose normals have length 1.
type Planes struct {
	rows  [pick.MaxClipPlanes]spatial.Row
	count int
}

// PlanesOf normalises planes that pick.CheckFilter has accepted.
func PlanesOf(clip []mgl64.Vec4) (p Planes) {
	p.Set(clip)
	return p
}

// Set is PlanesOf in place.
func (p *Planes) Set(clip []mgl64.Vec4) {
	clear(p.All())
	for i, plane := range clip {
		p.rows[i] = spatial.RowOf(plane).Times(1 / plane.Vec3().Len())
	}
	p.count = len(clip)
}

// All returns the planes.
func (p *Planes) All() []spatial.Row { return p.rows[:p.count] }

// A Section caches the cuts that one set of planes makes in the objects that queries have reached. A cut depends only
// on its mesh and transform, so it serves any snapshot, and can be made again. A nil Section cuts nothing.
type Section struct {
	planes Planes
	mu     sync.RWMutex
	cuts   map[*geom.Mesh]map[uint64]*cut // by ordinal
}

type cut struct {
	world spatial.Affine
	mesh  *geom.Mesh
}

// Section returns the section for a set of planes, or nil if the set is empty.
func (s *Stage) Section(planes *Planes) *Section {
	if planes.count == 0 {
		return nil
	}
	return s.sections.Get(*planes, keptSections, func() *Section {
		return &Section{planes: *planes, cuts: map[*geom.Mesh]map[uint64]*cut{}}
	})
}

// Cut returns the caps and outlines that geom.Mesh.Cut makes for an instance (-1 without instances), or nil if no plane
// cuts it.
func (x *Section) Cut(s *State, instance int) *geom.Mesh {
	bounds := s.Mesh.Bounds()
	if x == nil || s.Unclipped || s.Pivot != nil || bounds.Empty() {
		return nil
	}
	var buffer [pick.MaxClipPlanes]spatial.Row
	world, planes, crossed := s.Transform(instance), buffer[:x.planes.count], false
	for i, plane := range x.planes.All() {
		planes[i] = plane.After(&world)
		crossed = crossed || geom.MayCut(planes[i], &bounds)
	}
	if !crossed || world.Singular() {
		return nil
	}
	ordinal := s.First + uint64(max(instance, 0))
	c := x.kept(s.Mesh, ordinal)
	if c == nil || c.world != world {
		c = &cut{world, s.Mesh.Cut(slices.Clone(planes), &world)}
		x.keep(s.Mesh, ordinal, c)
	}
	return c.mesh
}

func (x *Section) kept(of *geom.Mesh, ordinal uint64) *cut {
	x.mu.RLock()
	defer x.mu.RUnlock()
	return x.cuts[of][ordinal]
}

func (x *Section) keep(of *geom.Mesh, ordinal uint64, c *cut) {
	x.mu.Lock()
	defer x.mu.Unlock()
	if x.cuts == nil { // the section has been dropped
		c.mesh.Drop()
		return
	}
	if x.cuts[of] == nil {
		x.cuts[of] = map[uint64]*cut{}
	}
	if old := x.cuts[of][ordinal]; old != nil {
		old.mesh.Drop()
	}
	x.cuts[of][ordinal] = c
}

// forget drops the cuts of a mesh.
func (x *Section) forget(m *geom.Mesh) {
	x.mu.Lock()
	defer x.mu.Unlock()
	for _, c := range x.cuts[m] {
		c.mesh.Drop()
	}
	delete(x.cuts, m)
}

// Drop implements geom.Dropper.
func (x *Section) Drop() {
	x.mu.Lock()
	defer x.mu.Unlock()
	for _, cuts := range x.cuts {
		for _, c := range cuts {
			c.mesh.Drop()
		}
	}
	x.cuts = nil
}

// Source returns an object's cut as a source. Its primitives are numbered after the object's own.
func (x *Section) Source(s *State, instance int, g geom.Goal, pickable bool) Source {
	cut := x.Cut(s, instance)
	if cut == nil {
		return Source{}
	}
	own := s.Sources(g, pickable)
	source := own[0]
	if source.emitted {
		source = own[1]
	}
	source.Mesh, source.whole = cut, s.Mesh
	return source
}
