package viewer

import (
	"slices"

	"github.com/vkpick/vkpick/cmd/demo/internal/locate"
	"github.com/vkpick/vkpick/scene"
)

// A Selection is a set of items.
type Selection struct {
	// Elements lists them in the order in which they were selected.
	Elements []Element
	// Revision grows with every change.
	Revision int

	has    map[Item]bool
	groups bool // some may be groups
}

// Holds reports whether an object is selected whole, by itself or in a group.
func (s *Selection) Holds(path scene.Path, mesh *scene.Mesh) bool {
	_, grouped := s.groupOf(path)
	return grouped || s.has[Item{Path: path, Mesh: mesh, Kind: scene.KindObject}]
}

func (s *Selection) groupOf(path scene.Path) (Item, bool) {
	for ok := s.groups; ok; path, ok = path.Parent() {
		if group := (Item{Path: path, Kind: scene.KindObject}); s.has[group] {
			return group, true
		}
	}
	return Item{}, false
}

func (s *Selection) clear() { *s = Selection{Revision: s.Revision + 1} }

// add returns the elements that are new.
func (s *Selection) add(elements []Element) []Element {
	if s.has == nil {
		s.has = make(map[Item]bool, len(elements))
	}
	before := len(s.Elements)
	for _, e := range elements {
		if !s.has[e.Item] {
			s.has[e.Item], s.Elements, s.groups = true, append(s.Elements, e), s.groups || e.Mesh == nil
		}
	}
	s.Revision++
	return s.Elements[before:]
}

// remove takes out elements and the groups that they are in, and returns what was selected of those.
func (s *Selection) remove(elements []Element) (removed []Element) {
	for _, e := range elements {
		delete(s.has, e.Item)
		if group, ok := s.groupOf(e.Path); ok {
			delete(s.has, group)
		}
	}
	s.Elements = slices.DeleteFunc(s.Elements, func(e Element) bool {
		if !s.has[e.Item] {
			removed = append(removed, e)
		}
		return !s.has[e.Item]
	})
	s.Revision++
	return removed
}

func (s *Selection) bounds() (scene.Box, error) {
	all := locate.Nowhere
	for _, e := range s.Elements {
		box, err := e.bounds()
		if err != nil {
			return all, err
		}
		all = all.Union(box)
	}
	return all, nil
}
