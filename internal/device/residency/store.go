package residency

import (
	"maps"
	"slices"

	"github.com/vkpick/vkpick/internal/device/gpu"
	"github.com/vkpick/vkpick/internal/device/script"
	"github.com/vkpick/vkpick/internal/model/geom"
	"github.com/vkpick/vkpick/internal/model/parallel"
	"github.com/vkpick/vkpick/internal/model/stage"
)

// A Store is the part of one stage that is resident on one device.
//
// A query calls Begin, finds the blocks and chunks that it reaches, and calls Ask and Load. If it is
// then left to run, it calls Hold. When memory is short, the pages that were asked for longest ago are evicted.
type Store struct {
	gpu   *gpu.Device
	stage *stage.Stage

	geometry, objects pool
	meshes            map[*geom.Set]*mesh
	outdated          map[lineage]*mesh // of sets whose vertices have moved, for the moved sets to inherit
	portions          map[portionKey]*portion
	patterns          map[patternKey]*pattern
	cutouts           map[*geom.Cutout]*cutout
	instances         map[*stage.Instances]*Lent
	trees             map[owner]*blocks
	lastBlocks        *blocks // nil, or the one in trees that was used last: a walk asks for many blocks of each

	query           uint64 // the number of the current query
	oldest          uint64 // the oldest query that may be in flight
	missing         [waves][]content
	pending         int // about how many words are missing
	evictions       int
	classifications uint64
	retired         []retired
	retiredBuffers  []retiredBuffer
	untrimmed       bool   // some page may have lost most of its contents
	reposed         bool   // a sweep has just retired a pose of a mesh that is still in the scene
	releases        uint64 // Stage.Releases at the last sweep
	swept           int    // how many meshes and trees the last sweep kept
}

// A content is an extent that can produce its own words. Several contents may be packed concurrently.
type content interface {
	extent() *Extent
	pack() []uint32
	estimate() int // roughly how many words pack will return
}

// Blocks point at geometry, so they are packed once that has its place.
const (
	geometryWave = iota
	objectWave
	waves
)

// A retired extent is freed once the query lastUser and all before it have ended.
type retired struct {
	Extent
	lastUser uint64
}

// New returns an empty store.
func New(g *gpu.Device, st *stage.Stage) *Store {
	return &Store{
		gpu: g, stage: st,
		meshes:   map[*geom.Set]*mesh{},
		outdated: map[lineage]*mesh{},
		portions: map[portionKey]*portion{},
		patterns: map[patternKey]*pattern{},
		cutouts:  map[*geom.Cutout]*cutout{},
		trees:    map[owner]*blocks{},

		instances: map[*stage.Instances]*Lent{},
	}
}

// Begin starts a query, and returns its number. It frees what has left the scene, unless a query
// from oldest on may read it.
func (s *Store) Begin(oldest uint64) uint64 {
	// A section plane that is dragged leaves a trail of cuts, and the stage counts no release for those.
	const few = 8
	if releases := s.stage.Releases(); releases != s.releases || len(s.meshes)+len(s.trees) > 2*s.swept+few {
		s.sweep()
		s.releases = releases
		s.swept = len(s.meshes) + len(s.trees)
	}
	s.retireOldPortions()
	return s.next(oldest)
}

func (s *Store) next(oldest uint64) uint64 {
	s.oldest = oldest
	s.freeRetired()
	s.freeOldBuffers()
	s.forget()
	s.query++
	return s.query
}

// freeRetired frees the extents that no query in flight may read, and the pages that this leaves nearly empty. If
// meshes have only changed their poses, the pages wait for one more query, which is likely to fill them again.
func (s *Store) freeRetired() {
	ended := 0
	for ended < len(s.retired) && s.retired[ended].lastUser < s.oldest {
		s.retired[ended].free()
		ended++
	}
	s.retired = slices.Delete(s.retired, 0, ended)
	s.untrimmed = s.untrimmed || ended > 0
	if s.untrimmed && !s.reposed {
		s.trim()
	}
	s.reposed = false
}

