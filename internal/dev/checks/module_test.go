package checks

import (
	"errors"
	"fmt"
	"go/ast"
	"go/importer"
	"go/token"
	"go/types"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"strings"
	"testing"
)

const root = "../../.."

// today holds the module's files as they are now.
var today = os.DirFS(root)

func read(t *testing.T, tree fs.FS, name string) string {
	t.Helper()
	text, err := fs.ReadFile(tree, name)
	if err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(string(text), "\r\n", "\n")
}

func glob(t *testing.T, tree fs.FS, patterns ...string) (names []string) {
	t.Helper()
	for _, pattern := range patterns {
		matches, err := fs.Glob(tree, pattern)
		if len(matches) == 0 {
			t.Fatalf("no file matches %s: %v", pattern, err)
		}
		names = append(names, matches...)
	}
	return names
}

var (
	files    = token.NewFileSet()
	compiled = importer.ForCompiler(files, "gc", build)
)

// build compiles a package, and opens the description of what it exports.
func build(importPath string) (io.ReadCloser, error) {
	// The test cache sees only the files that this process opens, so open the folders that the compiler reads.
	const format = "{{if .DepOnly}}{{.Dir}}{{else}}{{.Dir}}\n{{.Export}}{{end}}"
	var stderr strings.Builder
	list := exec.Command("go", "list", "-deps", "-export", "-f", format, importPath)
	list.Dir = root
	list.Stderr = &stderr
	out, err := list.Output()
	if err != nil {
		return nil, fmt.Errorf("go list: %w\n%s", err, &stderr)
	}
	lines := strings.Split(strings.TrimSpace(string(out)), "\n")
	folders, export := lines[:len(lines)-1], lines[len(lines)-1]
	for _, folder := range folders {
		if _, err := os.ReadDir(folder); err != nil {
			return nil, err
		}
	}
	return os.Open(export)
}

// errOtherBinding stands for the Vulkan binding of an example that is a module of its own. The type checker
// accepts any use of a package that it could not import, and still checks the rest.
var errOtherBinding = errors.New("this module does not depend on it")

// modulePackages imports packages as the go command builds them today.
type modulePackages struct{}

func (modulePackages) Import(importPath string) (*types.Package, error) {
	if strings.HasPrefix(importPath, "github.com/vkngwrapper/") {
		name := path.Base(strings.TrimSuffix(importPath, "/v3"))
		return types.NewPackage(importPath, name), errOtherBinding
	}
	return compiled.Import(importPath)
}

// typeCheck returns the faults that the compiler finds in the files of one package.
func typeCheck(sources ...*ast.File) (faults []error) {
	checker := types.Config{Importer: modulePackages{}, FakeImportC: true, Error: func(err error) {
		ofOtherBinding := strings.Contains(err.Error(), errOtherBinding.Error())
		ofC := strings.Contains(err.Error(), "with invalid type") // C's types are not known without cgo
		if !ofOtherBinding && !ofC {
			faults = append(faults, err)
		}
	}}
	_, _ = checker.Check("program", files, sources, nil) // its faults went to Error
	return faults
}
