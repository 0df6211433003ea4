package pick

import (
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/internal/model/geom"
)

// A Filter says what is there for a query, an ID pass or an outline. The zero value leaves what a user sees.
type Filter struct {
	// Target says which kinds of element to find. Outlines ignore it.
	Target geom.Target
	// Crease, unless zero, is an angle in degrees. Triangles that meet at less than it merge into one face, and whole
	// faces, edges and corners are found: see scene.Feature. TargetDrawn and TargetCell ignore it. So do outlines, as
	// each of their items has its own Crease.
	Crease float64
	// ByObject gives each object of an ID pass one ID, instead of each primitive. Outlines ignore it. So do queries,
	// which go by object unless they are ByPrimitive or ByFeatureID.
	ByObject bool

	Cull Cull
	// Clip lists section planes (a, b, c, d) in the world. What has ax+by+cz+d >= 0 stays.
	Clip []mgl64.Vec4
	// Caps closes the solids that Clip cuts, and lets the outline of every cut be picked as edges and vertices.
	Caps bool
	// SkipTranslucent sees through translucent parts.
	SkipTranslucent bool
	// Mask must share a bit with an object's for it to be picked. Zero has every bit.
	Mask uint64
	// Only, unless nil, is a *scene.Set of all that is there. So an empty one leaves nothing. Except is one of what is
	// not there, even if Only has it. What is not there hides nothing. The sets may change once the call has returned.
	Only, Except Set
	// MinDistance and MaxDistance bound a hit's Distance. Zero sets no bound.
	MinDistance, MaxDistance float64
}

// SameFilter reports whether all the fields of two filters are equal.
func SameFilter(f, g *Filter) bool {
	return f.Target == g.Target && f.Crease == g.Crease && f.ByObject == g.ByObject &&
		f.Cull == g.Cull && slices.Equal(f.Clip, g.Clip) && f.Caps == g.Caps &&
		f.SkipTranslucent == g.SkipTranslucent && f.Mask == g.Mask && SetsOf(f) == SetsOf(g) &&
		f.MinDistance == g.MinDistance && f.MaxDistance == g.MaxDistance
}

// A Cull says which faces are not there when seen from behind.
type Cull uint8

// The culling modes.
const (
	CullMaterial Cull = iota // those whose material is one-sided
	CullNone
	CullBack // all
)
