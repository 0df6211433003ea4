package geom

import (
	"iter"
	"sync"
	"sync/atomic"
)

// Recent caches the values of the last few keys. It is safe for concurrent use. The zero value is empty.
type Recent[K comparable, V Dropper] struct {
	adding  sync.Mutex
	entries atomic.Pointer[[]entry[K, V]] // the oldest first
}

// A Dropper is told when a Recent evicts it. It must go on working for whoever still holds it.
type Dropper interface{ Drop() }

type entry[K comparable, V Dropper] struct {
	key   K
	value V
}

func (r *Recent[K, V]) list() []entry[K, V] {
	if entries := r.entries.Load(); entries != nil {
		return *entries
	}
	return nil
}

func (r *Recent[K, V]) find(key *K) (value V, ok bool) {
	entries := r.list()
	for i := range entries {
		if entries[i].key == *key {
			return entries[i].value, true
		}
	}
	return value, false
}

// Get returns the value of a key, calling create if it is not cached. The cache holds up to most values, and
// evicts the oldest.
func (r *Recent[K, V]) Get(key K, most int, create func() V) V {
	if value, ok := r.find(&key); ok {
		return value
	}
	r.adding.Lock()
	defer r.adding.Unlock()
	value, ok := r.find(&key)
	if ok {
		return value
	}
	kept := r.list()
	value = create()
	if len(kept) >= most {
		kept[0].value.Drop()
		kept = kept[1:]
	}
	kept = append(append([]entry[K, V](nil), kept...), entry[K, V]{key, value})
	r.entries.Store(&kept)
	return value
}

// Values yields the cached values, oldest first.
func (r *Recent[K, V]) Values() iter.Seq[V] {
	return func(yield func(V) bool) {
		for _, e := range r.list() {
			if !yield(e.value) {
				return
			}
		}
	}
}
