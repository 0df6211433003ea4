package draw

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/internal/dev/scenes"
	"github.com/vkpick/vkpick/scene"
)

const (
	shadowSide = 512
	// mirrorShrink is how much smaller the mirror image is than the canvas. Ripples hide that.
	mirrorShrink = 3
	seaLevel     = -0.1
	// lanternRadius keeps the lantern's own glass and roof from shading the beam.
	lanternRadius = 2
)

// The variants of sky.frag.
const (
	starrySky = iota
	mirroredSky
)

// The bits of a variant of harbour.frag.
const (
	inBeam = 1 << iota
	broad  // its faces are too large to take the lamps from their corners
)

// lampStrengths says how bright the light of each thing is.
var lampStrengths = map[string]float32{"lighthouse": 60, "lamp": 62, "trawler": 22, "buoy": 12}

func (m *Model) isWater(o *scene.Object) bool { return m.harbour != nil && o.Path.Name() == "water" }

func (m *Model) isBeam(o *scene.Object) bool { return m.harbour != nil && o.Path == m.harbour.Beam }

// lighting chooses the cheapest variant of harbour.frag that lights an object right.
func (m *Model) lighting(o *scene.Object) (variant uint32) {
	box := boundsOf(o)
	beam := &m.light
	radius := box.Max.Sub(box.Min).Len() / 2
	away := middle(box).Sub(beam.Position)
	along, across := away.Dot(beam.Direction), away.Cross(beam.Direction).Len()
	sin, cos := math.Sincos(mgl64.DegToRad(beam.Width) / 2)
	outsideCone := across*cos - along*sin // by how far the object's centre is
	if outsideCone < radius && along-radius < beam.Reach {
		variant |= inBeam
	}
	if o.Path.Name() == "wall" {
		variant |= broad
	}
	return variant
}

// lightHarbour finds where the beam and the lamps are now.
func (s *frame) lightHarbour() error {
	m, beam := s.Model, &s.Model.light
	camera := scene.Camera{
		Eye:    beam.Position,
		Target: beam.Position.Add(beam.Direction),
		Up:     beam.Up,
		FovY:   beam.Width,
		Near:   lanternRadius,
	}
	view, err := camera.View(scene.Viewport{Width: shadowSide, Height: shadowSide})
	if err != nil {
		return err
	}
	s.lamp = m.space.cameraOf(view)
	s.values.toBeam = s.lamp.toClip
	s.values.beam = s.lamp.eye.Vec4(float32(beam.Reach))
	s.values.beamAspect = float32(math.Tan(mgl64.DegToRad(beam.Width)/2) / math.Tan(mgl64.DegToRad(beam.Height)/2))
	s.values.beamHover = float32(bit(s.Hover == m.harbour.Beam))
	copy(s.values.lamps[:], m.appendLamps([]mgl32.Vec4{s.lamp.eye.Vec4(lampStrengths["lighthouse"])}))
	return nil
}

func (m *Model) appendLamps(lamps []mgl32.Vec4) []mgl32.Vec4 {
	for _, o := range m.objects {
		if owner, _ := o.Path.Parent(); o.Key == scenes.HarbourGlow && o.Path.Name() == "light" {
			at := mgl64.TransformCoordinate(middle(o.Mesh.Bounds()), o.Transform)
			lamps = append(lamps, m.space.point(at).Vec4(lampStrengths[owner.Name()]))
		}
	}
	return lamps
}

func (s *frame) paintHarbour() {
	m := s.Model
	s.paintLayer(&s.shadow, m.updates, s.lamp, 1, func(slice) { s.drawBatches(&m.solids, flatProgram, whole) })
	s.paintLayer(&s.mirror, m.updates, s.eye.mirrored(), 1, func(slice) {
		s.drawBatches(&m.solids, harbourProgram, whole)
		s.drawScreen(skyProgram, mirroredSky)
	})
	s.paintLayer(&s.scene, m.updates, s.eye, 1, func(slice) {
		s.drawBatches(&m.solids, harbourProgram, whole)
		s.drawBatches(&m.water, waterProgram, whole)
		s.drawScreen(skyProgram, starrySky)
	})
}

// mirrored returns the camera that sees what the sea reflects.
func (s camera) mirrored() camera {
	flip := mgl32.Translate3D(0, 2*seaLevel, 0).Mul4(mgl32.Scale3D(1, -1, 1))
	return camera{toClip: s.toClip.Mul4(flip), eye: mgl32.TransformCoordinate(s.eye, flip), lowest: seaLevel}
}
