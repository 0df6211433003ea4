package main

import (
	"fmt"
	"image"
	"slices"

	"github.com/vkpick/vkpick/renderer"
)

// mostPatches is how many patches are searched for the place of one hit.
const mostPatches = 32

func inPixels(q renderer.Query, r image.Rectangle) renderer.Query {
	return over(q, renderer.Rect(float64(r.Min.X), float64(r.Min.Y), float64(r.Max.X), float64(r.Max.Y)))
}

func halves(r image.Rectangle) [2]image.Rectangle {
	first, second, middle := r, r, r.Min.Add(r.Max).Div(2)
	if r.Dx() >= r.Dy() {
		first.Max.X, second.Min.X = middle.X, middle.X
	} else {
		first.Max.Y, second.Min.Y = middle.Y, middle.Y
	}
	return [2]image.Rectangle{first, second}
}

// checkSurplus looks for extra hits in the answer to a rectangle. Each hit must also be in the answer to one of its
// quarters, which are culled and drawn in other batches. The reference is asked about any that is not, and about the
// hit with the fewest pixels, which is the likeliest to have come through a crack.
func (c *checker) checkSurplus(q renderer.Query, whole *renderer.Result) error {
	rect, explained := pixelsOf(q), make(map[identity]bool, whole.Len())
	for _, half := range halves(rect) {
		for _, quarter := range halves(half) {
			answer, err := c.renderer.Select(c.view, inPixels(q, quarter))
			if err != nil {
				return err
			}
			for hit := range answer.Hits() {
				explained[identify(&hit)] = true
			}
		}
	}
	var least *renderer.Hit
	for hit := range whole.Hits() {
		if !explained[identify(&hit)] {
			if err := c.confirm(q, &hit, true); err != nil {
				return err
			}
		} else if least == nil || hit.Pixels < least.Pixels {
			least = new(hit)
		}
	}
	if least == nil {
		return nil
	}
	return c.confirm(q, least, q.Through)
}

// confirm uses the renderer to find the patches of a rectangle in which a hit lies, and fails unless the reference
// allows the hit in one of them.
func (c *checker) confirm(q renderer.Query, hit *renderer.Hit, hiddenToo bool) error {
	finder, left := q, []image.Rectangle{pixelsOf(q)}
	finder.Through = hiddenToo
	for patches := 0; len(left) > 0 && patches < mostPatches; {
		r := left[len(left)-1]
		left = left[:len(left)-1]
		if max(r.Dx(), r.Dy()) <= patchSide {
			patches++
			if c.reference.Answer(c.view, inPixels(q, r)).Allows(hit) {
				c.checked++
				return nil
			}
			continue
		}
		for _, half := range halves(r) {
			answer, err := c.renderer.Select(c.view, inPixels(finder, half))
			if err != nil {
				return err
			}
			if has(answer, hit) {
				left = append(left, half)
			}
		}
	}
	return fmt.Errorf("%w: the rectangle has a hit too many: %s, part %d, %s %d",
		errWrong, hit.Path, hit.Part, hit.Kind, hit.Index)
}

func has(answer *renderer.Result, hit *renderer.Hit) bool {
	for e := range answer.Elements() {
		sameList := e.Path == hit.Path && e.Kind == hit.Kind && e.Part == hit.Part
		if sameList && (len(e.Indices) == 0 || slices.Contains(e.Indices, hit.Index)) {
			return true
		}
	}
	return false
}
