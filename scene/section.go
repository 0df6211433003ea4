package scene

import (
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/internal/model/geom"
	"github.com/vkpick/vkpick/internal/model/spatial"
	"github.com/vkpick/vkpick/internal/model/stage"
)

// A Section is where one plane cuts one part of an object, in the world.
type Section struct {
	// Cap names the section as a hit does. Its Index is the plane's index in the list.
	Cap Item
	// Outlines holds polylines. A closed outline ends with its first point. Seen from the side that is removed,
	// outlines run anticlockwise round a solid and clockwise round a hole.
	Outlines [][]mgl64.Vec3
	// Triangles fill the outlines that close, and face the side that is removed. Area is their total area.
	Triangles [][3]mgl64.Vec3
	Area      float64
}

// Sections returns where planes, as in a query's Clip, cut what is shown at or below the path.
func (p Path) Sections(clip ...mgl64.Vec4) (all []Section, err error) {
	section, err := p.sectionOf(clip)
	if err != nil {
		return nil, err
	}
	top, only := p.step().occurrence, stage.Ref(p).Instance()
	err = p.Node().scene.eachShownObject(top, only, func(o *occurrence, instance int, _ uint64) {
		if o.invisible {
			return
		}
		placed := o.placement()
		for _, part := range section.Cut(&placed.State, instance).Parts() {
			world := placed.Transform(instance)
			all = appendSections(all, Path(stage.NewRef(placed.Tag, instance)), part, new(world.Shifted(part.Origin)))
		}
	})
	return all, err
}

func appendSections(all []Section, path Path, cut *geom.Part, world *spatial.Affine) []Section {
	points := func(in []mgl64.Vec3, vertices []uint32) []mgl64.Vec3 {
		for i, v := range vertices {
			in[i] = world.Point(cut.At(v))
		}
		if world.Mirrors() {
			slices.Reverse(in)
		}
		return in
	}
	triangle := 0
	for i, line := range cut.Cut.Outlines {
		if i == 0 || line.Plane != cut.Cut.Outlines[i-1].Plane {
			all = append(all, Section{Cap: Item{Path: path, Part: cut.Cut.Part, Kind: KindCap, Index: line.Plane, Cut: true}})
			end, _ := slices.BinarySearch(cut.Numbers, uint32(line.Plane+1))
			all[len(all)-1].Triangles = slices.Grow([][3]mgl64.Vec3(nil), end-triangle)
		}
		s := &all[len(all)-1]
		s.Outlines = append(s.Outlines, points(make([]mgl64.Vec3, len(line.Vertices)), line.Vertices))
		for ; triangle < cut.Elements && int(cut.Numbers[triangle]) == line.Plane; triangle++ {
			var t [3]mgl64.Vec3
			points(t[:], cut.Indices[3*triangle:3*triangle+3])
			s.Triangles = append(s.Triangles, t)
			s.Area += t[1].Sub(t[0]).Cross(t[2].Sub(t[0])).Len() / 2
		}
	}
	return all
}
