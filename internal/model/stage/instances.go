package stage

import (
	"runtime"
	"sync"

	"github.com/vkpick/vkpick/internal/model/geom"
	"github.com/vkpick/vkpick/internal/model/parallel"
	"github.com/vkpick/vkpick/internal/model/spatial"
)

// InstancesPerLeaf trades the hierarchy's memory against the copies tested one by one.
const InstancesPerLeaf = 4

// Instances are the copies of one node's mesh, under a hierarchy in the node's space, relative to Origin. All
// occurrences of the node share them, and moving the node leaves them alone.
type Instances struct {
	Transforms Vector[spatial.Affine]
	Tree       spatial.Tree
	Origin     spatial.Vec
	Lent       *geom.InstanceBuffer // nil unless the matrices are there: see LentInstances

	local   spatial.Bounds // of one copy, as the tree assumes
	middle  spatial.Vec    // of one copy, when the tree was built
	built   bool
	pivoted bool // a placement with a pivot has had them

	positions inverse
}

// Move changes one transform. Every placement of the instances must then be touched.
func (s *Stage) Move(in *Instances, i int, to spatial.Affine) {
	in.Transforms.set(i, &to, s.epoch.Load())
	s.pivots.noteInstance(in, i)
	if in.built {
		in.Tree.Touch(uint32(i), new(in.Box(in.Tree.LeafWith(uint32(i)))), 0)
	}
}

// Centre implements spatial.Items.
func (in *Instances) Centre(i uint32) (x, y, z float32) {
	t, c := in.Transforms.At(int(i)), &in.middle
	x = float32(t[0].Of(c[0], c[1], c[2]) - in.Origin[0])
	y = float32(t[1].Of(c[0], c[1], c[2]) - in.Origin[1])
	z = float32(t[2].Of(c[0], c[1], c[2]) - in.Origin[2])
	return x, y, z
}

// Box implements spatial.Items.
func (in *Instances) Box(items []uint32) spatial.Box {
	all := spatial.EmptyBounds()
	for _, i := range items {
		all.JoinMapped(&in.local, in.Transforms.At(int(i)))
	}
	return all.Box(in.Origin)
}

// SetBox sets a box to that of one instance.
func (in *Instances) SetBox(box *spatial.Box, i uint32) {
	var b spatial.Bounds
	b.SetMapped(&in.local, in.Transforms.At(int(i)))
	box.Enclose(&b, &in.Origin)
}

// Prefetch reads the transforms of some instances, so that their cache misses overlap.
func (in *Instances) Prefetch(items []uint32) {
	var sum float64
	for _, i := range items {
		t := in.Transforms.At(int(i))
		sum += t[0].X + t[2].W
	}
	runtime.KeepAlive(sum)
}

// updateTree refits or rebuilds the tree, for instances whose bounds are local. Occurrences of a custom node may differ
// in size, so the bounds that the tree assumes only grow.
func (in *Instances) updateTree(local spatial.Bounds) {
	if in.Lent != nil {
		return
	}
	in.Tree.Refit()
	if in.built && !in.Tree.Degraded() {
		local.Join(in.local)
		if local != in.local {
			in.local = local
			in.Tree = in.Tree.Refitted(in)
		}
		return
	}
	if in.built {
		local.Join(in.local)
	}
	in.local, in.built = local, true
	in.middle = local.Centre()
	centres := in.centres()
	middleOf := func(i int) spatial.Vec { return in.Transforms.At(i).Point(in.middle) }
	in.Origin = spatial.Median(in.Transforms.Len(), middleOf)
	in.Tree = spatial.Build(in.Transforms.Len(), InstancesPerLeaf, centres.Box(in.Origin), in)
}

// centres returns the bounds of the copies' middles.
func (in *Instances) centres() spatial.Bounds {
	var mu sync.Mutex
	all, middle := spatial.EmptyBounds(), spatial.Bounds{Min: in.middle, Max: in.middle}
	parallel.Ranges(in.Transforms.Len(), 1<<16, func(lo, hi int) {
		some := spatial.EmptyBounds()
		for i := lo; i < hi; i++ {
			some.JoinMapped(&middle, in.Transforms.At(i))
		}
		mu.Lock()
		defer mu.Unlock()
		all.Join(some)
	})
	return all
}
