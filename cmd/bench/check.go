package main

import (
	"cmp"
	"errors"
	"fmt"
	"image"
	"slices"
	"time"

	"github.com/vkpick/vkpick/internal/dev/reference"
	"github.com/vkpick/vkpick/renderer"
	"github.com/vkpick/vkpick/scene"
)

const (
	// Each case is checked on at least fewestSamples, and on more while its share of the time lasts.
	fewestSamples = 2
	mostSamples   = 32
	patchSide     = 12 // the reference could not draw a whole region in the time
)

var errWrong = errors.New("a wrong answer")

// A checker compares answers with the brute-force reference.
type checker struct {
	*subject
	reference *reference.Picker
	deadline  time.Duration
	checked   int
}

// check asks a sample of each trial's queries again, and returns how many answers were right.
func (s *subject) check(trials []*trial, budget time.Duration) (int, error) {
	if budget == 0 {
		return 0, nil
	}
	c := &checker{subject: s}
	unchecked := func(t *trial) bool { return t.queries == nil && t.rays == nil && t.lent == nil }
	trials = slices.DeleteFunc(slices.Clone(trials), unchecked)
	for _, t := range trials {
		if err := c.checkTrial(t, budget/time.Duration(len(trials))); err != nil {
			return c.checked, fmt.Errorf("%s: %w", t.name, err)
		}
	}
	return c.checked, nil
}

func (c *checker) checkTrial(t *trial, budget time.Duration) (err error) {
	if t.mover != nil {
		c.reference = nil
		defer func() {
			c.reference = nil
			err = cmp.Or(err, t.mover.restore())
		}()
		if err := t.mover.shiftAll(); err != nil {
			return err
		}
	}
	if c.reference == nil {
		c.reference, err = reference.New(c.scene, reference.Options{SubPixelBits: c.renderer.Device().SubPixelBits})
		if err != nil {
			return err
		}
	}
	if t.rays != nil {
		return c.checkRays(t.rays, budget)
	}
	if t.lent != nil {
		return c.checkLent(t.lent, budget)
	}
	if q := t.queries[0]; q.Region.Shape != renderer.ShapeAt {
		answer, err := c.renderer.Select(c.view, q)
		if err != nil {
			return err
		}
		c.deadline = now() + budget
		if q.Region.Shape == renderer.ShapeBatch {
			return c.checkBatch(q, slices.Collect(answer.Hits()))
		}
		return c.checkRect(q, answer)
	}
	c.deadline = now() + budget
	for i := 0; c.wants(i, len(t.queries)); i++ {
		if _, _, err := c.ask(t.queries[i]); err != nil {
			return err
		}
	}
	return nil
}

// wants reports whether to check sample i of n.
func (c *checker) wants(i, n int) bool {
	return i < min(n, mostSamples) && (i < fewestSamples || now() < c.deadline)
}

// ask runs and checks a query at a point or in a small rectangle. It returns the hits, and how many the reference is
// uncertain of.
func (c *checker) ask(q renderer.Query) (hits []renderer.Hit, uncertain int, err error) {
	answer, err := c.renderer.Select(c.view, q)
	if err != nil {
		return nil, 0, err
	}
	hits = slices.Collect(answer.Hits())
	uncertain, err = c.judge(q, hits, answer.Truncated())
	return hits, uncertain, err
}

func (c *checker) judge(q renderer.Query, hits []renderer.Hit, truncated bool) (uncertain int, err error) {
	right := c.reference.Answer(c.view, q)
	if err := right.Check(hits, truncated); err != nil {
		return 0, fmt.Errorf("%w: %w", errWrong, err)
	}
	c.checked++
	_, uncertain = right.Count()
	return uncertain, nil
}

func (c *checker) checkBatch(q renderer.Query, hits []renderer.Hit) error {
	for i := 0; c.wants(i, len(q.Region.Points)); i++ {
		point := i * max(len(q.Region.Points)/mostSamples, 1)
		var own []renderer.Hit
		for _, hit := range hits {
			if hit.Point == point {
				hit.Point = 0
				own = append(own, hit)
			}
		}
		if _, err := c.judge(over(q, renderer.At(q.Region.Points[point].Elem())), own, false); err != nil {
			return err
		}
	}
	return nil
}

type identity struct {
	path        scene.Path
	kind        scene.Kind
	part, index int
}

func identify(h *renderer.Hit) identity { return identity{h.Path, h.Kind, h.Part, h.Index} }

// checkRect checks small patches of a rectangle in full. Every certain hit of a patch must be in the answer to the
// whole rectangle, and that answer must have no extra hit.
func (c *checker) checkRect(q renderer.Query, whole *renderer.Result) error {
	patches := c.patches(pixelsOf(q))
	absent, spare := map[identity]bool{}, 0
	for i := 0; c.wants(i, len(patches)); i++ {
		p := patches[i]
		hits, uncertain, err := c.ask(inPixels(q, p))
		if err != nil {
			return err
		}
		spare += uncertain
		for _, hit := range hits {
			absent[identify(&hit)] = true
		}
	}
	if err := c.checkSurplus(q, whole); err != nil {
		return err
	}
	for hit := range whole.Hits() {
		delete(absent, identify(&hit))
	}
	if len(absent) > spare {
		return fmt.Errorf("%w: the rectangle lacks %d hits of patches inside it, of which only %d may be in doubt",
			errWrong, len(absent), spare)
	}
	return nil
}

// patches returns squares in a rectangle: round the points that lie in it, and at its middle.
func (c *checker) patches(rect image.Rectangle) (patches []image.Rectangle) {
	add := func(at image.Point) {
		if p := image.Rect(-patchSide/2, -patchSide/2, patchSide/2, patchSide/2).Add(at); p.In(rect) {
			patches = append(patches, p)
		}
	}
	for _, q := range c.points {
		add(image.Pt(int(q.Region.Point.Vec2().X()), int(q.Region.Point.Vec2().Y())))
	}
	add(rect.Min.Add(rect.Max).Div(2))
	return patches
}
