// Package stage is a scene flattened for culling: every occurrence of a mesh with its world
// transform, under hierarchies that edits refit. Package scene writes it and renderers read it.
package stage

import (
	"iter"
	"maps"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/vkpick/vkpick/internal/model/geom"
	"github.com/vkpick/vkpick/internal/model/pick"
	"github.com/vkpick/vkpick/internal/model/spatial"
)

// A Stage holds placements. Edits happen between Lock and Unlock, and reads between Read and Done.
type Stage struct {
	lock

	// Prepare, if set, runs before each Read, without the lock, and may edit the stage.
	Prepare func() error

	// Primitives counts, by geom.Set.DrawnArity, what the distinct parts in use draw.
	Primitives [4]int

	version      atomic.Uint64
	releases     atomic.Uint64
	epoch        atomic.Uint64 // how many snapshots have been taken
	rays         atomic.Int64  // how many have gone through the quick tree over the placements
	refineDue    atomic.Bool   // they are enough to pay for a better one
	partUses     map[*geom.Part]int
	meshUses     map[*geom.Mesh]int
	poseUses     map[*geom.Pose]int
	descendants  map[uint64]int // how many are in use, by lineage
	instanceUses map[*Instances]int
	instances    int // the total in instanceUses
	revisions    revisions
	sections     geom.Recent[Planes, *Section]
	scopes       geom.Recent[pick.Sets, *Scope]

	// The first reader after an edit brings the fields below up to date. Other readers wait for updateMu, and the read
	// lock that they all hold keeps edits out.
	updateMu sync.Mutex
	dirty    bool
	touched  []*Placement // those whose bounds are yet to be computed, in the order in which they came
	removed  int          // how many of those have been removed
	table    table
	indexes  indexes
	pivots   pivotIndexes
}

// A Holder gives the type that embeds it a Stage, without adding to that type's API.
type Holder struct{ held Stage }

func (h *Holder) stage() *Stage { return &h.held }

// Of returns the stage of a type that embeds a Holder.
func Of(holder interface{ stage() *Stage }) *Stage { return holder.stage() }

// Version changes with every edit. It needs no lock.
func (s *Stage) Version() uint64 { return s.version.Load() }

// Changed notes an edit that touches no placement yet, such as one that Prepare will make.
// It needs no lock.
func (s *Stage) Changed() { s.version.Add(1) }

// Releases changes whenever a mesh or a set of instances goes out of use. It needs no lock.
func (s *Stage) Releases() uint64 { return s.releases.Load() }

// Uses reports whether any placement has a part. It needs the lock.
func (s *Stage) Uses(p *geom.Part) bool { return s.partUses[p] > 0 || s.poseUses[p.Pose] > 0 }

// UsesLineage reports whether any placement has a descendant in a lineage of parts. It needs the lock.
func (s *Stage) UsesLineage(lineage uint64) bool { return s.descendants[lineage] > 0 }

// UsesMesh reports whether any placement has a mesh. It needs the lock.
func (s *Stage) UsesMesh(m *geom.Mesh) bool { return s.meshUses[m] > 0 }

// UsesInstances reports whether any placement has these instances. It needs the lock.
func (s *Stage) UsesInstances(in *Instances) bool { return s.instanceUses[in] > 0 }

// Parts yields the parts in use, in their rest pose and in no order. It needs the lock.
func (s *Stage) Parts() iter.Seq[*geom.Part] { return maps.Keys(s.partUses) }

// Meshes yields the meshes in use, in no order. It needs the lock.
func (s *Stage) Meshes() iter.Seq[*geom.Mesh] { return maps.Keys(s.meshUses) }

// Instances yields the sets of instances in use, in no order. It needs the lock.
func (s *Stage) Instances() iter.Seq[*Instances] { return maps.Keys(s.instanceUses) }

// Rows returns how many placements and distinct instances there are. It needs the lock.
func (s *Stage) Rows() int { return s.instances + len(s.table.placements) }

// Ordinals returns a number above the ordinal of any object. The stage must be between Read and Done.
func (s *Stage) Ordinals() uint64 { return s.table.Ordinals }

// Indexes returns the hierarchies over the placements.
func (s *Stage) Indexes() [3]*Index {
	return [...]*Index{&s.indexes.static, &s.indexes.moving, &s.indexes.recent}
}

// Touch notes that a placement's fields have changed.
func (s *Stage) Touch(p *Placement) {
	s.dirty = true
	if in := p.Instances; in != nil && in.Transforms.epoch != p.Transforms.epoch { // a move has copied its pages
		p.newRare().Transforms = in.Transforms
	}
	if p.Pivot != nil || p.pivoted {
		s.pivots.touch(p)
	}
	switch {
	case p.touched:
	case p.index != noIndex && p.Instances == nil: // this is quick, and quickest now that p is in the cache
		s.table.update(p)
		s.indexes.of(p).update(p)
	default:
		p.touched = true
		s.touched = append(s.touched, p)
	}
	s.Changed()
}

// Remove takes a placement off the stage for good.
func (s *Stage) Remove(p *Placement) {
	p.SetPivot(nil)
	s.SetMesh(p, nil, nil)
	s.SetInstances(p, nil)
	if p.index != noIndex {
		s.indexes.of(p).remove(p)
	}
	s.table.remove(p, s.epoch.Load())
	// Purge the touched list now and then, or adding and removing without a query would grow it for ever.
	p.removed = true
	s.removed++
	if s.removed > len(s.touched)/4 {
		s.purgeRemoved()
	}
}

func (s *Stage) purgeRemoved() {
	if s.removed > 0 {
		s.touched, s.removed = slices.DeleteFunc(s.touched, func(p *Placement) bool { return p.removed }), 0
	}
}

