package checks

import (
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/types"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// given declares the imports and variables that a block may use without showing them.
const given = "testdata/given.go"

var (
	wholeFile   = regexp.MustCompile(`(?m)^package \w+$`)
	declaration = regexp.MustCompile(`(?m)^func `)
)

// compile puts a block through the compiler's type checker. It is a whole file, or declarations,
// or statements of a function that returns an error. Only a whole file must use all it declares.
func compile(t *testing.T, path string, b block) error {
	source, whole := fmt.Sprintf("//line %s:%d\n%s", path, b.line, b.code), wholeFile.MatchString(b.code)
	if !whole && !declaration.MatchString(b.code) {
		source = "func _() error {\n" + source + "return nil\n}"
	}
	if !whole {
		source = read(t, given) + source
	}
	file, err := parser.ParseFile(files, "", source, 0)
	if err != nil {
		return err
	}
	var faults []error
	checker := types.Config{Importer: compiled, Error: func(err error) {
		if whole || !strings.HasSuffix(err.Error(), "imported and not used") && !strings.Contains(err.Error(), "declared and not used") {
			faults = append(faults, err)
		}
	}}
	_, _ = checker.Check("block", files, []*ast.File{file}, nil) // its faults went to Error
	return errors.Join(faults...)
}

// excerpted reports whether code stands word for word in an example, whose test builds it.
func excerpted(t *testing.T, code string) bool {
	return slices.ContainsFunc(glob(t, "examples/*/*.go"), func(path string) bool { return strings.Contains(read(t, path), code) })
}

func TestGoCodeInTheManualCompiles(t *testing.T) {
	checked := 0
	for _, p := range manual(t) {
		for _, b := range p.blocks {
			if b.language != "go" || excerpted(t, b.code) {
				continue
			}
			checked++
			if err := compile(t, p.path, b); err != nil {
				t.Errorf("%v\n(internal/dev/checks/%s declares what a block may take as given)", err, given)
			}
		}
	}
	if checked == 0 {
		t.Error("no block was found")
	}
}

func TestFaultsInBlocksAreFound(t *testing.T) {
	for code, says := range map[string]string{
		"hit, err := r.Pick(view, renderer.At(x, y))": "any.md:7: assignment mismatch",
		"r.Click()":                    "r.Click undefined",
		"if x {":                       "expected",
		"func f() int { return view }": "cannot use view",
		"package main\nfunc main() { r.Close() }":      "undefined: r",
		"package main\nimport \"fmt\"\nfunc main() {}": "not used",
	} {
		if err := compile(t, "any.md", block{code: code + "\n", line: 7}); err == nil || !strings.Contains(err.Error(), says) {
			t.Errorf("for %q the error is %v, and should say %s", code, err, says)
		}
	}
}
