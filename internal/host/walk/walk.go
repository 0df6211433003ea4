// Package walk is the one way through a scene on the host. A Walker goes from placements through their instances and
// parts down to primitives, past all that a filter leaves out. It carries a Probe, which says where to go on.
package walk

import (
	"math"

	"github.com/vkpick/vkpick/internal/model/geom"
	"github.com/vkpick/vkpick/internal/model/parallel"
	"github.com/vkpick/vkpick/internal/model/spatial"
	"github.com/vkpick/vkpick/internal/model/stage"
)

// A Level is one of the nested hierarchies.
type Level uint8

// The levels, from the top.
const (
	Placements Level = iota
	Pivots           // the objects that follow a view, which are in no tree of placements or instances
	Instances
	Parts
	Primitives
	Levels
)

// A Probe is one question about the scene, such as a ray or a volume. It reads the walker to learn where it is.
type Probe interface {
	// WantsMesh and WantsPiece report whether the walker's Source, and its Piece, take part.
	WantsMesh() bool
	WantsPiece() bool
	// Enter readies the probe for a tree that is not empty, and reports whether the walker should descend it.
	Enter(l Level, t *spatial.Tree) bool
	// Gap returns how far off a node is at the least, or Missed. Of two children, the nearer is visited first.
	Gap(l Level, n Node) float64
	// Opens reports whether to go below a node whose turn has come.
	Opens(l Level, n Node) bool
	// Test is given each leaf of primitives that was opened, or each run of it that the filter leaves.
	Test(leaf Node)
}

// An UnseenProbe minds what the host cannot see.
type UnseenProbe interface {
	// PassUnseen is told that the probe has opened, at some gap, the bounds of what only the device has: the
	// positions of the walker's piece, or with an Instance of -1 perhaps the matrices of its placement.
	PassUnseen(gap float64)
}

// Meshes says which meshes of an object are walked.
type Meshes uint8

// The choices.
const (
	OwnAndCut Meshes = iota
	OwnOnly
	CutOnly // what the section planes make: caps and outlines
)

// cutRank is the place of an object's cut among its meshes.
const cutRank = 2

// A Walker leads a probe through a stage, which must be between Read and Done.
type Walker struct {
	Stage  *stage.Stage
	Filter *stage.Filter
	Probe  Probe
	// View places the objects that follow a view. Without one, they stand as their transforms say.
	View *spatial.Lens
	Stop parallel.Stop

	Meshes Meshes
	// InEye makes the probe's space that of View's eye. Otherwise it is the world.
	InEye bool
	// LazyPoses deforms only the patches of a posed mesh that the probe opens.
	LazyPoses bool
	// LazyCuts caps only the solids that the probe reaches, as stage.Section.LazySource does.
	LazyCuts bool
	// Numbered gives an object the same pieces whatever the filter's mask, as the device numbers them.
	Numbered bool
	// Centres adds a piece of points to each part with features: the centres of its arcs.
	Centres bool
	// NoBlockers says that the probe has no use for objects that only block.
	NoBlockers bool

	// The probe sets these, to end the whole walk or that of the current object.
	Done, ObjectDone bool

	Position
	sources [cutRank + 1]stage.Source
	boxes   [stage.InstancesPerLeaf]spatial.Box

	masks    [Levels]spatial.Unions // of each level's tree
	maskBits uint64                 // one of which a subtree must have
	grower   grower
}

// A Position is where a walker is. What belongs to the levels below the current one is stale.
type Position struct {
	// Frames map the boxes of each level to the probe's space.
	Frames [Levels]spatial.Affine
	// Kept is what the filter's sets leave of the tree of each level. A probe that takes a whole subtree must heed it.
	Kept      [Levels]*stage.Kept
	Index     *stage.Index
	pivots    *stage.PivotIndex
	Placement *stage.Placement

	Instance int // or -1
	Pickable bool
	ToWorld  spatial.Affine // of the object
	ToSpace  spatial.Affine // the same, to the probe's space
	Mirrored bool
	faceless bool // the transform leaves no face any area

	Source *stage.Source
	rank   int // of Source among the object's

	Piece    stage.Piece
	Clusters *geom.Clusters
	part     int
	inPart   uint32 // how many of the part's primitives come before the piece
}

// Leave drops the walker's references to the scene.
func (w *Walker) Leave() {
	w.Stage, w.View, w.Stop = nil, nil, nil
	w.Index, w.Placement, w.Clusters = nil, nil, nil
	w.Piece = stage.Piece{}
	w.pivots = nil
	clear(w.masks[:])
	clear(w.sources[:])
	clear(w.Kept[:])
}

// WantsMesh implements Probe, for one that embeds the walker and wants every mesh.
func (w *Walker) WantsMesh() bool { return true }

// Walk goes through the whole scene.
func (w *Walker) Walk() {
	w.Done = false
	for _, x := range w.Stage.Indexes() {
		if len(x.Tree.Nodes) > 0 && !w.Done {
			w.Index = x
			w.setFrame(Placements, &x.Origin)
			w.setMasks(Placements, x.Masks)
			w.search(Placements, &x.Tree)
		}
	}
	for _, x := range w.Stage.PivotIndexes() {
		if len(x.Tree.Nodes) > 0 && !w.Done {
			w.searchPivots(x)
		}
	}
}

