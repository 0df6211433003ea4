package world

import (
	"github.com/vkpick/vkpick/internal/model/spatial"
	"github.com/vkpick/vkpick/internal/model/stage"
)

// A level is one of the nested hierarchies.
type level uint8

const (
	placements level = iota
	instances
	parts
	clusters
	levels
)

// A probe is the shape that a walker carries through the scene.
type probe interface {
	// wants reports whether the walker's piece takes part.
	wants() bool
	// search goes through a tree, whose boxes the walker's frame of that level maps to the world. It tests
	// the primitives of the clusters that it reaches, and hands the leaves of other levels back to the walker.
	search(l level, t *spatial.Tree)
}

// A walker leads a probe from placements through instances and parts to pieces, past all that the filter leaves out.
type walker struct {
	Query
	stage *stage.Stage
	probe probe

	// The probe sets these, to end the whole walk or that of the current object.
	done, objectDone bool
	unseen           []unseen
	// lazyPoses says that the probe calls geom.Clusters.Reach, so that poses need not be deformed whole.
	lazyPoses bool

	frames    [levels]spatial.Affine
	index     *stage.Index
	placement *stage.Placement
	instance  int
	toWorld   spatial.Affine // of the object
	source    stage.Source
	piece     stage.Piece
	order     order // of the piece's first primitive
}

// An order sorts primitives as ties go.
type order struct {
	object uint64 // its ordinal
	number uint64 // its source, its part, and its place there
}

// An unseen object has a part in the engine's buffer, whose bounds the probe reached at a distance.
type unseen struct {
	stage.Ref
	distance float64
}

// leave lets go of the scene.
func (w *walker) leave() {
	clear(w.unseen)
	w.unseen, w.source, w.piece = w.unseen[:0], stage.Source{}, stage.Piece{}
	w.stage, w.index, w.placement, w.Section, w.Lens = nil, nil, nil, nil, nil
}

// walk goes through the whole scene. The stage must be between Read and Done.
func (w *walker) walk() {
	w.done = false
	for _, x := range w.stage.Indexes() {
		if len(x.Tree.Nodes) > 0 && !w.done {
			w.index, w.frames[placements] = x, spatial.Translation(x.Origin)
			w.probe.search(placements, &x.Tree)
		}
	}
	for p, instance := range w.stage.Pivoted() {
		w.placement = p
		if !w.done {
			w.object(instance)
		}
	}
}

// stopped reports whether the probe has no more use for the tree of a level.
func (w *walker) stopped(l level) bool { return w.done || w.objectDone && l >= parts }

// leaf goes on into the items of a leaf above the clusters.
func (w *walker) leaf(l level, items []uint32) {
	for _, item := range items {
		switch {
		case w.stopped(l):
		case l == parts:
			w.part(int(item))
		case l == instances:
			w.object(int(item))
		default:
			w.place(w.index.Placements[item])
		}
	}
}

func (w *walker) place(p *stage.Placement) {
	w.placement = p
	switch {
	case w.Ignores(p):
	case p.Instances == nil:
		w.object(-1)
	default:
		w.frames[instances] = p.World.Shifted(p.Instances.Origin)
		w.probe.search(instances, &p.Instances.Tree)
	}
}

func (w *walker) object(instance int) {
	p := w.placement
	pickable, there := w.Picks(&p.State, instance)
	if !there {
		return
	}
	if w.Lens != nil {
		w.toWorld = p.Seen(instance, w.Lens)
	} else {
		w.toWorld = p.Transform(instance)
	}
	w.instance = instance
	w.objectDone = false
	w.order.object = p.First + uint64(max(instance, 0))
	sources := p.Sources(w.Goal, pickable)
	for rank := range sources {
		if sources[rank].Mesh != nil {
			w.mesh(&sources[rank], rank)
		}
	}
	if w.Section != nil && !w.stopped(parts) {
		w.mesh(new(w.Section.Source(&p.State, instance, w.Goal, pickable)), len(sources))
	}
}

func (w *walker) mesh(source *stage.Source, rank int) {
	w.source, w.order.number = *source, uint64(rank)<<62
	if w.lazyPoses {
		w.source.DeformLazily()
	}
	if x := w.source.Mesh.PartIndex(); x != nil {
		w.frames[parts] = w.toWorld.Shifted(x.Origin)
		w.probe.search(parts, &x.Tree)
		return
	}
	for part := range w.source.Mesh.Parts() {
		w.part(part)
	}
}

func (w *walker) part(part int) {
	for pieces := w.source.Pieces(part); !w.stopped(clusters) && pieces.Next(); {
		set := pieces.Set
		w.piece = pieces.Piece
		if w.SkipTranslucent && set.Part.Translucent || !w.probe.wants() {
			continue
		}
		w.order.number = w.order.number>>62<<62 | uint64(part)<<32 | uint64(pieces.First)
		w.frames[clusters] = w.toWorld.Shifted(set.Part.Origin)
		w.probe.search(clusters, &set.Clusters().Tree)
	}
}

// record describes the current piece, and reports false if its transform leaves nothing of it.
func (w *walker) record(r *stage.Record) bool {
	r.Name(&w.placement.State, w.instance, &w.piece)
	r.ToEye, r.Mirrored = w.frames[clusters], w.toWorld.Mirrors()
	if !w.toWorld.Singular() {
		return true
	}
	faces := w.toWorld.Cofactors()
	return !w.toWorld.Collapses() && (w.piece.Set.Arity < 3 || !faces.Collapses())
}

// degenerate reports whether a primitive of the current piece is a triangle with no area.
func (w *walker) degenerate(position uint32) bool {
	return len(w.piece.Set.Clusters().DegenerateIn(position, position+1)) > 0
}

// appendCuts appends the section planes that cut the current piece, in its coordinates, for testing its boxes.
// They are moved out by its slack.
func (w *walker) appendCuts(cuts []spatial.Row) []spatial.Row {
	if w.placement.Unclipped || w.piece.Cut() {
		return cuts
	}
	for _, plane := range w.Clip.All() {
		plane.W += w.piece.Set.Part.Slack(&w.toWorld)
		cuts = append(cuts, plane.After(&w.frames[clusters]))
	}
	return cuts
}

// passUnseen notes that the current piece, whose positions only the device has, lies at a distance or beyond.
func (w *walker) passUnseen(distance float64) {
	w.unseen = append(w.unseen, unseen{stage.NewRef(w.placement.Tag, w.instance), distance})
}

// appendUnseen appends the unseen objects up to a distance, and forgets them all.
func (w *walker) appendUnseen(refs []stage.Ref, within float64) []stage.Ref {
	for _, u := range w.unseen {
		if u.distance <= within {
			refs = append(refs, u.Ref)
		}
	}
	clear(w.unseen)
	w.unseen = w.unseen[:0]
	return refs
}
