package main

import (
	"maps"
	"slices"
)

func (a *api) writeEnums(s *source) {
	s.line("// Names of extensions.\nconst (")
	for _, name := range a.extensions {
		s.line("%s = %q", extensionName(name), name)
	}
	s.line(")\n\n// Special values and array sizes.\nconst (")
	for _, name := range slices.Sorted(maps.Keys(a.constants)) {
		s.line("%s = %s", constName(name), a.reg.constants[name].literal())
	}
	s.line(")\n")
	for _, name := range a.typesOf("enum") {
		a.writeEnum(s, name, "int32")
	}
	for _, name := range a.typesOf("bitmask") {
		a.writeEnum(s, name, map[string]string{"VkFlags": "uint32", "VkFlags64": "uint64"}[a.reg.types[name].Base])
	}
	s.line("var resultNames = map[Result]string{")
	for _, v := range a.reg.valuesOf("VkResult") {
		s.line("%s: %q,", v.literal(), v.Name)
	}
	s.line("}")
}

func writeNamed(s *source, name, underlying string) {
	s.line("// %s is %s.\ntype %[1]s %[3]s", typeName(name), name, underlying)
}

func (a *api) writeEnum(s *source, name, underlying string) {
	writeNamed(s, name, underlying+"\n")
	values := a.valuesOf(name)
	if len(values) == 0 {
		return
	}
	s.line("// Values of %s.\nconst (", typeName(name))
	for _, v := range values {
		s.line("%s %s = %s", constName(v.Name), typeName(name), v.literal())
	}
	s.line(")\n")
}

func (a *api) writeTypes(s *source) {
	s.line("import (\n\"structs\"\n\"unsafe\"\n)\n")
	for _, name := range a.typesOf("handle") {
		if a.reg.types[name].Base == "VK_DEFINE_HANDLE" {
			writeNamed(s, name, "uintptr\n")
		} else {
			writeNamed(s, name, "uint64\n")
		}
	}
	for _, name := range a.typesOf("struct") {
		writeNamed(s, name, "struct {\n_ structs.HostLayout")
		for _, m := range a.reg.types[name].Members {
			s.line("%s %s", fieldName(m.Name), goType(m))
		}
		s.line("}\n")
	}
}

// writeLayout pairs C expressions with Go's values for them, for a test to compare.
func (a *api) writeLayout(s *source) {
	s.line("import \"unsafe\"\n\nvar generatedFacts = []fact{")
	for _, name := range slices.Sorted(maps.Keys(a.constants)) {
		s.line("is(%q, uint64(%s)),", name, constName(name))
	}
	for _, name := range slices.Sorted(maps.Keys(a.types)) {
		s.line("sizeOf[%s](%q),", typeName(name), name)
		for _, v := range a.valuesOf(name) {
			s.line("is(%q, %s),", v.Name, constName(v.Name))
		}
		for _, m := range a.reg.types[name].Members {
			s.line("member(%q, %q, unsafe.Offsetof(%s{}.%s), unsafe.Sizeof(%[3]s{}.%[4]s)),",
				name, m.Name, typeName(name), fieldName(m.Name))
		}
	}
	s.line("}")
}
