package reference

import (
	"cmp"
	"math"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/scene"
)

// Options holds what cannot be read from the scene.
type Options struct {
	// SubPixelBits is the precision of the device under test, which sets the band. Zero is 8.
	SubPixelBits int
	// Masks repeats what was given to Path.SetMask.
	Masks map[scene.Path]uint64
	// Buffers holds the positions in each scene.VertexBuffer, by its handle.
	Buffers map[uint64][]mgl32.Vec3
	// View places the objects whose place depends on the view.
	View scene.View
}

// A Picker answers queries on a scene as it was when the picker was made.
// It belongs to one goroutine.
type Picker struct {
	band    float64 // in pixels
	widest  float64 // of all lines and points
	objects []object
	byPath  map[scene.Path]*object // filled by the first check
	groups  map[scene.Path][]*object
}

type object struct {
	scene.Object
	settings
	parts []*part
	box   scene.Box // in the world

	cutBy string // the planes and the crease angle that cuts are for
	cuts  []*part

	group    scene.Path // the nearest, or else the object's own path
	groupKey uint64
}

type settings struct {
	mask               uint64
	unpickable, blocks bool
}

// New reads a scene.
func New(s *scene.Scene, opts Options) (*Picker, error) {
	shown, err := s.AppendObjects(nil)
	if err != nil {
		return nil, err
	}
	p := &Picker{band: math.Ldexp(2, -cmp.Or(opts.SubPixelBits, 8)), widest: 1, objects: make([]object, 0, len(shown))}
	meshes := map[*scene.Mesh][]*part{}
	inherited := inheritance{opts.Masks, map[scene.Path]settings{}}
	for _, o := range shown {
		if o.ByView {
			o.Transform, err = o.Path.TransformIn(opts.View)
			if err != nil {
				return nil, err
			}
		}
		if o.Transform.Mat3() == (mgl64.Mat3{}) {
			continue
		}
		parts, known := meshes[o.Mesh]
		if !known {
			parts = partsOf(o.Mesh, opts.Buffers)
			meshes[o.Mesh] = parts
		}
		for _, part := range parts {
			p.widest = max(p.widest, part.Material.Width)
		}
		box := mapBox(o.Mesh.Bounds(), &o.Transform)
		p.objects = append(p.objects, object{Object: o, settings: inherited.of(o.Path), parts: parts, box: box})
	}
	return p, p.findGroups()
}

func (p *Picker) find(path scene.Path) *object {
	if p.byPath == nil {
		p.byPath = make(map[scene.Path]*object, len(p.objects))
		for i := range p.objects {
			p.byPath[p.objects[i].Path] = &p.objects[i]
		}
	}
	return p.byPath[path]
}

// An inheritance works out the settings that paths inherit from their ancestors.
type inheritance struct {
	masks map[scene.Path]uint64
	known map[scene.Path]settings
}

func (h inheritance) of(path scene.Path) settings {
	s, known := h.known[path]
	if known {
		return s
	}
	s.mask = math.MaxUint64
	if parent, ok := path.Parent(); ok {
		s = h.of(parent)
	}
	if _, instance := path.Instance(); instance {
		s.mask = cmp.Or(h.masks[path], s.mask)
		return s
	}
	spec := path.Node().Spec()
	s = settings{cmp.Or(h.masks[path], spec.Mask, s.mask), spec.Unpickable, s.blocks || spec.Blocks}
	h.known[path] = s
	return s
}

func mapBox(b scene.Box, m *mgl64.Mat4) scene.Box {
	out := scene.Box{Min: m.Col(3).Vec3(), Max: m.Col(3).Vec3()}
	for row := range 3 {
		for col := range 3 {
			lo, hi := m.At(row, col)*b.Min[col], m.At(row, col)*b.Max[col]
			out.Min[row] += min(lo, hi)
			out.Max[row] += max(lo, hi)
		}
	}
	return out
}

// size returns the diagonal of the object's box.
func (o *object) size() float64 { return o.box.Max.Sub(o.box.Min).Len() }
