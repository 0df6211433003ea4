package control

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"unicode"
)

// Parse is [Library.Parse] with the built-in functions alone.
func Parse(text string) (Expr, error) { return new(Library).Parse(text) }

// Parse reads an expression such as cos(t*pi/4). The name t is the time, and pi, true and false
// are constants; any other name is a variable, or a function if ( follows it. The operators,
// loosest first, are || then && then the six comparisons, + -, * / %, unary - ! and ^.
func (l *Library) Parse(text string) (Expr, error) {
	if len(text) > maxTerms {
		return Expr{}, fmt.Errorf("expression %.20q...: it is longer than %d bytes", text, maxTerms)
	}
	p := parser{library: l, rest: text}
	e := p.infix(0)
	p.skipSpace()
	if e.err == nil && p.rest != "" {
		e = syntaxError("expected an operator")
	}
	if e.err != nil {
		return Expr{}, fmt.Errorf("expression %.200q, after %d bytes: %w", text, len(text)-len(p.rest), e.err)
	}
	return e, nil
}

// A parser stops at its first error, which it returns inside an Expr.
type parser struct {
	library *Library
	rest    string
}

func syntaxError(why string) Expr { return Expr{err: errors.New(why)} }

// operators lists each level of precedence, loosest first. An operator such as <= comes before its prefix <.
var operators = [][]struct{ sign, function string }{
	{{"||", "or"}},
	{{"&&", "and"}},
	{{"==", "eq"}, {"!=", "ne"}, {"<=", "le"}, {">=", "ge"}, {"<", "lt"}, {">", "gt"}},
	{{"+", "add"}, {"-", "subtract"}},
	{{"*", "multiply"}, {"/", "divide"}, {"%", "modulo"}},
}

var (
	number   = regexp.MustCompile(`^(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?`)
	reserved = map[string]Expr{"t": Time(), "pi": Literal(math.Pi), "true": Literal(1), "false": Literal(0)}
)

func isDigit(r rune) bool { return '0' <= r && r <= '9' }

func inName(r rune) bool { return r == '_' || isDigit(r) || unicode.IsLetter(r) }

func (p *parser) skipSpace() { p.rest = strings.TrimLeftFunc(p.rest, unicode.IsSpace) }

func (p *parser) take(sign string) (found bool) {
	p.skipSpace()
	p.rest, found = strings.CutPrefix(p.rest, sign)
	return found
}

func (p *parser) operator(level int) (function string) {
	for _, o := range operators[level] {
		if p.take(o.sign) {
			return o.function
		}
	}
	return ""
}

func (p *parser) infix(level int) Expr {
	if level == len(operators) {
		return p.prefix()
	}
	e := p.infix(level + 1)
	for e.err == nil {
		function := p.operator(level)
		if function == "" {
			break
		}
		e = Call(function, e, p.infix(level+1))
	}
	return e
}

func (p *parser) prefix() Expr {
	switch {
	case p.take("-"):
		return Call("multiply", Literal(-1), p.prefix())
	case p.take("!"):
		return Call("not", p.prefix())
	}
	e := p.operand()
	if e.err == nil && p.take("^") {
		return Call("power", e, p.prefix())
	}
	return e
}

func (p *parser) operand() Expr {
	if p.take("(") {
		e := p.infix(0)
		if e.err == nil && !p.take(")") {
			return syntaxError("expected )")
		}
		return e
	}
	if digits := number.FindString(p.rest); digits != "" {
		x, err := strconv.ParseFloat(digits, 64)
		if err != nil {
			return syntaxError("the number is too large")
		}
		p.take(digits)
		return Literal(x)
	}
	name := strings.TrimSuffix(p.rest, strings.TrimLeftFunc(p.rest, inName))
	if name == "" {
		return syntaxError("expected a number, a name or (")
	}
	p.take(name)
	if p.take("(") {
		return p.arguments(name)
	}
	if e, ok := reserved[name]; ok {
		return e
	}
	return Variable(name)
}

func (p *parser) arguments(function string) Expr {
	var args []Expr
	for !p.take(")") {
		if len(args) > 0 && !p.take(",") {
			return syntaxError("expected , or )")
		}
		arg := p.infix(0)
		if arg.err != nil {
			return arg
		}
		args = append(args, arg)
	}
	return p.library.Call(function, args...)
}
