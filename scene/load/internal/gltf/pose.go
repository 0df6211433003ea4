package gltf

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/internal/model/spatial"
	"github.com/vkpick/vkpick/scene"
	"github.com/vkpick/vkpick/scene/load/internal/draft"
)

// readMorphs reads a part's morph targets. A fault in one that the file's own pose does not use is only a warning.
func (r *reader) readMorphs(
	part *scene.Part, def *primitiveDef, set *attributeSet, weights []float64, place string,
) error {
	for t, target := range def.Targets {
		var moves []mgl32.Vec3
		err := r.forAnimation(func() (err error) {
			moves, err = column[mgl32.Vec3](set, target.Position, "VEC3")
			return err
		})
		if i := slices.IndexFunc(moves, func(v mgl32.Vec3) bool { return !draft.Usable(spatial.Widen(v)) }); i >= 0 {
			moves, err = nil, fmt.Errorf("it moves vertex %d by %v", set.subset.At(i), moves[i])
		}
		if err != nil && t < len(weights) && weights[t] != 0 {
			return fmt.Errorf("morph target %d: %w", t, err)
		} else if err != nil {
			r.in.Warn("%s: morph target %d moves nothing: %v", place, t, err)
		}
		part.Morphs = append(part.Morphs, moves)
	}
	return nil
}

// readInfluences reads the joints of a part's vertices, four to each pair of attributes.
func (r *reader) readInfluences(part *scene.Part, set *attributeSet, place string) error {
	var allJoints, allWeights [][]mgl32.Vec4
	for n := 0; ; n++ {
		joints, errJ := attribute[mgl32.Vec4](set, "JOINTS_"+strconv.Itoa(n), "VEC4")
		weights, errW := attribute[mgl32.Vec4](set, "WEIGHTS_"+strconv.Itoa(n), "VEC4")
		if err := cmp.Or(errJ, errW); err != nil {
			return err
		}
		if joints == nil || weights == nil {
			break
		}
		allJoints = append(allJoints, joints)
		allWeights = append(allWeights, weights)
	}
	count, bad := 4*len(allJoints)*len(part.Positions), 0
	part.Joints, part.JointWeights = make([]uint16, count), make([]float32, count)
	for i := range count {
		v, n := i/4/len(allJoints), i/4%len(allJoints)
		switch joint, weight := allJoints[n][v][i%4], allWeights[n][v][i%4]; {
		case weight == 0:
		case weight < 0 || !spatial.Usable(float64(weight)):
			bad++
		case !(joint >= 0 && joint <= math.MaxUint16):
			return fmt.Errorf("vertex %d: there is no joint %g", set.subset.At(v), joint)
		default:
			part.Joints[i], part.JointWeights[i] = uint16(joint), weight
		}
	}
	r.in.WarnOf(bad, "%s: a joint's weight that is negative or not finite counts as 0", place)
	return nil
}

// addSkins gives the nodes of the model their skins, once all the nodes have been added.
func (r *reader) addSkins() error {
	for i, place := range r.places {
		if def := &r.doc.Nodes[i]; place >= 0 && def.Skin.given() && def.Mesh.given() {
			var err error
			r.model.Nodes[place].Skin, err = r.skinOf(ref(i+1), def.Skin)
			if err != nil {
				return fmt.Errorf("%s: skin %v: %w", r.nodeLabel(ref(i+1)), def.Skin, err)
			}
		}
	}
	return nil
}

// skinOf returns a skin as node n uses it. A joint that is not in the scene is attached rigidly to n, in its current
// pose.
func (r *reader) skinOf(n, at ref) (*draft.Skin, error) {
	shared, err := cached(&r.skins, at, func() (*draft.Skin, error) { return r.skin(at) })
	if err == nil {
		err = r.spend(&r.geometryBytes, 128*int64(len(shared.Joints)))
	}
	if err != nil || !slices.Contains(shared.Joints, absent) {
		return shared, err
	}
	world, err := r.world(n)
	if err != nil {
		return nil, err
	}
	toWorld, _ := spatial.AffineOf(&world) // one that is out of range counts as singular
	undo, ok := toWorld.Inverse()
	if !ok {
		r.in.Warn("%s is scaled to nothing, and its joints are not in the scene, so its skin is not applied", r.nodeLabel(n))
		return nil, nil
	}
	own := &draft.Skin{Joints: slices.Clone(shared.Joints), InverseBinds: slices.Clone(shared.InverseBinds)}
	for i, joint := range r.doc.Skins[at.index()].Joints {
		if own.Joints[i] != absent {
			continue
		}
		world, err = r.world(joint)
		if err != nil {
			return nil, err
		}
		own.Joints[i], own.InverseBinds[i] = r.places[n.index()], undo.Mat4().Mul4(world).Mul4(own.InverseBinds[i])
		r.places[joint.index()] = fixedJoint
	}
	return own, nil
}

func (r *reader) skin(at ref) (*draft.Skin, error) {
	def, err := find(r.doc.Skins, at, "skin")
	if err != nil {
		return nil, err
	}
	count := len(def.Joints)
	joints := &attributeSet{r: r, count: count, subset: draft.Subset{Count: count}}
	binds, err := column[mgl32.Mat4](joints, def.InverseBindMatrices, "MAT4")
	if err != nil {
		return nil, fmt.Errorf("inverseBindMatrices: %w", err)
	}
	skin := new(draft.Skin)
	for i, joint := range def.Joints {
		if _, err := find(r.doc.Nodes, joint, "node"); err != nil {
			return nil, fmt.Errorf("joint %d: %w", i, err)
		}
		bind := mgl64.Ident4()
		for c := 0; binds != nil && c < len(bind); c++ {
			if c%4 != 3 { // the last row is that of any affine map
				bind[c] = float64(binds[i][c])
			}
		}
		if !spatial.Usable(bind[:]...) {
			r.in.Warn("skin %v: the inverse bind matrix of joint %d is not finite, and counts as the identity", at, i)
			bind = mgl64.Ident4()
		}
		skin.Joints = append(skin.Joints, max(r.places[joint.index()], absent))
		skin.InverseBinds = append(skin.InverseBinds, bind)
	}
	return skin, nil
}
