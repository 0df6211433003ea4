package geom

import (
	"iter"
	"sync"
	"sync/atomic"
)

// Recent keeps the values of the last few keys, for any number of goroutines. The zero value is empty.
type Recent[K comparable, V Dropper] struct {
	adding  sync.Mutex
	entries atomic.Pointer[[]entry[K, V]] // the oldest first
}

// A Dropper is told when it is no longer kept. It must go on working for those who hold it.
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

// Get returns the value of a key, and creates it if it is not among the most that are kept.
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
	if value = create(); len(kept) >= most {
		kept[0].value.Drop()
		kept = kept[1:]
	}
	kept = append(append([]entry[K, V](nil), kept...), entry[K, V]{key, value})
	r.entries.Store(&kept)
	return value
}

// Values yields those that are kept.
func (r *Recent[K, V]) Values() iter.Seq[V] {
	return func(yield func(V) bool) {
		for _, e := range r.list() {
			if !yield(e.value) {
				return
			}
		}
	}
}