// setFrame sets that of a tree whose boxes are in the world, relative to an origin.
func (w *Walker) setFrame(l Level, origin *spatial.Vec) {
	if w.InEye {
		w.Frames[l].SetShifted(&w.View.ToEye, origin)
	} else {
		w.Frames[l].SetShifted(&identity, origin)
	}
}

// setMasks sets the unions of the masks in the tree of a level, if the filter has a mask or they tell of more.
func (w *Walker) setMasks(l Level, masks spatial.Unions) {
	w.masks[l] = nil
	if l == Pivots || w.Filter.Mask != math.MaxUint64 {
		w.masks[l], w.maskBits = masks, w.Filter.MaskBits(!w.NoBlockers)
	}
}

var identity = spatial.Identity()

// setInSpace sets a map to the probe's space, from one to the world.
func (w *Walker) setInSpace(toSpace, toWorld *spatial.Affine) {
	if w.InEye {
		toSpace.SetAfter(&w.View.ToEye, toWorld)
	} else {
		toSpace.Set(toWorld)
	}
}

// Place goes through the objects of a placement that is in an index.
func (w *Walker) Place(p *stage.Placement) {
	switch {
	case w.Filter.Ignores(p):
	case p.Instances == nil:
		w.Object(p, -1)
	default:
		w.Placement = p
		w.setInSpace(&w.ToSpace, &p.World)
		w.Frames[Instances].SetShifted(&w.ToSpace, &p.Instances.Origin)
		w.setMasks(Instances, p.InstanceMasks())
		w.search(Instances, &p.Instances.Tree)
	}
}

// Object goes through one instance of a placement, or with -1 through its single copy.
func (w *Walker) Object(p *stage.Placement, instance int) {
	pickable, present := w.Filter.Picks(&p.State, instance)
	if !present {
		return
	}
	w.Placement, w.Instance, w.Pickable = p, instance, pickable
	w.ObjectDone = false
	if !w.placeObject() {
		return
	}
	detailed := pickable || w.Numbered && !p.Unpickable
	p.SetSources((*[cutRank]stage.Source)(w.sources[:]), w.Filter.Goal, detailed)
	if w.Meshes != CutOnly {
		w.mesh(0)
		w.mesh(1)
	}
	if w.Meshes != OwnOnly && w.Filter.Section != nil && !w.stopped(Parts) {
		if w.LazyCuts {
			w.sources[cutRank] = w.Filter.Section.LazySource(&p.State, instance, w.Filter.Goal, detailed)
		} else {
			w.sources[cutRank] = w.Filter.Section.Source(&p.State, instance, w.Filter.Goal, detailed)
		}
		w.mesh(cutRank)
	}
}

// placeObject sets the object's transforms, and reports whether they leave anything of it.
func (w *Walker) placeObject() bool {
	switch p := w.Placement; {
	case p.Pivot != nil && w.View != nil:
		w.ToWorld = p.Seen(w.Instance, w.View)
	case w.Instance < 0:
		w.ToWorld.Set(&p.World)
	default:
		w.ToWorld.SetAfter(&p.World, p.Transforms.At(w.Instance))
	}
	w.setInSpace(&w.ToSpace, &w.ToWorld)
	singular, mirrored := w.ToWorld.Shape()
	w.Mirrored = mirrored
	w.faceless = singular && new(w.ToWorld.Cofactors()).Collapses()
	return !singular || !w.ToWorld.Collapses()
}

func (w *Walker) mesh(rank int) {
	source := &w.sources[rank]
	if source.Mesh == nil {
		return
	}
	w.Source, w.rank = source, rank
	if !w.Probe.WantsMesh() {
		return
	}
	if w.LazyPoses {
		source.DeformLazily()
	}
	if x := source.Mesh.PartIndex(); x != nil {
		w.Frames[Parts].SetShifted(&w.ToSpace, &x.Origin)
		w.search(Parts, &x.Tree)
		return
	}
	for part := range source.Mesh.Parts() {
		w.Part(part)
	}
}

// Part goes through the pieces of one part of the current mesh.
func (w *Walker) Part(part int) {
	if w.stopped(Primitives) || w.Filter.SkipTranslucent && w.Source.Mesh.Part(part).Translucent {
		return
	}
	w.part, w.inPart = part, 0
	if set := w.Source.OnlySet(part); set != nil {
		if w.Source.SetPiece(&w.Piece, part, set) {
			w.piece()
		}
		return
	}
	var edges *geom.Set
	for _, set := range w.Source.Sets(part) {
		if set == nil {
			continue
		}
		if w.Source.SetPiece(&w.Piece, part, set) {
			w.piece()
		}
		if set.Kind == geom.Edge {
			edges = set
		}
		w.inPart += uint32(set.Count)
	}
	if w.Centres && edges != nil && edges.Features != nil && w.Source.SetPiece(&w.Piece, part, edges) {
		w.Piece.Set, w.Piece.Kind = edges.Features.Centres(), geom.Point
		w.piece()
	}
}

func (w *Walker) piece() {
	set := w.Piece.Set
	if w.stopped(Primitives) || w.faceless && set.Arity == 3 || !w.Probe.WantsPiece() {
		return
	}
	w.Clusters = set.Clusters()
	w.Frames[Primitives].SetShifted(&w.ToSpace, &set.Part.Origin)
	w.search(Primitives, &w.Clusters.Tree)
}