// trim frees the pages that are nearly empty.
func (s *Store) trim() {
	s.untrimmed = false
	hasMeshes := len(s.meshes)+len(s.outdated) > 0
	s.geometry.trim(hasMeshes, s.discard)
	s.objects.trim(hasMeshes, s.discard)
}

// Continue says that the device has finished with what the query has asked for so far.
func (s *Store) Continue() { s.next(s.oldest) }

func (s *Store) pages(yield func(*Page) bool) {
	for _, pool := range [...]*pool{&s.geometry, &s.objects} {
		for _, page := range pool.pages {
			if !yield(page) {
				return
			}
		}
	}
}

// Hold keeps what the query has asked for from being evicted while it is in flight.
func (s *Store) Hold() {
	for page := range s.pages {
		if page.asked == s.query {
			page.held = s.query
		}
	}
}

// Evict frees a page that no query needs now, and reports whether there was one.
func (s *Store) Evict() bool {
	var stalest *Page
	for page := range s.pages {
		if page.asked < s.query && page.held < s.oldest && (stalest == nil || page.asked < stalest.asked) {
			stalest = page
		}
	}
	if stalest == nil {
		return false
	}
	stalest.destroy()
	s.geometry.pages = slices.DeleteFunc(s.geometry.pages, (*Page).evicted)
	s.objects.pages = slices.DeleteFunc(s.objects.pages, (*Page).evicted)
	s.evictions++
	return true
}

// EvictAll frees every page that no query needs now.
func (s *Store) EvictAll() {
	for more := true; more; {
		more = s.Evict()
	}
}

func (s *Store) forget() {
	s.pending = 0
	for i := range s.missing {
		clear(s.missing[i])
		s.missing[i] = s.missing[i][:0]
	}
}

func (s *Store) retire(e *Extent) { s.retired = append(s.retired, retired{*e, s.query}) }

// drop retires an extent that the current query has not used. With no query in flight its room is free at once.
func (s *Store) drop(e *Extent) {
	if s.oldest >= s.query {
		e.free()
	} else {
		s.retired = append(s.retired, retired{*e, s.query - 1})
	}
}

// sweep retires what the stage no longer uses.
func (s *Store) sweep() {
	features := s.sweepMeshes()
	s.sweepPatterns()
	s.sweepInstances()
	s.lastBlocks = nil
	maps.DeleteFunc(s.trees, func(o owner, b *blocks) bool {
		s.retireStale(b, o.tree(), o.leftStage(s.stage) || features && o.hasFeatures())
		return len(b.byNode) == 0
	})
}

// need has the next Load deliver a content, unless it is there.
func (s *Store) need(wave int, c content) {
	e := c.extent()
	if e.Page.evicted() {
		*e = Extent{}
	}
	s.pin(e.Page)
	if !e.ready && e.asked != s.query {
		e.asked = s.query
		s.missing[wave] = append(s.missing[wave], c)
		s.pending += c.estimate()
	}
}

func (s *Store) pin(page *Page) {
	if page != nil {
		page.asked = s.query
	}
}

// Ask has the next Load deliver a block and a chunk, either of which may be nil, with all that they point at.
func (s *Store) Ask(b *Block, c *Chunk) {
	if c != nil {
		// The cutout goes first, as it may need a large page, while the chunk's can be as small as what is left.
		if c.cutout != nil {
			s.need(geometryWave, c.cutout)
		}
		s.need(geometryWave, c)
	}
	if b != nil {
		s.askBlock(b)
	}
}

// Pending returns about how many words the next Load will deliver.
func (s *Store) Pending() int { return s.pending }

// A Delivery is what one Load sent.
type Delivery struct {
	Bytes   int
	staged  []*bool
	uploads []upload
}

// An upload is an extent's words on their way to a buffer.
type upload struct {
	*Extent
	buffer *gpu.Buffer
	at     uint32
	move   *move // nil unless one writes over the extent
}

// lasts reports whether later queries will find the words. The extent may have left its place since, or a frame that
// has not run yet may repeat its page's move.
func (u *upload) lasts() bool {
	return u.Page != nil && u.Page.buffer == u.buffer && u.At == u.at && (u.move == nil || u.move.copies == 1)
}

// Stage registers a ready flag for Commit to set.
func (d *Delivery) Stage(ready *bool) { d.staged = append(d.staged, ready) }

