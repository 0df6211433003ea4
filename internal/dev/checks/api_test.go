package checks

import (
	"flag"
	"go/ast"
	"go/parser"
	"go/types"
	"os"
	"slices"
	"strings"
	"testing"
)

const apiRecord = root + "/api.txt"

var record = flag.Bool("record", false, "add what is newly exported to api.txt")

// lacking returns the lines of want that are not in got.
func lacking(got, want []string) []string {
	return slices.DeleteFunc(slices.Clone(want), func(line string) bool { return slices.Contains(got, line) })
}

func TestTheAPIIsAsRecorded(t *testing.T) {
	var api []string
	for _, p := range publicPackages(t) {
		api = append(api, promisesOf(p)...)
	}
	api = append(api, promisesOfHeader(t, read(t, root+"/capi/vkpick.h"))...)
	recorded := lines(read(t, apiRecord))
	if broken := lacking(api, recorded); len(broken) > 0 {
		t.Fatalf("these are gone or changed, which breaks programs that use them:\n%s\n"+
			"Put them back. Only a line that no release has had may be deleted from api.txt.", strings.Join(broken, "\n"))
	}
	if *record {
		if err := os.WriteFile(apiRecord, []byte(strings.Join(api, "\n")+"\n"), 0o644); err != nil {
			t.Fatal(err)
		}
	} else if added := lacking(recorded, api); len(added) > 0 {
		t.Errorf("these are new:\n%s\nIf they are to be kept for good, run 'make api'.", strings.Join(added, "\n"))
	}
}

func promisesIn(t *testing.T, source string) []string {
	t.Helper()
	file, err := parser.ParseFile(files, "p.go", "package p; "+source, 0)
	if err != nil {
		t.Fatal(err)
	}
	p, err := new(types.Config).Check("p", files, []*ast.File{file}, nil)
	if err != nil {
		t.Fatal(err)
	}
	return promisesOf(p)
}

func TestOnlyAnIncompatibleChangeLosesALine(t *testing.T) {
	for _, c := range []struct {
		before, after string
		breaks        bool
	}{
		{"func F() {}", "func f() {}", true},
		{"func F(int) {}", "func F(int64) {}", true},
		{"func F(int) {}", "func F(chan int) {}", true},
		{"func F(x int) {}", "func F(x ...int) {}", true},
		{"func F[T any]() {}", "func F[T comparable]() {}", true},
		{"const C = 1", "const C = 2", true},
		{"var V int", "const V int = 0", true},
		{"type T uint8", "type T uint16", true},
		{"type T = int", "type T int", true},
		{"type T[E any] struct{}", "type T[E comparable] struct{}", true},
		{"type T struct{ A, B int }", "type T struct{ A int }", true},
		{"type T struct{ A int }", "type T struct{ A int; b []int }", true},
		{"type T interface{ A() }", "type T interface{ A(); B() }", true},
		{"type T int; func (T) M() {}", "type T int; func (*T) M() {}", true},

		{"func F(a int, f func(b int)) {}", "func F(x int, g func(int)) {}", false},
		{"func F() int { return 0 }", "func F() (n int) { return }", false},
		{"type T struct{ A, b int }", "type T struct{ A, C int }; func (*T) M() {}", false},
	} {
		if lost := lacking(promisesIn(t, c.after), promisesIn(t, c.before)); len(lost) > 0 != c.breaks {
			t.Errorf("from %q to %q, the lines lost are %q", c.before, c.after, lost)
		}
	}
}
