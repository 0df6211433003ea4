package viewer

import (
	"fmt"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/internal/cli"
	"github.com/vkpick/vkpick/renderer"
	"github.com/vkpick/vkpick/scene"
)

const (
	// maxTaken bounds what one region selects, as the demo keeps and draws each item.
	maxTaken = 250_000
	// maxPrinted bounds the lines that one action prints.
	maxPrinted = 100
)

// A click is where the last one was, and what it selected.
type click struct {
	at   mgl64.Vec2
	item Item
}

// AtLastClick reports whether a click would now step behind the last.
func (v *Viewer) AtLastClick() bool {
	return v.clicked != nil && v.Cursor.Sub(v.clicked.at).Len() <= slop
}

func (v *Viewer) click(held Held) {
	q, last := v.pointQuery(), v.clicked
	again := held == Held{} && v.AtLastClick()
	q.Through = again
	v.ask(q, func(result *renderer.Result) {
		hits := slices.Collect(result.Hits())
		if len(hits) == 0 {
			v.take(nil, held)
			return
		}
		hit := hits[0]
		if again {
			i := slices.IndexFunc(hits, func(h renderer.Hit) bool { return v.elementOf(&h).Item == last.item })
			hit = hits[(i+1)%len(hits)]
		}
		element := v.elementOf(&hit)
		v.take([]Element{element}, held)
		if !held.Ctrl {
			v.Picked, v.clicked = &hit, &click{v.Cursor, element.Item}
		}
	})
}

func (v *Viewer) selectRegion(r *Region, held Held) {
	q := v.configure(r.query())
	q.Window, q.Through, q.Subpixel = r.Window, v.Through, q.ByPrimitive && !v.Through
	v.ask(q, func(result *renderer.Result) {
		var elements []Element
		for hit := range result.Hits() {
			if len(elements) == maxTaken {
				v.Notice = fmt.Sprintf("the region holds %s, and the demo takes the first %s", cli.Grouped(result.Len()), cli.Grouped(maxTaken))
				break
			}
			elements = append(elements, v.elementOf(&hit))
		}
		v.take(elements, held)
	})
}

// elementOf returns what a hit stands for under the viewer's target.
func (v *Viewer) elementOf(hit *renderer.Hit) Element {
	if hit.Kind == scene.KindObject || v.Target == scene.TargetDrawn && !v.Measuring {
		return Element{Item: Item{Path: hit.Path, Mesh: hit.Mesh, Kind: scene.KindObject}}
	}
	return exactly(hit)
}

func exactly(hit *renderer.Hit) Element {
	return Element{Item{hit.Path, hit.Mesh, hit.Part, hit.Kind, hit.Index}, hit.Vertices}
}

// Highlight returns what to light up under the cursor. In a cloud that is only the point.
func (v *Viewer) Highlight() (Element, bool) {
	switch {
	case v.Hover == nil:
		return Element{}, false
	case v.Hover.Kind == scene.KindPoint:
		return exactly(v.Hover), true
	}
	return v.elementOf(v.Hover), true
}

// take selects elements instead of the selection, or with Shift as well, or with Ctrl no longer.
func (v *Viewer) take(elements []Element, held Held) {
	v.Picked, v.clicked = nil, nil
	switch {
	case held.Ctrl:
		v.print("removed ", v.Selection.remove(elements))
	case held.Shift:
		v.print("", v.Selection.add(elements))
	default:
		v.Selection.clear()
		v.print("", v.Selection.add(elements))
	}
}

func (v *Viewer) stepUp() {
	var above []Element
	for _, e := range v.Selection.Elements {
		above = append(above, Element{Item: e.above()})
	}
	v.take(above, Held{})
}

func (v *Viewer) print(prefix string, elements []Element) {
	for _, e := range elements[:min(len(elements), maxPrinted)] {
		fmt.Fprintf(v.out, "%s%v\n", prefix, e.Item)
	}
	if rest := len(elements) - maxPrinted; rest > 0 {
		fmt.Fprintf(v.out, "and %s more\n", cli.Grouped(rest))
	}
}
