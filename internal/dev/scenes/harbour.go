package scenes

import (
	"errors"
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/scene"
	"github.com/vkpick/vkpick/scene/control"
	list "github.com/vkpick/vkpick/scene/displaylist"
)

// HarbourGlow is the Key of the harbour's objects that give light: the lantern, lamps and windows.
const HarbourGlow = 1

// The harbour's segments.
const (
	harbourSegment = iota + 1
	lighthouseSegment
	quaySegment
	houseSegment
	lampSegment
	treeSegment
	jettySegment
	boatSegment
	trawlerSegment
	dinghySegment
	buoySegment
	gullSegment
)

// The labels of the harbour's own segment.
const (
	landLabel = 10 * (iota + 1)
	boatsLabel
	buoysLabel
	gullsLabel
)

// A Harbour is a segment network at dusk, y up, with a lighthouse whose beam a control link sweeps.
type Harbour struct {
	Scene  *scene.Scene
	Camera scene.Camera
	// Display gives the pick path of a hit: Display.Rows(hit.Path).
	Display *list.Display
	// Beam is the spot light, whose lobe is translucent and pickable. Beam.Light() says where it is.
	Beam scene.Path

	root   *list.Segment
	movers []harbourMover
}

// A harbourMover is a Push element that SetTime replaces.
type harbourMover struct {
	position int
	at       func(seconds float64) mgl64.Mat4
}

// NewHarbour makes the harbour at time 0.
func NewHarbour() (*Harbour, error) {
	y := &harbourBuilder{}
	h := &Harbour{
		Scene:  scene.New(),
		Camera: scene.Camera{Eye: mgl64.Vec3{14, 24, 74}, Target: mgl64.Vec3{-1, 7, 0}, FovY: 38, Near: 0.5, Far: 2000},
	}
	y.buildLighthouse()
	y.buildTown()
	y.buildVessels()
	h.layOut(y)
	if y.err != nil {
		return nil, y.err
	}
	var err error
	h.Display, err = y.network.Show(h.Scene, harbourSegment)
	if err != nil {
		return nil, err
	}
	h.Beam, err = h.Scene.Lookup("/harbour/lighthouse/beam")
	if err != nil {
		return nil, err
	}
	return h, nil
}

// SetTime sweeps the beam, rocks what floats and moves the gulls. It makes no new mesh.
func (h *Harbour) SetTime(seconds float64) error {
	if err := h.Scene.SetTime(seconds); err != nil {
		return err
	}
	for _, m := range h.movers {
		if err := h.root.Replace(m.position, list.Push(m.at(seconds))); err != nil {
			return err
		}
	}
	return nil
}

func (h *Harbour) layOut(y *harbourBuilder) {
	h.root = y.segment(harbourSegment, "harbour", list.Label(landLabel),
		y.primitive("water", harbourWater()), y.primitive("hills", harbourHills()),
		list.Push(harbourPose(-27, 0, 2, 0)), y.primitive("island", harbourIsland()),
		list.Concat(harbourPose(0, 4.6, 0, 0.5)), list.Execute(lighthouseSegment), list.Pop())
	y.place(h.root, quaySegment, harbourPose(26, 0, -20, -0.3), 0)
	y.place(h.root, jettySegment, harbourPose(27, 0, -11.5, -0.3), 0)
	move := func(segment int, paint harbourPaint, at func(float64) mgl64.Mat4) {
		h.movers = append(h.movers, harbourMover{h.root.Len() + 1, at})
		y.place(h.root, segment, at(0), paint)
	}
	y.add(h.root, list.Label(boatsLabel))
	for _, b := range []struct {
		segment       int
		x, z, heading float64
		paint         harbourPaint
	}{
		{boatSegment, -3, 24, 0.35, 0xd9483b},
		{boatSegment, -2, -8, 2.7, 0x2f7fb8},
		{boatSegment, -27, -44, 0.2, 0xf0b840},
		{boatSegment, -67, -34, 2.9, 0xe8e2d4},
		{trawlerSegment, 18.5, 1, 1.27, 0x2e8f7c},
		{trawlerSegment, 15, 21, 2.75, 0xe0762e},
		{trawlerSegment, 39, -4.5, -0.3, 0x3d5fa8},
		{dinghySegment, 26.6, 3, 1.2, 0xf0b840},
		{dinghySegment, 11, -12, 0.1, 0xd9483b},
		{dinghySegment, -15.5, 12, 0.8, 0x5aa9c9},
	} {
		move(b.segment, b.paint, harbourAfloat(b.x, b.z, b.heading, 0.045))
	}
	y.add(h.root, list.Label(buoysLabel))
	for i, at := range [][2]float64{{-17, 28}, {5, 31}, {-9, 4}, {4, 8}, {-44, 4}, {32, 15}} {
		move(buoySegment, [2]harbourPaint{0xe0412f, 0x2fa860}[i%2], harbourAfloat(at[0], at[1], float64(i), 0.14))
	}
	y.add(h.root, list.Label(gullsLabel))
	for i := range 4 {
		move(gullSegment, 0xf6f1e8, harbourCircling(float64(i)))
	}
}

