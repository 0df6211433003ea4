package plan

import (
	"errors"
	"slices"

	"github.com/vkpick/vkpick/internal/device/gpu"
	"github.com/vkpick/vkpick/internal/device/script"
	"github.com/vkpick/vkpick/internal/model/reuse"
	"github.com/vkpick/vkpick/internal/model/spatial"
	"github.com/vkpick/vkpick/internal/model/stage"
	"github.com/vkpick/vkpick/internal/pipeline/cull"
	"github.com/vkpick/vkpick/internal/pipeline/visibility"
	"github.com/vkpick/vkpick/vk"
)

// A capture is freed after captureAge queries that have not used it.
const captureAge = 1 << 12

// A capture is the visibility buffers of a whole view, kept on the device. Once drawn it never changes.
type capture struct {
	numbering cull.Numbering
	cutSpans  map[uint64]uint32 // Culler.CutSpans of the walk that drew it
	tiles     []visibility.Buffer
	memory    []*gpu.Buffer // a buffer for each tile, and any left over from the capture that it replaced

	ready    bool   // its commands have been queued, so that any later query may read it
	frame    uint64 // if not 0, the frame that holds its commands; later queries of that frame may read it
	lastUser uint64
}

// captureSettings are all that a capture depends on, beside the scene and the lens.
type captureSettings struct {
	filter    stage.Filter
	planes    []spatial.Row
	near, far float64
}

type (
	captureKey   = reuse.Key[captureSettings]
	captureEntry = reuse.Entry[captureSettings, capture]
)

// Same implements reuse.Settings.
func (s captureSettings) Same(t captureSettings) bool {
	return s.filter == t.filter && slices.Equal(s.planes, t.planes) && s.near == t.near && s.far == t.far
}

// samePane reports whether two keys have the same viewport and filter, as successive frames of one pane do.
func samePane(k, l *captureKey) bool {
	filter := k.Settings.filter
	filter.Section = l.Settings.filter.Section
	if other := l.Settings.filter.Scope; filter.Scope != nil && other != nil { // each edit makes a new one
		filter.Scope = other
	}
	samePlace := k.Lens.Left == l.Lens.Left && k.Lens.Top == l.Lens.Top
	return samePlace && k.Lens.Viewport() == l.Lens.Viewport() && filter == l.Settings.filter
}

// Captures holds the captures of one stage. The zero value is empty. Its calls must not overlap each other, nor calls
// on the plans that use it.
type Captures struct {
	cache                reuse.Cache[captureSettings, capture]
	query, oldest, frame uint64
}

// Begin starts a query. query is its serial number in the store, oldest that of the oldest query in flight, and frame
// the frame that it is recorded in, or 0.
func (cs *Captures) Begin(query, oldest, frame uint64) {
	cs.query, cs.oldest, cs.frame = query, oldest, frame
	cs.Free(min(oldest, query-min(query, captureAge)))
}

// Free frees the captures that were last used before the query oldest, and reports whether there were any.
func (cs *Captures) Free(oldest uint64) bool {
	return cs.cache.Drop(func(e *captureEntry) bool {
		if e.Kept.lastUser >= oldest {
			return false
		}
		for _, buffer := range e.Kept.memory {
			buffer.Destroy()
		}
		return true
	})
}

// find returns a capture that the query may read, and whose IDs have at least primitiveBits for the primitive, or nil.
func (cs *Captures) find(key *captureKey, primitiveBits int) *capture {
	found := cs.cache.Find(key.Version, key.Lens, func(e *captureEntry) bool {
		c := &e.Kept
		readable := c.ready || c.frame != 0 && c.frame == cs.frame
		return readable && e.Settings.Same(key.Settings) && c.numbering.PrimitiveBits >= primitiveBits
	})
	if found != nil {
		found.lastUser = cs.query
	}
	return found
}

// add starts a capture, in the memory of the one that it replaces. Captures are large, so a pane keeps only its latest.
func (cs *Captures) add(key *captureKey) *capture {
	c, replaced := cs.cache.Add(key, func(e *captureEntry) reuse.State {
		switch {
		case e.Kept.lastUser >= cs.oldest:
			return reuse.Busy
		case !e.Kept.ready || samePane(&e.Key, key):
			return reuse.Spare
		}
		return reuse.Idle
	})
	c.lastUser = cs.query
	if replaced != nil {
		c.memory = replaced.memory
	}
	return c
}

// addTile allocates room for one more tile. While the device has none, it calls evict and tries again.
func (c *capture) addTile(g *gpu.Device, tile visibility.Buffer, evict func() bool) error {
	const usage = vk.BufferUsageStorageBufferBit | vk.BufferUsageUniformTexelBufferBit | vk.BufferUsageTransferDstBit
	i, bytes := len(c.tiles), 4*uint64(tile.PlaneWords())
	if i == len(c.memory) {
		c.memory = append(c.memory, nil)
	}
	for c.memory[i] == nil || c.memory[i].Size < bytes {
		c.memory[i].Destroy()
		buffer, err := g.NewBuffer(bytes, usage, gpu.DeviceLocal)
		c.memory[i] = buffer
		if err != nil && (!errors.Is(err, gpu.ErrNoRoom) || !evict()) {
			return err
		}
	}
	tile.Range = script.Whole(c.memory[i]).Part(0, tile.PlaneWords())
	c.tiles = append(c.tiles, tile)
	return nil
}
