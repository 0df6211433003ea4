package residency

import (
	"math"
	"slices"
	"sync"

	"github.com/vkpick/vkpick/internal/device/script"
	"github.com/vkpick/vkpick/internal/model/geom"
	"github.com/vkpick/vkpick/internal/model/spatial"
)

// A chunk is a subtree of a set's hierarchy, cut into slices, which are cut into clusters. All its addresses
// are relative. Its layout, one texel (four words) to a line, is:
//
//	for each slice    its box's least corner, and the offset to its first cluster
//	                  the greatest corner, and how many clusters it has
//	                  the least corner of the part's box, and half the width of a line or point
//	                  the greatest corner
//	for each cluster  its box's least corner, and the offset to its data <<6 | its primitives
//	                  the greatest corner, and the position of its first primitive in the set
//	for each cluster  its data: see AppendCluster
const (
	// ClusterSize is the most primitives in a cluster, so that a word has a bit for each.
	ClusterSize = 32
	// SliceSize is the most clusters in a slice, which is what one thread culls.
	SliceSize = 16
	// SliceWords and ClusterWords are the sizes of their headers, in words.
	SliceWords   = 16
	ClusterWords = 8
)

// A Chunk is one subtree of a set's primitives on the device. It has no slices if they are all degenerate.
type Chunk struct {
	Extent
	Contents

	cutout    *cutout   // nil if the set has none
	countedIn uint64    // the last call of classify that counted its size
	set       *geom.Set // nil from when its set leaves the stage until the moved set asks for it
	subtree   spatial.Subtree
	only      spatial.Runs // nil unless it is a portion
	revision  uint64
	pattern   *pattern // nil unless the set is posed
}

// Contents holds the counts and sizes of a group of slices.
type Contents struct {
	// Slices and Clusters are totals. Fullest is the most clusters in any one slice.
	Slices, Clusters, Fullest int
	// Longest is at least the length of any primitive, and Grain about the width of a typical face.
	Longest, Grain float64
	HalfWidth      float64 // of the widest line or point, in pixels
}

// Times returns the contents of that many copies, each scaled by at most stretch.
func (c Contents) Times(copies int, stretch float64) Contents {
	return Contents{c.Slices * copies, c.Clusters * copies, c.Fullest, c.Longest * stretch, c.Grain * stretch, c.HalfWidth}
}

func (c *Contents) add(d Contents) {
	c.Grain = (c.Grain*float64(c.Clusters) + d.Grain*float64(d.Clusters)) / float64(c.Clusters+d.Clusters)
	c.Slices += d.Slices
	c.Clusters += d.Clusters
	c.Fullest = max(c.Fullest, d.Fullest)
	c.Longest = max(c.Longest, d.Longest)
	c.HalfWidth = max(c.HalfWidth, d.HalfWidth)
}

// ChunkSize returns the most primitives in a chunk.
func (s *Store) ChunkSize() int {
	// At worst a primitive has a slice and a cluster to itself, and three vertices with UVs.
	return min(s.gpu.Tuning.ChunkSize, script.RangeWords(s.gpu)/(SliceWords+ClusterWords+28))
}

// IsLight reports whether a set is one chunk, so that the device can cull it without the host.
func (s *Store) IsLight(set *geom.Set) bool {
	return set.Count <= s.ChunkSize() && set.Part.Buffer == nil
}

// Whole returns the only chunk of a set for which IsLight holds.
func (s *Store) Whole(set *geom.Set) *Chunk {
	return s.Chunk(set, spatial.Subtree{End: uint32(set.Count)})
}

// Chunk returns the chunk for a subtree of a set, which must come from Tree.AppendCut at ChunkSize.
func (s *Store) Chunk(set *geom.Set, subtree spatial.Subtree) *Chunk {
	m := s.mesh(set)
	c := m.chunks[subtree.First]
	if c != nil && c.set != nil {
		return c
	}
	var revision uint64 // only a mesh of several chunks is inherited
	if !s.IsLight(set) {
		revision = set.Clusters().Revision(subtree)
	}
	if c != nil && c.revision != revision {
		s.drop(&c.Extent)
	}
	if c == nil || c.revision != revision {
		c = &Chunk{subtree: subtree, revision: revision, cutout: m.cutout}
		m.chunks[subtree.First] = c
	}
	c.set = set.Base()
	c.pattern = s.patternOf(c.set, subtree)
	return c
}

func (c *Chunk) estimate() int {
	each := 2 * c.set.Arity
	if c.set.IsEllipsoids() && !c.set.Part.Alike() {
		each += sizeWords
	}
	return SliceWords + ClusterWords + each*c.subtree.Len()
}

// Primitives returns at least how many the chunk has.
func (c *Chunk) Primitives() int { return c.subtree.Len() }

// A division is a chunk's clusters, and how many of them each slice has.
type division struct {
	clusters []spatial.Subtree
	slices   []int
}

