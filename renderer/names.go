package renderer

import (
	"fmt"
	"iter"

	"github.com/vkpick/vkpick/internal/model/geom"
	"github.com/vkpick/vkpick/scene"
)

// Names returns the hit's name stack, innermost first: its name, the names that a custom node
// pushed, and the node's id. A hit of KindObject, or on a cut, has the id alone.
//
// The name of a [scene.Custom] node's primitive is the one that it was emitted under. Any other mesh numbers all the
// elements that the query's target finds in one range: faces, cells, lines, points, edges and then vertices, each
// kind running through the parts in turn.
func (h Hit) Names() []uint64 {
	n := h.object().Node()
	if n == nil {
		return nil
	}
	if h.Cut {
		return []uint64{n.ID()}
	}
	return append((*geom.Mesh)(h.Mesh).NameStack(h.Target, h.Part, geom.Kind(h.Kind), h.Index), n.ID())
}

// Named yields each distinct name stack of each object once, with its first hit. A custom node's
// name has several hits if it is given to several shapes or materials.
func (r *Result) Named() iter.Seq2[Hit, []uint64] {
	type named struct {
		path  scene.Path
		names string
	}
	return func(yield func(Hit, []uint64) bool) {
		seen := map[named]bool{}
		for h := range r.Hits() {
			names := h.Names()
			key := named{h.Path, fmt.Sprint(names)}
			if seen[key] {
				continue
			}
			seen[key] = true
			if !yield(h, names) {
				return
			}
		}
	}
}
