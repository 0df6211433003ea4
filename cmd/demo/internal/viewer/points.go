package viewer

import (
	"slices"

	"github.com/vkpick/vkpick/cmd/demo/internal/locate"
	"github.com/vkpick/vkpick/scene"
)

// takesPoints reports whether single points, balls and splats are selected in place of their objects.
func (v *Viewer) takesPoints() bool {
	return v.Points && v.Target == scene.TargetDrawn && !v.Measuring && !v.takesFeatureIDs()
}

// A listing says which of its vertices a part of points shows, and under which numbers.
type listing struct{ indices, numbers []uint32 }

// hidesAlone reports whether an item is some points of a cloud, which are hidden without the rest of it.
func hidesAlone(item scene.Item) bool {
	if item.Kind != scene.KindFeatureID {
		return item.Kind == scene.KindPoint
	}
	return !slices.ContainsFunc(item.Path.Node().Spec().Mesh.Parts(), func(p scene.Part) bool {
		return !locate.IsPoints(p.Shape) || p.FeatureIDs == nil
	})
}

// hidePoints takes the points that a set covers out of an object's mesh. The others keep their numbers. It returns
// what puts them back.
func hidePoints(path scene.Path, hidden *scene.Set) (undo func() error, err error) {
	mesh := path.Node().Spec().Mesh.Rest()
	before, after := map[int]listing{}, map[int]listing{}
	for i, part := range mesh.Parts() {
		if !locate.IsPoints(part.Shape) {
			continue
		}
		kept := listing{indices: []uint32{}} // nil would list all
		for number, corners := range mesh.Primitives(i) {
			hasID := func(set scene.FeatureIDSet) bool {
				return set.IDs != nil &&
					hidden.Has(scene.Item{Path: path, Kind: scene.KindFeatureID, Label: set.Label, Index: int(set.IDs[corners[0]])})
			}
			point := scene.Item{Path: path, Part: i, Kind: scene.KindPoint, Index: number}
			if !hidden.Has(point) && !slices.ContainsFunc(part.FeatureIDs, hasID) {
				kept.indices = append(kept.indices, corners[0])
				kept.numbers = append(kept.numbers, uint32(number))
			}
		}
		before[i], after[i] = listing{part.Indices, part.Numbers}, kept
	}
	return func() error { return relist(path.Node(), before) }, relist(path.Node(), after)
}

// relist gives a node its mesh with other listings for some parts.
func relist(n *scene.Node, listings map[int]listing) error {
	parts := n.Spec().Mesh.Rest().Parts()
	for i, l := range listings {
		parts[i].Indices, parts[i].Numbers = l.indices, l.numbers
	}
	mesh, err := scene.NewMesh(parts...)
	if err != nil {
		return err
	}
	return n.SetMesh(mesh)
}
