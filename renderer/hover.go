package renderer

import (
	"image"
	"slices"
	"sync"
	"unsafe"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/internal/device/gpu"
	"github.com/vkpick/vkpick/internal/host/resolve"
	"github.com/vkpick/vkpick/internal/model/pick"
	"github.com/vkpick/vkpick/internal/model/reuse"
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
	// hoverBytes bounds the memory of each view's tiles. When that is full, the view starts again.
	hoverBytes = 64 << 20
)

// A hoverCache is the layer round the pipeline that serves an At with Reuse. It answers from a tile that it has
// kept, or else widens the query to a Batch of a tile's pixels, and keeps that answer.
type hoverCache struct {
	stage *stage.Stage
	gpu   *gpu.Device

	mu    sync.Mutex // guards views, and all that they keep
	views reuse.Cache[hoverSettings, hoverView]
}

// A hoverView is the tiles of one version of the scene, seen in one way.
type hoverView struct {
	tiles map[uint64]*hoverTile // by tileKey
	bytes int
}

// hoverSettings are all that an answer depends on, beside the scene, the lens and the pixel.
type hoverSettings struct {
	filter Filter
	radius float64
	rank   Rank
	naming resolve.Naming
}

type (
	hoverKey   = reuse.Key[hoverSettings]
	hoverEntry = reuse.Entry[hoverSettings, hoverView]
)

// Same implements reuse.Settings.
func (s hoverSettings) Same(t hoverSettings) bool {
	return s.are(&t.filter, t.radius, t.rank, t.naming)
}

func (s *hoverSettings) are(filter *Filter, radius float64, rank Rank, naming resolve.Naming) bool {
	return s.radius == radius && s.rank == rank && s.naming == naming && pick.SameFilter(&s.filter, filter)
}

// tileAt returns the pixels that are kept together with one. With a radius, each has its own answer.
func tileAt(pixel image.Point, lens *spatial.Lens, radius float64) image.Rectangle {
	size := hoverTileSize
	if radius*lens.Scale >= 1 {
		size = 1
	}
	corner := image.Pt(pixel.X&-size, pixel.Y&-size)
	return image.Rectangle{corner, image.Pt(min(corner.X+size, lens.Width), min(corner.Y+size, lens.Height))}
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
	pixel := plan.PixelAt(lens, q.Region.Point.Vec2())
	wanted := tileKey(tileAt(pixel, lens, q.Radius))
	var tile *hoverTile
	c.mu.Lock()
	defer c.mu.Unlock()
	c.views.Find(c.stage.Version(), lens, func(e *hoverEntry) bool {
		if e.Settings.are(&q.Filter, q.Radius, q.Rank, resolve.NamingOf(q)) {
			tile = e.Kept.tiles[wanted]
		}
		return tile != nil
	})
	return tile, pixel
}

// viewFor returns where to keep a tile, or nil if that is unlikely to pay. One of a single pixel costs nothing extra.
func (c *hoverCache) viewFor(key *hoverKey, tile image.Rectangle) *hoverView {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.views.Drop(func(e *hoverEntry) bool { return e.Version < key.Version || e.Kept.bytes > hoverBytes })
	if view := c.views.Peek(key); view != nil {
		return view
	}
	if tile.Size() != image.Pt(1, 1) && !c.views.Admit(key) {
		return nil
	}
	view, _ := c.views.Add(key, nil)
	view.tiles = map[uint64]*hoverTile{}
	return view
}

// store adds a tile to a view, which the cache may have dropped meanwhile.
func (c *hoverCache) store(view *hoverView, tile *hoverTile) {
	c.mu.Lock()
	defer c.mu.Unlock()
	view.tiles[tileKey(tile.pixels)] = tile
	view.bytes += tile.bytes()
}

func (c *hoverCache) clear() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.views = reuse.Cache[hoverSettings, hoverView]{}
}

// A hoverFill is a query that fills a tile.
type hoverFill struct {
	batch  Query // the tile's pixels, row by row
	cache  *hoverCache
	view   *hoverView
	pixels image.Rectangle
	cursor image.Point
}

// widen returns the query for the tile round a pixel, or nil if keeping that tile is unlikely to pay.
func (c *hoverCache) widen(v scene.View, q *Query) *hoverFill {
	lens := stage.View(v).Lens()
	if !hovers(q) || lens == nil {
		return nil
	}
	cursor := plan.PixelAt(lens, q.Region.Point.Vec2())
	if cursor == plan.Outside {
		return nil
	}
	// The version is taken before the scene is read, so an edit in between can only waste the tile.
	key := hoverKey{Version: c.stage.Version(), Lens: lens}
	key.Settings = hoverSettings{q.Filter, q.Radius, q.Rank, resolve.NamingOf(q)}
	key.Settings.filter.Clip = slices.Clone(q.Clip)
	pixels := tileAt(cursor, lens, q.Radius)
	view := c.viewFor(&key, pixels)
	if view == nil {
		return nil
	}
	fill := &hoverFill{*q, c, view, pixels, cursor}
	fill.batch.Region = Batch(centresOf(pixels, lens)).Region
	fill.batch.Limit = 0
	return fill
}

// centresOf returns the centres of some pixels, row by row, in window coordinates.
func centresOf(pixels image.Rectangle, lens *spatial.Lens) []mgl64.Vec2 {
	centres := make([]mgl64.Vec2, 0, pixels.Dx()*pixels.Dy())
	for y := pixels.Min.Y; y < pixels.Max.Y; y++ {
		row := (float64(y) + 0.5 + lens.Top) / lens.Scale
		for x := pixels.Min.X; x < pixels.Max.X; x++ {
			centres = append(centres, mgl64.Vec2{(float64(x) + 0.5 + lens.Left) / lens.Scale, row})
		}
	}
	return centres
}

// keep stores the job's answer as a tile, and returns the result at the cursor.
func (f *hoverFill) keep(j *runner.Job) *Result {
	tile := &hoverTile{
		Locator: j.Locator(),
		pixels:  f.pixels,
		spots:   slices.Clone(j.Answer.Spots),
		records: slices.Clone(j.Answer.Records),
	}
	tile.Planes = slices.Clone(tile.Planes)
	if !j.Borrows() {
		f.cache.store(f.view, tile)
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

func (t *hoverTile) bytes() int {
	spots := len(t.spots) * int(unsafe.Sizeof(resolve.Spot{}))
	records := len(t.records) * int(unsafe.Sizeof(stage.Record{}))
	return int(unsafe.Sizeof(*t)) + spots + records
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
