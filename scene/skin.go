package scene

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/internal/model/geom"
	"github.com/vkpick/vkpick/internal/model/spatial"
)

// A Skin binds the vertices of a mesh to joint nodes, by [Part.Joints]. Joints alone place those vertices: the
// transform of the node that has the mesh does not affect them.
type Skin struct {
	Joints []*Node
	// InverseBinds holds, for each joint, the map from the mesh's space at rest to the joint's. Nil is all identities.
	InverseBinds []mgl64.Mat4
}

// rigging holds a node's skin and morph weights, and the skins that it is a joint of.
type rigging struct {
	joints  []*Node
	binds   []spatial.Affine
	weights []float64 // of the morph targets; replaced, never edited
	skinned []*Node   // the nodes whose skins have it as a joint
	stale   bool      // it is in the backlog, to be posed again
}

func (n *Node) rig() *rigging {
	if n.rigging == nil {
		n.own().rigging = new(rigging)
	}
	return n.rigging
}

// poses reports whether the node has a skin or morph weights.
func (n *Node) poses() bool {
	return n.rigging != nil && (n.rigging.joints != nil || n.rigging.weights != nil)
}

// SetSkin binds the node's mesh to joints, which are ordinary nodes of the same scene. Move them, and the next query
// sees the pose. While any joint is out of the scene, the pose stays as it was. The zero Skin removes the skin.
func (n *Node) SetSkin(skin Skin) error {
	return n.locked(func() error {
		binds, err := n.checkSkin(&skin)
		if err != nil {
			return err
		}
		n.unlinkJoints()
		n.rig().joints, n.rigging.binds = cloneOrNil(skin.Joints), binds
		for _, joint := range skin.Joints {
			r := joint.rig()
			r.skinned = append(r.skinned, n)
		}
		n.invalidatePose()
		return nil
	})
}

func (n *Node) checkSkin(skin *Skin) (binds []spatial.Affine, err error) {
	if len(skin.InverseBinds) != 0 && len(skin.InverseBinds) != len(skin.Joints) {
		return nil, fmt.Errorf("%d InverseBinds for %d Joints", len(skin.InverseBinds), len(skin.Joints))
	}
	binds = slices.Repeat([]spatial.Affine{spatial.Identity()}, len(skin.Joints))
	for i, joint := range skin.Joints {
		switch {
		case joint == nil || joint.scene != n.scene:
			err = errors.New("it is not a node of this scene")
		case joint.removed:
			err = ErrRemoved
		case len(skin.InverseBinds) > 0:
			binds[i], err = spatial.AffineOf(&skin.InverseBinds[i])
		}
		if err != nil {
			return nil, fmt.Errorf("joint %d: %w", i, err)
		}
	}
	return binds, checkJoints(n.mesh, skin.Joints)
}

func checkJoints(m *Mesh, joints []*Node) error {
	if len(joints) == 0 {
		return nil
	}
	if needed := (*geom.Mesh)(m).Rest().Joints(); needed > len(joints) {
		return fmt.Errorf("the mesh does not suit the skin: %s", outOfRange("joint", needed-1, len(joints)))
	}
	return nil
}

// unlinkJoints removes the node from the skinned list of each of its joints.
func (n *Node) unlinkJoints() {
	for i := 0; n.rigging != nil && i < len(n.rigging.joints); i++ {
		r := n.rigging.joints[i].rigging
		r.skinned = slices.DeleteFunc(r.skinned, func(other *Node) bool { return other == n })
	}
}

// Skin returns the skin set by [Node.SetSkin].
func (n *Node) Skin() (skin Skin) {
	n.read(func() {
		for i := 0; n.rigging != nil && i < len(n.rigging.joints); i++ {
			skin.Joints = append(skin.Joints, n.rigging.joints[i])
			skin.InverseBinds = append(skin.InverseBinds, n.rigging.binds[i].Mat4())
		}
	})
	return skin
}

// SetMorphWeights sets the weight of each of the mesh's [Part.Morphs]. Targets past the end of the list have weight
// 0.
func (n *Node) SetMorphWeights(weights []float64) error {
	return n.locked(func() error {
		if !spatial.Usable(weights...) {
			return fmt.Errorf("a morph weight is NaN or beyond %g", spatial.MaxCoordinate)
		}
		n.setWeights(cloneOrNil(weights))
		return nil
	})
}

func (n *Node) setWeights(weights []float64) {
	n.rig().weights = weights
	n.invalidatePose()
}

// MorphWeights returns a copy of the node's current morph weights.
func (n *Node) MorphWeights() (weights []float64) {
	n.read(func() {
		if n.rigging != nil {
			weights = cloneOrNil(n.rigging.weights)
		}
	})
	return weights
}

// invalidatePose queues the node to be posed again before the next query.
func (n *Node) invalidatePose() {
	if b := &n.scene.backlog; !n.rigging.stale {
		n.rigging.stale = true
		b.unposed = append(b.unposed, n)
		n.scene.markPending()
	}
}

