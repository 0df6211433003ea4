package control

import (
	"fmt"
	"math"
	"slices"
	"strings"
)

type function struct {
	arity int
	apply func(args []float64) float64
}

func unary(f func(a float64) float64) function {
	return function{1, func(x []float64) float64 { return f(x[0]) }}
}

func binary(f func(a, b float64) float64) function {
	return function{2, func(x []float64) float64 { return f(x[0], x[1]) }}
}

func relation(f func(a, b float64) bool) function {
	return binary(func(a, b float64) float64 { return choose(f(a, b), 1, 0) })
}

func choose(condition bool, yes, no float64) float64 {
	if condition {
		return yes
	}
	return no
}

var builtIn = map[string]function{
	"add":      binary(func(a, b float64) float64 { return a + b }),
	"subtract": binary(func(a, b float64) float64 { return a - b }),
	"multiply": binary(func(a, b float64) float64 { return a * b }),
	"divide":   binary(func(a, b float64) float64 { return a / b }),
	"modulo":   binary(math.Mod),
	"power":    binary(math.Pow),
	"log":      binary(logarithm),
	"min":      binary(math.Min),
	"max":      binary(math.Max),
	"hypot":    binary(math.Hypot),
	"atan2":    binary(math.Atan2),

	"sqrt": unary(math.Sqrt), "abs": unary(math.Abs), "exp": unary(math.Exp), "ln": unary(math.Log),
	"sin": unary(math.Sin), "cos": unary(math.Cos), "tan": unary(math.Tan),
	"asin": unary(math.Asin), "acos": unary(math.Acos), "atan": unary(math.Atan),

	"eq":  relation(func(a, b float64) bool { return a == b }),
	"ne":  relation(func(a, b float64) bool { return a != b }),
	"lt":  relation(func(a, b float64) bool { return a < b }),
	"le":  relation(func(a, b float64) bool { return a <= b }),
	"gt":  relation(func(a, b float64) bool { return a > b }),
	"ge":  relation(func(a, b float64) bool { return a >= b }),
	"and": relation(func(a, b float64) bool { return a != 0 && b != 0 }),
	"or":  relation(func(a, b float64) bool { return a != 0 || b != 0 }),
	"xor": relation(func(a, b float64) bool { return (a != 0) != (b != 0) }),
	"not": unary(func(a float64) float64 { return choose(a == 0, 1, 0) }),

	"if": {3, func(x []float64) float64 { return choose(x[0] != 0, x[1], x[2]) }},
	"pi": {0, func([]float64) float64 { return math.Pi }},
}

// overridable has more built-in functions, whose names a library may give to its own.
var overridable = map[string]function{
	"floor": unary(math.Floor), "ceil": unary(math.Ceil), "round": unary(math.Round), "trunc": unary(math.Trunc),
	"fract":   unary(func(a float64) float64 { return a - math.Floor(a) }),
	"sign":    unary(func(a float64) float64 { return choose(a == 0, 0, math.Copysign(1, a)) }),
	"radians": unary(func(a float64) float64 { return a * math.Pi / 180 }),
	"degrees": unary(func(a float64) float64 { return a * 180 / math.Pi }),
	"step":    relation(func(edge, a float64) bool { return a >= edge }),
	"clamp":   {3, func(x []float64) float64 { return choose(x[1] <= x[2], min(max(x[0], x[1]), x[2]), math.NaN()) }},
	"mix":     {3, func(x []float64) float64 { return x[0]*(1-x[2]) + x[1]*x[2] }},
	"smoothstep": {3, func(x []float64) float64 {
		share := min(max((x[2]-x[0])/(x[1]-x[0]), 0), 1)
		return share * share * (3 - 2*share)
	}},
}

func logarithm(a, base float64) float64 {
	return choose(base > 0, math.Log2(a)/math.Log2(base), math.NaN())
}

// A Library holds the functions that expressions may call. The zero value has the built-in
// ones, which docs/control.md lists. Register must not run beside its other methods.
type Library struct{ registered map[string]function }

func (l *Library) find(name string) (function, bool) {
	f, ok := builtIn[name]
	if !ok {
		f, ok = l.registered[name]
	}
	if !ok {
		f, ok = overridable[name]
	}
	return f, ok
}

// Register adds a function of arity arguments. Its value must depend on them alone, as it is
// called again only when they may have changed, and it must not use a scene that it drives.
func (l *Library) Register(name string, arity int, f func(args []float64) float64) error {
	taken := builtIn[name].apply != nil || l.registered[name].apply != nil
	switch {
	case name == "" || isDigit(rune(name[0])) || strings.TrimFunc(name, inName) != "":
		return fmt.Errorf("function %q: a name is letters, digits and _, and starts with no digit", name)
	case taken:
		return fmt.Errorf("function %q: the name is taken", name)
	case f == nil || arity < 0:
		return fmt.Errorf("function %q: it is nil, or its arity is negative", name)
	}
	if l.registered == nil {
		l.registered = map[string]function{}
	}
	l.registered[name] = function{arity, f}
	return nil
}

// Call applies a function. So that calls can nest, a fault such as an unknown name or a wrong
// number of arguments is kept in the result, and returned by [Expr.Eval] and [NewLink].
func (l *Library) Call(name string, args ...Expr) Expr {
	f, known := l.find(name)
	e := Expr{form: call, name: name}
	for _, arg := range args {
		if arg.err != nil {
			return arg
		}
		e.below += 1 + arg.below
	}
	switch {
	case !known:
		e.err = fmt.Errorf("there is no function %q", name)
	case len(args) != f.arity:
		e.err = fmt.Errorf("%s takes %d arguments, not %d", name, f.arity, len(args))
	case e.below >= maxTerms:
		e.err = fmt.Errorf("%s would have more than %d terms", name, maxTerms)
	default:
		e.apply, e.args = f.apply, slices.Clone(args)
	}
	return e
}
