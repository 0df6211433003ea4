package world

import (
	"cmp"
	"math"

	"github.com/vkpick/vkpick/internal/host/resolve"
	"github.com/vkpick/vkpick/internal/model/pick"
	"github.com/vkpick/vkpick/internal/model/spatial"
	"github.com/vkpick/vkpick/internal/model/stage"
)

// A Query says what is there for a search, and what to make of it.
type Query struct {
	stage.Filter
	Clip stage.Planes
	// Lens places the objects that follow a view. Without one, they stand as their transforms say.
	Lens *spatial.Lens
	// Near and Far bound the distance along a ray. Far also bounds that of a nearest point.
	Near, Far float64
	// Radius is how near a ray must pass to a line or a point.
	Radius float64
	Limit  int
	// Naming's ByID goes with ByPrimitive.
	resolve.Naming

	Any, Through, ByPrimitive, Window bool
}

// Set fills in the settings of a checked query, for a stage that is between Read and Done. The lens may be nil.
func (q *Query) Set(asked *pick.Query, st *stage.Stage, lens *spatial.Lens) {
	q.Filter = stage.FilterOf(asked)
	q.Scope = st.Scope(pick.SetsOf(&asked.Filter))
	q.Clip.Set(asked.Clip)
	if asked.Caps {
		q.Section = st.Section(&q.Clip)
	}
	q.Lens = lens
	q.Near, q.Far = max(asked.MinDistance, 0), cmp.Or(asked.MaxDistance, math.Inf(1))
	q.Radius = asked.Radius
	q.Naming = resolve.NamingOf(asked)
	q.Any, q.Through, q.Window = asked.Any, asked.Through, asked.Window
	q.ByPrimitive = asked.ByPrimitive || asked.ByFeatureID
	q.Limit = pick.ObjectLimit(asked)
	// A hit's position is then that of its nearest primitive, so all of those are ranked.
	if asked.Locate && pick.Volumes.Has(asked.Region.Shape) {
		q.Limit = cmp.Or(q.Limit, pick.Unlimited)
	}
}

// Ask answers a checked query, on a stage that is between Read and Done. The lens may be nil.
func Ask(asked *pick.Query, st *stage.Stage, lens *spatial.Lens) Answer {
	var q Query
	q.Set(asked, st, lens)
	switch region := &asked.Region; region.Shape {
	case pick.Ray:
		one := pick.Region{Origins: []spatial.Vec{region.Point}, Directions: []spatial.Vec{region.Direction}}
		return Cast(st, &q, &one)
	case pick.Rays:
		return Cast(st, &q, new(*region)) // a copy, or every query would be moved to the heap
	case pick.Nearest:
		return Nearest(st, &q, []spatial.Vec{region.Point})
	case pick.NearestEach:
		return Nearest(st, &q, region.Origins)
	default:
		return Select(st, &q, volumeOf(region))
	}
}

// touching is the share by which a volume is grown, so that what just touches it counts.
const touching = 0x1p-48

func volumeOf(region *pick.Region) *resolve.Volume {
	if region.Shape == pick.Sphere {
		slack := touching * (region.Radius + region.Point.Len())
		return &resolve.Volume{Centre: region.Point, Radius: region.Radius + slack}
	}
	v := &resolve.Volume{Radius: math.Inf(1)}
	size := 0.0
	if region.Shape == pick.Box {
		v.Centre, v.Planes = centreAndSides(region)
		size = v.Centre.Len() + region.Opposite.Sub(region.Point).Len()
	} else {
		for _, plane := range region.Planes {
			v.Planes = append(v.Planes, spatial.RowOf(plane))
		}
	}
	for i, plane := range v.Planes {
		v.Planes[i].W += touching * (math.Abs(plane.W) + plane.Reach(size, size, size))
	}
	return v
}

// centreAndSides returns the centre of a box and its six planes, in the world.
func centreAndSides(box *pick.Region) (centre spatial.Vec, sides []spatial.Row) {
	toWorld := spatial.Identity()
	if box.Transform != nil {
		toWorld.SetMatrix(box.Transform)
	}
	toBox, _ := toWorld.Inverse() // it has been checked
	a, b := box.Point, box.Opposite
	for i, axis := range toBox {
		low := spatial.Row{W: -min(a[i], b[i])}.Plus(1, axis)
		high := spatial.Row{W: max(a[i], b[i])}.Plus(-1, axis)
		sides = append(sides, low, high)
	}
	return toWorld.Point(a.Add(b).Mul(0.5)), sides
}
