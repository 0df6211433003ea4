package sight

import (
	"image"
	"math"
	"slices"

	"github.com/vkpick/vkpick/internal/host/walk"
	"github.com/vkpick/vkpick/internal/model/spatial"
	"github.com/vkpick/vkpick/internal/model/stage"
)

// A Budget counts the boxes and primitives that a walk tests, and the primitives that it lists. In a search for a
// backdrop, the candidates are the pieces that it tries.
type Budget struct{ Steps, Candidates int }

// walkOptions are zero in a walk that lists what may own a pixel.
type walkOptions struct {
	surveying bool // look for a backdrop among the faces, and list nothing

	// nearestIn, unless 0, is the radius of a disc in which only the nearest owner is wanted.
	nearestIn float64

	// These are for a click, which has found its face.
	thinOnly     bool    // list no surfaces
	surfaceDepth float64 // that of the face, or 0 if there is none

	// These are for a snap.
	exact   bool // the host will test occlusion exactly, with no depth bias
	centres bool // list the centres of arcs too, as points of their features
	cursor  spatial.Point
	reach   float64 // in pixels from the cursor
}

// A spotProbe follows the lines of sight of some spots on one goroutine, near side first.
type spotProbe struct {
	Viewer
	allowed, spent Budget
	candidates     []candidate
	unseen         []stage.Unseen
	walkOptions

	// These are used only for a snap.
	shadows       shadowTree
	litCandidates []litCandidate
	litArea       float64 // of the opaque triangles that were too small to cast shadows, in pixels

	// These are used for a snap, and in a search for a backdrop.
	covers   [2]cover // of the current piece, for each winding on screen
	backdrop Backdrop
	steepest float64 // the greatest depth bias of any face that may be in front of the backdrop

	centre        spatial.Point
	radius        float64 // of the square round the centre that holds the spot's pixel centres
	occluderDepth float64 // nothing behind this matters: an opaque primitive is at least as near, all over the spot
	occluderZ     float64 // the z in eye space beyond which that primitive hides everything

	backSign float64 // the sign of the area on screen of a face that is culled, or 0
}

// stop drops the probe's references to the scene.
func (w *spotProbe) stop() {
	clear(w.candidates)
	clear(w.unseen)
	w.candidates, w.unseen = w.candidates[:0], w.unseen[:0]
	w.Leave()
}

func (w *spotProbe) exhausted() bool {
	return w.spent.Steps > w.allowed.Steps || w.spent.Candidates > w.allowed.Candidates
}

func (w *spotProbe) walkSpots(spots []image.Rectangle) {
	for _, spot := range spots {
		if w.exhausted() {
			return
		}
		f := spatial.RectOf(spot).Grown(-0.5)
		w.Focus = f
		w.centre = spatial.Point{X: (f.X0 + f.X1) / 2, Y: (f.Y0 + f.Y1) / 2}
		w.radius = max(f.X1-f.X0, f.Y1-f.Y0) / 2
		w.occluderDepth, w.occluderZ = math.Inf(-1), math.Inf(1)
		if w.surfaceDepth > 0 {
			w.addOccluder(w.surfaceDepth - w.epsilon(w.surfaceDepth))
		}
		w.backdrop.known = false
		w.steepest = 0
		if w.exact {
			w.litArea = 0
			w.shadows.reset(w.cursor.X-w.centre.X, w.cursor.Y-w.centre.Y, w.reach)
		}
		from := len(w.candidates)
		w.Walk()
		if w.exact {
			w.dropShadowed()
		}
		// Drop what nearer primitives came to hide after it was found.
		kept := slices.DeleteFunc(w.candidates[from:], func(f candidate) bool { return f.nearest < w.occluderDepth })
		w.candidates = w.candidates[:from+len(kept)]
	}
}

func (w *spotProbe) WantsPiece() bool {
	if w.thinOnly && !w.Piece.Set.IsThin() {
		return false
	}
	if w.surveying {
		if w.Piece.Set.Arity < 3 || w.Placement.Overlay {
			return false
		}
		w.budgetPiece()
	}
	w.covers[0].reset()
	w.covers[1].reset()
	w.backSign = 0
	if w.Filter.OneSided(&w.Piece) {
		w.backSign = 1
		if w.Lens.Clockwise != w.Mirrored {
			w.backSign = -1
		}
	}
	return true
}

func (w *spotProbe) Enter(l walk.Level, t *spatial.Tree) bool {
	w.EnterSpace(l, t, w.radius, !w.Unclipped(l)).aim(w.Lens, w.centre)
	return true
}

// Gap is the z in eye space at which the line of sight enters a box.
func (w *spotProbe) Gap(l walk.Level, n walk.Node) float64 {
	w.spent.Steps++
	s := &w.Spaces[l]
	s.Widen(n.Width)
	in, out := s.span(n.Box, s.margin)
	if in > out || out < 0 && !w.Lens.Ortho {
		return walk.Missed
	}
	return in
}

func (w *spotProbe) Opens(l walk.Level, n walk.Node) bool {
	w.Done = w.exhausted()
	return !w.Done && !w.hidden(l, n)
}

// hidden reports whether the surfaces found so far hide a node.
func (w *spotProbe) hidden(l walk.Level, n walk.Node) bool {
	s := &w.Spaces[l]
	switch {
	case !w.depthTested(l):
		return false
	case n.Gap > w.occluderZ:
		return true
	case w.backdrop.known:
		s.Widen(n.Width)
		if w.backdrop.behindPlane(s, n.Box, s.margin-w.radius) {
			return true
		}
	}
	return w.exact && w.shadowed(s, n.Box)
}

// depthTested reports whether everything at this level is depth-tested against the scene's own surfaces. The overlay is
// not, nor are wireframe primitives that are tested with a depth bias.
func (w *spotProbe) depthTested(l walk.Level) bool {
	wireframe := w.Filter.HasWireframe()
	if l == walk.Primitives {
		wireframe = w.Piece.Wireframe
	}
	return (w.exact || w.surveying || !wireframe) && !w.Overlay(l)
}
