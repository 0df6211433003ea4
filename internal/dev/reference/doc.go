// Package reference answers queries by brute force in float64, as docs/selection.md defines
// them, and checks a renderer's answers against its own.
//
// It reads the scene through its public API and shares no geometry code with the renderer.
// It finds features and cuts by itself. It asks package scene only for what no rule fixes: the numbers of a
// cut's edges and corners, and the triangles of a cap, which must cover what the reference has found.
// Because a device may round either way inside the band, an [Answer] holds what must be
// selected and what may be.
//
//	q := renderer.Rect(10, 10, 70, 70)
//	q.Through = true
//	result, err := r.Select(view, q)
//	...
//	err = picker.Answer(view, q).Check(slices.Collect(result.Hits()), result.Truncated())
package reference
