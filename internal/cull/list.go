package cull

import (
	"github.com/go-gl/mathgl/mgl32"

	"github.com/vkpick/vkpick/internal/geom"
	"github.com/vkpick/vkpick/internal/spatial"
	"github.com/vkpick/vkpick/internal/stage"
)

// A List is what a request has left of a scene. It points only at what is immutable, so it is
// the snapshot against which a late answer is resolved.
type List struct {
	// Records are in the order that breaks ties, so those of one object are together.
	Records []Record
	Runs    []Run
	// Sifted says that each primitive to draw was tested on its own, unless its positions are in
	// the engine's buffer. None is then a back face.
	Sifted bool
}

// RunsOf returns a record's runs, by position. Those of one role do not overlap.
func (l *List) RunsOf(r *Record) []Run { return l.Runs[r.firstRun:r.endRun] }

// A Record is one set of primitives of one object.
type Record struct {
	Piece
	Ref       stage.Ref
	Key, Mask uint64
	ToEye     spatial.Affine // from the part's positions
	Overlay   bool
	Mirrored  bool
	PassesEye bool // a triangle to draw may reach from the view to behind the eye

	// Fetched holds three corners for each position, if the through pass read them from the
	// engine's buffer.
	Fetched []mgl32.Vec3

	firstRun, endRun uint32
}

// A Piece is a set of primitives as one request sees it.
type Piece struct {
	Mesh     *geom.Mesh
	Set      *geom.Set
	Part     int32
	Kind     geom.Kind // that hits report
	Mark     bool      // drawn over the surfaces, unless behind their veil
	Blocks   bool      // it hides others and cannot be hit
	OneSided bool
}

// HalfWidth returns how far a line or point is drawn beyond its geometry, in pixels.
func (p *Piece) HalfWidth() float64 {
	if p.Set.Arity == 3 {
		return 0
	}
	return max(p.Set.Part.Width, 1) / 2
}

// Cutout returns the holes in the piece's faces, or nil.
func (p *Piece) Cutout() *geom.Cutout {
	if p.Set.Arity != 3 {
		return nil
	}
	return p.Set.Part.Cutout
}

// Borrowed reports whether the positions are in the engine's buffer.
func (p *Piece) Borrowed() bool { return p.Set.Part.Buffer != nil }

// A Role says why primitives are on the list.
type Role uint8

// The roles, and how many there are.
const (
	Draw    Role = iota // for the ID pass
	Test                // for the through pass
	Touches             // known to be in the region
	Leaves              // known to have a point outside the region
	roles
)

// A Run is a range of positions in a set's clusters, with their role. Runs sort by First.
type Run uint64

const roleShift = 30

func newRun(role Role, first, count uint32) Run {
	return Run(first)<<32 | Run(role)<<roleShift | Run(count)
}

// First returns the first position.
func (r Run) First() uint32 { return uint32(r >> 32) }

// Count returns the number of positions.
func (r Run) Count() uint32 { return uint32(r) & (1<<roleShift - 1) }

// End returns the position after the last.
func (r Run) End() uint32 { return r.First() + r.Count() }

// Role returns the role.
func (r Run) Role() Role { return Role(uint32(r) >> roleShift) }
