// Package reference answers queries by brute force in float64, as docs/selection.md defines
// them, and checks a renderer's answers against its own.
//
// It reads the scene through its public API and shares no geometry code with the renderer,
// except that package scene tells it the features and cuts of a mesh.
// Because a device may round either way inside the band, an [Answer] holds what must be
// selected and what may be.
//
//	q := renderer.Rect(10, 10, 70, 70)
//	q.Through = true
//	result, err := r.Select(view, q)
//	...
//	err = picker.Answer(view, q).Check(slices.Collect(result.Hits()), result.Truncated())
package reference
