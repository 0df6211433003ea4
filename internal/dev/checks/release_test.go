package checks

import (
	"archive/zip"
	"errors"
	"go/ast"
	"go/parser"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
)

// release returns the last release's manual, examples and C header. docs/contributing.md says how they are packed.
func release(t *testing.T) fs.FS {
	archive, err := zip.OpenReader("testdata/release.zip")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = archive.Close() })
	return archive
}

// compileExamples returns the faults in the Go programs under a tree's examples.
func compileExamples(t *testing.T, tree fs.FS) error {
	var faults []error
	for _, program := range glob(t, tree, "examples/*/main.go") {
		var sources []*ast.File
		for _, name := range glob(t, tree, path.Dir(program)+"/*.go") {
			source, err := parser.ParseFile(files, name, read(t, tree, name), 0)
			if err != nil {
				t.Fatal(err)
			}
			sources = append(sources, source)
		}
		faults = append(faults, typeCheck(sources...)...)
	}
	return errors.Join(faults...)
}

func TestTheReleasedManualStillCompiles(t *testing.T) {
	tree := release(t)
	if err := errors.Join(compileManual(t, tree), compileExamples(t, tree)); err != nil {
		t.Errorf("programs that follow the release's manual would break. The places are in testdata/release.zip:\n%v", err)
	}
}

// Neither cgo nor a binding that cannot be imported may hide a name that has gone.
func TestALostNameIsFoundInEachReleasedExample(t *testing.T) {
	released := release(t)
	call := regexp.MustCompile(`\b(renderer|pickpass)\.\w+\(`)
	for _, program := range glob(t, released, "examples/*/main.go") {
		changed := fstest.MapFS{}
		for _, name := range glob(t, released, path.Dir(program)+"/*.go") {
			text := call.ReplaceAllString(read(t, released, name), "$1.Lost(")
			changed[name] = &fstest.MapFile{Data: []byte(text)}
		}
		err := compileExamples(t, changed)
		if err == nil || !strings.Contains(err.Error(), ".Lost") {
			t.Errorf("%s: got %v", program, err)
		}
	}
}

var (
	notDeclared  = regexp.MustCompile(`(?s:#ifdef __cplusplus.*?#endif)|#.*|//.*`)
	cDeclaration = regexp.MustCompile(`(?:[^;{]|\{[^}]*\})+;`)
)

// declarations returns those of a C header, without comments and with single spaces.
func declarations(header string) (all []string) {
	for _, d := range cDeclaration.FindAllString(notDeclared.ReplaceAllString(header, ""), -1) {
		all = append(all, strings.Join(strings.Fields(d), " "))
	}
	return all
}

// lostDeclarations returns what an old header declares and a new one does not. A struct or an enum may grow at its end.
func lostDeclarations(oldHeader, newHeader string) []string {
	current := declarations(newHeader)
	return slices.DeleteFunc(declarations(oldHeader), func(old string) bool {
		start, end, hasBody := strings.Cut(old, " }")
		return slices.ContainsFunc(current, func(d string) bool {
			grown := strings.HasPrefix(d, start+" ") || strings.HasPrefix(d, start+",")
			return d == old || hasBody && grown && strings.HasSuffix(d, end)
		})
	})
}

func TestTheReleasedHeaderStillHolds(t *testing.T) {
	const header = "capi/vkpick.h"
	released := read(t, release(t), header)
	for _, d := range lostDeclarations(released, read(t, today, header)) {
		t.Errorf("programs that were built against the release need: %s", d)
	}

	for _, c := range []struct {
		before, after string
		lost          int
	}{
		{"VKPICK_WRAP_MIRROR = 2", "VKPICK_WRAP_MIRROR = 20", 1},
		{"wrap_u, wrap_v", "wrap_v, wrap_u", 1},
		{"vkpick_release(vkpick_handle", "vkpick_release(int", 1},
		{"VKPICK_WRAP_MIRROR = 2", "VKPICK_WRAP_MIRROR = 2, VKPICK_WRAP_NEW = 3", 0},
		{"wrap_u, wrap_v;", "wrap_u, wrap_v; double added;", 0},
	} {
		lost := lostDeclarations(released, strings.Replace(released, c.before, c.after, 1))
		if len(lost) != c.lost {
			t.Errorf("changing %q to %q loses %q", c.before, c.after, lost)
		}
	}
}
