package draft

import (
	"image/color"
	"maps"
	"slices"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/scene"
)

// Vertices are a file's vertices, which its parts share.
type Vertices struct {
	Positions []mgl64.Vec3
	Colors    []color.NRGBA // nil, or one for each
	UVs       []mgl32.Vec2  // nil, or one for each

	nonFinite bool          // whether any position is not Usable
	parseErrs map[int]error // by vertex, for those that could not be parsed
	compactor Compactor
}

// Add appends a position, with the error of parsing it, if any. That error fails the load only if a part uses the
// vertex.
func (v *Vertices) Add(in *Input, p mgl64.Vec3, parseErr error) {
	v.nonFinite = v.nonFinite || !Usable(p)
	if parseErr != nil {
		const most = 1 << 12 // later ones count as NaN
		if v.parseErrs == nil {
			v.parseErrs = map[int]error{}
		}
		if len(v.parseErrs) < most {
			v.parseErrs[len(v.Positions)] = parseErr
		}
		in.Warn("%v, in a vertex that nothing uses", parseErr)
	}
	v.Positions = Push(v.Positions, p)
}

// Part moves elements into a new part, with the vertices that they use. It leaves out elements that have a vertex at
// NaN or infinity, with a warning.
func (v *Vertices) Part(in *Input, e *Elements) (p scene.Part, err error) {
	if v.nonFinite {
		for _, vertex := range e.indices {
			if parseErr := v.parseErrs[int(vertex)]; parseErr != nil {
				return p, parseErr
			}
		}
		kept := e.Without(func(vertex uint32) bool { return !Usable(v.Positions[vertex]) })
		in.WarnOf(e.Count-kept.Count, NonFinite)
		e = kept
	}
	s, err := e.Fill(&p, &v.compactor, len(v.Positions))
	if err != nil {
		return p, err
	}
	if e.uvs != nil && v.UVs == nil {
		p.UVs, p.CornerUVs = e.shareUVs(s.Count)
	}
	return v.place(in, p, s)
}

// Cloud makes a part with a point on each vertex, in the same way.
func (v *Vertices) Cloud(in *Input) (scene.Part, error) {
	if len(v.parseErrs) > 0 {
		return scene.Part{}, v.parseErrs[slices.Min(slices.Collect(maps.Keys(v.parseErrs)))]
	}
	s := v.usable()
	in.WarnOf(len(v.Positions)-s.Count, NonFinite)
	return v.place(in, scene.Part{Shape: scene.Points, Numbers: s.Numbers}, s)
}

// usable returns the vertices that are not at NaN or infinity.
func (v *Vertices) usable() Subset {
	s := Subset{Count: len(v.Positions)}
	if v.nonFinite {
		for i, p := range v.Positions {
			if Usable(p) {
				s.Numbers = Push(s.Numbers, uint32(i))
			}
		}
		s.Count = len(s.Numbers)
	}
	return s
}

// NarrowAll places positions as those of a file's part are, without its warnings.
func NarrowAll(all []mgl64.Vec3) ([]mgl32.Vec3, mgl64.Vec3, error) {
	p, err := (&Vertices{Positions: all}).place(new(Input), scene.Part{}, Subset{Count: len(all)})
	return p.Positions, p.Origin, err
}

func (v *Vertices) place(in *Input, p scene.Part, s Subset) (_ scene.Part, err error) {
	p.VertexNumbers, p.Colors = s.Numbers, Gather(v.Colors, s)
	if v.UVs != nil {
		p.UVs = Gather(v.UVs, s)
	}
	p.Positions, p.Origin, err = Narrow(v.Positions, s)
	if err == nil {
		keepPrecision(in, &p, v.Positions, s)
	}
	return p, err
}
