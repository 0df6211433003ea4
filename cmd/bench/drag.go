package main

import "github.com/vkpick/vkpick/renderer"

const dragSteps = 100

// forgetViews makes the renderer drop the IDs that it keeps, by an edit that changes nothing.
func (s *subject) forgetViews() error {
	s.scene.Defer(func() error { return nil })
	return s.scene.Update()
}

// dragTrial times a whole drag as one step. Only its last rectangle is profiled and checked.
func dragTrial(s *subject) (*trial, error) {
	from, to := s.rect.Region.Point, s.rect.Region.Opposite
	var queries []renderer.Query
	for i := range dragSteps {
		corner := from.Add(to.Sub(from).Mul(float64(i+1) / dragSteps))
		q := over(s.shared, renderer.Rect(from.X(), from.Y(), corner.X(), corner.Y()))
		q.Reuse = true
		queries = append(queries, q)
	}
	ask := s.queryTrial(queries...).step
	return &trial{picks: dragSteps, queries: queries[dragSteps-1:], step: func(int) error {
		err := s.forgetViews()
		for i := 0; i < dragSteps && err == nil; i++ {
			err = ask(i)
		}
		return err
	}}, nil
}
