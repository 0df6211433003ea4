package viewer

import (
	"fmt"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/cmd/internal/cli"
	"github.com/vkpick/vkpick/interact"
	"github.com/vkpick/vkpick/renderer"
	"github.com/vkpick/vkpick/scene"
)

// maxPrinted bounds the lines that one action prints.
const maxPrinted = 100

// AtLastClick reports whether the cursor is still where Picked was clicked.
func (v *Viewer) AtLastClick() bool {
	return v.Picked != nil && v.Cursor.Sub(v.pickedAt).Len() <= thinRadius
}

func (v *Viewer) click(e *pointerEvent) {
	switch {
	case !selects(e):
	case v.Measuring && e.Found:
		v.measure(&e.Hit)
	case v.Paints():
		v.selectRegion(&interact.Region{Outline: []mgl64.Vec2{e.At}}, e.Mode())
	case !v.Measuring:
		v.take(scene.SetOf(v.itemOf(&e.Hit)), e.Mode())
		if e.Found && !e.Ctrl {
			v.Picked = &e.Hit
			v.pickedAt = e.At
		}
	}
}

func (v *Viewer) regionQuery(r *interact.Region) renderer.Query {
	var q renderer.Query
	switch {
	case v.Paints():
		q = renderer.Stroke(r.Outline, v.BrushRadius())
	case r.Lasso:
		q = renderer.Lasso(r.Outline)
	default:
		q = renderer.Rect(r.Outline[0].X(), r.Outline[0].Y(), r.Outline[2].X(), r.Outline[2].Y())
	}
	q = v.configure(q)
	q.Window = r.Window && !v.Paints()
	q.Through = v.Through
	q.Reuse = true
	return q
}

// previewQuery leaves out what is smaller than a pixel, which would not show, and so draws nothing again.
func (v *Viewer) previewQuery() renderer.Query { return v.regionQuery(v.Region) }

func (v *Viewer) selectRegion(r *interact.Region, mode interact.Mode) {
	q := v.regionQuery(r)
	q.Subpixel = q.ByPrimitive && !v.Through
	v.ask(q, func(result *renderer.Result) {
		if result != nil {
			v.take(result.Set(), mode)
		}
	})
}

// takesFeatureIDs reports whether feature IDs are selected in place of objects.
func (v *Viewer) takesFeatureIDs() bool {
	hasFeatureIDs := v.Model.File != nil && v.Model.File.FeatureLabels != nil
	return hasFeatureIDs && v.FeatureIDs && v.Target == scene.TargetDrawn && !v.Measuring
}

// takesGroups reports whether groups are selected in place of their members.
func (v *Viewer) takesGroups() bool {
	return v.Model.grouped && !v.Members && v.takesObjects()
}

// takesObjects reports whether objects or groups are selected, and not something within them.
func (v *Viewer) takesObjects() bool {
	return v.Target == scene.TargetDrawn && !v.Measuring && !v.takesFeatureIDs() && !v.takesPoints()
}

// itemOf returns what a hit stands for under the viewer's target.
func (v *Viewer) itemOf(hit *renderer.Hit) scene.Item {
	if v.takesFeatureIDs() {
		return hit.FeatureIDItem()
	}
	if v.takesObjects() {
		return scene.Item{Path: hit.Path}
	}
	return hit.Item()
}

// Lit returns what to light up under the cursor, or the zero item. In a cloud that is only the point.
func (v *Viewer) Lit() scene.Item {
	switch {
	case v.Hover == nil || v.gizmo.has(v.Hover.Path):
		return scene.Item{}
	case v.Hover.Kind == scene.KindPoint:
		return v.Hover.Item()
	}
	return v.itemOf(v.Hover)
}

// take edits the selection, and prints what that adds and removes.
func (v *Viewer) take(picked *scene.Set, mode interact.Mode) {
	before := v.Selection.Clone()
	v.Selection.Apply(mode, picked)
	added := v.Selection.Clone()
	if mode != interact.Replace {
		added.RemoveAll(before)
		before.RemoveAll(&v.Selection.Set)
		v.print("removed ", before)
	}
	v.print("", added)
	v.Picked = nil
	v.forgetGap()
	v.Selected = v.describe(&v.Selection.Set)
	v.placeGizmo()
}

func (v *Viewer) describe(s *scene.Set) string {
	for first := range s.Runs() {
		switch n := s.Len(); {
		case n == 1:
			return first.String()
		case first.Kind == scene.KindObject && v.takesGroups():
			return cli.Count(n, "group")
		case first.Kind == scene.KindObject:
			return cli.Count(n, "object")
		case first.Kind == scene.KindFeatureID:
			return cli.Count(n, "feature ID")
		case first.Kind == scene.KindPoint:
			return cli.Count(n, "point")
		default:
			return cli.Count(n, "element")
		}
	}
	return ""
}

// stepUp selects the object of each element, and else the group one level up. The root is not one.
func (v *Viewer) stepUp() {
	above := new(scene.Set)
	for first := range v.Selection.Runs() {
		parent, _ := first.Path.Parent()
		if _, belowRoot := parent.Parent(); first.Kind == scene.KindObject && belowRoot {
			first.Path = parent
		}
		above.Add(scene.Item{Path: first.Path})
	}
	v.take(above, interact.Replace)
}

func (v *Viewer) print(prefix string, items *scene.Set) {
	printed := 0
	for item := range items.All() {
		printed++
		if printed > maxPrinted {
			fmt.Fprintf(v.out, "and %s more\n", cli.Grouped(items.Len()-maxPrinted))
			return
		}
		fmt.Fprintf(v.out, "%s%v\n", prefix, item)
	}
}