// Commit says that the script has been queued, so that later queries can count on its uploads.
// It must not overlap calls on the store.
func (d *Delivery) Commit() {
	for _, ready := range d.staged {
		*ready = true
	}
	for _, u := range d.uploads {
		u.ready = u.ready || u.lasts()
	}
	d.staged, d.uploads = nil, nil
}

// Load allocates everything that has been asked for and is not on the device. It writes the words directly to
// unified memory, and otherwise adds uploads to the script.
func (s *Store) Load(to *script.Script, d *Delivery) error {
	defer s.forget()
	for wave, pool := range [waves]*pool{&s.geometry, &s.objects} {
		// About a page is packed at a time, so that what cannot fit is found out early.
		for missing := s.missing[wave]; len(missing) > 0; {
			n := 0
			for words := 0; n < len(missing) && words < script.RangeWords(s.gpu); n++ {
				words += missing[n].estimate()
			}
			s.expect()
			if err := s.load(to, d, pool, missing[:n]); err != nil {
				return err
			}
			missing = missing[n:]
		}
	}
	for page := range s.pages {
		if page.asked == s.query {
			s.bind(to, d, page)
		}
	}
	return nil
}

// expect estimates the size of the whole scene.
func (s *Store) expect() {
	counts := &s.stage.Primitives
	s.geometry.expected = 5*counts[1]/2 + 6*counts[2] + 5*counts[3]
	s.objects.expected = RowWords * s.stage.Rows()
}

// A parcel is a content on its way to the device.
type parcel struct {
	*Extent
	size  int
	words []uint32
	late  *Chunk // if not nil, the words are packed only once they have their place, which saves keeping them
}

func (s *Store) parcelOf(c content) parcel {
	if chunk, ok := c.(*Chunk); ok && chunk.pattern != nil && s.gpu.Unified {
		return parcel{Extent: c.extent(), size: chunk.pattern.of(chunk).words, late: chunk}
	}
	words := script.Pad(c.pack(), 4)
	return parcel{Extent: c.extent(), size: len(words), words: words}
}

// writeInPlace writes a parcel to unified memory.
func (p *parcel) writeInPlace() {
	switch {
	case p.late != nil:
		p.late.packInto(p.Page.buffer.Words()[p.At:][:p.size])
	case p.size > 0:
		copy(p.Page.buffer.Words()[p.At:], p.words)
	}
}

func (s *Store) load(to *script.Script, d *Delivery, pool *pool, missing []content) error {
	parcels := make([]parcel, len(missing))
	parallel.Ranges(len(missing), 1, func(i, _ int) { parcels[i] = s.parcelOf(missing[i]) })
	if err := s.place(pool, parcels); err != nil {
		return err
	}
	if s.gpu.Unified {
		parallel.Ranges(len(parcels), 1, func(i, _ int) { parcels[i].writeInPlace() })
	}
	for _, p := range parcels {
		d.Bytes += 4 * p.size
		if p.size == 0 || s.gpu.Unified {
			p.ready = true
			continue
		}
		s.bind(to, d, p.Page)
		to.Upload(p.Page.buffer, int(p.At), p.words)
		sent := upload{Extent: p.Extent, buffer: p.Page.buffer, at: p.At}
		if p.Page.move.covers(p.Extent) {
			sent.move = p.Page.move
		}
		d.uploads = append(d.uploads, sent)
	}
	return nil
}

// place allocates the parcels that have no place yet.
func (s *Store) place(pool *pool, parcels []parcel) error {
	coming := 0
	for _, p := range parcels {
		if p.Page == nil {
			coming += p.size
		}
	}
	for _, p := range parcels {
		if p.Page != nil || p.size == 0 {
			continue
		}
		if err := s.allocate(pool, p.Extent, p.size, coming); err != nil {
			return err
		}
		s.pin(p.Page)
		coming -= p.size
	}
	return nil
}

// Destroy frees everything. No query may be in flight.
func (s *Store) Destroy() {
	s.geometry.destroy()
	s.objects.destroy()
	for _, b := range s.retiredBuffers {
		b.Destroy()
	}
	*s = Store{}
}