// SetMesh sets the geometry of a placement. With emitted, mesh is emitted[geom.TargetDrawn].
func (s *Stage) SetMesh(p *Placement, mesh *geom.Mesh, emitted *Emitted) {
	if s.partUses == nil {
		s.partUses = map[*geom.Part]int{}
		s.meshUses = map[*geom.Mesh]int{}
		s.poseUses = map[*geom.Pose]int{}
		s.descendants = map[uint64]int{}
	}
	before := State{Mesh: p.Mesh, Rare: p.Rare}
	p.Mesh = mesh
	if p.Emitted != emitted {
		p.newRare().Emitted = emitted
	}
	p.eachMesh(s.use)
	before.eachMesh(s.release)
	s.Touch(p)
}

func (s *Stage) use(m *geom.Mesh) {
	s.meshUses[m]++
	if s.meshUses[m] > 1 {
		return
	}
	if pose := m.Pose(); pose != nil {
		s.poseUses[pose]++
	}
	for _, part := range m.Rest().Parts() {
		s.partUses[part]++
		if s.partUses[part] == 1 {
			s.Primitives[part.Drawn.DrawnArity()] += part.Drawn.Count
			s.countDescendant(part, 1)
		}
	}
}

func (s *Stage) release(m *geom.Mesh) {
	s.meshUses[m]--
	if s.meshUses[m] > 0 {
		return
	}
	delete(s.meshUses, m)
	for section := range s.sections.Values() {
		section.forget(m)
	}
	// Most poses are never deformed, and so leave nothing to release on a device.
	pose := m.Pose()
	freed := pose == nil || pose.IsDeformed()
	s.poseUses[pose]--
	if s.poseUses[pose] <= 0 {
		delete(s.poseUses, pose)
	}
	for _, part := range m.Rest().Parts() {
		s.partUses[part]--
		if s.partUses[part] == 0 {
			delete(s.partUses, part)
			s.countDescendant(part, -1)
			s.Primitives[part.Drawn.DrawnArity()] -= part.Drawn.Count
			freed = true
		}
	}
	if freed {
		s.releases.Add(1)
	}
}

func (s *Stage) countDescendant(p *geom.Part, change int) {
	if !p.Descendant {
		return
	}
	s.descendants[p.Lineage] += change
	if s.descendants[p.Lineage] == 0 {
		delete(s.descendants, p.Lineage)
	}
}

// SetInstances replaces a placement's instances, and drops their overrides.
func (s *Stage) SetInstances(p *Placement, in *Instances) {
	s.MoveInstances(p, in)
	if p.Overrides != nil {
		rare := p.newRare()
		rare.Overrides, rare.instanceMasks = nil, nil
	}
}

// MoveInstances replaces a placement's instances, and keeps their overrides.
func (s *Stage) MoveInstances(p *Placement, in *Instances) {
	if in == p.Instances {
		return
	}
	if s.instanceUses == nil {
		s.instanceUses = map[*Instances]int{}
	}
	if in != nil {
		s.instanceUses[in]++
		if s.instanceUses[in] == 1 {
			s.instances += in.Transforms.Len()
		}
	}
	if old := p.Instances; old != nil {
		s.instanceUses[old]--
		if s.instanceUses[old] == 0 {
			delete(s.instanceUses, old)
			s.instances -= old.Transforms.Len()
			s.releases.Add(1)
		}
	}
	rare := p.newRare()
	rare.Instances, rare.Transforms = in, Vector[spatial.Affine]{}
	if in != nil {
		rare.Transforms = in.Transforms
	}
	p.Instanced = in != nil
	s.Touch(p)
}

// Override replaces what is set on one instance of a placement, which must then be touched.
func (s *Stage) Override(p *Placement, instance int, o Override) {
	if epoch := s.epoch.Load(); p.Overrides == nil || p.overridesEpoch != epoch {
		shared, rare := p.Overrides, p.newRare()
		rare.Overrides, rare.overridesEpoch = make(map[int]Override, len(shared)), epoch
		maps.Copy(p.Overrides, shared)
	}
	before := p.Overrides[instance]
	if o == (Override{}) {
		delete(p.Overrides, instance)
	} else {
		p.Overrides[instance] = o
	}
	if o.Mask != before.Mask {
		p.noteInstanceMask(instance)
		s.pivots.noteInstance(p.Instances, instance)
	}
}

// Read brings the hierarchies up to date and takes the read lock. Unless it fails, call Done.
func (s *Stage) Read() error {
	if s.Prepare != nil {
		if err := s.Prepare(); err != nil {
			return err
		}
	}
	s.refineIfDue()
	s.RLock()
	ready := false
	defer func() {
		if !ready { // the update has panicked, so the caller will never call Done
			s.RUnlock()
		}
	}()
	s.updateMu.Lock()
	defer s.updateMu.Unlock()
	if s.dirty {
		s.update()
	}
	ready = true
	return nil
}

// Done ends a Read.
func (s *Stage) Done() { s.RUnlock() }

func (s *Stage) update() {
	s.scopes = geom.Recent[pick.Sets, *Scope]{}
	s.purgeRemoved()
	var added []*Placement
	for _, p := range s.touched {
		s.table.update(p)
		p.touched = false
		if p.index != noIndex {
			s.indexes.of(p).update(p)
		} else if bounds := p.updateBounds(); !bounds.Empty() {
			added = append(added, p)
		}
	}
	clear(s.touched)
	s.touched, s.dirty = s.touched[:0], false
	if cap(s.touched) > editBatch { // as after a load
		s.touched = nil
	}
	s.pivots.update()
	// Blocks on the device hold ordinals, so renumbering forces a new tree, which drops those blocks.
	if s.indexes.update(added, s.table.renumber()) {
		s.forgetRays()
	}
}
