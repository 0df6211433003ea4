package plan

import (
	"errors"
	"slices"

	"github.com/vkpick/vkpick/internal/device/gpu"
	"github.com/vkpick/vkpick/internal/device/script"
	"github.com/vkpick/vkpick/internal/model/spatial"
	"github.com/vkpick/vkpick/internal/model/stage"
	"github.com/vkpick/vkpick/internal/pipeline/cull"
	"github.com/vkpick/vkpick/internal/pipeline/visibility"
	"github.com/vkpick/vkpick/vk"
)

const (
	// idleCaptures is how many unused captures are kept, as for the panes of an editor. Each is freed after captureAge
	// queries that have not used it.
	idleCaptures, captureAge = 4, 1 << 12
	// After maxWastedCaptures captures in a row that no later query has read, as under a moving camera, a region gets
	// one only if its view is asked about twice.
	maxWastedCaptures = 2
)

// A capture is the visibility buffers of a whole view, kept on the device. Once drawn it never changes.
type capture struct {
	captureKey
	numbering cull.Numbering
	cutSpans  map[uint64]uint32 // Culler.CutSpans of the walk that drew it
	tiles     []visibility.Buffer
	memory    []*gpu.Buffer // a buffer for each tile, and any left over from the capture that it replaced

	ready    bool   // its commands have been queued, so that any later query may read it
	frame    uint64 // if not 0, the frame that holds its commands; later queries of that frame may read it
	lastUser uint64
}

// A captureKey is all that a capture depends on.
type captureKey struct {
	version   uint64
	lens      *spatial.Lens
	filter    stage.Filter
	planes    []spatial.Row
	near, far float64
}

func (k *captureKey) equal(l *captureKey) bool {
	return k.version == l.version && k.samePane(l) && k.filter == l.filter && *k.lens == *l.lens && slices.Equal(k.planes, l.planes) && k.near == l.near && k.far == l.far
}

// samePane reports whether two keys have the same viewport and filter, as successive frames of one pane do.
func (k *captureKey) samePane(l *captureKey) bool {
	filter := k.filter
	filter.Section = l.filter.Section
	return k.lens != nil && filter == l.filter && k.lens.Viewport() == l.lens.Viewport() && k.lens.Left == l.lens.Left && k.lens.Top == l.lens.Top
}

// Captures holds the captures of one stage. The zero value is empty. Its calls must not overlap each other, nor calls
// on the plans that use it.
type Captures struct {
	all                  []*capture // the oldest first
	query, oldest, frame uint64
	wasted               int        // captures made since one was last reused
	refused              captureKey // the last key that admit turned down
}

// Begin starts a query. query is its serial number in the store, oldest that of the oldest query in flight, and frame
// the frame that it is recorded in, or 0.
func (cs *Captures) Begin(query, oldest, frame uint64) {
	cs.query, cs.oldest, cs.frame = query, oldest, frame
	cs.Free(min(oldest, query-min(query, captureAge)))
}

// Free frees the captures that were last used before the query oldest, and reports whether there were any.
func (cs *Captures) Free(oldest uint64) bool {
	before := len(cs.all)
	cs.all = slices.DeleteFunc(cs.all, func(c *capture) bool {
		for i := 0; i < len(c.memory) && c.lastUser < oldest; i++ {
			c.memory[i].Destroy()
		}
		return c.lastUser < oldest
	})
	return len(cs.all) < before
}

// find returns a capture that the query may read, and whose IDs have at least primitiveBits for the primitive, or nil.
func (cs *Captures) find(key *captureKey, primitiveBits int) *capture {
	for _, c := range cs.all {
		if (c.ready || c.frame != 0 && c.frame == cs.frame) && c.equal(key) && c.numbering.PrimitiveBits >= primitiveBits {
			c.lastUser, cs.wasted = cs.query, 0
			return c
		}
	}
	return nil
}

// admit reports whether a region that has found no capture should make one.
func (cs *Captures) admit(key *captureKey) bool {
	if cs.wasted < maxWastedCaptures || cs.refused.equal(key) {
		return true
	}
	cs.refused = *key
	return false
}

// add starts a capture. It takes over the memory of an idle one that is stale, or one too many.
func (cs *Captures) add(key *captureKey) *capture {
	c := &capture{captureKey: *key, lastUser: cs.query}
	idle := func(old *capture) bool { return old.lastUser < cs.oldest }
	i := slices.IndexFunc(cs.all, func(old *capture) bool {
		return idle(old) && (!old.ready || old.version != key.version || old.samePane(key))
	})
	if i < 0 && len(cs.all) >= idleCaptures {
		i = slices.IndexFunc(cs.all, idle)
	}
	if i >= 0 {
		c.memory = cs.all[i].memory
		cs.all = slices.Delete(cs.all, i, i+1)
	}
	cs.all, cs.wasted = append(cs.all, c), cs.wasted+1
	return c
}

// addTile allocates room for one more tile. While the device has none, it calls evict and tries again.
func (c *capture) addTile(g *gpu.Device, tile visibility.Buffer, evict func() bool) (err error) {
	const usage = vk.BufferUsageStorageBufferBit | vk.BufferUsageUniformTexelBufferBit | vk.BufferUsageTransferDstBit
	i, words := len(c.tiles), tile.PlaneWords()
	if i == len(c.memory) {
		c.memory = append(c.memory, nil)
	}
	for m := &c.memory[i]; *m == nil || (*m).Size < 4*uint64(words); {
		(*m).Destroy()
		if *m, err = g.NewBuffer(4*uint64(words), usage, gpu.DeviceLocal); err != nil && (!errors.Is(err, gpu.ErrNoRoom) || !evict()) {
			return err
		}
	}
	tile.Range = script.Whole(c.memory[i]).Part(0, words)
	c.tiles = append(c.tiles, tile)
	return nil
}