// invalidateSkins invalidates the poses that depend on the node: its own, and those of the skins that it is a joint
// of.
func (n *Node) invalidateSkins() {
	if n.scene.backlog.posing {
		return
	}
	for _, skinned := range n.rigging.skinned {
		skinned.invalidatePose()
	}
	if n.poses() {
		n.invalidatePose()
	}
}

// poseAll poses the nodes of the backlog. It needs the lock.
func (s *Scene) poseAll(failed *errorList) {
	b := &s.backlog
	b.posing = true
	for _, n := range b.unposed {
		for o := range n.occurrences {
			posed, err := o.nextPose()
			if err != nil {
				failed.add(fmt.Errorf("%s: %w", o.step.path(-1), err))
			}
			o.own().posed = posed
			o.refresh(nodeOnly)
		}
		n.rigging.stale = false
	}
	clear(b.unposed)
	b.unposed, b.posing = b.unposed[:0], false
}

// A pose is an occurrence's deformed mesh.
type pose struct {
	mesh *geom.Mesh
	// frame, unless nil, maps the mesh to the world in place of the node's transform.
	frame *spatial.Affine
	world *spatial.Affine // with a frame, the occurrence's own transform; set by refresh
}

// nextPose computes the pose that the occurrence should have. If it cannot, it returns the current one.
func (o *occurrence) nextPose() (pose, error) {
	rest, r := o.unposed().Rest(), o.node.rigging
	if !rest.Deforms() || !o.node.poses() {
		return pose{}, nil
	}
	next := o.posed
	if next.mesh.Rest() != rest {
		next = pose{}
	}
	var joints []spatial.Affine
	var frame *spatial.Affine
	if rest.Joints() > 0 && r.joints != nil {
		if slices.ContainsFunc(r.joints, func(joint *Node) bool { return joint.occurrenceCount() == 0 }) {
			return next, nil
		}
		joints, frame = o.jointTransforms()
	}
	// If the joints have not moved relative to the node, keep the mesh and all that is derived from it.
	p := next.mesh.Pose()
	if p != nil && slices.Equal(p.Weights, r.weights) && slices.EqualFunc(p.Joints, joints, nearlyEqual) {
		return pose{mesh: next.mesh, frame: frame}, nil
	}
	mesh, err := rest.Posed(joints, r.weights)
	if err != nil {
		return next, err
	}
	return pose{mesh: mesh, frame: frame}, nil
}

// nearlyEqual reports whether two maps differ by rounding at most.
func nearlyEqual(a, b spatial.Affine) bool {
	for i := range a {
		d := a[i].Plus(-1, b[i])
		if size := a[i].Reach(1, 1, 1); d.Reach(1, 1, 1) > 1e-14*size || math.Abs(d.W) > 1e-13*(size+math.Abs(a[i].W)) {
			return false
		}
	}
	return true
}

// jointTransforms returns each joint's map from the mesh at rest to the node's space. If that space is singular, or
// mirrored while the joints are not, it maps to a substitute frame instead, and returns that too.
func (o *occurrence) jointTransforms() (joints []spatial.Affine, frame *spatial.Affine) {
	r := o.node.rigging
	joints = make([]spatial.Affine, len(r.joints))
	for i, joint := range r.joints {
		joints[i] = o.worldOf(joint).After(&r.binds[i])
	}
	back, ok := o.world().Inverse()
	if mirrors := joints[0].Mirrors(); !ok || back.Stretch() > 1e9 || o.world().Mirrors() != mirrors {
		frame = new(spatial.Identity())
		if mirrors {
			frame[0].X = -1
		}
		back = *frame
	}
	for i := range joints {
		joints[i] = back.After(&joints[i])
	}
	return joints, frame
}

// worldOf returns the world transform of a joint that is in the scene. If the joint has several occurrences, it takes
// the one that shares the longest path with o.
func (o *occurrence) worldOf(joint *Node) *spatial.Affine {
	if joint.occurrenceCount() == 1 {
		for only := range joint.occurrences {
			return only.world()
		}
	}
	for above := o; above != nil; above = above.parent {
		if above.node == joint {
			return above.world()
		}
		for i := 0; joint.parentCount() > 1 && i < len(above.children); i++ {
			if above.children[i].node == joint {
				return above.children[i].world()
			}
		}
	}
	var shown *Node
	for l := range joint.parents {
		if shown == nil && l.parent.occurrenceCount() > 0 {
			shown = l.parent
		}
	}
	return new(o.worldOf(shown).After(joint.transform))
}

// posedMesh returns the node's mesh in the pose of its first occurrence.
func (n *Node) posedMesh() *Mesh {
	for o := range n.occurrences {
		if next, _ := o.nextPose(); next.mesh != nil {
			return (*Mesh)(next.mesh)
		}
		break
	}
	return n.mesh
}
