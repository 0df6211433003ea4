// Package dracotest runs Draco's own tools for tests.
package dracotest

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// Convert gives a tool a file, and returns the file that the tool writes and what it prints. The
// names' extensions choose the formats. A missing tool skips the test, except in CI.
func Convert(t testing.TB, tool, from, to string, input []byte, flags ...string) (output []byte, printed string) {
	t.Helper()
	if _, err := exec.LookPath(tool); err != nil && os.Getenv("CI") == "" {
		t.Skip(err)
	}
	folder := t.TempDir()
	from, to = filepath.Join(folder, from), filepath.Join(folder, to)
	if err := os.WriteFile(from, input, 0o600); err != nil {
		t.Fatal(err)
	}
	log, err := exec.Command(tool, append([]string{"-i", from, "-o", to}, flags...)...).CombinedOutput()
	if err == nil {
		output, err = os.ReadFile(to)
	}
	if err != nil {
		t.Fatalf("%s %q: %v\n%s", tool, flags, err, log)
	}
	return output, string(log)
}
