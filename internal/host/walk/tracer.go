package walk

import (
	"math"

	"github.com/vkpick/vkpick/internal/model/geom"
	"github.com/vkpick/vkpick/internal/model/spatial"
)

// A LineProbe embeds a Tracer, and adds the exact tests.
type LineProbe interface {
	Probe
	UnseenProbe
	// Try is given the position of each primitive of the walker's piece that the line may meet.
	Try(position uint32)
}

// A Tracer is the part of a probe that follows a line.
type Tracer struct {
	// Line is in the world. TMin and TMax bound its t, and OverlayTMax replaces TMax in the overlay. The probe
	// may lower those two as it goes.
	Line                    spatial.Line
	TMin, TMax, OverlayTMax float64
	// Thickness is how near the line must pass to a primitive.
	Thickness float64

	walker      *Walker
	probe       LineProbe
	object      spatial.Ray // in the coordinates of the walker's mesh
	rays        [Levels]spatial.Ray
	sweeps      [Levels]spatial.Sweep
	sideTest    sideTest
	sideTestSet bool // it is that of the current piece
}

// Trace leads a probe that embeds the tracer through the whole scene.
func (t *Tracer) Trace(w *Walker, probe LineProbe) {
	t.walker, t.probe = w, probe
	w.Probe, w.LazyPoses, w.LazyCuts = probe, true, true
	w.Stage.CountRay()
	w.Walk()
}

// Reach returns what bounds the line at a level.
func (t *Tracer) Reach(l Level) *float64 {
	if t.walker.Overlay(l) {
		return &t.OverlayTMax
	}
	return &t.TMax
}

// WantsMesh implements Probe. An object's box in the world is loose, so many rays that enter that miss its own.
func (t *Tracer) WantsMesh() bool {
	w := t.walker
	bounds := new(w.Source.Mesh.Bounds())
	t.aim(&t.object, &w.ToSpace, bounds)
	in, out := t.object.SpanOf(bounds, t.Thickness)
	return in <= out && out >= t.TMin && in <= *t.Reach(Parts)
}

func (t *Tracer) aim(r *spatial.Ray, frame *spatial.Affine, within *spatial.Bounds) {
	r.Aim(&t.Line, frame, within)
	if t.Thickness > 0 {
		r.Thicken(spatial.Vec{1, 0, 0}, spatial.Vec{0, 1, 0}, spatial.Vec{0, 0, 1})
	}
}

// Enter implements Probe. It sweeps the tree itself if it can, which is quicker than the walker's descent.
func (t *Tracer) Enter(l Level, tree *spatial.Tree) bool {
	w, r := t.walker, &t.rays[l]
	if l == Primitives && !t.object.Flat() {
		r.SetShifted(&t.object, &w.Piece.Set.Part.Origin)
	} else {
		var root spatial.Bounds
		root.Set(&tree.Nodes[0].Box)
		t.aim(r, &w.Frames[l], &root)
	}
	t.sideTestSet = false
	if t.Thickness > 0 || r.Flat() || !w.Kept[l].NearlyAll() || !t.canSweep(l) {
		return true
	}
	sweep, far := &t.sweeps[l], t.Reach(l)
	if !sweep.Start(r, &tree.Nodes[0].Box, t.TMin, *far) {
		return false
	}
	size := uint32(0)
	if l == Primitives && w.Piece.Set.Arity == 3 { // a finer tree would be half as large again as ellipsoids are
		size = geom.RefinedSize
	}
	for mark := sweep.Begin(tree.Root()); !w.Done; {
		switch sub := sweep.Next(tree, mark, size, *far); {
		case sub.Len() == 0:
			return false
		case size > 0:
			t.sweepTriangles(sub, far)
		case l == Primitives:
			t.siftAll(sub)
		default:
			w.Leaf(l, tree, Node{Subtree: sub})
		}
	}
	return false
}

// canSweep reports whether the boxes of a level's tree are all that the walk needs of it.
func (t *Tracer) canSweep(l Level) bool {
	w := t.walker
	if l == Primitives { // surfaces that are all on the host, and in their pose
		return !w.Piece.Set.IsThin() && !w.Clusters.Lazy() && !w.Piece.Borrowed()
	}
	if l == Instances && w.Placement.LentInstances() != nil {
		return false
	}
	masked := w.masks[l] != nil && w.Filter.Mask != math.MaxUint64
	return !masked && (l != Pivots || !w.pivots.Sized())
}

// sweepTriangles goes through a small subtree of the piece, by its finer tree if it has one.
func (t *Tracer) sweepTriangles(sub spatial.Subtree, far *float64) {
	w, sweep := t.walker, &t.sweeps[Primitives]
	refinement := w.Clusters.Refinement(sub)
	if fine := refinement.Tree(); fine != nil {
		mark := sweep.Begin(fine.Root())
		for leaf := sweep.Next(fine, mark, 0, *far); leaf.Len() > 0; leaf = sweep.Next(fine, mark, 0, *far) {
			for _, position := range fine.Items(leaf) {
				t.sift(position)
			}
		}
		return
	}
	coarse, mark, tests := &w.Clusters.Tree, sweep.Begin(sub), 0
	for leaf := sweep.Next(coarse, mark, 0, *far); leaf.Len() > 0; leaf = sweep.Next(coarse, mark, 0, *far) {
		t.siftAll(leaf)
		tests += leaf.Len()
	}
	refinement.Spend(tests, w.Piece.Set, sub)
}

// Gap implements Probe. It is the t at which the line enters a box.
func (t *Tracer) Gap(l Level, n Node) float64 {
	in, out := t.rays[l].Span(n.Box, t.Thickness)
	if in > out || out < t.TMin {
		return Missed
	}
	return max(in, t.TMin)
}

// Opens implements Probe.
func (t *Tracer) Opens(l Level, n Node) bool { return n.Gap <= *t.Reach(l) }

// Test implements Probe.
func (t *Tracer) Test(leaf Node) {
	if t.walker.Piece.Borrowed() {
		t.probe.PassUnseen(leaf.Gap)
	} else {
		t.siftAll(leaf.Subtree)
	}
}

func (t *Tracer) siftAll(leaf spatial.Subtree) {
	for position := leaf.First; position < leaf.End; position++ {
		t.sift(position)
	}
}

// sift has the probe try a primitive, unless the line clearly misses it.
func (t *Tracer) sift(position uint32) {
	w := t.walker
	if !t.sideTestSet {
		t.sideTest.set(&t.rays[Primitives], t.Thickness, &w.Clusters.Nodes[0].Box)
		t.sideTestSet = true
	}
	set := w.Piece.Set
	i, j, k := set.Corners(w.Clusters.Order[position])
	at := set.Part.Positions
	var near bool
	if set.IsEllipsoids() {
		near = t.sideTest.passesBall(&at[i], set.Part.RoughRadius(i))
	} else {
		near = t.sideTest.passes(&at[i], &at[j], &at[k], set.Arity)
	}
	if near && !w.Done && w.Kept[Primitives].Has(position) {
		t.probe.Try(position)
	}
}
