package scene_test

import (
	"errors"
	"math"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/scene"
)

func lentPart() scene.Part {
	return scene.Part{
		Buffer:      &scene.VertexBuffer{Handle: 1, Offset: 2, Stride: 6, Count: 4, Format: scene.Snorm16},
		IndexBuffer: &scene.IndexBuffer{Handle: 2, Offset: 2, Count: 4, Format: scene.Uint16, Strip: true},
	}
}

func lentInstances() scene.InstanceBuffer {
	return scene.InstanceBuffer{Handle: 3, Stride: 48, Count: 1000, Layout: scene.Rows3x4, Max: mgl32.Vec3{1, 2, 3}}
}

func expectRefusal(t *testing.T, err error, words string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), words) {
		t.Errorf("got the error %v, and want one with %q", err, words)
	}
}

func TestBadLentPartsAreRefused(t *testing.T) {
	for words, spoil := range map[string]func(*scene.Part){
		"unknown Buffer.Format":      func(p *scene.Part) { p.Buffer.Format = 99 },
		"Buffer.Offset is 1":         func(p *scene.Part) { p.Buffer.Offset = 1 },
		"Buffer.Stride is 4":         func(p *scene.Part) { p.Buffer.Stride = 4 },
		"Buffer.Scale":               func(p *scene.Part) { p.Buffer.Scale[1] = float32(math.NaN()) },
		"must bound":                 func(p *scene.Part) { p.Buffer.Format = scene.Float16 },
		"needs the positions":        func(p *scene.Part) { p.Buffer = nil },
		"does not go with Indices":   func(p *scene.Part) { p.Indices = []uint32{0, 1, 2} },
		"these are tetrahedra":       func(p *scene.Part) { p.Shape = scene.Tetrahedra },
		"need Indices on the host":   func(p *scene.Part) { p.VertexNumbers = make([]uint32, 4) },
		"unknown IndexBuffer.Format": func(p *scene.Part) { p.IndexBuffer.Format = 2 },
		"IndexBuffer.Handle":         func(p *scene.Part) { p.IndexBuffer.Handle = 0 },
		"IndexBuffer.Offset is 2":    func(p *scene.Part) { p.IndexBuffer.Format = scene.Uint32 },
		"IndexBuffer.Count -1":       func(p *scene.Part) { p.IndexBuffer.Count = -1 },
		"BaseVertex":                 func(p *scene.Part) { p.IndexBuffer.BaseVertex = 1 << 31 },
		"3 Numbers for 2":            func(p *scene.Part) { p.Numbers = make([]uint32, 3) },
	} {
		part := lentPart()
		spoil(&part)
		_, err := scene.NewMesh(part)
		expectRefusal(t, err, words)
	}
}

func TestBadInstanceBuffersAreRefused(t *testing.T) {
	for words, spoil := range map[string]func(*scene.Spec){
		"Handle":     func(s *scene.Spec) { s.InstanceBuffer.Handle = 0 },
		"Layout":     func(s *scene.Spec) { s.InstanceBuffer.Layout = 3 },
		"Stride":     func(s *scene.Spec) { s.InstanceBuffer.Layout = scene.Columns4x4 },
		"Count":      func(s *scene.Spec) { s.InstanceBuffer.Count = 1 << 30 },
		"must bound": func(s *scene.Spec) { s.InstanceBuffer.Max = mgl32.Vec3{} },
		"choose one": func(s *scene.Spec) { s.Instances = []mgl64.Mat4{} },
		"FacesEye":   func(s *scene.Spec) { s.FacesEye = true },
	} {
		spec := scene.Spec{InstanceBuffer: new(lentInstances())}
		spoil(&spec)
		_, err := scene.New().Add(spec)
		expectRefusal(t, err, words)
	}
}

func TestTheHostKnowsOnlyTheBoundsOfLentInstances(t *testing.T) {
	s, buffer := scene.New(), lentInstances()
	mesh, err := scene.NewMesh(lentPart())
	if err != nil {
		t.Fatal(err)
	}
	node, err := s.Add(scene.Spec{Name: "rocks", Mesh: mesh, InstanceBuffer: &buffer, Transform: mgl64.Translate3D(10, 0, 0)})
	if err != nil {
		t.Fatal(err)
	}
	if spec := node.Spec(); *spec.InstanceBuffer != buffer || spec.Instances != nil || node.InstanceCount() != 1000 {
		t.Errorf("the node has %d instances, and the spec %+v", node.InstanceCount(), spec)
	}
	if box, err := s.Bounds(); err != nil || box != (scene.Box{Min: mgl64.Vec3{10, 0, 0}, Max: mgl64.Vec3{11, 2, 3}}) {
		t.Errorf("the bounds are %v, with the error %v", box, err)
	}
	if objects, err := s.AppendObjects(nil); len(objects) > 0 || err != nil {
		t.Errorf("there are %d objects to draw, with the error %v", len(objects), err)
	}
	path, err := s.Lookup("/rocks#7")
	if err != nil {
		t.Fatal(err)
	}
	_, readErr := node.Instance(7)
	_, worldErr := path.Transform()
	for i, err := range []error{readErr, worldErr, node.SetInstance(7, mgl64.Ident4()), path.SetTransform(mgl64.Ident4())} {
		if !errors.Is(err, scene.ErrLent) {
			t.Errorf("call %d gave %v", i, err)
		}
	}
}
