package interact_test

import (
	"fmt"
	"log"
	"os"
	"slices"
	"time"

	"github.com/vkpick/vkpick/interact"
	"github.com/vkpick/vkpick/scene"
)

// A click selects, and the selection is saved. An editor would answer the questions with a renderer.
func Example() {
	s := scene.New()
	cup, err := s.Add(scene.Spec{Name: "cup"})
	if err != nil {
		log.Fatal(err)
	}
	var pointer interact.Pointer[hit]
	pointer.Move(40, 30)
	pointer.Press(interact.Left, interact.Modifiers{}, time.Now())
	pointer.Release(interact.Left)

	for _, q := range pointer.Questions() {
		q.Answer(slices.Values([]hit{{cup.Paths()[0]}}))
	}
	var selection interact.Selection
	for e := range pointer.Events() {
		if fmt.Println(e.Kind, e.Hit.Item()); e.Kind == interact.Click {
			selection.Apply(e.Mode(), scene.SetOf(e.Hit.Item()))
		}
	}
	if err := selection.Save(os.Stdout); err != nil {
		log.Fatal(err)
	}
	// Output:
	// Enter /cup
	// Click /cup
	// Hover /cup
	// {"format":"vkpick selection","version":1,"items":[{"path":"/cup"}]}
}
