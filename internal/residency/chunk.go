package residency

import (
	"math"
	"sync"

	"github.com/vkpick/vkpick/internal/geom"
	"github.com/vkpick/vkpick/internal/script"
	"github.com/vkpick/vkpick/internal/spatial"
)

// A chunk is a subtree of a set's hierarchy, cut into slices and those into clusters. It holds no
// address but relative ones. In fours of words, it is:
//
//	for each slice    its box's least corner, and the way to its first cluster
//	                  the greatest corner, and how many clusters it has
//	                  the least corner of the part's box, and half the width of a line or point
//	                  the greatest corner
//	for each cluster  its box's least corner, and the way to its data <<6 | its primitives
//	                  the greatest corner, and the position of its first primitive in the set
//	for each cluster  its data: see AppendCluster
const (
	// ClusterSize is the most primitives in a cluster, so that a word has a bit for each.
	ClusterSize = 32
	// SliceSize is the most clusters in a slice, which is what one thread culls.
	SliceSize = 16
	// SliceWords is the size of a slice.
	SliceWords   = 16
	clusterWords = 8
)

// A Chunk is some of a set's primitives on the device. It may have no slices.
type Chunk struct {
	Extent
	Contents

	cutout   *cutout // nil if the set has none
	enrolled uint64  // the last enrolment that counted it
	set      *geom.Set
	subtree  spatial.Subtree
}

// Contents measures some slices.
type Contents struct {
	// Slices and Clusters count them, and Fullest the clusters of the fullest slice.
	Slices, Clusters, Fullest int
	// Longest is at least the length of any primitive, and Grain about the width of a typical face.
	Longest, Grain float64
	HalfWidth      float64 // of the widest line or point, in pixels
}

// Times returns the contents of some copies, which are stretched by at most a factor.
func (c Contents) Times(copies int, stretch float64) Contents {
	return Contents{c.Slices * copies, c.Clusters * copies, c.Fullest, c.Longest * stretch, c.Grain * stretch, c.HalfWidth}
}

func (c *Contents) add(d Contents) {
	*c = Contents{
		c.Slices + d.Slices, c.Clusters + d.Clusters, max(c.Fullest, d.Fullest), max(c.Longest, d.Longest),
		(c.Grain*float64(c.Clusters) + d.Grain*float64(d.Clusters)) / float64(c.Clusters+d.Clusters), max(c.HalfWidth, d.HalfWidth),
	}
}

// A mesh is a set's place on the device.
type mesh struct {
	chunks map[uint32]*Chunk // by their first position
	cutout *cutout
}

type cutout struct {
	Extent
	texels *geom.Cutout
	users  int
}

func (c *cutout) pack() []uint32 { return c.texels.AppendWords(nil) }

func (c *cutout) estimate() int { return c.texels.Words() }

func (s *Store) mesh(set *geom.Set) *mesh {
	set = set.Base()
	m := s.meshes[set]
	if m == nil {
		m = &mesh{chunks: map[uint32]*Chunk{}}
		s.meshes[set] = m
		if texels := set.Cutout(); texels != nil {
			if s.cutouts[texels] == nil {
				s.cutouts[texels] = &cutout{texels: texels}
			}
			m.cutout = s.cutouts[texels]
			m.cutout.users++
		}
	}
	return m
}

// Cutout asks for the cutout of a set that has one.
func (s *Store) Cutout(set *geom.Set) *Extent {
	c := s.mesh(set).cutout
	s.need(geometryWave, c)
	return &c.Extent
}

// ChunkSize returns the most primitives in a chunk.
func (s *Store) ChunkSize() int {
	// At worst a primitive has a slice and a cluster to itself, and three vertices with UVs.
	return min(s.gpu.Tuning.ChunkSize, script.RangeWords(s.gpu)/(SliceWords+clusterWords+28))
}

// IsLight reports whether a set is one chunk, so that the device can cull it without the host.
func (s *Store) IsLight(set *geom.Set) bool {
	return set.Count <= s.ChunkSize() && set.Part.Buffer == nil
}

