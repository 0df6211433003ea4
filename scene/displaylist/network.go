package displaylist

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/vkpick/vkpick/scene"
)

// The limits of a network that sets none.
const (
	DefaultMaxDepth    = 1 << 10
	DefaultMaxExpanded = 1 << 23
)

// ErrNoSegment is the error of showing a segment that does not exist. A cycle wraps
// [scene.ErrCycle], and a network past its limits [scene.ErrTooLarge].
var ErrNoSegment = errors.New("there is no such segment")

// A Network is a set of segments. The zero value is empty and ready to use.
type Network struct {
	// MaxDepth bounds the rows of a pick path, and MaxExpanded the elements that a traversal
	// of any segment would meet if it took every call. Set them first; zero is the default.
	MaxDepth, MaxExpanded int

	mu       sync.RWMutex // guards the segments and the displays
	segments map[int]*Segment
	displays []*Display
}

// Segment returns the segment with an id, and makes it, empty, if it does not exist.
func (n *Network) Segment(id int) *Segment {
	n.mu.Lock()
	defer n.mu.Unlock()
	s := n.ensure(id)
	s.exists = true
	return s
}

// ensure returns the Segment with an id. It makes one if need be, as a segment may be called before it exists.
func (n *Network) ensure(id int) *Segment {
	if n.segments == nil {
		n.segments = map[int]*Segment{}
	}
	s := n.segments[id]
	if s == nil {
		s = &Segment{network: n, id: id, measure: measure{depth: 1}}
		n.segments[id] = s
	}
	return s
}

// A measure is the number of elements and the depth that a segment would expand to if every call were taken.
type measure struct{ size, depth int }

// callChain lists s and all that call it, each before its callers. Via leads from each of them
// back to s.
func (s *Segment) callChain() (chain []*Segment, via map[*Segment]*Segment) {
	via = map[*Segment]*Segment{}
	var climb func(at, from *Segment)
	climb = func(at, from *Segment) {
		if _, seen := via[at]; !seen {
			via[at] = from
			for caller := range at.callers {
				climb(caller, at)
			}
			chain = append(chain, at)
		}
	}
	climb(s, nil)
	slices.Reverse(chain)
	return chain, via
}

// checkEdit updates the call graph and the measures for an edit of s that is about to be made, and returns the
// segments whose expansion changes. If the edit would make a cycle or pass a limit, it changes nothing.
func (s *Segment) checkEdit(removed []*entry, added []Element) ([]*Segment, error) {
	chain, via := s.callChain()
	calls := map[*Segment]int{}
	for _, e := range removed {
		if e.calls() {
			calls[e.callee]--
		}
	}
	for i := range added {
		if added[i].calls() {
			callee := s.network.ensure(added[i].id)
			if _, above := via[callee]; above {
				return nil, s.cycle(callee, via)
			}
			calls[callee]++
		}
	}
	next := measure{s.size + len(added) - len(removed), s.depth}
	for callee, count := range calls {
		next.size += count * callee.size
	}
	s.count(calls, 1)
	next.depth = s.depthAfter(calls)
	if err := remeasure(chain, next); err != nil {
		s.count(calls, -1)
		return nil, err
	}
	return chain, nil
}

func (s *Segment) cycle(callee *Segment, via map[*Segment]*Segment) error {
	names := []string{s.title()}
	for at := callee; at != nil; at = via[at] {
		names = append(names, at.title())
	}
	return fmt.Errorf("%w: %s", scene.ErrCycle, strings.Join(names, " calls "))
}

// count adds calls, times sign, to the graph of who calls whom.
func (s *Segment) count(calls map[*Segment]int, sign int) {
	for callee, count := range calls {
		if s.callees == nil {
			s.callees = map[*Segment]int{}
		}
		if callee.callers == nil {
			callee.callers = map[*Segment]struct{}{}
		}
		s.callees[callee] += sign * count
		callee.callers[s] = struct{}{}
		if s.callees[callee] == 0 {
			delete(s.callees, callee)
			delete(callee.callers, s)
		}
	}
}

// depthAfter returns the depth of s once calls have been counted. It scans all the callees only if one was removed.
func (s *Segment) depthAfter(calls map[*Segment]int) int {
	depth := s.depth
	for callee := range calls {
		if s.callees[callee] == 0 {
			return s.depthOver(nil)
		}
		depth = max(depth, 1+callee.depth)
	}
	return depth
}

func (s *Segment) depthOver(next map[*Segment]measure) int {
	depth := 1
	for callee := range s.callees {
		depth = max(depth, 1+cmp.Or(next[callee].depth, callee.depth))
	}
	return depth
}

// remeasure gives the first segment of a call chain a new measure, and updates its callers. It changes nothing if one
// would pass a limit.
func remeasure(chain []*Segment, first measure) error {
	n := chain[0].network
	shallower := first.depth < chain[0].depth
	maxDepth := min(cmp.Or(n.MaxDepth, DefaultMaxDepth), scene.MaxDepth-1)
	maxSize := min(cmp.Or(n.MaxExpanded, DefaultMaxExpanded), 1<<31-1)
	next := map[*Segment]measure{chain[0]: first}
	for _, s := range chain {
		m := next[s]
		if shallower {
			m.depth = s.depthOver(next)
			next[s] = m
		}
		switch {
		case m.size > maxSize:
			return fmt.Errorf("%w: %s would expand past MaxExpanded, %d elements", scene.ErrTooLarge, s.title(), maxSize)
		case m.depth > maxDepth:
			return fmt.Errorf("%w: %s would nest past MaxDepth, %d levels", scene.ErrTooLarge, s.title(), maxDepth)
		}
		for caller := range s.callers {
			above := cmp.Or(next[caller], caller.measure)
			next[caller] = measure{above.size + caller.callees[s]*(m.size-s.size), max(above.depth, 1+m.depth)}
		}
	}
	for s, m := range next {
		s.measure = m
	}
	return nil
}

// title names the segment in an error.
func (s *Segment) title() string {
	if s.name == "" {
		return "segment " + strconv.Itoa(s.id)
	}
	return fmt.Sprintf("segment %d %q", s.id, s.name)
}

// A span is the edited range of a segment: all but its first head and last tail entries.
type span struct{ head, tail int }

// changed tells the displays that an edit of the first segment of a call chain has touched a span.
func (n *Network) changed(chain []*Segment, touched span) {
	for _, d := range n.displays {
		if slices.Contains(chain, d.top.segment) {
			d.changed()
		}
		if len(d.callsOf[chain[0]]) == 0 {
			continue
		}
		joined := touched
		if earlier, ok := d.edits[chain[0]]; ok {
			joined = span{min(earlier.head, touched.head), min(earlier.tail, touched.tail)}
		}
		d.edits[chain[0]] = joined
	}
}
