package displaylist

import (
	"errors"
	"image/color"
	"slices"

	"github.com/vkpick/vkpick/internal/model/spatial"
	"github.com/vkpick/vkpick/scene"
)

// A state is the traversal state that the elements so far have set. A copy shares nothing mutable.
type state struct {
	attributes
	matrix  spatial.Affine
	stack   *pushed
	aborted bool
}

// attributes are what Execute restores.
type attributes struct {
	color            color.NRGBA
	names, pickNames nameSet // the second lacks what picks skip
	cullSize         float64
	extent           *scene.Box
	extentMatrix     spatial.Affine
}

// pushed is the top of a stack of matrices.
type pushed struct {
	matrix spatial.Affine
	below  *pushed
}

// equal compares two states. It may return false for equal ones whose matrix stacks are deep.
func (s *state) equal(t *state) bool {
	const deepest = 32
	a, b := s.stack, t.stack
	for i := 0; i < deepest && a != b && a != nil && b != nil && a.matrix == b.matrix; i++ {
		a, b = a.below, b.below
	}
	return a == b && s.matrix == t.matrix && s.aborted == t.aborted && s.attributes.equal(&t.attributes)
}

func (a *attributes) equal(b *attributes) bool {
	return a.color == b.color && a.cullSize == b.cullSize &&
		a.extent == b.extent && a.extentMatrix == b.extentMatrix &&
		slices.Equal(a.names, b.names) && slices.Equal(a.pickNames, b.pickNames)
}

// apply runs an element that only changes the state. Seen says whether a pick meets it.
func (s *state) apply(e *Element, seen bool) error {
	switch e.op {
	case opPush:
		s.stack = &pushed{s.matrix, s.stack}
		fallthrough
	case opConcat:
		s.matrix = s.matrix.After(e.matrix)
	case opSetMatrix:
		s.matrix = *e.matrix
	case opPop:
		if s.stack == nil {
			return errors.New("a Pop has no Push before it")
		}
		s.matrix, s.stack = s.stack.matrix, s.stack.below
	case opColor:
		s.color = e.color
	case opCullSize:
		s.cullSize = e.size
	case opExtent:
		s.extent = e.box
		s.extentMatrix = s.matrix
	case opAddNames, opRemoveNames:
		s.names = s.names.after(e)
		if seen {
			s.pickNames = s.pickNames.after(e)
		}
	}
	return nil
}
