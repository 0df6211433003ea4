package vkpick_test

import (
	"errors"
	"fmt"
	"io/fs"
	"log"
	"os"
	"strings"
	"testing"

	"github.com/vkpick/vkpick"
	"github.com/vkpick/vkpick/renderer"
)

func Example() {
	model, err := vkpick.Open("testdata/card.obj")
	if err != nil {
		log.Fatal(err)
	}
	hit, ok, err := model.Pick(model.Middle())
	all, selectErr := model.Select(renderer.Rect(0, 0, 1280, 720))
	if err := errors.Join(err, selectErr, model.Close()); err != nil {
		log.Fatal(err)
	}
	fmt.Println(hit.Path, ok, all.Len())
	// Output: /card true 1
}

func TestAMissingFileIsAnError(t *testing.T) {
	if model, err := vkpick.Open("testdata/none.glb"); !errors.Is(err, fs.ErrNotExist) || model.Close() != nil {
		t.Errorf("got %v, %v", model, err)
	}
}

func TestAModelThatWasNotOpenedGivesErrors(t *testing.T) {
	for _, model := range []*vkpick.Model{nil, {}} {
		_, _, pickErr := model.Pick(model.Middle())
		if _, selectErr := model.Select(renderer.At(0, 0)); pickErr == nil || selectErr == nil {
			t.Errorf("%v: got %v and %v", model, pickErr, selectErr)
		}
	}
}

func TestTheFirstProgramOfTheREADMEHasAtMost15Lines(t *testing.T) {
	readme, err := os.ReadFile("README.md")
	_, program, _ := strings.Cut(string(readme), "```go\n")
	program, _, _ = strings.Cut(program, "```")
	if n := len(strings.FieldsFunc(program, func(r rune) bool { return r == '\n' })); err != nil || n > 15 || !strings.Contains(program, "vkpick.Open") {
		t.Errorf("it has %d lines, %v:\n%s", n, err, program)
	}
}
