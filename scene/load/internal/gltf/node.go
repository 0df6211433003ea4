package gltf

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/internal/model/spatial"
	"github.com/vkpick/vkpick/scene"
	"github.com/vkpick/vkpick/scene/load/internal/draft"
)

// addTree adds a node and its descendants under a parent, which is an index into the model's nodes or draft.Top.
func (r *reader) addTree(n ref, parent int) error {
	def := &r.doc.Nodes[n.index()]
	spec, err := r.spec(n, def)
	if err != nil {
		return fmt.Errorf("%s: %w", r.nodeLabel(n), err)
	}
	if def.Camera.given() {
		if err := r.addCamera(n, def); err != nil {
			r.in.Warn("%s: its camera is left out: %v", r.nodeLabel(n), err)
		}
	}
	place := len(r.model.Nodes)
	spec.Parent, spec.Extras = parent, extrasOf(def)
	r.model.Nodes = append(r.model.Nodes, spec)
	r.places[n.index()] = place
	for _, child := range def.Children {
		if err := r.addTree(child, place); err != nil {
			return err
		}
	}
	return nil
}

func (r *reader) spec(n ref, def *nodeDef) (spec draft.Node, err error) {
	spec.Spec = scene.Spec{Name: def.Name, Key: uint64(n.index()), Selectability: r.selectability(n, def)}
	if v := def.Extensions.Visibility; v != nil && v.Visible != nil && !*v.Visible {
		spec.Status = scene.Invisible
	}
	spec.Transform, err = def.transform()
	if err != nil || !def.Mesh.given() {
		return spec, err
	}
	spec.Mesh, spec.MorphWeights, err = r.meshOf(def)
	if err != nil {
		return spec, err
	}
	objects := &attributeSet{r: r, count: 1, subset: draft.Subset{Count: 1}}
	if ext := def.Extensions.Instancing; ext != nil && len(ext.Attributes) > 0 {
		spec.Instances, err = r.instances(objects, ext.Attributes)
		if err != nil {
			return spec, fmt.Errorf("instances: %w", err)
		}
	}
	if ids := def.Extensions.FeatureIDs; ids != nil || objects.names != nil {
		spec.FeatureIDs = r.featureIDs(ids, idOwner{objects, r.nodeLabel(n), true})
	}
	return spec, nil
}

func (def *nodeDef) transform() (mgl64.Mat4, error) {
	m, t, q, s := mgl64.Ident4(), mgl64.Vec3{}, mgl64.Vec4{}, mgl64.Vec3{1, 1, 1}
	err := cmp.Or(fill(m[:], def.Matrix, "matrix"), fill(t[:], def.Translation, "translation"),
		fill(q[:], def.Rotation, "rotation"), fill(s[:], def.Scale, "scale"))
	if err != nil {
		return m, err
	}
	switch m {
	case mgl64.Ident4():
		m = compose(t, q, s)
	case mgl64.Mat4{}:
		m[15] = 1 // a scale of zero, which a scene would take for the identity
	}
	_, err = spatial.AffineOf(&m)
	return m, err
}

// fill overwrites a default with a property, if that is given.
func fill(dst, property []float64, name string) error {
	if n := copy(dst, property); n != 0 && len(property) != len(dst) {
		return fmt.Errorf("its %s has %d numbers, and needs %d", name, len(property), len(dst))
	}
	return nil
}

// compose returns the matrix that scales by s, turns by the quaternion q and moves by t.
// q need not have length 1, and zero is no turn.
func compose(t mgl64.Vec3, q mgl64.Vec4, s mgl64.Vec3) mgl64.Mat4 {
	a := (&spatial.TRS{Translation: t, Rotation: q, Scale: s}).Affine()
	return a.Mat4()
}

// world returns the map from a node's space to the model's.
func (r *reader) world(n ref) (mgl64.Mat4, error) {
	if !n.given() {
		return mgl64.Ident4(), nil
	}
	return cached(&r.worlds, n, func() (mgl64.Mat4, error) {
		local, err := r.doc.Nodes[n.index()].transform()
		if err != nil {
			return local, fmt.Errorf("%s: %w", r.nodeLabel(n), err)
		}
		above, err := r.world(r.parents[n.index()])
		return above.Mul4(local), err
	})
}

// instances reads the transforms of a node's instances, and points set at their attributes.
func (r *reader) instances(set *attributeSet, attributes map[string]ref) ([]mgl64.Mat4, error) {
	// The standard names sort before an application's own, which start with an underscore.
	first, err := find(r.doc.Accessors, attributes[slices.Min(slices.Collect(maps.Keys(attributes)))], "accessor")
	if err != nil {
		return nil, err
	}
	set.names, set.count, set.subset.Count = attributes, int(first.Count), int(first.Count)
	translations, errT := attribute[mgl32.Vec3](set, "TRANSLATION", "VEC3")
	rotations, errR := attribute[mgl32.Vec4](set, "ROTATION", "VEC4")
	scales, errS := attribute[mgl32.Vec3](set, "SCALE", "VEC3")
	if err := cmp.Or(errT, errR, errS, r.spend(&r.geometryBytes, 128*int64(first.Count))); err != nil {
		return nil, err
	}
	matrices := make([]mgl64.Mat4, set.count)
	t, q, s := mgl64.Vec3{}, mgl64.Vec4{}, mgl64.Vec3{1, 1, 1}
	for i := range matrices {
		if translations != nil {
			t = spatial.Widen(translations[i])
		}
		if rotations != nil {
			q = spatial.Widen(rotations[i].Vec3()).Vec4(float64(rotations[i][3]))
		}
		if scales != nil {
			s = spatial.Widen(scales[i])
		}
		matrices[i] = compose(t, q, s)
	}
	return matrices, nil
}

type cameraDef struct {
	Name         string
	Perspective  *struct{ YFov, ZNear, ZFar float64 }
	Orthographic *struct{ YMag, ZNear, ZFar float64 }
}

func (r *reader) addCamera(n ref, node *nodeDef) error {
	def, err := decode[cameraDef](r.doc.Cameras, node.Camera, "camera")
	if err != nil {
		return err
	}
	world, err := r.world(n)
	if err != nil {
		return err
	}
	c := scene.Camera{Eye: world.Col(3).Vec3(), Up: world.Col(1).Vec3().Normalize()}
	c.Target = c.Eye.Sub(world.Col(2).Vec3().Normalize())
	switch p, o := def.Perspective, def.Orthographic; {
	case p != nil:
		c.FovY, c.Near, c.Far = mgl64.RadToDeg(p.YFov), p.ZNear, p.ZFar
	case o != nil:
		c.Ortho, c.Near, c.Far = 2*math.Abs(o.YMag), o.ZNear, o.ZFar
	default:
		return errors.New("it is neither perspective nor orthographic")
	}
	if _, err := c.View(scene.Viewport{Width: 1, Height: 1}); err != nil {
		return err
	}
	r.model.Cameras = append(r.model.Cameras, draft.Camera{Name: cmp.Or(def.Name, node.Name), Camera: c})
	return nil
}
