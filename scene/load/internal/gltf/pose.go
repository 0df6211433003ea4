package gltf

import (
	"cmp"
	"fmt"
	"strconv"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/internal/spatial"
	"github.com/vkpick/vkpick/scene"
	"github.com/vkpick/vkpick/scene/load/internal/draft"
)

// A pose is how one node deforms its mesh when no animation plays.
type pose struct {
	weights []float64    // of the morph targets
	joints  []mgl64.Mat4 // from the mesh's space to the node's; nil without a skin
}

// jointsFor returns a skin's joints as a node sees them. Joints alone place a skinned mesh, so
// these undo the transform that the scene will apply for the node.
func (r *reader) jointsFor(n, skin ref) ([]mgl64.Mat4, error) {
	joints, err := cached(&r.joints, skin, func() ([]mgl64.Mat4, error) { return r.skin(skin) })
	if err != nil {
		return nil, err
	}
	world, err := r.world(n)
	if err := cmp.Or(err, r.spend(&r.geometryBytes, 128*int64(len(joints)))); err != nil {
		return nil, err
	}
	undo, ok := invert(world)
	if !ok {
		r.in.Warn("%s is scaled to nothing, so its skin is not applied", r.nodeLabel(n))
		return nil, nil
	}
	local := make([]mgl64.Mat4, len(joints))
	for i := range joints {
		local[i] = undo.Mul4(joints[i])
	}
	return local, nil
}

// invert inverts an affine matrix, however small its scale.
func invert(m mgl64.Mat4) (mgl64.Mat4, bool) {
	x, y, z := m.Col(0).Vec3(), m.Col(1).Vec3(), m.Col(2).Vec3()
	det := x.Dot(y.Cross(z))
	linear := mgl64.Mat3FromRows(y.Cross(z), z.Cross(x), x.Cross(y)).Mul(1 / det)
	return linear.Mat4().Mul4(mgl64.Translate3D(-m[12], -m[13], -m[14])), det != 0
}

// skin returns, for each joint, the map from the mesh's space to the model's.
func (r *reader) skin(at ref) ([]mgl64.Mat4, error) {
	def, err := find(r.doc.Skins, at, "skin")
	if err != nil {
		return nil, err
	}
	count := len(def.Joints)
	binds, err := column[mgl32.Mat4](&attributeSet{r, nil, count, draft.Subset{Count: count}}, def.InverseBindMatrices, "MAT4")
	if err != nil {
		return nil, fmt.Errorf("inverseBindMatrices: %w", err)
	}
	joints := make([]mgl64.Mat4, count)
	for i, joint := range def.Joints {
		if _, err := find(r.doc.Nodes, joint, "node"); err != nil {
			return nil, fmt.Errorf("joint %d: %w", i, err)
		}
		if joints[i], err = r.world(joint); err != nil {
			return nil, err
		}
		if binds != nil {
			var bind mgl64.Mat4
			for c, x := range binds[i] {
				bind[c] = float64(x)
			}
			joints[i] = joints[i].Mul4(bind)
		}
	}
	return joints, nil
}

// apply morphs and then skins a part's positions.
func (p *pose) apply(part *scene.Part, def *primitiveDef, set *attributeSet) error {
	for t, weight := range p.weights[:min(len(p.weights), len(def.Targets))] {
		if weight == 0 {
			continue
		}
		moves, err := column[mgl32.Vec3](set, def.Targets[t].Position, "VEC3")
		if err != nil {
			return fmt.Errorf("morph target %d: %w", t, err)
		}
		for i, move := range moves {
			part.Positions[i] = part.Positions[i].Add(move.Mul(float32(weight)))
		}
	}
	if p.joints == nil {
		return nil
	}
	posed, err := p.skinned(part.Positions, set)
	if err == nil {
		part.Positions, part.Origin, err = draft.Narrow(posed, draft.Subset{Count: len(posed)})
	}
	return err
}

// skinned blends each position over its joints. One that has no weight stays where it is.
func (p *pose) skinned(positions []mgl32.Vec3, set *attributeSet) ([]mgl64.Vec3, error) {
	posed, totals := make([]mgl64.Vec3, len(positions)), make([]float64, len(positions))
	for n := 0; ; n++ {
		joints, errJ := attribute[mgl32.Vec4](set, "JOINTS_"+strconv.Itoa(n), "VEC4")
		weights, errW := attribute[mgl32.Vec4](set, "WEIGHTS_"+strconv.Itoa(n), "VEC4")
		if err := cmp.Or(errJ, errW); err != nil {
			return nil, err
		}
		if joints == nil || weights == nil {
			break
		}
		for i, v := range positions {
			for c, joint := range joints[i] {
				weight := float64(weights[i][c])
				if weight == 0 {
					continue
				}
				if !(joint >= 0 && float64(joint) < float64(len(p.joints))) {
					return nil, fmt.Errorf("vertex %d: there is no joint %g among %d", set.subset.At(i), joint, len(p.joints))
				}
				posed[i] = posed[i].Add(p.joints[int(joint)].Mul4x1(spatial.Widen(v).Vec4(1)).Vec3().Mul(weight))
				totals[i] += weight
			}
		}
	}
	for i, total := range totals {
		if posed[i] = posed[i].Mul(1 / total); total == 0 {
			posed[i] = spatial.Widen(positions[i])
		}
	}
	return posed, nil
}
