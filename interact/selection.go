package interact

import "github.com/vkpick/vkpick/scene"

// A Mode says how picked items change a selection.
type Mode uint8

// The modes.
const (
	Replace Mode = iota
	Add
	Remove
	Toggle
)

// A Selection is a set that picks edit, and that can be saved. The zero value is empty. Give the
// address of its Set to a highlight.
type Selection struct{ scene.Set }

// Apply edits the selection with the items that were picked. Nil is a miss. An unknown mode does nothing.
func (s *Selection) Apply(mode Mode, picked *scene.Set) {
	switch mode {
	case Replace:
		s.Set = *picked.Clone()
	case Add:
		s.AddAll(picked)
	case Remove:
		s.RemoveAll(picked)
	case Toggle:
		s.ToggleAll(picked)
	}
}
