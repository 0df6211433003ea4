package scene_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/scene"
)

func certainly[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// played returns where a node at rest under a transform puts (1, 0, 0), once a track has been played on it.
func played(t *testing.T, rest mgl64.Mat4, track scene.Track, seconds float64) mgl64.Vec3 {
	t.Helper()
	n := certainly(scene.New().Add(scene.Spec{Transform: rest}))
	if err := certainly(scene.NewRig(n)).Play(certainly(scene.NewClip("", track)), seconds); err != nil {
		t.Fatal(err)
	}
	return mgl64.TransformCoordinate(mgl64.Vec3{1}, certainly(n.Paths()[0].Transform()))
}

func TestTracksAreSampled(t *testing.T) {
	times, half := []float32{0.1, 2.1}, float32(math.Sqrt(0.5))
	slide := scene.Track{Times: times, Values: []float32{0, 0, 0, 0, 8, 0}}
	step, turn := slide, scene.Track{Property: scene.PropertyRotation, Times: times, Values: []float32{0, 0, 0, 1, 0, 0, half, half}}
	step.Interpolation = scene.InterpolateStep
	longWay := turn
	longWay.Values = []float32{0, 0, 0, 2, 0, 0, -1, -1}
	cubic := scene.Track{Interpolation: scene.InterpolateCubic, Times: times, Values: []float32{9, 9, 9, 0, 0, 0, 0, 0, 4, 0, 0, -2, 0, 8, 0, 9, 9, 9}}
	cubicTurn := scene.Track{
		Property: scene.PropertyRotation, Interpolation: scene.InterpolateCubic, Times: times,
		Values: slices.Concat(make([]float32, 4), turn.Values[:4], make([]float32, 8), turn.Values[4:], make([]float32, 4)),
	}
	sin, cos := math.Sincos(math.Pi / 8)
	for name, c := range map[string]struct {
		track   scene.Track
		seconds float64
		want    mgl64.Vec3
	}{
		"linear":                {slide, 0.6, mgl64.Vec3{1, 2, 0}},
		"before the start":      {slide, math.Inf(-1), mgl64.Vec3{1, 0, 0}},
		"after the end":         {slide, 50, mgl64.Vec3{1, 8, 0}},
		"step":                  {step, 2, mgl64.Vec3{1, 0, 0}},
		"step at its keyframe":  {scene.Track{Interpolation: scene.InterpolateStep, Times: []float32{0, 0.1}, Values: slide.Values}, 0.1, mgl64.Vec3{1, 8, 0}},
		"spherical":             {turn, 0.6, mgl64.Vec3{cos, sin, 0}},
		"by the shorter way":    {longWay, 0.6, mgl64.Vec3{cos, sin, 0}},
		"cubic":                 {cubic, 0.6, mgl64.Vec3{1, 1.25, 1.3125}},
		"cubic after its end":   {cubic, 3, mgl64.Vec3{1, 8, 0}},
		"cubic, and normalised": {cubicTurn, 1.1, mgl64.Vec3{math.Sqrt(0.5), math.Sqrt(0.5), 0}},
	} {
		if got := played(t, mgl64.Ident4(), c.track, c.seconds); !(got.Sub(c.want).Len() < 1e-6) {
			t.Errorf("%s: it is at %v, not %v", name, got, c.want)
		}
	}
}

func TestATrackLeavesTheOtherPropertiesAtRest(t *testing.T) {
	rest := mgl64.Translate3D(5, 6, 7).Mul4(mgl64.HomogRotate3DZ(math.Pi / 2)).Mul4(mgl64.Scale3D(2, -3, 4))
	if got := played(t, rest, scene.Track{Times: []float32{0}, Values: []float32{0, 0, 1}}, 0); got.Sub(mgl64.Vec3{0, 2, 1}).Len() > 1e-12 {
		t.Errorf("it is at %v", got)
	}
}

// puppet adds a point at the origin that one joint moves, and a morph target lifts by 1.
func puppet(parent *scene.Node) (body, joint *scene.Node) {
	mesh := certainly(scene.NewMesh(scene.Part{
		Shape: scene.Points, Positions: []mgl32.Vec3{{}}, Joints: []uint16{0}, JointWeights: []float32{0.5}, Morphs: [][]mgl32.Vec3{nil, {{0, 0, 1}}},
	}))
	body, joint = certainly(parent.Add(scene.Spec{Mesh: mesh})), certainly(parent.Add(scene.Spec{}))
	certainly(0, body.SetSkin(scene.Skin{Joints: []*scene.Node{joint}}))
	return body, joint
}

func checkBounds(t *testing.T, s *scene.Scene, when string, least, most mgl64.Vec3) {
	t.Helper()
	if got, err := s.Bounds(); err != nil || !(got.Min.Sub(least).Len()+got.Max.Sub(most).Len() < 1e-6) {
		t.Errorf("%s: the bounds are %v, %v", when, got, err)
	}
}

func TestAnotherClipStartsFromRest(t *testing.T) {
	s := scene.New()
	body, joint := puppet(s.Root())
	rig := certainly(scene.NewRig(body, joint))
	walk := certainly(scene.NewClip("walk", scene.Track{Node: 1, Times: []float32{0, 2}, Values: []float32{0, 0, 0, 4, 0, 0}}))
	grow := certainly(scene.NewClip("grow", scene.Track{Property: scene.PropertyMorphWeights, Times: []float32{0, 2}, Values: []float32{0, 0, 9, 6}}))
	for _, c := range []struct {
		clip *scene.Clip
		want mgl64.Vec3
	}{{walk, mgl64.Vec3{2, 0, 0}}, {grow, mgl64.Vec3{0, 0, 3}}, {nil, mgl64.Vec3{}}} {
		before := s.Version()
		if err := rig.Play(c.clip, 1); err != nil || s.Version() == before {
			t.Errorf("%s: the version stays, or %v", c.clip.Name(), err)
		}
		checkBounds(t, s, c.clip.Name(), c.want, c.want)
	}
}

func TestEachOccurrenceFollowsItsOwnJoints(t *testing.T) {
	s := scene.New()
	group := certainly(s.NewNode(scene.Spec{}))
	_, joint := puppet(group)
	for _, x := range []float64{10, 20} {
		certainly(0, certainly(s.Add(scene.Spec{Transform: mgl64.Translate3D(x, 0, 0)})).Attach(group))
	}
	certainly(0, joint.SetTransform(mgl64.Translate3D(0, 1, 0)))
	checkBounds(t, s, "posed", mgl64.Vec3{10, 1, 0}, mgl64.Vec3{20, 1, 0})
	certainly(0, joint.Remove())
	certainly(0, group.SetKey(1))
	checkBounds(t, s, "without the joint", mgl64.Vec3{10, 1, 0}, mgl64.Vec3{20, 1, 0})
}

func TestASpecHasTheMeshAsItIsPosed(t *testing.T) {
	s := scene.New()
	body, joint := puppet(s.Root())
	certainly(0, joint.SetTransform(mgl64.Translate3D(0, 3, 0)))
	spec, other := body.Spec(), scene.New()
	certainly(other.Add(spec))
	certainly(0, body.SetMesh(spec.Mesh))
	certainly(0, joint.SetTransform(mgl64.Translate3D(0, 4, 0)))
	checkBounds(t, other, "in another scene", mgl64.Vec3{0, 3, 0}, mgl64.Vec3{0, 3, 0})
	checkBounds(t, s, "given back", mgl64.Vec3{0, 4, 0}, mgl64.Vec3{0, 4, 0})
	certainly(0, body.SetMesh(spec.Mesh.Rest()))
	certainly(0, body.SetSkin(scene.Skin{}))
	checkBounds(t, s, "without the skin", mgl64.Vec3{}, mgl64.Vec3{})
}

func TestBadRiggingIsNamed(t *testing.T) {
	s := scene.New()
	body, joint := puppet(s.Root())
	second := func(_ any, err error) error { return err }
	point := func(p scene.Part) (*scene.Mesh, error) {
		p.Shape, p.Positions = scene.Points, []mgl32.Vec3{{}, {}}
		return scene.NewMesh(p)
	}
	one, far := []float32{0}, certainly(scene.NewClip("far", scene.Track{Node: 1, Times: []float32{0}, Values: make([]float32, 3)}))
	for says, err := range map[string]error{
		"1 JointWeights for 2":       second(point(scene.Part{Joints: []uint16{0, 0}, JointWeights: one})),
		"not the same number":        second(point(scene.Part{Joints: []uint16{0}, JointWeights: one})),
		"not negative":               second(point(scene.Part{Joints: []uint16{0, 0}, JointWeights: []float32{1, -1}})),
		"1 moves for 2":              second(point(scene.Part{Morphs: [][]mgl32.Vec3{{{}}}})),
		"no joint 3 among 1":         body.SetMesh(certainly(point(scene.Part{Joints: []uint16{0, 3}, JointWeights: []float32{1, 1}}))),
		"not a node of this scene":   body.SetSkin(scene.Skin{Joints: []*scene.Node{scene.New().Root()}}),
		"2 InverseBinds for 1":       body.SetSkin(scene.Skin{Joints: []*scene.Node{joint}, InverseBinds: make([]mgl64.Mat4, 2)}),
		"weight is NaN":              body.SetMorphWeights([]float64{math.NaN()}),
		"no keyframes":               second(scene.NewClip("", scene.Track{})),
		"out of order":               second(scene.NewClip("", scene.Track{Times: []float32{1, 0}, Values: make([]float32, 6)})),
		"1 numbers do not make":      second(scene.NewClip("", scene.Track{Times: one, Values: one})),
		"all of one scene":           second(scene.NewRig(joint, nil)),
		"is not for this rig":        certainly(scene.NewRig(joint)).Play(far, 0),
		"its Target is -1":           second(scene.NewClip("", scene.Track{Property: scene.PropertyMorphWeight, Target: -1})),
		"can be AtRest":              second(scene.NewClip("", scene.Track{Property: scene.PropertyVisible, AtRest: true})),
		"time is NaN":                certainly(scene.NewRig(joint)).Play(nil, math.NaN()),
		"was not made by NewRig":     new(scene.Rig).Play(nil, 0),
		"2 nodes for a rig of 1":     second(certainly(scene.NewRig(joint)).For(joint, body)),
		"0 numbers do not make 1 va": second(scene.NewClip("", scene.Track{Property: scene.PropertyMorphWeights, Times: one})),
	} {
		if err == nil || !strings.Contains(err.Error(), says) {
			t.Errorf("the error is %v, and should say %s", err, says)
		}
	}
}
