// Package reuse is the policy for what queries keep of a view for later ones: when that still holds, whether it is
// worth keeping, and what it replaces. Hover's answers on the host and the captures on the device both follow it.
package reuse

import (
	"slices"

	"github.com/vkpick/vkpick/internal/model/spatial"
)

const (
	// Views is how many views are kept, as for the panes of an editor.
	Views = 4
	// After patience views in a row have been kept in vain, as under a moving camera, one is admitted only when it is
	// asked about again.
	patience = 2
)

// Settings are the fields of a query that what is kept depends on.
type Settings[S any] interface{ Same(S) bool }

// A Key names one version of the scene, seen in one way. One that is given to Admit or Add must not change afterwards.
type Key[S Settings[S]] struct {
	Version  uint64
	Lens     *spatial.Lens
	Settings S
}

func (k *Key[S]) shows(version uint64, lens *spatial.Lens) bool {
	return k.Version == version && (k.Lens == lens || *k.Lens == *lens)
}

func (k *Key[S]) equal(l *Key[S]) bool {
	return k.shows(l.Version, l.Lens) && k.Settings.Same(l.Settings)
}

// An Entry is what is kept of one view.
type Entry[S Settings[S], V any] struct {
	Key[S]
	Kept V
}

// A Cache holds the entries of one scene. The zero value is empty. Its calls must not overlap.
type Cache[S Settings[S], V any] struct {
	entries []*Entry[S, V] // the least recently used first
	wasted  int            // entries added since one last served a query
	refused []Key[S]       // the last few that Admit turned down
}

// Find returns what is kept of a version of the scene under a lens, if serves accepts the entry, or else nil. Serves
// compares the settings too, so that a query which finds what it needs has made no key.
func (c *Cache[S, V]) Find(version uint64, lens *spatial.Lens, serves func(*Entry[S, V]) bool) *V {
	last := len(c.entries) - 1
	for i := last; i >= 0; i-- {
		e := c.entries[i]
		if !e.shows(version, lens) || !serves(e) {
			continue
		}
		if i < last {
			c.entries = append(slices.Delete(c.entries, i, i+1), e)
		}
		c.wasted = 0
		return &e.Kept
	}
	return nil
}

// Peek returns what is kept under a key, or nil. That does not count as a use.
func (c *Cache[S, V]) Peek(key *Key[S]) *V {
	for _, e := range c.entries {
		if e.equal(key) {
			return &e.Kept
		}
	}
	return nil
}

// Admit reports whether a query that has found nothing should do extra work, for later ones to reuse.
func (c *Cache[S, V]) Admit(key *Key[S]) bool {
	if c.wasted < patience || c.Peek(key) != nil {
		return true
	}
	for i := range c.refused {
		if c.refused[i].equal(key) {
			return true
		}
	}
	if len(c.refused) == Views {
		c.refused = slices.Delete(c.refused, 0, 1)
	}
	c.refused = append(c.refused, *key)
	return false
}

// A State says whether an entry may be replaced.
type State uint8

// The states.
const (
	Idle  State = iota // it may, if it is outdated or the cache is full
	Busy               // it may not, even if the cache then grows past Views
	Spare              // it should, as it is unlikely to serve again
)

// Add returns a new, empty entry, and the one that this replaces or nil. If stateOf is nil, all are Idle.
func (c *Cache[S, V]) Add(key *Key[S], stateOf func(*Entry[S, V]) State) (added, replaced *V) {
	if i := c.toReplace(key, stateOf); i >= 0 {
		replaced = &c.entries[i].Kept
		c.entries = slices.Delete(c.entries, i, i+1)
	}
	e := &Entry[S, V]{Key: *key}
	c.entries = append(c.entries, e)
	c.wasted++
	return &e.Kept, replaced
}

// toReplace returns the index of an entry that is outdated or spare, or in a full cache that of the least recently
// used, or else -1.
func (c *Cache[S, V]) toReplace(key *Key[S], stateOf func(*Entry[S, V]) State) int {
	stalest := -1
	for i, e := range c.entries {
		state := Idle
		if stateOf != nil {
			state = stateOf(e)
		}
		switch {
		case state == Busy:
		case state == Spare || e.Version < key.Version:
			return i
		case stalest < 0 && len(c.entries) >= Views:
			stalest = i
		}
	}
	return stalest
}

// Drop drops the entries for which unwanted returns true, and reports whether there were any.
func (c *Cache[S, V]) Drop(unwanted func(*Entry[S, V]) bool) bool {
	before := len(c.entries)
	c.entries = slices.DeleteFunc(c.entries, unwanted)
	return len(c.entries) < before
}
