package control

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
)

// maxTerms bounds the literals, variables and calls in an expression, counting each use of a
// shared one, and the bytes in its text.
const maxTerms = 1 << 16

// Errors to test for with [errors.Is].
var (
	ErrUnbound     = errors.New("the variable is not bound")
	ErrNotFinite   = errors.New("the value is not finite")
	ErrNoDirection = errors.New("the vector is zero, and has no direction")
)

// An Env holds what expressions read.
type Env struct {
	Time      float64 // of the simulation, in seconds
	Variables map[string]float64
}

// An Expr computes a number. False is 0, and true is 1 or any other number.
// The zero Expr is the literal 0.
type Expr struct {
	form  form
	value float64
	name  string
	apply func(args []float64) float64
	args  []Expr
	below int // how many terms the arguments have in all
	err   error
}

type form uint8

const (
	literal form = iota
	variable
	clock
	call
)

// Literal returns a constant.
func Literal(x float64) Expr { return Expr{value: x} }

// Variable returns the value of a name in [Env.Variables].
func Variable(name string) Expr { return Expr{form: variable, name: name} }

// Time returns [Env.Time].
func Time() Expr { return Expr{form: clock, name: "t"} }

// Call is [Library.Call] with the built-in functions alone.
func Call(name string, args ...Expr) Expr { return new(Library).Call(name, args...) }

// Eval computes the expression. An error names the term at fault.
func (e Expr) Eval(env Env) (float64, error) {
	if e.err != nil {
		return 0, e.err
	}
	x := e.value
	switch e.form {
	case clock:
		x = env.Time
	case variable:
		var bound bool
		x, bound = env.Variables[e.name]
		if !bound {
			return 0, fmt.Errorf("%q: %w", e.name, ErrUnbound)
		}
	case call:
		var err error
		x, err = e.call(env)
		if err != nil {
			return 0, err
		}
	}
	if !finite(x) {
		return 0, fmt.Errorf("%s is %g: %w", e, x, ErrNotFinite)
	}
	return x, nil
}

func finite(x float64) bool { return math.Abs(x) <= math.MaxFloat64 }

func (e Expr) call(env Env) (float64, error) {
	args := make([]float64, len(e.args))
	for i, arg := range e.args {
		if e.name == "if" && i > 0 && (i == 1) != (args[0] != 0) {
			continue // the branch not taken
		}
		var err error
		args[i], err = arg.Eval(env)
		if err != nil {
			return 0, err
		}
	}
	return e.apply(args), nil
}

// String returns the expression in the form of calls, such as cos(multiply(t, 2)).
func (e Expr) String() string {
	switch e.form {
	case literal:
		return strconv.FormatFloat(e.value, 'g', -1, 64)
	case call:
		args := make([]string, len(e.args))
		for i, arg := range e.args {
			args[i] = arg.String()
		}
		return e.name + "(" + strings.Join(args, ", ") + ")"
	}
	return e.name
}

// terms calls visit on the expression and all that is in it.
func (e Expr) terms(visit func(Expr)) {
	visit(e)
	for _, arg := range e.args {
		arg.terms(visit)
	}
}
