package geom

import (
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/vkpick/vkpick/internal/model/spatial"
)

// Deforms reports whether a pose can move the part.
func (s *Source) Deforms() bool { return len(s.Positions) > 0 && (s.Joints != nil || s.Morphs != nil) }

// influences returns the joints of a vertex, and their weights.
func (p *Part) influences(v int) ([]uint16, []float32) {
	n := len(p.Joints) / len(p.Positions)
	return p.Joints[n*v : n*v+n], p.JointWeights[n*v : n*v+n]
}

// AlwaysAlike reports whether two vertices have the same position in every pose, and the same UV if there is a cutout.
func (p *Part) AlwaysAlike(a, b uint32) bool {
	if a == b {
		return true
	}
	if p.Positions[a] != p.Positions[b] || p.Cutout != nil && p.UVs[a] != p.UVs[b] {
		return false
	}
	for _, moves := range p.Morphs {
		if moves != nil && moves[a] != moves[b] {
			return false
		}
	}
	jointsA, weightsA := p.influences(int(a))
	jointsB, weightsB := p.influences(int(b))
	return slices.Equal(jointsA, jointsB) && slices.Equal(weightsA, weightsB)
}

func (p *Part) checkDeformation() error {
	vertices := len(p.Positions)
	switch {
	case p.Buffer != nil && (p.Joints != nil || p.Morphs != nil):
		return errors.New("a part on a Buffer cannot have Joints or Morphs: the engine deforms it")
	case len(p.Joints) != len(p.JointWeights):
		return fmt.Errorf("%d JointWeights for %d Joints", len(p.JointWeights), len(p.Joints))
	case p.Joints != nil && (vertices == 0 || len(p.Joints)%vertices != 0):
		return fmt.Errorf("%d Joints are not the same number for each of %d vertices", len(p.Joints), vertices)
	}
	for i, w := range p.JointWeights {
		if w < 0 || !spatial.Usable(float64(w)) {
			return fmt.Errorf("joint weight %d is %g, and must be finite and not negative", i, w)
		}
	}
	for target, moves := range p.Morphs {
		box := spatial.BoxOf(moves)
		switch b := box.Bounds(); {
		case moves == nil:
		case len(moves) != vertices:
			return fmt.Errorf("morph target %d has %d moves for %d vertices", target, len(moves), vertices)
		case !spatial.Usable(b.Min[:]...) || !spatial.Usable(b.Max[:]...):
			return fmt.Errorf("morph target %d has a move that is NaN or beyond %g", target, spatial.MaxCoordinate)
		}
	}
	return nil
}

// A hull bounds a set of vertices in any pose, in time proportional to the number of joints.
//
// A skinned vertex is a weighted mean of its positions under each of its joints. So it lies within the bounds
// of each joint's box at rest, grown by what morph targets can add, and then transformed by that joint.
type hull struct {
	fixed  spatial.Bounds // the vertices that no joint moves
	joints []jointBox     // by rising joint
	morphs []spatial.Box  // for each target, the box of its displacements and of zero
}

type jointBox struct {
	joint int
	spatial.Bounds
}

// newHull returns an empty hull.
func newHull() hull { return hull{fixed: spatial.EmptyBounds()} }

// add extends the hull to vertex v of a part.
func (h *hull) add(p *Part, v int) {
	at := p.At(uint32(v)).Add(p.Origin)
	point, moved := spatial.Bounds{Min: at, Max: at}, false
	joints, weights := p.influences(v)
	for i, joint := range joints {
		if weights[i] == 0 {
			continue
		}
		n, known := slices.BinarySearchFunc(h.joints, int(joint), func(b jointBox, joint int) int { return b.joint - joint })
		moved = true
		if !known {
			h.joints = slices.Insert(h.joints, n, jointBox{int(joint), point})
		}
		h.joints[n].Join(point)
	}
	if !moved {
		h.fixed.Join(point)
	}
	h.morphs = append(h.morphs, make([]spatial.Box, max(0, len(p.Morphs)-len(h.morphs)))...)
	for target, moves := range p.Morphs {
		if moves != nil {
			h.morphs[target].Add(&moves[v])
		}
	}
}

// bounds returns a box round the vertices in a pose, and whether that is within the range of coordinates.
func (h *hull) bounds(p *Pose) (all spatial.Bounds, ok bool) {
	var growth spatial.Bounds
	for target, w := range p.Weights[:min(len(p.Weights), len(h.morphs))] {
		lo, hi := spatial.Widen(h.morphs[target].Min).Mul(w), spatial.Widen(h.morphs[target].Max).Mul(w)
		if w < 0 {
			lo, hi = hi, lo
		}
		growth = spatial.Bounds{Min: growth.Min.Add(lo), Max: growth.Max.Add(hi)}
	}
	all = h.fixed
	if !all.Empty() {
		all = spatial.Bounds{Min: all.Min.Add(growth.Min), Max: all.Max.Add(growth.Max)}
	}
	for i := range h.joints {
		box := spatial.Bounds{Min: h.joints[i].Min.Add(growth.Min), Max: h.joints[i].Max.Add(growth.Max)}
		if p.Joints != nil {
			box = box.Mapped(&p.Joints[h.joints[i].joint])
		}
		all.Join(box)
		if box.Empty() {
			return all, false
		}
	}
	return all, spatial.Usable(all.Min[:]...) && spatial.Usable(all.Max[:]...)
}

// A meshHull bounds all of a mesh's vertices, and is made when it is first needed.
type meshHull struct {
	once  sync.Once
	hull                 // of the parts that deform
	still spatial.Bounds // of the others
}

// Deforms reports whether a pose can move any part of the mesh.
func (m *Mesh) Deforms() bool { return m != nil && m.whole != nil }

func (m *Mesh) hull() *meshHull {
	h := m.whole
	h.once.Do(func() {
		h.hull, h.still = newHull(), spatial.EmptyBounds()
		for _, p := range m.parts {
			if !p.Deforms() {
				h.still.Join(p.bounds())
				continue
			}
			for v := range p.Positions {
				h.add(p, v)
			}
		}
	})
	return h
}

// Joints returns how many joints a skin must have for the mesh.
func (m *Mesh) Joints() int {
	if !m.Deforms() || len(m.hull().joints) == 0 {
		return 0
	}
	joints := m.hull().joints
	return joints[len(joints)-1].joint + 1
}
