package renderer

import (
	"image"
	"slices"
	"sync"
	"sync/atomic"
	"unsafe"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/internal/device/gpu"
	"github.com/vkpick/vkpick/internal/host/resolve"
	"github.com/vkpick/vkpick/internal/model/pick"
	"github.com/vkpick/vkpick/internal/model/spatial"
	"github.com/vkpick/vkpick/internal/model/stage"
	"github.com/vkpick/vkpick/internal/pipeline/plan"
	"github.com/vkpick/vkpick/internal/pipeline/runner"
	"github.com/vkpick/vkpick/scene"
)

const (
	// hoverTileSize is the side of the square of IDs that one query keeps: large enough for many
	// steps of a mouse, and small enough to cost about as much as a click.
	hoverTileSize = 32
	// hoverKinds is how many pairs of a view and settings are kept, as for the panes of an editor.
	hoverKinds = 4
	// hoverBytes bounds the memory of each. When it is full it starts again.
	hoverBytes = 64 << 20
	// After hoverPatience tiles in a row that have answered no other query, as under a moving
	// camera, only a view that is asked about twice gets one.
	hoverPatience = 8
)

// A hoverCache is the layer round the pipeline that serves an At with Reuse. It answers from a tile that it has
// kept, or else widens the query to a Batch of a tile's pixels, and keeps that answer.
type hoverCache struct {
	stage *stage.Stage
	gpu   *gpu.Device

	mu     sync.RWMutex
	kinds  [hoverKinds]hoverKind
	next   int
	wasted atomic.Int32 // tiles made since one last answered
}

// A hoverKind is the tiles of one version of the scene, seen in one way.
type hoverKind struct {
	hoverKey
	tiles map[uint64]*hoverTile // by tileKey
	bytes int
	asked int // how often a query has found no tile
}

// A hoverKey is all but the pixel that an answer depends on.
type hoverKey struct {
	version uint64
	lens    *spatial.Lens
	filter  Filter
	radius  float64
	rank    Rank
	naming  resolve.Naming
}

func (k *hoverKey) set(st *stage.Stage, lens *spatial.Lens, q *Query) {
	k.version, k.lens = st.Version(), lens
	k.filter, k.radius, k.rank, k.naming = q.Filter, q.Radius, q.Rank, resolve.NamingOf(q)
}

func (k *hoverKey) equal(l *hoverKey) bool {
	return k.lens != nil && k.version == l.version && (k.lens == l.lens || *k.lens == *l.lens) &&
		k.radius == l.radius && k.rank == l.rank && k.naming == l.naming && pick.SameFilter(&k.filter, &l.filter)
}

// tileAt returns the pixels that are kept together with one. With a radius, each has its own answer.
func (k *hoverKey) tileAt(pixel image.Point) image.Rectangle {
	size := hoverTileSize
	if k.radius*k.lens.Scale >= 1 {
		size = 1
	}
	corner := image.Pt(pixel.X&-size, pixel.Y&-size)
	return image.Rectangle{corner, image.Pt(min(corner.X+size, k.lens.Width), min(corner.Y+size, k.lens.Height))}
}

// tileKey packs a tile's first pixel into one word, which a map finds fastest.
func tileKey(tile image.Rectangle) uint64 {
	return uint64(uint32(tile.Min.Y))<<32 | uint64(uint32(tile.Min.X))
}

// hovers reports whether a query is a valid, visible At that asks for Reuse.
func hovers(q *Query) bool {
	return q.Reuse && q.Region.Shape == ShapeAt && !q.Through && len(q.Snap) == 0 && pick.Check(q, pick.InView) == nil
}

// recall returns the kept tile that answers a query, if there is one.
func (c *hoverCache) recall(v scene.View, q *Query) (*hoverTile, image.Point) {
	lens := stage.View(v).Lens()
	if !hovers(q) || lens == nil || c.gpu.Err() != nil {
		return nil, plan.Outside
	}
	var key hoverKey
	key.set(c.stage, lens, q)
	pixel := plan.PixelAt(lens, q.Region.Point.Vec2())
	c.mu.RLock()
	defer c.mu.RUnlock()
	kind := c.find(&key)
	if kind == nil {
		return nil, pixel
	}
	tile := kind.tiles[tileKey(key.tileAt(pixel))]
	if tile != nil && c.wasted.Load() > 0 {
		c.wasted.Store(0)
	}
	return tile, pixel
}

func (c *hoverCache) find(key *hoverKey) *hoverKind {
	for i := range c.kinds {
		if c.kinds[i].equal(key) {
			return &c.kinds[i]
		}
	}
	return nil
}

