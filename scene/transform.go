package scene

import (
	"cmp"
	"errors"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/internal/model/spatial"
)

// Transform returns the map from the path's space to the world, as it is now.
func (p Path) Transform() (mgl64.Mat4, error) { return p.TransformIn(View{}) }

// TransformIn is [Path.Transform] in one view. The two differ at and below a node with [Spec.ScreenSized] or
// [Spec.FacesEye], which an engine must draw with this transform.
func (p Path) TransformIn(v View) (m mgl64.Mat4, err error) {
	err = p.locked(func(o *occurrence, instance int) error {
		if err := o.node.checkMatrixOnHost(instance); err != nil {
			return err
		}
		world := *o.world()
		switch lens := v.lens(); {
		case instance >= 0 && lens != nil:
			world = o.placed.Seen(instance, lens)
		case instance >= 0:
			world = o.placed.Transform(instance)
		case lens != nil:
			world = o.placed.Pivot.Apply(&world, lens)
		}
		m = world.Mat4()
		return nil
	})
	return m, err
}

// SetTransform sets the path's world transform, by changing the local transform of the node or the instance. Other
// occurrences of the node move with it.
func (p Path) SetTransform(world mgl64.Mat4) error {
	return p.locked(func(o *occurrence, instance int) error {
		wanted, err := spatial.AffineOf(&world)
		if err := cmp.Or(err, o.node.checkMatrixOnHost(instance)); err != nil {
			return err
		}
		before, after := o.outerFactors(instance)
		undoBefore, beforeOK := before.Inverse()
		undoAfter, afterOK := after.Inverse()
		local := undoBefore.After(new(wanted.After(&undoAfter)))
		switch m := local.Mat4(); {
		case !beforeOK || !afterOK || !spatial.Usable(m[:]...):
			return errors.New("another transform of the path flattens space, so no matrix can put it there")
		case instance >= 0:
			o.node.moveInstance(instance, local)
		default:
			*o.node.transform = local
			o.node.refresh(subtreeTransforms)
		}
		return nil
	})
}

// outerFactors returns before and after such that the world transform is before * local * after, where local is the
// transform of the node or of one instance.
func (o *occurrence) outerFactors(instance int) (before, after spatial.Affine) {
	before, after = spatial.Identity(), spatial.Identity()
	if instance >= 0 {
		return *o.world(), after
	}
	if o.parent != nil {
		before = *o.parent.world()
	}
	if o.driver != nil {
		after = o.driver.aim
	}
	if o.output != nil {
		after = after.After(&o.output.transform)
	}
	return before, after
}
