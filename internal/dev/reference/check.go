package reference

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/vkpick/vkpick/renderer"
	"github.com/vkpick/vkpick/scene"
)

// Check returns an error unless hits, in the order given, are a right answer. truncated is the result's Truncated.
func (a *Answer) Check(hits []renderer.Hit, truncated bool) error {
	var err error
	switch {
	case a.ByGroup:
		return a.checkGroups(hits, truncated)
	case a.is(renderer.ShapeBatch):
		err = a.checkBatch(hits)
	case len(a.Snap) > 0:
		err = a.checkSnap(hits)
	case a.is(renderer.ShapeAt) && !a.Through:
		err = a.checkPick(hits)
	default:
		err = a.checkSelection(hits, truncated)
	}
	if err == nil && truncated && len(hits) != a.Limit {
		err = fmt.Errorf("truncated at %d hits", len(hits))
	}
	if err != nil {
		return fmt.Errorf("%v: %w", a.Query, err)
	}
	return nil
}

// Allows reports whether the selection may include the object or element that a hit names.
func (a *Answer) Allows(h *renderer.Hit) bool {
	e, err := a.identify(h)
	return err == nil && a.units[a.unit(e)] != nil
}

// Admits reports whether a visible At may find an element, or with the zero item, nothing.
func (a *Answer) Admits(item scene.Item) bool {
	return item == scene.Item{} && !a.mustHit || slices.ContainsFunc(a.candidates, func(c candidate) bool {
		return item == scene.Item{
			Path: c.object.Path, Part: c.list.number, Kind: c.list.kind, Index: c.index,
			Crease: c.list.crease, Cut: c.list.cut != nil,
		}
	})
}

func (a *Answer) checkBatch(hits []renderer.Hit) error {
	for i, point := range a.points {
		n := 0
		for n < len(hits) && hits[n].Point == i {
			n++
		}
		if err := point.checkPick(hits[:n]); err != nil {
			return fmt.Errorf("point %d, %.4f: %w", i, a.Region.Points[i], err)
		}
		hits = hits[n:]
	}
	if len(hits) > 0 {
		return fmt.Errorf("the hit for point %d is out of order", hits[0].Point)
	}
	return nil
}

func (a *Answer) checkPick(hits []renderer.Hit) error {
	switch {
	case len(hits) > 1:
		return fmt.Errorf("%d hits for one point", len(hits))
	case len(hits) == 0 && a.mustHit:
		return fmt.Errorf("%v is missing, at pixel %v", a.candidates[0].element, a.candidates[0].pixel)
	case len(hits) == 0:
		return nil
	}
	e, err := a.identify(&hits[0])
	if err == nil {
		_, err = a.match(e, &hits[0], a.candidates)
	}
	return err
}

// identify finds the element that a hit names, and checks the hit's mesh, key, mask and kind.
func (a *Answer) identify(h *renderer.Hit) (element, error) {
	o := a.picker.find(h.Path)
	switch {
	case o == nil:
		return element{}, fmt.Errorf("%q is not there", h.Path)
	case h.Mesh != o.Mesh || h.Key != o.Key || h.Mask != o.mask || h.Overlay != o.Overlay:
		return element{}, fmt.Errorf("%s has the wrong mesh, key %d, mask %#x or overlay %t",
			h.Path, h.Key, h.Mask, h.Overlay)
	case (h.Kind == scene.KindObject) == a.givesElements():
		return element{}, fmt.Errorf("%s has the wrong kind, %s", h.Path, h.Kind)
	case h.Kind == scene.KindObject:
		return element{object: o}, nil
	}
	for _, p := range a.partsOf(o) {
		wanted := slices.Contains(found[p.drawnAs()][a.Target], h.Kind)
		if wanted && p.number == h.Part && h.Cut == (p.cut != nil) && h.Crease == a.creaseOf(p, h.Kind) {
			return element{o, a.list(p, h.Kind), h.Index}, nil
		}
	}
	return element{}, fmt.Errorf("the target has no %v in part %d of %v, with a crease of %g and cut %t",
		h.Kind, h.Part, h.Path, h.Crease, h.Cut)
}

// givesElements reports whether hits name elements, and not objects.
func (s *search) givesElements() bool {
	return s.ByPrimitive || s.is(renderer.ShapeAt, renderer.ShapeRay, renderer.ShapeNearest)
}

