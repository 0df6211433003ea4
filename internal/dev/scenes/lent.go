package scenes

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/internal/model/spatial"
	"github.com/vkpick/vkpick/scene"
)

// An Uploader puts words in a storage buffer, and returns its handle.
type Uploader func(words []uint32) (uint64, error)

// A loan collects arrays for one buffer.
type loan struct {
	words     []uint32
	handles   []*uint64 // to be set
	mostBytes int       // of one array
}

// Lend moves the blueprint's positions, indices and instance matrices into one tracked buffer. What cannot be lent,
// such as a skinned part or an array of more than some bytes, stays on the host.
func (b *Blueprint) Lend(upload Uploader, mostBytes int) error {
	l := loan{mostBytes: mostBytes}
	boxes := make([]scene.Box, len(b.meshes))
	for i, parts := range b.meshes {
		mesh, err := scene.NewMesh(parts...)
		if err != nil {
			return err
		}
		boxes[i] = mesh.Bounds()
		b.meshes[i] = slices.Clone(parts)
		for j := range parts {
			l.addPart(&b.meshes[i][j])
		}
	}
	for i := range b.nodes {
		if n := &b.nodes[i]; n.mesh > 0 {
			l.addInstances(&n.spec, &boxes[n.mesh-1])
		}
	}
	if len(l.words) == 0 {
		return nil
	}
	handle, err := upload(l.words)
	for _, to := range l.handles {
		*to = handle
	}
	return err
}

func (l *loan) addFloats(values ...float32) {
	for _, x := range values {
		l.words = append(l.words, math.Float32bits(x))
	}
}

func (l *loan) addPart(p *scene.Part) {
	box := spatial.BoxOf(p.Positions)
	plain := p.Shape == scene.Triangles || p.Shape == scene.Lines || p.Shape == scene.Points
	deforms := p.Joints != nil || p.Morphs != nil
	fits := len(p.Positions) > 0 && 12*len(p.Positions) <= l.mostBytes
	if !plain || deforms || !fits || p.Normals != nil || p.CornerUVs != nil || box.Min == box.Max {
		return
	}
	p.Buffer = &scene.VertexBuffer{
		Offset: 4 * len(l.words), Stride: 12, Count: len(p.Positions), Min: box.Min, Max: box.Max, Tracked: true,
	}
	for _, v := range p.Positions {
		l.addFloats(v[:]...)
	}
	l.handles, p.Positions = append(l.handles, &p.Buffer.Handle), nil
	fits = p.Indices != nil && 4*len(p.Indices) <= l.mostBytes
	if !fits || p.Material.Cutout != nil || p.VertexNumbers != nil || p.FeatureIDs != nil {
		return
	}
	p.IndexBuffer = &scene.IndexBuffer{Offset: 4 * len(l.words), Count: len(p.Indices), Tracked: true}
	l.words = append(l.words, p.Indices...)
	l.handles, p.Indices = append(l.handles, &p.IndexBuffer.Handle), nil
}

// addInstances lends the matrices of a mesh that has some bounds.
func (l *loan) addInstances(spec *scene.Spec, mesh *scene.Box) {
	const stride = 48
	if len(spec.Instances) == 0 || stride*len(spec.Instances) > l.mostBytes || spec.ScreenSized || spec.FacesEye {
		return
	}
	offset, corners := 4*len(l.words), make([]mgl32.Vec3, 0, 8)
	var all spatial.Box
	for i, m := range spec.Instances {
		for row := range 3 {
			l.addFloats(float32(m.At(row, 0)), float32(m.At(row, 1)), float32(m.At(row, 2)), float32(m.At(row, 3)))
		}
		corners = corners[:0]
		for corner := range 8 {
			ends := [2]mgl64.Vec3{mesh.Min, mesh.Max}
			at := mgl64.TransformCoordinate(mgl64.Vec3{ends[corner&1][0], ends[corner>>1&1][1], ends[corner>>2][2]}, m)
			corners = append(corners, mgl32.Vec3{float32(at[0]), float32(at[1]), float32(at[2])})
		}
		box := spatial.BoxOf(corners)
		if i == 0 {
			all = box
		}
		all.Join(&box)
	}
	rounding := mgl32.Vec3{1, 1, 1}.Mul(1e-5 * (1 + all.Min.Len() + all.Max.Len()))
	spec.InstanceBuffer = &scene.InstanceBuffer{
		Offset: offset, Stride: stride, Count: len(spec.Instances), Layout: scene.Rows3x4,
		Min: all.Min.Sub(rounding), Max: all.Max.Add(rounding), Tracked: true,
	}
	l.handles, spec.Instances = append(l.handles, &spec.InstanceBuffer.Handle), nil
}
