//go:build cgo && linux

package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/vkpick/vkpick/internal/dev/gputest"
)

// libraryDir holds the library that the tests build.
var libraryDir string

func TestMain(m *testing.M) {
	var err error
	if libraryDir, err = os.MkdirTemp("", "vkpick"); err != nil {
		panic(err)
	}
	defer func() { _ = os.RemoveAll(libraryDir) }()
	m.Run()
}

func output(name string, args ...string) (string, error) {
	out, err := exec.Command(name, args...).CombinedOutput()
	if err != nil {
		err = fmt.Errorf("%s: %w\n%s", name, err, out)
	}
	return string(out), err
}

func mustRun(t testing.TB, name string, args ...string) string {
	t.Helper()
	out, err := output(name, args...)
	if err != nil {
		t.Fatal(err)
	}
	return out
}

var buildLibrary = sync.OnceValues(func() (string, error) { return output("../scripts/lib.sh", "build", libraryDir) })

// library returns the file of the library, as "make lib" builds it.
func library(t testing.TB) string {
	t.Helper()
	if _, err := buildLibrary(); err != nil {
		t.Fatal(err)
	}
	return filepath.Join(libraryDir, "libvkpick.so")
}

// The commands that compile each language.
const (
	c99   = "cc -x c -std=c99 -pedantic -Wall -Wextra -Werror"
	cpp17 = "c++ -x c++ -std=c++17 -pedantic -Wall -Wextra -Werror"
)

func compile(t testing.TB, language string, args ...string) {
	t.Helper()
	words := strings.Fields(language)
	mustRun(t, words[0], append(words[1:], args...)...)
}

// program builds one that is linked to the library.
func program(t testing.TB, language string, args ...string) string {
	t.Helper()
	binary, dir := filepath.Join(t.TempDir(), "program"), filepath.Dir(library(t))
	compile(t, language, append(args, "-o", binary, "-O1", "-I.", "-L"+dir, "-Wl,-rpath,"+dir, "-lvkpick", "-lm", "-pthread")...)
	return binary
}

func TestProgramsInC(t *testing.T) {
	for _, name := range []string{"queries", "scenes", "images", "faults", "threads"} {
		t.Run(name, func(t *testing.T) { gputest.RunProgram(t, program(t, c99, "testdata/"+name+".c")) })
	}
}

func TestProgramsThatNeedNoVulkan(t *testing.T) {
	for _, drivers := range []string{"VK_DRIVER_FILES", "VK_ICD_FILENAMES"} {
		t.Setenv(drivers, filepath.Join(t.TempDir(), "none.json"))
	}
	for _, name := range []string{"world", "columns", "models", "sets", "fork"} {
		t.Run(name, func(t *testing.T) {
			binary := program(t, c99, "testdata/"+name+".c")
			t.Chdir(t.TempDir())
			mustRun(t, binary)
		})
	}
}

func TestLoadingLeavesTheHostsLimitsAndSignalsAlone(t *testing.T) {
	binary := filepath.Join(t.TempDir(), "program")
	compile(t, c99, "testdata/process.c", "-o", binary, "-ldl")
	mustRun(t, binary, library(t))
}

// The page's blocks make one program, whose main is in the first.
func TestTheManualsCPlusPlusRuns(t *testing.T) {
	source := filepath.Join(t.TempDir(), "manual.cpp")
	if err := os.WriteFile(source, []byte(strings.Join(inFile(t, "../docs/c.md", "(?s)```cpp\n(.*?)```"), "")), 0o644); err != nil {
		t.Fatal(err)
	}
	want := inFile(t, "../docs/c.md", "It prints `(.*?)`")[0] + "\n"
	if got := gputest.RunProgram(t, program(t, cpp17, source)); got != want {
		t.Errorf("it prints %q, not %q", got, want)
	}
}
