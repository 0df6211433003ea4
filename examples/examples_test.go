package examples_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/vkpick/vkpick/internal/dev/gputest"
)

func TestProgramsPrintTheirOutputAndPassValidation(t *testing.T) {
	programs, _ := filepath.Glob("*/main.go")
	if len(programs) == 0 {
		t.Fatal("no programs")
	}
	for _, program := range programs {
		name := filepath.Dir(program)
		if _, err := os.Stat(filepath.Join(name, "go.mod")); err == nil {
			continue // it needs another toolchain, and "make platforms" runs it
		}
		t.Run(name, func(t *testing.T) {
			binary := filepath.Join(t.TempDir(), "example.exe")
			if out, err := exec.Command("go", "build", "-o", binary, "./"+name).CombinedOutput(); err != nil {
				t.Fatalf("%v\n%s", err, out)
			}
			want, err := os.ReadFile(filepath.Join(name, "output.txt"))
			if err != nil {
				t.Fatal(err)
			}
			if diff := cmp.Diff(string(want), gputest.RunProgram(t, binary)); diff != "" {
				t.Errorf("output (-want +got):\n%s", diff)
			}
		})
	}
}