// match finds the candidate that corresponds to a hit of At, and checks the hit's position.
func (a *Answer) match(e element, h *renderer.Hit, candidates []candidate) (*candidate, error) {
	p, err := a.locate(e, h)
	if err != nil {
		return nil, fmt.Errorf("%v: %w", e, err)
	}
	var others []string
	for i := range candidates {
		c := &candidates[i]
		if c.element != e || c.primitive.vertices != p.vertices && h.Kind != scene.KindCap {
			others = append(others, fmt.Sprint(c.element, " at ", c.pixel))
			continue
		}
		err = p.checkPoint(h, c)
		if err == nil {
			return c, nil
		}
	}
	if err != nil {
		return nil, fmt.Errorf("%v: %w", e, err)
	}
	return nil, fmt.Errorf("%v %v is not the best hit; that is one of %q", e, h.Vertices, others[:min(len(others), 4)])
}

func (a *Answer) checkSelection(hits []renderer.Hit, truncated bool) error {
	if a.Limit > 0 && len(hits) > a.Limit {
		return fmt.Errorf("%d hits pass the limit", len(hits))
	}
	given, pixels, last := make(map[element]bool, len(hits)), 0, bestRank
	for i := range hits {
		unit, ranks, err := a.checkHit(&hits[i])
		switch {
		case err != nil:
			return err
		case given[unit]:
			return fmt.Errorf("%v is given twice", unit)
		case ranks[1].before(last):
			return fmt.Errorf("hit %d, %v, is out of order", i, unit)
		case last.before(ranks[0]):
			last = ranks[0]
		}
		given[unit], pixels = true, pixels+hits[i].Pixels
	}
	if err := a.checkOmitted(given, truncated, last); err != nil {
		return err
	}
	if !truncated && !a.Window && !a.pixels.holds(pixels) {
		return fmt.Errorf("the hits own %d pixels, not %v", pixels, a.pixels)
	}
	return nil
}

// checkHit checks one hit of a selection. It returns the best and the worst that it may rank.
func (a *Answer) checkHit(h *renderer.Hit) (unit element, ranks [2]rank, err error) {
	e, err := a.identify(h)
	if err != nil {
		return unit, ranks, err
	}
	unit = a.unit(e)
	want := a.units[unit]
	switch {
	case want == nil:
		return unit, ranks, fmt.Errorf("%v must not be selected", unit)
	case !want.pixels.holds(h.Pixels):
		return unit, ranks, fmt.Errorf("%v owns %d pixels, not %v", unit, h.Pixels, want.pixels)
	case a.is(renderer.ShapeAt):
		ranks, err = a.checkThroughPick(e, h, want)
		return unit, ranks, err
	}
	if err := a.checkInRegion(e, h, want); err != nil {
		return unit, ranks, fmt.Errorf("%v: %w", unit, err)
	}
	if a.Limit > 0 {
		ranks = [2]rank{{h.Distance - rounding*math.Abs(h.Distance)}, {h.Distance}}
	}
	return unit, ranks, nil
}

func (a *Answer) checkThroughPick(e element, h *renderer.Hit, want *expectation) ([2]rank, error) {
	between, within := a.throughRanks()
	c, err := a.match(e, h, contenders(want.candidates, within))
	if err != nil {
		return [2]rank{}, err
	}
	exact := *c
	exact.depth = a.widened(exactly(h.Distance))
	return [2]rank{exact.rank(between, generous), exact.rank(between, strict)}, nil
}

func (a *Answer) checkInRegion(e element, h *renderer.Hit, want *expectation) error {
	var err error
	switch {
	case h.Located != (a.Through || a.Locate || a.Limit > 0):
		return fmt.Errorf("its Located is %t", h.Located)
	case !h.Located:
		return nil
	case e.list == nil:
		err = a.checkOnObject(e.object, h)
	default:
		_, err = a.locate(e, h)
	}
	if nearest := want.distance.span(); err == nil && a.Limit > 0 && !nearest.holds(h.Distance) {
		return fmt.Errorf("its distance is %.9g, but its nearest point is at %.9g", h.Distance, nearest)
	}
	return err
}

// checkOmitted checks that what was left out need not be selected, or ranks after a full list.
func (a *Answer) checkOmitted(given map[element]bool, truncated bool, last rank) error {
	if truncated && len(given) == len(a.units) {
		return errors.New("truncated, but there is nothing more")
	}
	for unit, want := range a.units {
		switch {
		case given[unit] || want.selected != yes:
		case !truncated:
			return fmt.Errorf("%v is missing", unit)
		case a.worstRank(want).before(last):
			return fmt.Errorf("%v is missing, and ranks before the last hit", unit)
		}
	}
	return nil
}

func (a *Answer) worstRank(want *expectation) rank {
	if !a.is(renderer.ShapeAt) {
		return rank{want.distance.span().hi}
	}
	between, within := a.throughRanks()
	worst := bestRank
	for _, c := range contenders(want.candidates, within) {
		if r := c.rank(between, strict); worst.before(r) {
			worst = r
		}
	}
	return worst
}
