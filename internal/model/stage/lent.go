package stage

import (
	"github.com/vkpick/vkpick/internal/model/geom"
	"github.com/vkpick/vkpick/internal/model/spatial"
)

// LentInstances returns instances whose matrices are in the engine's buffer. On the host each has the zero matrix,
// which leaves nothing of a mesh, and their tree is one leaf with the bounds that the engine gave.
func LentInstances(b geom.InstanceBuffer) (*Instances, error) {
	if err := b.Check(); err != nil {
		return nil, err
	}
	tree := spatial.OneLeaf(b.Count, spatial.Box{Min: b.Min, Max: b.Max})
	return &Instances{Lent: &b, Transforms: zeroVector[spatial.Affine](b.Count), Tree: tree}, nil
}

// zeroVector returns n zero items that take almost no memory, and must not be written.
func zeroVector[T any](n int) Vector[T] {
	v, zeros := Vector[T]{n: n}, make([]T, min(n, pageLen))
	for ; n > 0; n -= pageLen {
		v.pages = append(v.pages, page[T]{items: zeros})
	}
	return v
}

// LentInstances returns the buffer that has the matrices of the placement's instances, or nil. It holds in a snapshot.
func (s *State) LentInstances() *geom.InstanceBuffer {
	if s.Instances == nil {
		return nil
	}
	return s.Instances.Lent
}

// revisions counts the engine's writes to its buffers.
type revisions struct {
	last     uint64
	byHandle map[uint64]uint64
	others   uint64 // the revision of each buffer that byHandle lacks
}

// BufferChanged notes that the engine has written to a buffer.
func (s *Stage) BufferChanged(handle uint64) {
	// Nothing says that a buffer is gone. So now and then all are forgotten, which counts as a change to each.
	const mostHandles = 1 << 16
	r := &s.revisions
	if r.byHandle == nil || len(r.byHandle) > mostHandles {
		r.byHandle, r.others = map[uint64]uint64{}, r.last
	}
	r.last++
	r.byHandle[handle] = r.last
	s.Changed()
}

// Revision returns a number that rises with each BufferChanged of a buffer. It needs the lock.
func (s *Stage) Revision(handle uint64) uint64 {
	return max(s.revisions.byHandle[handle], s.revisions.others)
}

// An Unseen is an object that the host cannot see, or with no instance perhaps all the instances of a placement.
type Unseen struct {
	Ref
	Overlay bool
}

// Unseen names an instance of the placement, or -1, as unseen.
func (s *State) Unseen(instance int) Unseen { return Unseen{NewRef(s.Tag, instance), s.Overlay} }
