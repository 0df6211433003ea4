package reference

import (
	"fmt"
	"maps"
	"slices"

	"github.com/vkpick/vkpick/renderer"
	"github.com/vkpick/vkpick/scene"
)

// A query by group is worked out by object. Its check turns each hit back into that of its member, and lets that
// member stand for the others of its group.

// groupOf returns the path of an object's nearest group, or else its own.
func groupOf(o *object) scene.Path {
	for path, ok := o.Path, true; ok; path, ok = path.Parent() {
		if _, instance := path.Instance(); !instance && path.Node().Identity() != "" {
			return path
		}
	}
	return o.Path
}

func (p *Picker) findGroups() (err error) {
	p.groups = map[scene.Path][]*object{}
	for i := 0; i < len(p.objects) && err == nil; i++ {
		o := &p.objects[i]
		o.group = groupOf(o)
		o.groupKey, err = o.group.Key()
		p.groups[o.group] = append(p.groups[o.group], o)
	}
	return err
}

// fellows returns the objects that stand or fall with one, itself among them.
func (s *search) fellows(o *object) []*object {
	if !s.ByGroup {
		return []*object{o}
	}
	return s.picker.groups[o.group]
}

// ungroup checks that each hit names the group of its member, and returns the members' hits.
func (s *search) ungroup(hits []renderer.Hit) ([]renderer.Hit, error) {
	hits = slices.Clone(hits)
	for i := range hits {
		h := &hits[i]
		o := s.picker.find(h.Member)
		if o == nil || h.Path != o.group || h.Key != o.groupKey {
			return nil, fmt.Errorf("%v: %q, with the key %d, is not the group of %q", s.Query, h.Path, h.Key, h.Member)
		}
		h.Path, h.Key, h.Member = o.Path, o.Key, scene.Path{}
	}
	return hits, nil
}

// byObject returns a copy of the search that does not go by group.
func (s *search) byObject() *search {
	plain := *s
	plain.ByGroup = false
	return &plain
}

func (a *Answer) checkGroups(hits []renderer.Hit, truncated bool) error {
	hits, err := a.ungroup(hits)
	if err != nil {
		return err
	}
	merged := *a
	merged.search, merged.units = a.byObject(), maps.Clone(a.units)
	for i := range hits {
		if err := a.mergeInto(&merged, &hits[i]); err != nil {
			return fmt.Errorf("%v: %w", a.Query, err)
		}
	}
	return merged.Check(hits, truncated)
}

// mergeInto gives the member that a hit names the pixels of its fellows, none of which may rank before it.
func (a *Answer) mergeInto(merged *Answer, h *renderer.Hit) error {
	member := element{object: a.picker.find(h.Path)}
	if merged.units[member] == nil {
		return nil // the check by object finds the fault, if the query has units
	}
	sum := *a.units[member]
	var others []*expectation
	for _, o := range a.fellows(member.object) {
		if e := a.units[element{object: o}]; e != nil && o != member.object {
			others = append(others, e)
			sum.pixels = count{sum.pixels.least + e.pixels.least, sum.pixels.most + e.pixels.most}
			delete(merged.units, element{object: o})
		}
	}
	merged.units[member] = &sum
	_, ranks, err := merged.checkHit(h)
	ordered := a.Limit > 0 || a.is(renderer.ShapeAt)
	beats := func(e *expectation) bool { return e.selected == yes && a.worstRank(e).before(ranks[0]) }
	if err == nil && ordered && slices.ContainsFunc(others, beats) {
		return fmt.Errorf("%v is not the best of its group", member)
	}
	return err
}

// keepWindowOfGroups drops the members of each group that has a point outside the region.
func (a *Answer) keepWindowOfGroups() {
	leaves := map[scene.Path]verdict{}
	for unit, e := range a.units {
		group := unit.object.group
		if _, known := leaves[group]; !known {
			leaves[group] = a.anyLeaves(a.fellows(unit.object))
		}
		e.selected = min(e.selected, leaves[group].not())
		if e.selected == no {
			delete(a.units, unit)
		}
	}
}

func (a *Answer) anyLeaves(objects []*object) (v verdict) {
	for _, o := range objects {
		for p := range a.piecesOf(o, nil) {
			v = max(v, p.leaves())
			if v == yes {
				return yes
			}
		}
	}
	return v
}

func (a *WorldAnswer) checkGroups(hits []renderer.Hit, truncated bool) error {
	hits, err := a.ungroup(hits)
	if err != nil {
		return err
	}
	merged := *a
	merged.search = a.byObject()
	if a.single() {
		return merged.Check(hits, truncated)
	}
	// Each group is as near as its nearest member, and the member that its hit names stands for it.
	stands := map[scene.Path]element{}
	for e := range a.distances {
		stands[e.object.group] = e
	}
	for i := range hits {
		e := element{object: a.picker.find(hits[i].Path)}
		if _, found := a.distances[e]; found {
			stands[e.object.group] = e
		}
	}
	merged.distances = map[element]float64{}
	for e, distance := range a.distances {
		unit := stands[e.object.group]
		if known, ok := merged.distances[unit]; !ok || distance < known {
			merged.distances[unit] = distance
		}
	}
	return merged.Check(hits, truncated)
}
