package cull

import (
	"math"
	"slices"

	"github.com/vkpick/vkpick/internal/geom"
	"github.com/vkpick/vkpick/internal/spatial"
	"github.com/vkpick/vkpick/internal/stage"
)

// A level is one of the three nested hierarchies.
type level uint8

const (
	placements level = iota
	instances
	clusters
	levels
)

// A walker walks the hierarchies on one goroutine, near side first.
type walker struct {
	id     int16
	visits []visit
	runs   []uint64 // of type Run
	drawn  int

	st    *stage.Stage
	q     *Request
	sift  bool
	large bool // the aperture is, and so repays keeping welded clusters
	band  float64
	ends  float64 // the depth that is surely off the far plane

	through bool         // which pass the walk is for
	ranged  bool         // whether the range of distances cuts this walk
	focus   spatial.Rect // what the walk looks at
	depths  depthTile
	wall    float64 // the z beyond which all is hidden, if the focus is one pixel

	spaces    [levels]space
	index     *stage.Index
	placement *stage.Placement
	piece     Piece
	clusters  *geom.Clusters
	backSign  float64 // the sign of the area on screen of a face that is culled, or 0
	projected leaf
	passesEye bool // a triangle that was listed of this piece may
	decided   bool // nothing more in this object can change the answer
}

func (w *walker) start(st *stage.Stage, q *Request, sift bool) {
	w.st, w.q, w.sift, w.band = st, q, sift, q.Band()
	w.large = q.Form == Area && !q.small()
	w.visits, w.runs, w.drawn = w.visits[:0], w.runs[:0], 0
	w.depths.scale, w.depths.floor = q.Epsilon()
	w.ends = 4 * w.depths.floor
}

// stop lets go of the scene, and keeps the runs.
func (w *walker) stop() {
	clear(w.visits)
	w.st, w.q, w.index, w.placement, w.piece, w.clusters = nil, nil, nil, nil, Piece{}, nil
	w.projected.corners = nil
}

// widest is the margin that suits every primitive.
func (w *walker) widest() float64 {
	// A square cap reaches farthest on a diagonal line.
	return max(w.st.Widest, 1)*0.71 + w.band + 2*Grace
}

func (w *walker) walkStage() {
	w.wall = math.Inf(1)
	for _, w.index = range [2]*stage.Index{&w.st.Settled, &w.st.Recent} {
		toEye := w.q.Lens.ToEye.Shifted(w.index.Origin)
		w.walk(placements, &w.index.Tree, &toEye, w.widest())
	}
}

func (w *walker) walk(l level, t *spatial.Tree, toEye *spatial.Affine, margin float64) {
	if len(t.Nodes) == 0 {
		return
	}
	s, root, end := &w.spaces[l], &t.Nodes[0].Box, uint32(len(t.Order))
	s.set(w.q, toEye, root, margin)
	if f := w.focus; f.X0 == f.X1 && f.Y0 == f.Y1 && s.beam.aim(s, w.q.Lens, spatial.Point{X: f.X0, Y: f.Y0}) {
		w.follow(l, t, 0, end, s.beam.enter(s, root))
	} else {
		w.descend(l, t, 0, end)
	}
}

// descend visits a node, whose run of positions stops at end.
func (w *walker) descend(l level, t *spatial.Tree, i, end uint32) {
	n, s := &t.Nodes[i], &w.spaces[l]
	var v sight
	if w.see(s, &n.Box, &v); v.gone {
		return
	}
	if w.through && w.settleThrough(l, &v, n.First, end) || !w.through && w.settleVisible(l, &v, n.First, end) {
		return
	}
	if n.Right == 0 {
		w.leaf(l, t, &v, i)
		return
	}
	left, right, ahead := &t.Nodes[i+1], &t.Nodes[n.Right], &s.toEye[2]
	gap := func(axis int) float64 {
		return float64(right.Min[axis] + right.Max[axis] - left.Min[axis] - left.Max[axis])
	}
	if ahead.X*gap(0)+ahead.Y*gap(1)+ahead.Z*gap(2) >= 0 {
		w.descend(l, t, i+1, right.First)
		w.descend(l, t, n.Right, end)
	} else {
		w.descend(l, t, n.Right, end)
		w.descend(l, t, i+1, right.First)
	}
}

