package stage

import (
	"github.com/go-gl/mathgl/mgl32"

	"github.com/vkpick/vkpick/internal/spatial"
)

// instancesPerLeaf trades the hierarchy's memory against the copies tested one by one.
const instancesPerLeaf = 3

// Instances are the copies of one node's mesh, under a hierarchy in the node's space less
// Origin. All occurrences of the node share them, and moving the node leaves them alone.
type Instances struct {
	Transforms []spatial.Affine
	Tree       spatial.Tree
	Origin     spatial.Vec

	local spatial.Bounds // of one copy, as the tree assumes
	built bool
}

// Move changes one transform. Every placement of the instances must then be touched.
func (in *Instances) Move(i int, to spatial.Affine) {
	in.Transforms[i] = to
	if in.built {
		in.Tree.Update(uint32(i), in)
	}
}

// Centre implements spatial.Items.
func (in *Instances) Centre(i uint32) mgl32.Vec3 {
	t, lo, hi := &in.Transforms[i], &in.local.Min, &in.local.Max
	x, y, z := (lo[0]+hi[0])/2, (lo[1]+hi[1])/2, (lo[2]+hi[2])/2
	return mgl32.Vec3{
		float32(t[0].Of(x, y, z) - in.Origin[0]), float32(t[1].Of(x, y, z) - in.Origin[1]), float32(t[2].Of(x, y, z) - in.Origin[2]),
	}
}

// Box implements spatial.Items.
func (in *Instances) Box(items []uint32) spatial.Box {
	all := in.local.Mapped(&in.Transforms[items[0]])
	for _, i := range items[1:] {
		all.Join(in.local.Mapped(&in.Transforms[i]))
	}
	return all.Box(in.Origin)
}

// settle makes the tree hold copies of local. Occurrences of a custom node may differ in
// size, so the bounds assumed only grow.
func (in *Instances) settle(local spatial.Bounds) {
	if in.built && !in.Tree.Worn() {
		if local.Join(in.local); local != in.local {
			in.local = local
			in.Tree = in.Tree.Refitted(in)
		}
		return
	}
	if in.built {
		local.Join(in.local)
	}
	in.local, in.built = local, true
	centres, middle := spatial.EmptyBounds(), local.Centre()
	for i := range in.Transforms {
		c := in.Transforms[i].Point(middle)
		centres.Join(spatial.Bounds{Min: c, Max: c})
	}
	in.Origin = centres.Centre()
	in.Tree = spatial.Build(len(in.Transforms), instancesPerLeaf, centres.Box(in.Origin), in)
}
