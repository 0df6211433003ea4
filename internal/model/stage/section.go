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

// A cut is that of one object. Either of its meshes is made when it is first asked for.
type cut struct {
	of     *geom.Mesh
	world  spatial.Affine
	planes []spatial.Row // in the mesh's space

	makingLazy sync.Once
	lazy       *geom.Mesh

	mu            sync.Mutex
	whole         *geom.Mesh
	made, dropped bool
}

func (c *cut) wholeMesh() *geom.Mesh {
	c.mu.Lock()
	defer c.mu.Unlock()
	if !c.made {
		c.whole, c.made = c.of.Cut(c.planes, &c.world), true
	}
	if c.dropped {
		c.whole.Drop()
	}
	return c.whole
}

func (c *cut) lazyMesh() *geom.Mesh {
	c.makingLazy.Do(func() {
		c.lazy = c.of.LazilyCut(c.planes, &c.world)
		if c.lazy == nil {
			c.lazy = c.wholeMesh()
		}
	})
	return c.lazy
}

func (c *cut) drop() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.dropped = true
	c.whole.Drop()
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
	if c := x.cutOf(s, instance); c != nil {
		return c.wholeMesh()
	}
	return nil
}

// cutOf returns the cut of an instance, or nil if the planes pass it by.
func (x *Section) cutOf(s *State, instance int) *cut {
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
	if c := x.kept(s.Mesh, ordinal); c != nil && c.world == world {
		return c
	}
	return x.keep(ordinal, &cut{of: s.Mesh, world: world, planes: slices.Clone(planes)})
}

func (x *Section) kept(of *geom.Mesh, ordinal uint64) *cut {
	x.mu.RLock()
	defer x.mu.RUnlock()
	return x.cuts[of][ordinal]
}

// keep caches a new cut and returns it, unless another query has just cached its like.
func (x *Section) keep(ordinal uint64, c *cut) *cut {
	x.mu.Lock()
	defer x.mu.Unlock()
	if x.cuts == nil { // the section has been dropped
		c.drop()
		return c
	}
	if x.cuts[c.of] == nil {
		x.cuts[c.of] = map[uint64]*cut{}
	}
	if old := x.cuts[c.of][ordinal]; old != nil && old.world == c.world {
		return old
	} else if old != nil {
		old.drop()
	}
	x.cuts[c.of][ordinal] = c
	return c
}

// forget drops the cuts of a mesh.
func (x *Section) forget(m *geom.Mesh) {
	x.mu.Lock()
	defer x.mu.Unlock()
	for _, c := range x.cuts[m] {
		c.drop()
	}
	delete(x.cuts, m)
}

// Drop implements geom.Dropper.
func (x *Section) Drop() {
	x.mu.Lock()
	defer x.mu.Unlock()
	for _, cuts := range x.cuts {
		for _, c := range cuts {
			c.drop()
		}
	}
	x.cuts = nil
}

// Source returns an object's cut as a source. Its primitives are numbered after the object's own.
func (x *Section) Source(s *State, instance int, g geom.Goal, pickable bool) Source {
	return x.source(s, instance, g, pickable, false)
}

// LazySource is Source for a walk along a few rays. Unless the goal finds outlines, only the bodies whose parts the
// walk reaches are cut. Its primitives then have no numbers, and one cap may be in several parts.
func (x *Section) LazySource(s *State, instance int, g geom.Goal, pickable bool) Source {
	return x.source(s, instance, g, pickable, true)
}

func (x *Section) source(s *State, instance int, g geom.Goal, pickable, lazily bool) Source {
	c := x.cutOf(s, instance)
	if c == nil {
		return Source{}
	}
	own := s.Sources(g, pickable)
	source := own[0]
	if source.emitted {
		source = own[1]
	}
	source.whole = s.Mesh
	if lazily && !source.detail.Edges && !source.detail.Vertices {
		source.Mesh = c.lazyMesh()
	} else {
		source.Mesh = c.wholeMesh()
	}
	return source
}