// Whole returns all of a light set.
func (s *Store) Whole(set *geom.Set) *Chunk {
	return s.Chunk(set, spatial.Subtree{End: uint32(set.Count)})
}

// Chunk returns one of the parts that Tree.AppendCut makes of a set at ChunkSize.
func (s *Store) Chunk(set *geom.Set, subtree spatial.Subtree) *Chunk {
	m := s.mesh(set)
	c := m.chunks[subtree.First]
	if c == nil {
		c = &Chunk{set: set.Base(), subtree: subtree, cutout: m.cutout}
		m.chunks[subtree.First] = c
	}
	return c
}

func (c *Chunk) estimate() int { return SliceWords + clusterWords + 2*c.set.Arity*c.subtree.Len() }

// cut returns the chunk's clusters, and how many of them each slice has. Both follow subtrees where
// they can. A cluster of only degenerate triangles is left out.
func (c *Chunk) cut() (clusters []spatial.Subtree, slices []int) {
	tree := c.set.Clusters()
	var parts []spatial.Subtree
	for _, subtree := range tree.AppendCut(nil, c.subtree, SliceSize*ClusterSize*3/4) {
		room := 0
		if parts = tree.AppendCut(parts[:0], subtree, ClusterSize); c.set.Arity == 1 {
			parts = subtree.AppendRuns(parts[:0], ClusterSize) // a point is too cheap for a cluster that is not full
		}
		for _, part := range parts {
			if len(tree.DegenerateIn(part.First, part.End)) == part.Len() {
				continue
			}
			if room == 0 {
				slices, room = append(slices, 0), SliceSize
			}
			clusters = append(clusters, part)
			slices[len(slices)-1]++
			room--
		}
	}
	return clusters, slices
}

func putBox(to []uint32, b *spatial.Box, first, second uint32) {
	for i := range 3 {
		to[i], to[4+i] = math.Float32bits(b.Min[i]), math.Float32bits(b.Max[i])
	}
	to[3], to[7] = first, second
}

// packing keeps the memory that chunks are laid out in, as their size is known only at the end.
var packing = sync.Pool{New: func() any { return new([]uint32) }}

func (c *Chunk) pack() []uint32 {
	clusters, slices := c.cut()
	c.Contents = Contents{Slices: len(slices), Clusters: len(clusters), HalfWidth: c.set.HalfWidth()}
	area := 0.0 // of three sides of each cluster's box
	room, _ := packing.Get().(*[]uint32)
	defer packing.Put(room)
	header, tree := SliceWords*len(slices), c.set.Clusters()
	words := (*room)[:0]
	words = append(words, make([]uint32, header+clusterWords*len(clusters))...)
	var positions [ClusterSize]uint32
	for i, count := range slices {
		all, first := spatial.EmptyBox(), header
		for _, cluster := range clusters[:count] {
			for n := range cluster.Len() {
				positions[n] = cluster.First + uint32(n)
			}
			way := uint32(len(words)-header) / 4
			var box spatial.Box
			words, box = AppendCluster(words, c.set, tree, positions[:cluster.Len()])
			putBox(words[header:], &box, way<<6|uint32(cluster.Len()), cluster.First)
			all.Join(&box)
			size := spatial.Widen(box.Max).Sub(spatial.Widen(box.Min))
			c.Longest, area = max(c.Longest, size.Len()), area+size[0]*size[1]+size[1]*size[2]+size[2]*size[0]
			header += clusterWords
		}
		slice := words[SliceWords*i:]
		putBox(slice, &all, uint32(first-SliceWords*i)/4, uint32(count))
		putBox(slice[8:], &c.set.Part.Box, math.Float32bits(float32(c.set.HalfWidth())), 0)
		clusters, c.Fullest = clusters[count:], max(c.Fullest, count)
	}
	switch *room = words; {
	case c.set.Arity == 1:
		c.Longest = 0
	case c.Longest == 0: // lines without length
		c.Longest = math.SmallestNonzeroFloat32
	case c.set.Arity == 3 && c.set.Part.Buffer == nil:
		c.Grain = math.Sqrt(area / float64(c.subtree.Len()))
	}
	return append([]uint32(nil), words...)
}