func (d *division) headerWords() int { return SliceWords*len(d.slices) + ClusterWords*len(d.clusters) }

// divide follows subtrees where it can. A cluster of only degenerate triangles is left out, and unless only
// is nil, so is all outside that.
func divide(tree *geom.Clusters, chunk spatial.Subtree, set *geom.Set, only spatial.Runs) (d division) {
	var parts []spatial.Subtree
	room := 0 // in the last slice
	for _, subtree := range tree.AppendCut(nil, chunk, SliceSize*ClusterSize*3/4) {
		if set.Arity == 1 && set.Part.Alike() {
			parts = subtree.AppendRuns(parts[:0], ClusterSize) // a point is too cheap for a cluster that is not full
		} else {
			parts = tree.AppendCut(parts[:0], subtree, ClusterSize)
		}
		if only != nil {
			parts = cutTo(only, parts)
		}
		if len(parts) > room { // and otherwise they share a slice with the subtree before
			room = 0
		}
		for _, part := range parts {
			if len(tree.DegenerateIn(part.First, part.End)) == part.Len() {
				continue
			}
			if room == 0 {
				d.slices = append(d.slices, 0)
				room = SliceSize
			}
			d.clusters = append(d.clusters, part)
			d.slices[len(d.slices)-1]++
			room--
		}
	}
	return d
}

func putBox(to []uint32, b *spatial.Box, first, second uint32) {
	for i := range 3 {
		to[i], to[4+i] = math.Float32bits(b.Min[i]), math.Float32bits(b.Max[i])
	}
	to[3], to[7] = first, second
}

// packing pools the scratch memory that chunks are laid out in, as their size is known only at the end.
var packing = sync.Pool{New: func() any { return new([]uint32) }}

func (c *Chunk) pack() []uint32 {
	room, _ := packing.Get().(*[]uint32)
	defer packing.Put(room)
	*room = c.layOut(*room)
	return slices.Clone(*room)
}

// packInto is pack for a chunk that has a pattern, and so a known size. The device's memory may be slow to read and to
// write out of order, so the chunk is still laid out elsewhere.
func (c *Chunk) packInto(to []uint32) {
	room, _ := packing.Get().(*[]uint32)
	defer packing.Put(room)
	*room = c.layOut(*room)
	copy(to, *room)
}

func (c *Chunk) divide() division {
	if c.pattern != nil {
		return c.pattern.of(c).division
	}
	return divide(c.set.Clusters(), c.subtree, c.set, c.only)
}

func (c *Chunk) appendCluster(words []uint32, d *division, index int) ([]uint32, Size) {
	if c.pattern != nil {
		return c.pattern.appendCluster(words, c.set, index)
	}
	var positions [ClusterSize]uint32
	cluster := d.clusters[index]
	for n := range cluster.Len() {
		positions[n] = cluster.First + uint32(n)
	}
	return AppendCluster(words, c.set, c.set.Clusters(), positions[:cluster.Len()])
}

// layOut returns the chunk's words, written over the given ones if they fit, and sets its Contents.
func (c *Chunk) layOut(words []uint32) []uint32 {
	d := c.divide()
	c.Contents = Contents{Slices: len(d.slices), Clusters: len(d.clusters), HalfWidth: c.set.HalfWidth()}
	area, covered := 0.0, 0.0 // of three sides of each cluster's box, and of the ellipsoids
	words = append(words[:0], make([]uint32, d.headerWords())...)
	header, done := SliceWords*len(d.slices), 0
	for i, count := range d.slices {
		all, first := spatial.EmptyBox(), header
		for n, cluster := range d.clusters[done : done+count] {
			offset := uint32(len(words)-header) / 4
			var measured Size
			words, measured = c.appendCluster(words, &d, done+n)
			box := measured.Box
			putBox(words[header:], &box, offset<<6|uint32(cluster.Len()), cluster.First)
			all.Join(&box)
			size := spatial.Widen(box.Max).Sub(spatial.Widen(box.Min))
			c.Longest = max(c.Longest, measured.Longest)
			area = area + size[0]*size[1] + size[1]*size[2] + size[2]*size[0]
			covered += measured.Area
			header += ClusterWords
		}
		slice := words[SliceWords*i:]
		putBox(slice, &all, uint32(first-SliceWords*i)/4, uint32(count))
		putBox(slice[8:], &c.set.Part.Box, math.Float32bits(float32(c.set.HalfWidth())), 0)
		c.Fullest = max(c.Fullest, count)
		done += count
	}
	switch {
	case c.set.IsEllipsoids():
		c.Grain = math.Sqrt(covered / float64(c.subtree.Len()))
	case c.set.Arity == 1:
		c.Longest = 0
	case c.Longest == 0: // lines without length
		c.Longest = math.SmallestNonzeroFloat32
	case c.set.Arity == 3:
		c.Grain = math.Sqrt(area / float64(c.subtree.Len()))
	}
	return words
}
