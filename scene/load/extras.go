package load

import (
	"cmp"
	"encoding/json"
	"slices"

	"github.com/vkpick/vkpick/scene"
	"github.com/vkpick/vkpick/scene/load/internal/draft"
)

// Extras returns the extras of the nearest glTF node that has any, at or above the end of a path, and the path of
// that node. Exporters tend to put them on a group above the meshes. The JSON is one line that is safe to print, and
// belongs to the model: only read it. It is nil if there are none.
func (m *Model) Extras(at scene.Path) (extras json.RawMessage, of scene.Path) {
	for ok := m != nil && m.extras != nil; ok; at, ok = at.Parent() {
		if _, instance := at.Instance(); !instance && m.extras[at.Node()] != nil {
			return m.extras[at.Node()], at
		}
	}
	return nil, scene.Path{}
}

// FindExtras returns the path of each occurrence of each node whose own extras give a key one of the values, in the
// order of the hierarchy. A value is the text of a string, or a number, true or false as the file writes it. It reads
// the extras of every node, so give it all the values in one call.
func (m *Model) FindExtras(key string, values ...string) (paths []scene.Path) {
	if m == nil {
		return nil
	}
	wanted := map[string]bool{}
	for _, value := range values {
		wanted[value] = true
	}
	var found []*scene.Node
	for n, extras := range m.extras {
		value, ok := scalarOf(extras, key)
		if ok && wanted[value] {
			found = append(found, n)
		}
	}
	slices.SortFunc(found, func(a, b *scene.Node) int { return cmp.Compare(a.ID(), b.ID()) })
	for _, n := range found {
		paths = append(paths, n.Paths()...)
	}
	return paths
}

// scalarOf returns a member of extras as text, if it is a string, a number or a boolean.
func scalarOf(extras json.RawMessage, key string) (text string, ok bool) {
	var members map[string]json.RawMessage
	if json.Unmarshal(extras, &members) != nil || members[key] == nil {
		return "", false
	}
	switch value := members[key]; value[0] {
	case '"':
		err := json.Unmarshal(value, &text)
		return text, err == nil
	case '{', '[', 'n':
		return "", false
	default:
		return string(value), true
	}
}

// takeIdentities makes a group of each node whose extras have a key, and reports whether there is one.
func takeIdentities(nodes []draft.Node, key string) (found bool) {
	for i := range nodes {
		if n := &nodes[i]; n.Extras != nil {
			n.Identity, _ = scalarOf(n.Extras, key)
			found = found || n.Identity != ""
		}
	}
	return found
}