func (w *walker) leaf(l level, t *spatial.Tree, v *sight, node uint32) {
	items, first := t.Leaf(node), t.Nodes[node].First
	switch {
	case l == placements:
		for _, slot := range items {
			w.enter(w.index.Placements[slot])
		}
	case l == instances:
		for _, i := range items {
			w.object(int(i))
		}
	case w.through && w.sift && v.whole && !w.piece.Borrowed():
		w.siftThrough(w.project(node, true, spatial.Point{}))
	case w.through:
		w.emit(Test, first, first+uint32(len(items)))
	case !w.sift || w.piece.Borrowed():
		w.emitSeen(v, first, first+uint32(len(items)))
	case w.piece.Set.Arity == 3:
		w.siftFaces(w.project(node, v.whole, w.depths.origin))
	default:
		w.siftThin(w.project(node, v.whole, w.depths.origin))
	}
}

func (w *walker) enter(p *stage.Placement) {
	if p.Bounds.Empty() || !p.Blocks && (p.Unpickable || p.Mask&w.q.Mask == 0 && p.Overrides == nil) {
		return
	}
	w.placement = p
	if p.Instances == nil {
		w.object(-1)
		return
	}
	toEye := w.q.Lens.ToEye.After(&p.World)
	toEye = toEye.Shifted(p.Instances.Origin)
	w.walk(instances, &p.Instances.Tree, &toEye, w.widest())
}

func (w *walker) object(instance int) {
	p := w.placement
	_, mask, shown := p.Settings(instance)
	pickable := !p.Unpickable && mask&w.q.Mask != 0
	if !shown || !pickable && (!p.Blocks || w.through) {
		return
	}
	world := p.Transform(instance)
	toEye := w.q.Lens.ToEye.After(&world)
	if world.Collapses() {
		return
	}
	slots, step := w.q.slots(p)
	for slot := 0; slot < slots && !w.decided; slot += step {
		var ok bool
		if w.piece, ok = w.q.piece(p, slot, pickable); !ok || w.through && !w.wantsThrough() {
			continue
		}
		if faces := world.Cofactors(); w.piece.Set.Arity == 3 && faces.Collapses() {
			continue
		}
		firstRun := len(w.runs)
		w.walkPiece(&toEye)
		if len(w.runs) > firstRun {
			w.visits = append(w.visits, visit{p.Serial, p, int32(instance), int32(slot), w.id, w.passesEye, uint32(firstRun), uint32(len(w.runs))})
		}
	}
	w.decided = false
}

func (w *walker) walkPiece(object *spatial.Affine) {
	toEye := object.Shifted(w.piece.Set.Part.Origin)
	w.backSign, w.passesEye = 0, false
	if w.piece.OneSided {
		if w.backSign = 1; w.q.Lens.Clockwise != mirrors(&toEye) {
			w.backSign = -1
		}
	}
	margin := w.piece.HalfWidth()
	if w.piece.Set.Arity == 2 {
		margin *= 1.42
	}
	if w.through {
		margin += 2 * Grace
	}
	if w.through && w.q.Subpixel {
		margin += 0.5 // a pixel of the region reaches this far beyond its centre
	}
	w.clusters = w.piece.Set.Clusters()
	w.depths.piece++
	w.walk(clusters, &w.clusters.Tree, &toEye, margin+w.band)
}

// emitSeen lists a range of positions to draw, which a sight bounds.
func (w *walker) emitSeen(v *sight, first, end uint32) {
	w.passesEye = w.passesEye || v.passesEye && w.piece.Set.Arity == 3
	w.emit(Draw, first, end)
}

// emit lists a range of positions, less its degenerate triangles.
func (w *walker) emit(role Role, first, end uint32) {
	skip := w.clusters.Degenerate
	if len(skip) > 0 {
		from, _ := slices.BinarySearch(skip, first)
		skip = skip[from:]
	}
	for ; first < end; first++ {
		stop := end
		if len(skip) > 0 {
			stop, skip = min(skip[0], end), skip[1:]
		}
		if stop > first {
			w.runs = append(w.runs, uint64(newRun(role, first, stop-first)))
			w.note(role, stop-first)
		}
		first = stop
	}
}

func (w *walker) note(role Role, count uint32) {
	switch q := w.q; role {
	case Draw:
		w.drawn += int(count)
	case Touches:
		w.decided = q.ByObject() && !q.Window && !q.Ranged() && w.piece.Cutout() == nil
	case Leaves:
		w.decided = !q.ByPrimitive
	}
}
