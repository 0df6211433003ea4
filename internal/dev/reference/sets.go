package reference

import (
	"slices"

	"github.com/vkpick/vkpick/scene"
)

// A roster holds the items of a query's Only or Except.
type roster struct {
	items    map[scene.Item]bool // with no features among them: those are listed as their plain elements
	elements map[scene.Path]bool // the objects that some of the items are in
	features map[featureKey]bool // whether each feature that has been asked about is listed
}

type featureKey struct {
	path  scene.Path
	list  *list
	index int
}

// rosterOf returns nil if there is no set.
func (s *search) rosterOf(given any) *roster {
	set, _ := given.(*scene.Set)
	if set == nil {
		return nil
	}
	r := &roster{map[scene.Item]bool{}, map[scene.Path]bool{}, map[featureKey]bool{}}
	for item := range set.All() {
		r.elements[item.Path] = r.elements[item.Path] || item.Kind != scene.KindObject
		o := s.picker.find(item.Path)
		if item.Crease == 0 || item.Cut || o == nil {
			r.items[item] = true
			continue
		}
		features := o.parts[item.Part].list(item.Kind, item.Crease)
		item.Crease = 0
		for _, item.Index = range plainElements(features, features.withIndex(item.Index)) {
			r.items[item] = true
		}
	}
	return r
}

// plainElements returns the indices of the plain faces, edges or vertices that lie where some of a feature's
// primitives do.
func plainElements(features *list, primitives []primitive) (indices []int) {
	near := func(a, b uint32) bool {
		return features.position(a).Sub(features.position(b)).Len() <= 4*features.slack
	}
	last := features.arity - 1
	for _, plain := range features.part.list(features.kind, 0).primitives {
		coincides := func(p primitive) bool {
			if features.arity == 3 {
				return p.element == plain.element
			}
			a, b := p.vertices, plain.vertices
			return near(a[0], b[0]) && near(a[last], b[last]) || near(a[0], b[last]) && near(a[last], b[0])
		}
		if slices.ContainsFunc(primitives, coincides) {
			indices = append(indices, plain.index)
		}
	}
	return indices
}

// hasObject reports whether the roster has all of an object.
func (r *roster) hasObject(o *object) bool {
	has := r.items[scene.Item{Path: o.Path, Alone: true}]
	for path, ok := o.Path, true; ok && !has; path, ok = path.Parent() {
		has = r.items[scene.Item{Path: path}]
	}
	return has
}

// hasElement reports whether the roster names the element that a primitive is in.
func (r *roster) hasElement(o *object, l *list, p *primitive) bool {
	has := func(kind scene.Kind, index int) bool {
		return r.items[scene.Item{Path: o.Path, Part: l.number, Kind: kind, Index: index}]
	}
	switch {
	case !r.elements[o.Path]:
		return false
	case l.cut != nil:
		return r.items[scene.Item{Path: o.Path, Part: l.number, Kind: l.kind, Index: p.index, Crease: l.crease, Cut: true}]
	case l.arity == 3 && l.drawnAs() == scene.KindCell: // a triangle is in a cell, and in one of its sides
		return has(scene.KindCell, l.numberOf(p.element)) || has(scene.KindFace, l.sideOf(p))
	case l.arity == 3:
		return has(scene.KindFace, l.numberOf(p.element))
	case l.crease == 0:
		return has(l.kind, p.index)
	}
	key := featureKey{o.Path, l, p.index}
	if _, known := r.features[key]; !known {
		named := func(index int) bool { return has(l.kind, index) }
		r.features[key] = slices.ContainsFunc(plainElements(l, l.withIndex(p.index)), named)
	}
	return r.features[key]
}

// numberOf returns the index of the face or cell at a place in the part.
func (p *part) numberOf(element uint32) int {
	if p.Numbers != nil {
		return int(p.Numbers[element])
	}
	return int(element)
}

// sideOf returns the index of the side of a cell that a triangle is in.
func (p *part) sideOf(triangle *primitive) int {
	sides := p.list(scene.KindFace, 0).primitives
	same := func(q primitive) bool { return q.element == triangle.element && q.vertices == triangle.vertices }
	return sides[slices.IndexFunc(sides, same)].index
}

// there reports whether the query's sets leave a primitive of an object.
func (s *search) there(o *object, l *list, p *primitive) bool {
	if s.only == nil && s.except == nil && (s.Only != nil || s.Except != nil) {
		s.only, s.except = s.rosterOf(s.Only), s.rosterOf(s.Except)
	}
	has := func(r *roster) bool { return r.hasObject(o) || r.hasElement(o, l, p) }
	return (s.only == nil || has(s.only)) && (s.except == nil || !has(s.except))
}
