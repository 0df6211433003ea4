package reference

import (
	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/scene"
)

// Where planes cut a mesh is taken from package scene, whose own tests check it.
// What queries do with those is worked out here.

// mustSucceed is for calls that cannot fail, as their mesh is in a scene and their query is valid.
func mustSucceed[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// featuresOf returns the features of a mesh under a transform. It uses a scene of its own, which no edit reaches.
func featuresOf(m *scene.Mesh, place mgl64.Mat4, crease float64, clip []mgl64.Vec4) (all []*scene.Feature) {
	path := mustSucceed(scene.New().Add(scene.Spec{Mesh: m, Transform: place})).Paths()[0]
	for item := range mustSucceed(path.Features(crease, clip...)).All() {
		if item.Cut == (clip != nil) {
			all = append(all, mustSucceed(item.Feature(clip...)))
		}
	}
	return all
}

// primitivesOf cuts a feature into primitives, given the vertex of each of its points.
func primitivesOf(f *scene.Feature, vertices []int) (all []primitive) {
	n, step := arity(f.Kind), arity(f.Kind)
	if f.Kind == scene.KindEdge {
		step = 1
	}
	for first := 0; first+n <= len(vertices); first += step {
		next := primitive{index: f.Index}
		for i := range n {
			next.vertices[i] = uint32(vertices[first+i])
		}
		all = append(all, next)
	}
	return all
}

// partsOf returns an object's parts, and then one more for each part that the section planes cut.
func (s *search) partsOf(o *object) []*part {
	if !s.Caps || len(s.Clip) == 0 || o.Unclipped || o.ByView {
		return o.parts
	}
	if s.cuts[o] != nil {
		return s.cuts[o]
	}
	parts, back := o.parts[:len(o.parts):len(o.parts)], o.Transform.Inv()
	cuts, vertices := map[int]*part{}, map[*part]map[mgl64.Vec3]int{}
	for _, f := range featuresOf(o.Mesh, o.Transform, s.crease(), s.Clip) {
		cut := cuts[f.Part]
		if cut == nil {
			cut = &part{
				mesh: o.Mesh, number: f.Part,
				lists: map[listKey]*list{}, cut: map[scene.Kind][]primitive{},
			}
			cut.Material = o.parts[f.Part].Material
			cut.Material.Cutout = nil
			cuts[f.Part] = cut
			vertices[cut] = map[mgl64.Vec3]int{}
			parts = append(parts, cut)
		}
		var own []int
		for _, point := range f.Points {
			if _, known := vertices[cut][point]; !known {
				vertices[cut][point] = len(cut.exact)
				cut.exact = append(cut.exact, back.Mat3().Mul3x1(point.Sub(o.Transform.Col(3).Vec3())))
			}
			own = append(own, vertices[cut][point])
		}
		cut.cut[f.Kind] = append(cut.cut[f.Kind], primitivesOf(f, own)...)
	}
	s.cuts[o] = parts
	return parts
}
