package renderer

import (
	"errors"
	"fmt"
	"slices"

	"github.com/vkpick/vkpick/internal/host/resolve"
	"github.com/vkpick/vkpick/internal/model/spatial"
)

// A Snap is a sort of point that [Query.Snap] looks for.
type Snap uint8

// The snaps.
const (
	SnapNone          = Snap(resolve.NoSnap)            // of a hit that did not snap
	SnapCorner        = Snap(resolve.SnapCorner)        // a corner, an end of a line, or a point
	SnapMidpoint      = Snap(resolve.SnapMidpoint)      // halfway along a line, or an edge that is no closed loop
	SnapCentre        = Snap(resolve.SnapCentre)        // of a circle or an arc, found there or on its rim
	SnapIntersection  = Snap(resolve.SnapIntersection)  // where two edges or lines cross in space
	SnapPerpendicular = Snap(resolve.SnapPerpendicular) // the foot of a perpendicular from Query.From, on an edge, a line or a face
	SnapEdge          = Snap(resolve.SnapEdge)          // any point of an edge or a line
	SnapFace          = Snap(resolve.SnapFace)          // any point of a face
)

var snapNames = [resolve.SnapKinds]string{"none", "corner", "midpoint", "centre", "intersection", "perpendicular", "edge", "face"}

// String returns the snap in lower case, such as "corner".
func (s Snap) String() string {
	if int(s) < len(snapNames) {
		return snapNames[s]
	}
	return fmt.Sprintf("Snap(%d)", uint8(s))
}

func (q *Query) snaps() bool { return len(q.Snap) > 0 }

func (q *Query) checkSnap() error {
	unknown := slices.IndexFunc(q.Snap, func(s Snap) bool { return s == SnapNone || s > SnapFace })
	switch {
	case !q.snaps():
	case unknown >= 0:
		return fmt.Errorf("its Snap has %v, which is nothing to snap to", q.Snap[unknown])
	case q.shape != atShape || q.Through:
		return errors.New("only an At that is not Through takes Snap")
	case !spatial.Usable(q.From[:]...):
		return fmt.Errorf("its From is NaN or beyond %g", spatial.MaxCoordinate)
	}
	return nil
}

func (q *Query) writeSnap(to *resolve.Snapping, lens *spatial.Lens) {
	to.From = lens.ToEye.Point(q.From)
	for _, snap := range q.Snap {
		if kind := resolve.SnapKind(snap); !slices.Contains(to.Kinds, kind) {
			to.Kinds = append(to.Kinds, kind)
		}
	}
}
