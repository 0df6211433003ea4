package geom

import (
	"iter"
	"slices"
	"sync"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/vkpick/vkpick/internal/model/spatial"
	"github.com/vkpick/vkpick/internal/model/topology"
)

// An exporter may cut one surface into parts, such as one for each material. Parts whose open borders meet make a
// sheet, and its features are derived as one: the seams are not edges, and each edge and corner is in only one part.

// A family is the parts that a mesh was made with. It finds their sheets as queries reach them.
type family struct {
	mesh *Mesh

	finding sync.Mutex
	sheets  map[int]*sheet // nil for a part that is alone
}

// A kinship is a part's place in its family. The part's descendants keep it.
type kinship struct {
	*family
	number int
}

// JoinParts lets the parts of a new mesh, which no other mesh has, make sheets. It returns m.
func (m *Mesh) JoinParts() *Mesh {
	if len(m.parts) > 1 {
		f := &family{mesh: m, sheets: map[int]*sheet{}}
		for i, p := range m.parts {
			p.kin = kinship{f, i}
		}
	}
	return m
}

// sheet returns the sheet that the part is in, or nil.
func (k kinship) sheet() *sheet {
	if k.family == nil {
		return nil
	}
	k.finding.Lock()
	defer k.finding.Unlock()
	if _, known := k.sheets[k.number]; !known {
		k.divide(k.openRound(k.number))
	}
	return k.sheets[k.number]
}

// openRound returns the open parts that a chain of touching boxes joins to one.
func (f *family) openRound(first int) *sheet {
	all, reached := &sheet{family: f}, []int{first}
	f.sheets[first] = nil
	for ; len(reached) > 0; reached = reached[1:] {
		p := f.mesh.parts[reached[0]]
		if !p.HasFeatures() || p.givenFaces() != nil {
			continue
		}
		own := p.mended()
		if !own.Open() {
			continue
		}
		all.parts, all.tolerance = append(all.parts, reached[0]), max(all.tolerance, own.Tolerance)
		for other := range f.touching(p.bounds(), 2*own.Gap) {
			if _, known := f.sheets[other]; !known {
				f.sheets[other], reached = nil, append(reached, other)
			}
		}
	}
	slices.Sort(all.parts)
	return all
}

// touching yields the parts whose boxes are within a gap of some bounds.
func (f *family) touching(b spatial.Bounds, gap float64) iter.Seq[int] {
	meets := func(other spatial.Bounds, origin spatial.Vec) bool {
		apart := 0.0
		for axis, shift := range origin {
			apart = max(apart, other.Min[axis]+shift-b.Max[axis], b.Min[axis]-other.Max[axis]-shift)
		}
		return apart <= gap
	}
	candidates := slices.Values([]uint32(topology.NewGroups(min(len(f.mesh.parts), fewParts))))
	if x := f.mesh.PartIndex(); x != nil {
		candidates = x.Tree.Search(func(box *spatial.Box) bool { return meets(box.Bounds(), x.Origin) })
	}
	return func(yield func(int) bool) {
		for i := range candidates {
			if meets(f.mesh.parts[i].bounds(), spatial.Vec{}) && !yield(int(i)) {
				return
			}
		}
	}
}

// divide makes a sheet of each group of some parts that do share edges.
func (f *family) divide(all *sheet) {
	if len(all.parts) < 2 {
		return
	}
	s, groups := all.weld(), topology.NewGroups(len(all.parts))
	for h, g := range s.Next {
		if s.Apex(uint32(h)) != s.Apex(g) {
			groups.Join(s.member[s.Given(uint32(h/3))], s.member[s.Given(g/3)])
		}
	}
	numbers, count := groups.Numbered()
	sheets := make([]sheet, count)
	for i, n := range numbers {
		sheets[n].family, sheets[n].tolerance = f, all.tolerance
		sheets[n].parts = append(sheets[n].parts, all.parts[i])
	}
	for i, n := range numbers {
		if len(sheets[n].parts) > 1 {
			f.sheets[all.parts[i]] = &sheets[n]
		}
	}
}

// A sheet is some parts of a family. Their places in it are its members.
type sheet struct {
	family    *family
	parts     []int
	tolerance float64
	layouts   Recent[float64, *sheetLayout]
}

func (s *sheet) part(member uint32) *Part { return s.family.mesh.parts[s.parts[member]] }

// A holder is a vertex of a member.
type holder struct{ member, vertex uint32 }

// A sheetSurface is the triangles of a sheet's parts, one part after another.
type sheetSurface struct {
	*topology.Surface
	member  []uint32 // of each triangle
	firsts  []uint32 // the first triangle of each member
	sources []holder // of each vertex
}

func (s *sheet) weld() (all sheetSurface) {
	var positions []mgl32.Vec3
	var corners []uint32
	origin, noise := s.part(0).Origin, 0.0
	for member := range uint32(len(s.parts)) {
		p := s.part(member)
		joint := make([]uint32, len(p.Positions))
		for _, v := range p.Vertices().corners {
			joint[v] = uint32(len(positions))
			positions = append(positions, narrow(p.At(v).Add(p.Origin.Sub(origin))))
			all.sources = append(all.sources, holder{member, v})
		}
		all.firsts = append(all.firsts, uint32(len(all.member)))
		for t := range uint32(p.Drawn.Count) {
			a, b, c := p.Drawn.Corners(t)
			corners, all.member = append(corners, joint[a], joint[b], joint[c]), append(all.member, member)
		}
		noise = max(noise, p.Noise())
	}
	all.Surface = topology.NewSurface(positions, corners, max(noise, topology.Noise(new(spatial.BoxOf(positions)))))
	all.Mend(s.tolerance)
	return all
}
