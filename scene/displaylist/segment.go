package displaylist

import (
	"fmt"
	"slices"
)

// A Segment is an editable list of elements, at positions from 1. Get one from [Network.Segment].
// An edit that fails changes nothing.
type Segment struct {
	network *Network
	id      int
	name    string
	entries []*entry

	exists, ignored bool

	measure
	callees map[*Segment]int // with how often each is called
	callers map[*Segment]struct{}
}

// An entry is an element in a segment. Displays tie their nodes to its address, so that paths outlast edits elsewhere
// in the segment.
type entry struct {
	Element
	callee  *Segment
	deleted bool
}

// ID returns the number that calls and pick paths know the segment by.
func (s *Segment) ID() int { return s.id }

// Len returns the number of elements, which is the position of the last.
func (s *Segment) Len() int {
	s.network.mu.RLock()
	defer s.network.mu.RUnlock()
	return len(s.entries)
}

// Element returns the element at a position, if there is one.
func (s *Segment) Element(position int) (Element, bool) {
	s.network.mu.RLock()
	defer s.network.mu.RUnlock()
	if position < 1 || position > len(s.entries) {
		return Element{}, false
	}
	return s.entries[position-1].Element, true
}

// FindLabel returns the position of the first label with an id after a position, if there is one.
func (s *Segment) FindLabel(id, after int) (position int, found bool) {
	s.network.mu.RLock()
	defer s.network.mu.RUnlock()
	for i := max(after, 0); i < len(s.entries); i++ {
		if e := s.entries[i]; e.op == opLabel && e.id == id {
			return i + 1, true
		}
	}
	return 0, false
}

func (s *Segment) edit(do func() error) error {
	s.network.mu.Lock()
	defer s.network.mu.Unlock()
	if err := do(); err != nil {
		return fmt.Errorf("%s: %w", s.title(), err)
	}
	return nil
}

// Append adds elements at the end.
func (s *Segment) Append(elements ...Element) error {
	return s.edit(func() error { return s.splice(len(s.entries), 0, elements) })
}

// Insert adds elements after a position. Position 0 is before the first element.
func (s *Segment) Insert(after int, elements ...Element) error {
	return s.edit(func() error { return s.splice(after, 0, elements) })
}

// Replace overwrites as many elements as it is given, from a position on. A primitive that
// replaces one of the same name keeps its scene paths, as does a call to the same segment.
func (s *Segment) Replace(position int, elements ...Element) error {
	return s.edit(func() error { return s.splice(position-1, len(elements), elements) })
}

// Delete removes count elements, from a position on.
func (s *Segment) Delete(position, count int) error {
	return s.edit(func() error { return s.splice(position-1, count, nil) })
}

// Remove empties the segment, which then does not exist until it is edited or asked for again.
// Calls to it stay, and do nothing. Its displays show nothing, and picking from them is an error.
func (s *Segment) Remove() error {
	return s.edit(func() error {
		err := s.splice(0, len(s.entries), nil)
		s.exists = err != nil
		return err
	})
}

// splice puts elements in place of count entries, from an index on.
func (s *Segment) splice(index, count int, elements []Element) error {
	switch {
	case count == 0 && (index < 0 || index > len(s.entries)):
		return fmt.Errorf("there is no position %d among its %d elements", index, len(s.entries))
	case index < 0 || count < 0 || count > len(s.entries)-index:
		return fmt.Errorf("there are not %d elements from position %d among its %d", count, index+1, len(s.entries))
	}
	for i := range elements {
		if err := elements[i].err; err != nil {
			return fmt.Errorf("position %d: %w", index+i+1, err)
		}
	}
	old := s.entries[index : index+count]
	chain, err := s.checkEdit(old, elements)
	if err != nil {
		return err
	}
	fresh := make([]*entry, len(elements))
	for _, e := range old {
		e.deleted = true
	}
	for i, e := range elements {
		if i < count && old[i].reusableFor(&e) {
			fresh[i] = old[i]
		} else {
			fresh[i] = new(entry)
		}
		*fresh[i] = entry{Element: e}
		if e.calls() {
			fresh[i].callee = s.network.ensure(e.id)
		}
	}
	s.entries = slices.Replace(s.entries, index, index+count, fresh...)
	s.exists = true
	s.network.changed(chain, span{index, len(s.entries) - index - len(fresh)})
	return nil
}

// reusableFor reports whether the nodes that e has in displays can be edited to show next.
func (e *entry) reusableFor(next *Element) bool {
	if e.op != opPrimitive || next.op != opPrimitive {
		return e.calls() && next.calls() && e.id == next.id
	}
	return e.spec == next.spec || e.spec.Name == next.spec.Name && e.plain && next.plain
}

// SetName names the nodes of the segment's calls, as in /harbour/boat[2]. Without a name they
// have its id.
func (s *Segment) SetName(name string) { s.set(func() { s.name = name }) }

// SetPickIgnored flags the segment so that picks skip it, or undoes that. It is still drawn.
func (s *Segment) SetPickIgnored(on bool) { s.set(func() { s.ignored = on }) }

func (s *Segment) set(do func()) {
	s.network.mu.Lock()
	defer s.network.mu.Unlock()
	do()
	chain, _ := s.callChain()
	s.network.changed(chain, span{})
}
