package checks

import (
	"fmt"
	"go/types"
	"slices"
	"strings"
)

// A lister writes one line for each thing about a package that a program can depend on. A change
// is compatible if it only adds lines.
type lister struct {
	pkg   *types.Package
	lines []string
}

func promisesOf(p *types.Package) []string {
	l := lister{pkg: p}
	for _, name := range p.Scope().Names() {
		if object := p.Scope().Lookup(name); object.Exported() {
			l.object(object)
		}
	}
	slices.Sort(l.lines)
	return l.lines
}

func (l *lister) add(name, promise string) {
	l.lines = append(l.lines, fmt.Sprintf("%s.%s: %s", strings.TrimPrefix(l.pkg.Path(), module+"/"), name, promise))
}

func (l *lister) object(object types.Object) {
	switch o := object.(type) {
	case *types.Const:
		l.add(o.Name(), "const "+l.spell(o.Type())+" = "+o.Val().ExactString())
	case *types.Var:
		l.add(o.Name(), "var "+l.spell(o.Type()))
	case *types.Func:
		l.add(o.Name(), l.spell(o.Type()))
	case *types.TypeName:
		if named, ok := o.Type().(*types.Named); ok {
			l.definition(o.Name(), named)
			l.methods(o.Name(), named)
		} else {
			l.add(o.Name(), "type = "+l.spell(types.Unalias(o.Type())))
		}
	}
}

// definition keeps an interface on one line, since a new method breaks its implementations.
func (l *lister) definition(name string, t *types.Named) {
	kind := "type" + l.typeParameters(t.TypeParams()) + " "
	s, isStruct := t.Underlying().(*types.Struct)
	if !isStruct {
		l.add(name, kind+l.spell(t.Underlying()))
		return
	}
	l.add(name, kind+"struct")
	if types.Comparable(t) && !isHandle(t, s) {
		l.add(name, "comparable")
	}
	for field := range s.Fields() {
		switch {
		case field.Embedded() && field.Exported():
			l.add(name+"."+field.Name(), "embedded "+l.spell(field.Type()))
		case field.Exported():
			l.add(name+"."+field.Name(), "field "+l.spell(field.Type()))
		}
	}
}

// isHandle reports whether programs hold a struct only by pointer, and so never compare two.
func isHandle(t *types.Named, s *types.Struct) bool {
	return types.NewMethodSet(t).Len() == 0 && t.NumMethods() > 0 && !slices.ContainsFunc(slices.Collect(s.Fields()), (*types.Var).Exported)
}

func (l *lister) methods(name string, t *types.Named) {
	ofValue := types.NewMethodSet(t)
	for method := range types.NewMethodSet(types.NewPointer(t)).Methods() {
		m, kind := method.Obj(), "method "
		if ofValue.Lookup(m.Pkg(), m.Name()) == nil {
			kind = "pointer method "
		}
		if m.Exported() {
			l.add(name+"."+m.Name(), kind+l.spell(m.Type()))
		}
	}
}

func (l *lister) typeParameters(list *types.TypeParamList) string {
	var words []string
	for p := range list.TypeParams() {
		words = append(words, p.Obj().Name()+" "+l.spell(p.Constraint()))
	}
	if words == nil {
		return ""
	}
	return "[" + strings.Join(words, ", ") + "]"
}

func (l *lister) spell(t types.Type) string {
	if f, ok := t.(*types.Signature); ok {
		return l.signature(f)
	}
	if i, ok := t.(*types.Interface); ok && i.IsMethodSet() {
		var methods []string
		for m := range i.Methods() {
			methods = append(methods, m.Name()+" "+l.spell(m.Type()))
		}
		return "interface{" + strings.Join(methods, "; ") + "}"
	}
	return types.TypeString(t, func(p *types.Package) string {
		if p == l.pkg {
			return ""
		}
		return p.Name()
	})
}

// signature leaves out the names of parameters, on which no program depends.
func (l *lister) signature(f *types.Signature) string {
	parameters := l.each(f.Params())
	if last := len(parameters) - 1; f.Variadic() {
		parameters[last] = "..." + strings.TrimPrefix(parameters[last], "[]")
	}
	text := "func" + l.typeParameters(f.TypeParams()) + "(" + strings.Join(parameters, ", ") + ") "
	return strings.TrimSpace(text + strings.Join(l.each(f.Results()), ", "))
}

func (l *lister) each(list *types.Tuple) (words []string) {
	for v := range list.Variables() {
		words = append(words, l.spell(v.Type()))
	}
	return words
}
