package scene

import (
	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/internal/model/spatial"
	"github.com/vkpick/vkpick/internal/model/stage"
)

// An Object is one copy of a mesh in the world: an occurrence of a node, or an instance of one.
type Object struct {
	Path      Path
	Mesh      *Mesh
	Transform mgl64.Mat4 // from the mesh's space to the world
	Key       uint64
	Overlay   bool
	Unclipped bool
	// ByView says that its transform depends on the view: see [Path.TransformIn].
	ByView bool
}

// AppendObjects appends every object that is shown, pickable or not, in the order of the
// hierarchy. It is what an engine draws, so it leaves out hit proxies, which are [Invisible]. It also leaves
// out the instances of an [InstanceBuffer].
func (s *Scene) AppendObjects(objects []Object) ([]Object, error) {
	if s.root == nil {
		return objects, errZeroScene
	}
	err := s.eachShownObject(s.top(), -1, func(o *occurrence, instance int, key uint64) {
		if o.invisible || o.placement().LentInstances() != nil {
			return
		}
		p := o.placement()
		world := p.Transform(instance)
		objects = append(objects, Object{
			Path: Path(stage.NewRef(p.Tag, instance)), Mesh: (*Mesh)(p.Mesh), Transform: world.Mat4(), Key: key,
			Overlay: p.Overlay, Unclipped: p.Unclipped, ByView: p.Pivot != nil,
		})
	})
	return objects, err
}

// eachShownObject calls do with each object or hit proxy that is shown at or below an occurrence. Unless only is -1,
// it visits just that instance of the occurrence, or with 0 its own object if it has no instances. Of
// instances in the engine's buffer, the first stands for all.
func (s *Scene) eachShownObject(top *occurrence, only int, do func(o *occurrence, instance int, key uint64)) error {
	if err := s.stage().Read(); err != nil {
		return err
	}
	defer s.stage().Done()
	visit := func(o *occurrence) {
		p := o.placement()
		if p == nil || p.Mesh == nil {
			return
		}
		first, end := p.Copies()
		if only > 0 || only == 0 && p.Instanced {
			first, end = only, min(end, only+1)
		}
		for i := first; i < end; i++ {
			if key, _, shown := p.Settings(i); shown {
				do(o, i, key)
				if p.LentInstances() != nil {
					return
				}
			}
		}
	}
	if only >= 0 {
		visit(top)
	} else {
		top.walk(visit)
	}
	return nil
}

// A Box is an axis-aligned box. It is empty if Min is beyond Max.
type Box struct{ Min, Max mgl64.Vec3 }

// Empty reports whether the box holds no point.
func (b Box) Empty() bool { return b.Min[0] > b.Max[0] || b.Min[1] > b.Max[1] || b.Min[2] > b.Max[2] }

// Union returns the box round both b and c.
func (b Box) Union(c Box) Box {
	switch {
	case b.Empty():
		return c
	case !c.Empty():
		(*spatial.Bounds)(&b).Join(spatial.Bounds(c))
	}
	return b
}

// Bounds returns a box in the world round all that is shown, and all hit proxies.
func (s *Scene) Bounds() (Box, error) {
	if s.root == nil {
		return Box(spatial.EmptyBounds()), errZeroScene
	}
	return s.root.Paths()[0].Bounds()
}

// Bounds returns a box in the world round all that is shown at or below the path, and the hit proxies there. A
// [Spec.ScreenSized] subtree counts as a point, and [Spec.FacesEye] is ignored.
func (p Path) Bounds() (Box, error) {
	all := spatial.EmptyBounds()
	if p.Removed() {
		return Box(all), p.locked(nil)
	}
	top, only := p.step().occurrence, stage.Ref(p).Instance()
	err := p.Node().scene.eachShownObject(top, only, func(o *occurrence, instance int, _ uint64) {
		placed := o.placement()
		local, world := placed.Mesh.Deformed().Bounds(), placed.Transform(instance)
		if placed.LentInstances() != nil {
			local, world = new(placed.Instances.Tree.Box()).Bounds(), placed.World
		} else if placed.Pivot.Sizer() != nil {
			pivot := placed.PivotOf(&world)
			local, world = spatial.Bounds{}, pivot.Sizer().World
		}
		all.Join(local.Mapped(&world))
	})
	return Box(all), err
}
