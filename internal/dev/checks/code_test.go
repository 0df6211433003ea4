package checks

import (
	"errors"
	"fmt"
	"go/parser"
	"io/fs"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// given declares the imports and variables that a block may use without showing them.
const given = "internal/dev/checks/testdata/given.go"

var (
	wholeFile   = regexp.MustCompile(`(?m)^package \w+$`)
	declaration = regexp.MustCompile(`(?m)^func `)
	unused      = regexp.MustCompile(`imported and not used$|declared and not used`)
)

// compile puts a block through the compiler's type checker. It is a whole file, or declarations,
// or statements of a function that returns an error. Only a whole file must use all it declares.
func compile(t *testing.T, tree fs.FS, name string, b block) error {
	source := fmt.Sprintf("//line %s:%d\n%s", name, b.line, b.code)
	whole := wholeFile.MatchString(b.code)
	if !whole && !declaration.MatchString(b.code) {
		source = "func _() error {\n" + source + "return nil\n}"
	}
	if !whole {
		source = read(t, tree, given) + source
	}
	file, err := parser.ParseFile(files, "given.go", source, 0)
	if err != nil {
		return err
	}
	faults := typeCheck(file)
	if !whole {
		faults = slices.DeleteFunc(faults, func(err error) bool { return unused.MatchString(err.Error()) })
	}
	return errors.Join(faults...)
}

// excerpted reports whether code stands word for word in an example, which is compiled as a whole.
func excerpted(t *testing.T, tree fs.FS, code string) bool {
	return slices.ContainsFunc(glob(t, tree, "examples/*/*.go"), func(name string) bool {
		return strings.Contains(read(t, tree, name), code)
	})
}

// compileManual returns the faults in the Go blocks of a tree's manual.
func compileManual(t *testing.T, tree fs.FS) error {
	var outcomes []error
	for _, p := range manual(t, tree) {
		for _, b := range p.blocks {
			if b.language == "go" && !excerpted(t, tree, b.code) {
				outcomes = append(outcomes, compile(t, tree, p.path, b))
			}
		}
	}
	if len(outcomes) == 0 {
		t.Fatal("no block was found")
	}
	return errors.Join(outcomes...)
}

func TestGoCodeInTheManualCompiles(t *testing.T) {
	if err := compileManual(t, today); err != nil {
		t.Errorf("%v\n(%s declares what a block may take as given)", err, given)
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
		err := compile(t, today, "any.md", block{code: code + "\n", line: 7})
		if err == nil || !strings.Contains(err.Error(), says) {
			t.Errorf("for %q the error is %v, and should say %s", code, err, says)
		}
	}
}