// harbourPose turns about y and then moves.
func harbourPose(x, y, z, heading float64) mgl64.Mat4 {
	return mgl64.Translate3D(x, y, z).Mul4(mgl64.HomogRotate3DY(heading))
}

func harbourAfloat(x, z, heading, roll float64) func(float64) mgl64.Mat4 {
	return func(seconds float64) mgl64.Mat4 {
		wave := 1.1*seconds + 0.21*x + 0.13*z
		return harbourPose(x, 0.1*math.Sin(wave), z, heading).
			Mul4(mgl64.HomogRotate3DX(roll * math.Sin(0.8*wave+1))).Mul4(mgl64.HomogRotate3DZ(roll / 2 * math.Cos(wave)))
	}
}

func harbourCircling(i float64) func(float64) mgl64.Mat4 {
	return func(seconds float64) mgl64.Mat4 {
		return harbourPose(12, 17+1.6*i, 2, 1.9*i+seconds*(0.3-0.03*i)).
			Mul4(mgl64.Translate3D(0, 0, 8+2.5*i)).Mul4(mgl64.HomogRotate3DX(-0.3))
	}
}

// A harbourBuilder builds the network, and collects its errors for the end.
type harbourBuilder struct {
	network list.Network
	err     error
}

func (y *harbourBuilder) note(err error) { y.err = errors.Join(y.err, err) }

func (y *harbourBuilder) add(s *list.Segment, elements ...list.Element) {
	y.note(s.Append(elements...))
}

func (y *harbourBuilder) segment(id int, name string, elements ...list.Element) *list.Segment {
	s := y.network.Segment(id)
	s.SetName(name)
	y.add(s, elements...)
	return s
}

// place executes a segment under a matrix, in a colour unless paint is 0.
func (y *harbourBuilder) place(s *list.Segment, callee int, m mgl64.Mat4, paint harbourPaint) {
	y.add(s, list.Push(m))
	if paint != 0 {
		y.add(s, list.Color(paint.color()))
	}
	y.add(s, list.Execute(callee), list.Pop())
}

func (y *harbourBuilder) mesh(m *harbourModel) *scene.Mesh {
	mesh, err := scene.NewMesh(m.parts...)
	y.note(err)
	return mesh
}

func (y *harbourBuilder) primitive(name string, m *harbourModel) list.Element {
	return list.Primitive(name, y.mesh(m))
}

func (y *harbourBuilder) glowing(name string, m *harbourModel) list.Element {
	return list.Node(scene.Spec{Name: name, Mesh: y.mesh(m), Key: HarbourGlow})
}

// beam returns a spot light that goes round in 16 seconds, and nods as it goes.
func (y *harbourBuilder) beam(height float64) list.Element {
	var expressions []control.Expr
	for _, text := range []string{"cos(t*pi/8 + 0.95)", "-0.44 + 0.05*sin(t*pi/5)", "sin(t*pi/8 + 0.95)"} {
		e, err := control.Parse(text)
		y.note(err)
		expressions = append(expressions, e)
	}
	link, err := control.NewLink("lighthouse sweep", expressions, [3]int{1, 2, 3})
	y.note(err)
	light := scene.Light{
		Position: mgl64.Vec3{0, height, 0}, Direction: mgl64.Vec3{1, 0, 0}, Link: link,
		Width: 20, Height: 13, Reach: 95,
	}
	haze := harbourLamplight.color()
	haze.A = 56
	lobe, err := light.Lobe(scene.Material{Color: haze})
	y.note(err)
	return list.Node(scene.Spec{Name: "beam", Mesh: lobe, Light: &light})
}
