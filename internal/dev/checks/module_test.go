package checks

import (
	"fmt"
	"go/importer"
	"go/token"
	"go/types"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

const (
	module = "github.com/vkpick/vkpick"
	root   = "../../.."
)

func read(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(string(text), "\r\n", "\n")
}

func lines(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return r == '\n' })
}

func goList(args ...string) ([]string, error) {
	var stderr strings.Builder
	cmd := exec.Command("go", append([]string{"list"}, args...)...)
	cmd.Dir, cmd.Stderr = filepath.FromSlash(root), &stderr
	out, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("go list: %w\n%s", err, &stderr)
	}
	return lines(string(out)), nil
}

var (
	files = token.NewFileSet()
	// compiled imports packages as the go command builds them.
	compiled = importer.ForCompiler(files, "gc", func(path string) (io.ReadCloser, error) {
		archive, err := goList("-export", "-f", "{{.Export}}", path)
		if err != nil {
			return nil, err
		}
		return os.Open(archive[0])
	})
)

// publicPackages returns the packages that another module can import.
func publicPackages(t *testing.T) (packages []*types.Package) {
	t.Helper()
	paths, err := goList("-f", `{{if ne .Name "main"}}{{.ImportPath}}{{end}}`, "./...")
	if err != nil {
		t.Fatal(err)
	}
	for _, path := range paths {
		if strings.Contains(path+"/", "/internal/") {
			continue
		}
		p, err := compiled.Import(path)
		if err != nil {
			t.Fatal(err)
		}
		packages = append(packages, p)
	}
	return packages
}
