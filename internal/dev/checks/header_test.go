package checks

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// These read the few forms that vkpick.h is written in, once each run of spaces is a single one.
var (
	notDeclared   = regexp.MustCompile(`(?s:#ifdef __cplusplus.*?#endif)|#.*|//.*`)
	cDeclaration  = regexp.MustCompile(`(?:[^;{]|\{[^}]*\})+`)
	cEnum         = regexp.MustCompile(`^enum \{ (.*) \}$`)
	cConstant     = regexp.MustCompile(`^(VKPICK_\w+) = (-?\d+)$`)
	cStruct       = regexp.MustCompile(`^typedef struct \w+ \{ (size_t size;.*); \} (vkpick_\w+)$`)
	cFields       = regexp.MustCompile(`^((?:const )?\w+) (.*)$`)
	cField        = regexp.MustCompile(`^(\**)(\w+)(\[\d+\])?$`)
	cAlias        = regexp.MustCompile(`^typedef (\w+) (vkpick_\w+)$`)
	cCallback     = regexp.MustCompile(`^typedef (\w+) \(\*(vkpick_\w+)\)\((.*)\)$`)
	cFunction     = regexp.MustCompile(`^([\w ]+?[ *]+)(vkpick_\w+)\((.*)\)$`)
	parameterName = regexp.MustCompile(`(?: |(\*))\w+(,|$)`)
)

// promisesOfHeader is promisesOf for the C library. A field's line has its place, as compiled programs
// depend on that. It fails t on a name without the prefix, or a struct that does not start with its size.
func promisesOfHeader(t *testing.T, header string) (promises []string) {
	t.Helper()
	add := func(name, promise string) { promises = append(promises, "vkpick.h."+name+": "+promise) }
	match := func(form *regexp.Regexp, text string) []string {
		parts := form.FindStringSubmatch(text)
		if parts == nil {
			t.Fatalf("vkpick.h: %q is not of the form %v", text, form)
		}
		return parts
	}
	signature := func(parts []string) string {
		return "(" + parameterName.ReplaceAllString(parts[3], "$1$2") + ") " + strings.TrimSpace(parts[1])
	}
	code := strings.Join(strings.Fields(notDeclared.ReplaceAllString(header, "")), " ")
	for _, d := range cDeclaration.FindAllString(code, -1) {
		switch d = strings.TrimSpace(d); {
		case cEnum.MatchString(d):
			for constant := range strings.SplitSeq(match(cEnum, d)[1], ", ") {
				parts := match(cConstant, constant)
				add(parts[1], "const "+parts[2])
			}
		case cStruct.MatchString(d):
			s, place := match(cStruct, d), 0
			for line := range strings.SplitSeq(s[1], "; ") {
				fields := match(cFields, line)
				for field := range strings.SplitSeq(fields[2], ", ") {
					f := match(cField, field)
					add(s[2]+"."+f[2], fmt.Sprintf("field %d %s%s%s", place, fields[1], f[1], f[3]))
					place++
				}
			}
		case cAlias.MatchString(d):
			add(match(cAlias, d)[2], "type "+match(cAlias, d)[1])
		case cCallback.MatchString(d):
			add(match(cCallback, d)[2], "type func "+signature(match(cCallback, d)))
		default:
			add(match(cFunction, d)[2], "func "+signature(match(cFunction, d)))
		}
	}
	slices.Sort(promises)
	return promises
}

func TestOnlyAnIncompatibleChangeToTheHeaderLosesALine(t *testing.T) {
	const header = `enum { VKPICK_A = 0, VKPICK_B = 1 };
		typedef uint64_t vkpick_t;
		typedef void (*vkpick_f)(void *data);
		typedef struct vkpick_s { size_t size; const float *a, *b; double c[3]; } vkpick_s;
		const char *vkpick_g(vkpick_t t, const vkpick_s *s); // a comment; and more`
	for _, c := range []struct {
		before, after string
		breaks        bool
	}{
		{"B = 1", "B = 2", true},
		{"uint64_t", "uint32_t", true},
		{"void *data", "int data", true},
		{"*a, *b", "*b, *a", true},
		{"*a, *b", "*a, b", true},
		{"size;", "size; double d;", true},
		{"c[3]", "c[4]", true},
		{"vkpick_g", "vkpick_h", true},
		{"char *", "char ", true},
		{"vkpick_s *s", "vkpick_s s", true},

		{"B = 1", "B = 1, VKPICK_C = 2", false},
		{"c[3];", "c[3], d;", false},
		{"vkpick_t t, const vkpick_s *s", "vkpick_t x, const vkpick_s *y", false},
		{"a comment", "words", false},
	} {
		changed := strings.Replace(header, c.before, c.after, 1)
		if lost := lacking(promisesOfHeader(t, changed), promisesOfHeader(t, header)); len(lost) > 0 != c.breaks {
			t.Errorf("from %q to %q, the lines lost are %q", c.before, c.after, lost)
		}
	}
}
