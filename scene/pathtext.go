package scene

import (
	"fmt"
	"net/url"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// String returns the path as text that [Scene.Lookup] takes back, such as /truck/axle[1]/bolt#12.
//
// [n] tells later siblings of one name from the first, and unnamed ones from each other.
// #n is an instance. In a name, the bytes of / [ ] # % " \ and of all that does not print are
// written as %XX, so no name can forge a path or disturb a terminal.
func (p Path) String() string {
	s := p.step()
	if s == nil {
		return ""
	}
	text := s.appendPath(nil)
	if len(text) == 0 {
		text = append(text, '/')
	}
	if i, ok := p.Instance(); ok {
		text = strconv.AppendInt(append(text, '#'), int64(i), 10)
	}
	return string(text)
}

func (s *step) appendPath(text []byte) []byte {
	if s.parent == nil {
		return text
	}
	return s.appendName(append(s.parent.appendPath(text), '/'))
}

func (s *step) appendName(text []byte) []byte {
	for rest := s.name; rest != ""; {
		r, size := utf8.DecodeRuneInString(rest)
		if r == utf8.RuneError || !unicode.IsGraphic(r) || strings.ContainsRune(`/[]#%"\`, r) {
			for _, b := range []byte(rest[:size]) {
				text = fmt.Appendf(text, "%%%02X", b)
			}
		} else {
			text = append(text, rest[:size]...)
		}
		rest = rest[size:]
	}
	if s.ordinal > 0 || s.name == "" {
		text = append(strconv.AppendInt(append(text, '['), int64(s.ordinal), 10), ']')
	}
	return text
}

// Lookup finds the path that [Path.String] printed. Its error wraps [ErrNotFound].
func (s *Scene) Lookup(path string) (Path, error) {
	if s.root == nil {
		return Path{}, fmt.Errorf("%q: %w: %w", path, ErrNotFound, errZeroScene)
	}
	s.stage().RLock()
	defer s.stage().RUnlock()
	names, number, instanced := strings.Cut(path, "#")
	names, rooted := strings.CutPrefix(names, "/")
	if !rooted {
		return Path{}, fmt.Errorf("%q: %w: a path starts with /", path, ErrNotFound)
	}
	o := s.top()
	for name := range strings.SplitSeq(names, "/") {
		if names == "" {
			break
		}
		child := o.child(name)
		if child == nil {
			return Path{}, fmt.Errorf("%q: %w: %s has no child %q", path, ErrNotFound, o.step.path(-1), name)
		}
		o = child
	}
	if !instanced {
		return o.step.path(-1), nil
	}
	instance, err := strconv.Atoi(number)
	if err != nil || o.node.checkInstance(instance) != nil {
		return Path{}, fmt.Errorf("%q: %w: %s has no instance %q", path, ErrNotFound, o.step.path(-1), number)
	}
	return o.step.path(instance), nil
}

// child returns the child whose path component prints as text, or nil.
func (o *occurrence) child(text string) *occurrence {
	// Parse errors are ignored: malformed text fails the comparison below.
	escaped, bracketed, _ := strings.Cut(text, "[")
	name, _ := url.PathUnescape(escaped)
	ordinal, _ := strconv.ParseUint(strings.TrimSuffix(bracketed, "]"), 10, 32)
	l := o.node.scene.siblings.find(o.node, name, uint32(ordinal))
	if l == nil || l.child.withdrawn {
		return nil
	}
	child := o.children[l.inParent]
	if string(child.step.appendName(nil)) != text {
		return nil
	}
	return child
}

// top returns the occurrence of the root.
func (s *Scene) top() *occurrence { return &s.root.firstOccurrence }
