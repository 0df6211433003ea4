package viewer

import (
	"cmp"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/cmd/demo/internal/locate"
	"github.com/vkpick/vkpick/interact"
	"github.com/vkpick/vkpick/renderer"
	"github.com/vkpick/vkpick/scene"
)

// The model has every bit of a mask. Only a click or a hover asks for the gizmo's.
const modelMask, gizmoMask = 1, 2

// A Handle is a part of the gizmo: an arrow along an axis, or a square across it.
type Handle struct {
	Path  scene.Path
	Axis  int
	Plane bool
}

// A gizmo moves the selection. It is made when it is first shown.
type gizmo struct {
	node    *scene.Node
	path    scene.Path
	handles []Handle
	shown   bool
	at      mgl64.Vec3

	// While a handle is dragged:
	held       scene.Path
	constraint interact.Constraint
	moved      []placed
}

// A placed path is one with the transform that it had when a drag began.
type placed struct {
	path  scene.Path
	world mgl64.Mat4
}

func (g *gizmo) has(path scene.Path) bool { return g.path.Contains(path) }

// release takes the gizmo's handler from the pointer.
func (g *gizmo) release(p *interact.Pointer[renderer.Hit]) { p.Handle(g.path, nil) }

// Handles returns the handles that are shown, and the one that is held or under the cursor.
func (v *Viewer) Handles() (all []Handle, active scene.Path) {
	if !v.gizmo.shown {
		return nil, active
	}
	if v.Hover != nil {
		active = v.Hover.Path
	}
	return v.gizmo.handles, cmp.Or(v.gizmo.held, active)
}

// handleParts returns an arrow along x and a square across it, in window units.
func handleParts() [2]scene.Part {
	const sides = 16
	arrow := scene.Part{Shape: scene.Polygons}
	profile := []mgl32.Vec2{{12, 0}, {12, 2}, {74, 2}, {74, 7}, {96, 0}}
	for ring, p := range profile {
		for side := range sides {
			sin, cos := math.Sincos(2 * math.Pi * float64(side) / sides)
			arrow.Positions = append(arrow.Positions, mgl32.Vec3{p.X(), p.Y() * float32(cos), p.Y() * float32(sin)})
			if ring > 0 { // a quad joins this side to the ring before
				a, b := uint32(ring*sides+side), uint32(ring*sides+(side+1)%sides)
				arrow.Indices = append(arrow.Indices, a, a-sides, b-sides, b)
				arrow.Corners = append(arrow.Corners, 4)
			}
		}
	}
	square := scene.Part{
		Shape:     scene.Polygons,
		Corners:   []uint32{4},
		Positions: []mgl32.Vec3{{0, 24, 24}, {0, 44, 24}, {0, 44, 44}, {0, 24, 44}},
	}
	return [2]scene.Part{arrow, square}
}

func (g *gizmo) build(s *scene.Scene) (err error) {
	g.node, err = s.Add(scene.Spec{Name: "gizmo", Mask: gizmoMask, Overlay: true, Unclipped: true, ScreenSized: true})
	if err != nil {
		return err
	}
	g.path = g.node.Paths()[0]
	for i, part := range handleParts() {
		mesh, err := scene.NewMesh(part)
		if err != nil {
			return err
		}
		for axis, name := range [2][3]string{{"x", "y", "z"}, {"yz", "zx", "xy"}}[i] {
			turn := mgl64.HomogRotate3D(2*math.Pi*float64(axis)/3, mgl64.Vec3{1, 1, 1}.Normalize())
			handle, err := g.node.Add(scene.Spec{Name: name, Mesh: mesh, Transform: turn})
			if err != nil {
				return err
			}
			g.handles = append(g.handles, Handle{handle.Paths()[0], axis, i > 0})
		}
	}
	return nil
}

// placeGizmo puts the gizmo in the middle of the selection, or hides it.
func (v *Viewer) placeGizmo() {
	defer v.touch()
	g, box := &v.gizmo, locate.Nowhere
	if v.Moves && !v.Measuring {
		var err error
		box, err = v.Selection.Bounds()
		v.check(err)
	}
	if g.node == nil && !box.Empty() {
		v.check(g.build(v.Model.Scene))
		v.pointer.Handle(g.path, v.onGizmo)
	}
	if shown := !box.Empty(); shown != g.shown {
		g.shown = shown
		v.check(g.path.SetHidden(!shown))
	}
	if g.shown {
		g.at = box.Min.Add(box.Max).Mul(0.5)
		v.check(g.node.SetTransform(mgl64.Translate3D(g.at.Elem())))
	}
}

// onGizmo takes the left button's clicks and drags on a handle.
func (v *Viewer) onGizmo(e *pointerEvent) {
	if e.Kind < interact.Click || !selects(e) {
		return
	}
	e.Stop()
	switch g := &v.gizmo; e.Kind {
	case interact.DragStart:
		v.grab(&e.Hit)
	case interact.Drag:
		if step, ok := g.constraint.Step(v.View, e.From, e.At); ok {
			v.check(cmp.Or(moveAll(g.moved, step), g.node.SetTransform(mgl64.Translate3D(g.at.Add(step).Elem()))))
			v.touch()
		}
	case interact.DragEnd:
		moved := g.moved
		v.undos = append(v.undos, func() error { return moveAll(moved, mgl64.Vec3{}) })
		g.held = scene.Path{}
		g.moved = nil
		v.placeGizmo()
	}
}

func (v *Viewer) grab(hit *renderer.Hit) {
	g := &v.gizmo
	handle := g.handles[slices.IndexFunc(g.handles, func(h Handle) bool { return h.Path == hit.Path })]
	var axis mgl64.Vec3
	axis[handle.Axis] = 1
	g.held = hit.Path
	v.Hover = nil
	v.Picked = nil
	g.constraint = interact.AlongAxis(hit.Position, axis)
	if handle.Plane {
		g.constraint = interact.InPlane(hit.Position, axis)
	}
	for _, path := range pathsOf(&v.Selection.Set) {
		world, err := path.Transform()
		v.check(err)
		g.moved = append(g.moved, placed{path, world})
	}
}

// moveAll puts paths a step from where they were.
func moveAll(all []placed, step mgl64.Vec3) (err error) {
	for _, p := range all {
		err = cmp.Or(err, p.path.SetTransform(mgl64.Translate3D(step.Elem()).Mul4(p.world)))
	}
	return err
}
