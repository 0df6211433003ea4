package load

import (
	"fmt"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/scene"
	"github.com/vkpick/vkpick/scene/load/internal/draft"
)

// An ellipsoid is a shape round a point, in a mesh's space.
type ellipsoid struct {
	halfAxes mgl64.Vec3
	rotation mgl64.Quat
}

// roundUnder returns the ellipsoid that a linear map turns into a ball of a radius, if there is one.
func roundUnder(m mgl64.Mat3, radius float64) (e ellipsoid, ok bool) {
	// Jacobi's method: turn pairs of axes until the images of all three are at right angles.
	const sweeps = 8
	e.rotation = mgl64.QuatIdent()
	images := [3]mgl64.Vec3{m.Col(0), m.Col(1), m.Col(2)}
	for step := range 3 * sweeps {
		a, b := images[(step+1)%3], images[(step+2)%3]
		if math.Abs(a.Dot(b)) <= 1e-7*a.Len()*b.Len() {
			continue
		}
		angle := math.Atan2(2*a.Dot(b), a.Dot(a)-b.Dot(b)) / 2
		sin, cos := math.Sincos(angle)
		images[(step+1)%3] = a.Mul(cos).Add(b.Mul(sin))
		images[(step+2)%3] = b.Mul(cos).Sub(a.Mul(sin))
		e.rotation = e.rotation.Mul(mgl64.QuatRotate(angle, mgl64.Ident3().Col(step%3)))
	}
	for axis, image := range images {
		e.halfAxes[axis] = radius / image.Len()
	}
	const flattest = 1e-9
	return e, draft.Usable(e.halfAxes) && slices.Min(e.halfAxes[:]) > flattest*slices.Max(e.halfAxes[:])
}

// sameSize is the share by which two lengths may differ through the rounding of a file's transforms.
const sameSize = 1e-5

func (e *ellipsoid) isBall() bool {
	return slices.Min(e.halfAxes[:]) >= (1-sameSize)*slices.Max(e.halfAxes[:])
}

// A stretch is how a transform changes lengths: the dot products of its axes, whatever it then turns them by.
type stretch mgl64.Mat3

func stretchOf(m mgl64.Mat3) stretch { return stretch(m.Transpose().Mul3(m)) }

func (s stretch) near(other stretch) bool {
	most := sameSize * mgl64.Mat3(s).Trace()
	return slices.EqualFunc(s[:], other[:], func(a, b float64) bool { return math.Abs(a-b) <= most })
}

// A sizedMesh is a mesh whose points have become balls under one stretch.
type sizedMesh struct {
	stretch
	*scene.Mesh
}

// A sizer turns the points of a model into balls.
type sizer struct {
	in     *draft.Input
	radius float64
	copies map[*scene.Mesh][]sizedMesh // of each mesh that has been met; nil if it has no points
	spent  float64                     // bytes, in copies after a mesh's first
}

// sizePoints makes each point of a model a ball of a radius in the world, as the model will lie under a parent, which
// may be nil. Nodes that scale a mesh alike go on sharing it.
func sizePoints(in *draft.Input, nodes []draft.Node, parent *scene.Node, radius float64) error {
	top := mgl64.Ident4()
	if paths := parent.Paths(); len(paths) > 0 {
		var err error
		top, err = paths[0].Transform()
		if err != nil {
			return err
		}
	}
	s := sizer{in: in, radius: radius, copies: map[*scene.Mesh][]sizedMesh{}}
	worlds := make([]mgl64.Mat3, len(nodes))
	for i := range nodes {
		n := &nodes[i]
		worlds[i] = top.Mat3()
		if n.Parent != draft.Top {
			worlds[i] = worlds[n.Parent]
		}
		if n.Transform != (mgl64.Mat4{}) {
			worlds[i] = worlds[i].Mul3(n.Transform.Mat3())
		}
		if err := s.size(n, worlds[i]); err != nil {
			return err
		}
	}
	return nil
}

func (s *sizer) size(n *draft.Node, world mgl64.Mat3) error {
	copies, met := s.copies[n.Mesh]
	isCloud := func(p scene.Part) bool { return p.Shape == scene.Points }
	if met && copies == nil || !met && !slices.ContainsFunc(n.Mesh.Parts(), isCloud) {
		s.copies[n.Mesh] = nil
		return nil
	}
	world = s.ofInstances(n, world)
	wanted := stretchOf(world)
	const mostCompared = 64 // which keeps the search short where every node has a scale of its own
	for _, c := range copies[max(len(copies)-mostCompared, 0):] {
		if c.near(wanted) {
			n.Mesh = c.Mesh
			return nil
		}
	}
	mesh, err := s.withBalls(n.Mesh, world, len(copies) > 0)
	s.copies[n.Mesh] = append(copies, sizedMesh{wanted, mesh})
	n.Mesh = mesh
	return err
}

// ofInstances returns the map to the world of a node's first instance, or the node's own if it has none.
func (s *sizer) ofInstances(n *draft.Node, world mgl64.Mat3) mgl64.Mat3 {
	if len(n.Instances) == 0 {
		return world
	}
	first := world.Mul3(n.Instances[0].Mat3())
	wanted := stretchOf(first)
	differs := func(m mgl64.Mat4) bool { return !wanted.near(stretchOf(world.Mul3(m.Mat3()))) }
	if slices.ContainsFunc(n.Instances, differs) {
		s.in.Warn("node %d: its instances differ in scale, so their balls have the radius only in the first", n.Key)
	}
	return first
}

func (s *sizer) withBalls(mesh *scene.Mesh, world mgl64.Mat3, again bool) (*scene.Mesh, error) {
	e, ok := roundUnder(world, s.radius)
	if !ok {
		s.in.Warn("a node is scaled flat, so its balls have the radius only in its own space")
		e, _ = roundUnder(mgl64.Ident3(), s.radius)
	}
	parts := mesh.Parts()
	for i := range parts {
		p := &parts[i]
		if again {
			s.spent += float64(draft.PartBytes + draft.SplatBytes*len(p.Positions) + 4*(len(p.Indices)+2*len(p.Joints)) +
				12*len(p.Positions)*len(p.Morphs))
		}
		switch {
		case p.Shape != scene.Points:
		case p.Joints != nil || p.Morphs != nil:
			s.in.Warn("points that have a skin or morph targets get no radius")
		case e.isBall():
			p.Shape, p.Radii = scene.Balls, []float32{float32(e.halfAxes[0])}
		default:
			p.Shape, p.Scales = scene.Balls, []mgl32.Vec3{draft.Single(e.halfAxes)}
			p.Rotations = []mgl32.Quat{{W: float32(e.rotation.W), V: draft.Single(e.rotation.V)}}
		}
	}
	if s.spent > s.in.Limits.Allowance(s.in.Size) {
		return nil, fmt.Errorf("with a copy of a cloud for each of its scales, it expands %w", s.in.Limits.OverExpansion())
	}
	return scene.NewMesh(parts...)
}