// admit notes a query that has found no tile, and reports whether to make one.
func (c *hoverCache) admit(key *hoverKey) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	for i := range c.kinds {
		if k := &c.kinds[i]; k.version < key.version || k.bytes > hoverBytes {
			*k = hoverKind{}
		}
	}
	kind := c.find(key)
	if kind == nil {
		kind, c.next = &c.kinds[c.next], (c.next+1)%hoverKinds
		*kind = hoverKind{hoverKey: *key}
	}
	kind.asked++
	if c.wasted.Load() < hoverPatience {
		c.wasted.Add(1)
		return true
	}
	return kind.asked > 1 || key.tileAt(image.Point{}).Dx() == 1
}

// store keeps a tile, unless its kind has gone since it was admitted.
func (c *hoverCache) store(key *hoverKey, tile *hoverTile) {
	c.mu.Lock()
	defer c.mu.Unlock()
	kind := c.find(key)
	if kind == nil {
		return
	}
	if kind.tiles == nil {
		kind.tiles = map[uint64]*hoverTile{}
	}
	kind.tiles[tileKey(tile.pixels)] = tile
	kind.bytes += int(unsafe.Sizeof(*tile)) + len(tile.spots)*int(unsafe.Sizeof(resolve.Spot{})) + len(tile.records)*int(unsafe.Sizeof(stage.Record{}))
}

func (c *hoverCache) clear() {
	c.mu.Lock()
	defer c.mu.Unlock()
	clear(c.kinds[:])
}

// A hoverFill is a query that fills a tile.
type hoverFill struct {
	batch  Query // the tile's pixels, row by row
	cache  *hoverCache
	key    hoverKey
	cursor image.Point
}

// widen returns the query for the tile round a pixel, or nil if keeping that tile is unlikely to pay.
func (c *hoverCache) widen(v scene.View, q *Query) *hoverFill {
	lens := stage.View(v).Lens()
	if !hovers(q) || lens == nil {
		return nil
	}
	// The version is taken before the scene is read, so an edit in between can only waste the tile.
	var key hoverKey
	key.set(c.stage, lens, q)
	cursor := plan.PixelAt(lens, q.Region.Point.Vec2())
	key.filter.Clip = slices.Clone(q.Clip)
	if cursor == plan.Outside || !c.admit(&key) {
		return nil
	}
	pixels := key.tileAt(cursor)
	centres := make([]mgl64.Vec2, 0, pixels.Dx()*pixels.Dy())
	for y := pixels.Min.Y; y < pixels.Max.Y; y++ {
		for x := pixels.Min.X; x < pixels.Max.X; x++ {
			centres = append(centres, mgl64.Vec2{(float64(x) + 0.5 + lens.Left) / lens.Scale, (float64(y) + 0.5 + lens.Top) / lens.Scale})
		}
	}
	fill := &hoverFill{*q, c, key, cursor}
	fill.batch.Region = Batch(centres).Region
	fill.batch.Limit = 0
	return fill
}

// keep stores the job's answer as a tile, and returns the result at the cursor.
func (f *hoverFill) keep(j *runner.Job) *Result {
	tile := &hoverTile{Locator: j.Locator(), pixels: f.key.tileAt(f.cursor), spots: slices.Clone(j.Answer.Spots), records: slices.Clone(j.Answer.Records)}
	tile.Planes = slices.Clone(tile.Planes)
	if !j.Borrows() {
		f.cache.store(&f.key, tile)
	}
	return tile.result(f.cursor, statsOf(j))
}

// A hoverTile is the owners of some pixels, with the snapshot that they name. It never changes.
type hoverTile struct {
	resolve.Locator
	pixels  image.Rectangle
	spots   []resolve.Spot
	records []stage.Record
}

func (t *hoverTile) item(item *resolve.Item, pixel image.Point) bool {
	at := pixel.Sub(t.pixels.Min)
	return t.Spot(item, t.records, t.spots[at.Y*t.pixels.Dx()+at.X], pixel)
}

func (t *hoverTile) hit(hit *Hit, pixel image.Point) bool {
	var item resolve.Item
	if !t.item(&item, pixel) {
		return false
	}
	hit.set(&item, &t.Locator)
	return true
}

func (t *hoverTile) result(pixel image.Point, stats Stats) *Result {
	var item resolve.Item
	if !t.item(&item, pixel) {
		return &Result{stats: stats}
	}
	return &Result{selection: resolve.One(t.Locator, &item), stats: stats}
}
