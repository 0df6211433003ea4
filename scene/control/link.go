package control

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"
)

// A Link replaces components of a stored vector with the values of expressions. It keeps no
// state, so one link may drive many vectors. Make one with [NewLink]; a nil link drives nothing.
type Link struct {
	description string
	expressions []Expr
	indices     [3]int

	variables []string
	timed     bool
}

// NewLink makes a link. Each index belongs to one of x, y and z: 0 leaves the stored value,
// and k takes the k-th expression, counting from 1.
func NewLink(description string, expressions []Expr, indices [3]int) (*Link, error) {
	l := &Link{description: description, expressions: slices.Clone(expressions), indices: indices}
	if err := l.check(); err != nil {
		return nil, l.wrapError(err)
	}
	for _, k := range indices {
		if k > 0 {
			expressions[k-1].terms(l.addInput)
		}
	}
	slices.Sort(l.variables)
	l.variables = slices.Compact(l.variables)
	return l, nil
}

func (l *Link) addInput(e Expr) {
	l.timed = l.timed || e.form == clock
	if e.form == variable {
		l.variables = append(l.variables, e.name)
	}
}

func (l *Link) check() error {
	if len(l.expressions) == 0 {
		return errors.New("it has no expressions")
	}
	if l.indices == [3]int{} {
		return errors.New("its indices are all 0, so it drives nothing")
	}
	for _, k := range l.indices {
		if k < 0 || k > len(l.expressions) {
			return fmt.Errorf("index %d is not among its %d expressions", k, len(l.expressions))
		}
	}
	for i, e := range l.expressions {
		if e.err != nil {
			return fmt.Errorf("expression %d: %w", i+1, e.err)
		}
	}
	return nil
}

func (l *Link) wrapError(err error) error { return fmt.Errorf("link %q: %w", l.Description(), err) }

func (l *Link) orZero() *Link {
	if l == nil {
		return &Link{}
	}
	return l
}

// Description returns the text that the link was made with.
func (l *Link) Description() string { return l.orZero().description }

// Reads returns what the link's result depends on: the time, and variables in sorted order.
func (l *Link) Reads() (time bool, variables []string) {
	return l.orZero().timed, slices.Clone(l.orZero().variables)
}

// Raw returns stored with the driven components replaced.
func (l *Link) Raw(stored mgl64.Vec3, env Env) (mgl64.Vec3, error) {
	for axis, k := range l.orZero().indices {
		if k == 0 {
			continue
		}
		var err error
		stored[axis], err = l.expressions[k-1].Eval(env)
		if err != nil {
			return mgl64.Vec3{}, l.wrapError(fmt.Errorf("expression %d: %w", k, err))
		}
	}
	return stored, nil
}

// Direction returns [Link.Raw] at length 1.
func (l *Link) Direction(stored mgl64.Vec3, env Env) (mgl64.Vec3, error) {
	v, err := l.Raw(stored, env)
	longest := max(math.Abs(v[0]), math.Abs(v[1]), math.Abs(v[2]))
	switch {
	case err != nil:
		return mgl64.Vec3{}, err
	case !finite(longest):
		return mgl64.Vec3{}, l.wrapError(fmt.Errorf("the stored vector %v: %w", stored, ErrNotFinite))
	case longest == 0:
		return mgl64.Vec3{}, l.wrapError(ErrNoDirection)
	}
	// Scaling first keeps the squares from overflowing or vanishing.
	return mgl64.Vec3{v[0] / longest, v[1] / longest, v[2] / longest}.Normalize(), nil
}
