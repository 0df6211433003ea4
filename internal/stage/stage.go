// Package stage is a scene flattened for culling: every occurrence of a mesh with its world
// transform, under hierarchies that edits refit. Package scene writes it and renderers read it.
package stage

import (
	"maps"
	"sync"
	"sync/atomic"

	"github.com/vkpick/vkpick/internal/geom"
	"github.com/vkpick/vkpick/internal/spatial"
)

// A Stage holds placements. Edits happen between Lock and Unlock, and reads between Read and Done.
type Stage struct {
	sync.RWMutex

	// Prepare, if set, runs before each Read, without the lock, and may edit the stage.
	Prepare func() error

	// Settled holds most placements, and Recent those added since it was built.
	Settled, Recent Index
	// Widest is at least the width in pixels of every line and point.
	Widest float64
	// Primitives counts, by arity, what the distinct parts in use draw.
	Primitives [4]int

	version   atomic.Uint64
	releases  atomic.Uint64
	epoch     atomic.Uint64 // how many snapshots have been taken
	touched   []*Placement
	uses      map[*geom.Part]int
	shares    map[*Instances]int
	instances int // in shares
	table     table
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

// Releases changes whenever a part or a set of instances goes out of use. It needs no lock.
func (s *Stage) Releases() uint64 { return s.releases.Load() }

// Uses reports whether any placement has a part. It needs the lock.
func (s *Stage) Uses(p *geom.Part) bool { return s.uses[p] > 0 }

// UsesInstances reports whether any placement has these instances. It needs the lock.
func (s *Stage) UsesInstances(in *Instances) bool { return s.shares[in] > 0 }

// Rows returns how many placements and distinct instances there are. It needs the lock.
func (s *Stage) Rows() int { return s.instances + len(s.table.placements) }

// Indexes returns the hierarchies over the placements.
func (s *Stage) Indexes() [2]*Index { return [2]*Index{&s.Settled, &s.Recent} }

// Touch notes that a placement's fields have changed.
func (s *Stage) Touch(p *Placement) {
	s.Changed()
	if p.Instances != nil {
		p.Transforms = p.Instances.Transforms
	}
	if !p.touched {
		p.touched = true
		s.touched = append(s.touched, p)
	}
}

// Remove takes a placement off the stage for good.
func (s *Stage) Remove(p *Placement) {
	s.Dress(p, nil, nil)
	s.SetInstances(p, nil)
	p.removed = true
	// Adding and removing without any query must not pile up.
	if last := len(s.touched) - 1; p.ordinals == 0 && s.touched[last] == p {
		s.touched[last], s.touched = nil, s.touched[:last]
	}
}

// Dress sets the geometry of a placement. With emitted, mesh is emitted[geom.TargetDrawn].
func (s *Stage) Dress(p *Placement, mesh *geom.Mesh, emitted *Emitted) {
	if s.uses == nil {
		s.uses = map[*geom.Part]int{}
	}
	before := State{Mesh: p.Mesh, Emitted: p.Emitted}
	p.Mesh, p.Emitted = mesh, emitted
	p.eachMesh(func(m *geom.Mesh) {
		for _, part := range m.Parts() {
			if s.uses[part]++; s.uses[part] == 1 {
				s.Primitives[part.Drawn.Arity] += part.Drawn.Count
			}
			s.Widest = max(s.Widest, part.Width)
		}
	})
	before.eachMesh(func(m *geom.Mesh) {
		for _, part := range m.Parts() {
			if s.uses[part]--; s.uses[part] == 0 {
				delete(s.uses, part)
				s.Primitives[part.Drawn.Arity] -= part.Drawn.Count
				s.releases.Add(1)
			}
		}
	})
	s.Touch(p)
}

// SetInstances replaces a placement's instances, and drops their overrides.
func (s *Stage) SetInstances(p *Placement, in *Instances) {
	if s.shares == nil {
		s.shares = map[*Instances]int{}
	}
	if in != nil {
		if s.shares[in]++; s.shares[in] == 1 {
			s.instances += in.Transforms.Len()
		}
	}
	if old := p.Instances; old != nil {
		if s.shares[old]--; s.shares[old] == 0 {
			delete(s.shares, old)
			s.instances -= old.Transforms.Len()
			s.releases.Add(1)
		}
	}
	p.Instances, p.Transforms, p.Overrides = in, Vector[spatial.Affine]{}, nil
	s.Touch(p)
}

// Override replaces what is set on one instance of a placement, which must then be touched.
func (s *Stage) Override(p *Placement, instance int, o Override) {
	if epoch := s.epoch.Load(); p.Overrides == nil || p.overridesEpoch != epoch {
		shared := p.Overrides
		p.Overrides, p.overridesEpoch = make(map[int]Override, len(shared)), epoch
		maps.Copy(p.Overrides, shared)
	}
	if o == (Override{}) {
		delete(p.Overrides, instance)
	} else {
		p.Overrides[instance] = o
	}
}

// Read brings the hierarchies up to date and takes the read lock. Unless it fails, call Done.
func (s *Stage) Read() error {
	if s.Prepare != nil {
		if err := s.Prepare(); err != nil {
			return err
		}
	}
	for s.RLock(); len(s.touched) > 0; s.RLock() {
		s.RUnlock()
		s.Lock()
		s.settle()
		s.Unlock()
	}
	return nil
}

// Done ends a Read.
func (s *Stage) Done() { s.RUnlock() }

func (s *Stage) settle() {
	added := false
	many := s.table.update(s.touched, s.epoch.Load()) || len(s.touched) > 16+len(s.Settled.Placements)/4
	for _, p := range s.touched {
		p.touched = false
		p.measure()
		switch {
		case p.index != nil:
			p.index.update(p, !many)
		case !p.Bounds.Empty():
			s.Recent.Placements, added = append(s.Recent.Placements, p), true
		}
	}
	clear(s.touched)
	s.touched = s.touched[:0]
	switch {
	case many || s.Settled.worn() || float64(len(s.Recent.Placements)) > spatial.Slack(len(s.Settled.Placements)):
		s.Settled.rebuild(append(s.Settled.Placements, s.Recent.Placements...))
		s.Recent = Index{}
	case added || s.Recent.worn():
		s.Recent.rebuild(s.Recent.Placements)
	}
}
