package pick

import (
	"errors"
	"fmt"
	"strings"
)

// ErrInvalid is wrapped by every error that names a field or an argument at fault.
var ErrInvalid = errors.New("invalid query")

// A Fault says what is wrong with a query. It keeps the names of fields and shapes apart from its other words, so that
// a job or a command line can spell them as its user did.
type Fault struct {
	subject string // the field or shape at fault
	problem string // reads on from the subject
	other   string // the field or shape that ends the sentence, if any
	takers  Shapes // the shapes that do take the subject, if that is the problem
}

func faultf(subject, format string, args ...any) *Fault {
	return &Fault{subject: subject, problem: fmt.Sprintf(format, args...)}
}

// Spell returns the message, with each name as spell gives it. A shape that spell gives as "" is not suggested.
func (f *Fault) Spell(spell func(name string) string) string {
	message := spell(f.subject) + " " + f.problem
	if f.other != "" {
		message += " " + spell(f.other)
	}
	var takers []string
	for _, name := range f.takers.names() {
		if spelled := spell(name); spelled != "" {
			takers = append(takers, spelled)
		}
	}
	if len(takers) > 0 {
		message += ": it is for " + strings.Join(takers, ", ")
	}
	return message
}

func (f *Fault) Error() string {
	return ErrInvalid.Error() + ": " + f.Spell(func(name string) string { return name })
}

// Unwrap returns ErrInvalid.
func (f *Fault) Unwrap() error { return ErrInvalid }
