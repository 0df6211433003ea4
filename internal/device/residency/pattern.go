package residency

import (
	"maps"
	"math"
	"slices"
	"sync"

	"github.com/vkpick/vkpick/internal/device/script"
	"github.com/vkpick/vkpick/internal/model/geom"
	"github.com/vkpick/vkpick/internal/model/spatial"
)

// A pattern is what a chunk of lines or triangles has in every pose: its clusters, and the vertices that their
// primitives share. To pack a pose is then little more than to copy its positions.
type pattern struct {
	once sync.Once
	division
	corners  []uint32 // the word of each primitive, as AppendCluster describes it
	vertices []uint32 // the distinct vertices of each cluster in turn
	starts   []uint32 // where those of each cluster start, and the last end
	words    int      // in a packed chunk
}

// A patternKey names a chunk of a set at rest.
type patternKey struct {
	rest  *geom.Set
	first uint32
}

// patternOf returns the pattern of a chunk, which may not be made yet. It returns nil unless the set is posed.
func (s *Store) patternOf(set *geom.Set, subtree spatial.Subtree) *pattern {
	if set.Rest() == nil || set.Arity == 1 {
		return nil
	}
	key := patternKey{set.Rest(), subtree.First}
	if s.patterns[key] == nil {
		s.patterns[key] = new(pattern)
	}
	return s.patterns[key]
}

func (s *Store) sweepPatterns() {
	maps.DeleteFunc(s.patterns, func(key patternKey, _ *pattern) bool { return !s.stage.Uses(key.rest.Part) })
}

// of makes the pattern from the first chunk that needs it, and returns it.
func (p *pattern) of(c *Chunk) *pattern {
	p.once.Do(func() {
		rest := c.set.Rest()
		tree := &rest.Clusters().Tree
		// A pose may give an area to triangles that have none at rest, so no cluster is left out.
		p.division = divide(&geom.Clusters{Tree: *tree}, c.subtree, rest, nil)
		p.corners = make([]uint32, 0, c.subtree.Len())
		p.starts = make([]uint32, 1, len(p.clusters)+1)
		p.words = p.headerWords()
		for _, cluster := range p.clusters {
			p.addCluster(rest, tree.Items(cluster))
		}
		p.vertices = slices.Clone(p.vertices)
	})
	return p
}

// addCluster finds the vertices that some primitives share in every pose.
func (p *pattern) addCluster(rest *geom.Set, prims []uint32) {
	start, firstTexel, texels := len(p.vertices), uint32(script.Groups(len(prims), 4)), uint32(1)
	if rest.Cutout() != nil {
		texels = 2
	}
	var known [256]uint8 // an open hash table of the cluster's vertices, counted from 1
	offsetOf := func(v uint32) uint32 {
		at := &rest.Part.Positions[v]
		slot := hashOf(math.Float32bits(at[0]), math.Float32bits(at[1]), math.Float32bits(at[2]))
		for known[slot] != 0 && !rest.Part.AlwaysAlike(v, p.vertices[start+int(known[slot])-1]) {
			slot++
		}
		if known[slot] == 0 {
			p.vertices = append(p.vertices, v)
			known[slot] = uint8(len(p.vertices) - start)
		}
		return firstTexel + texels*uint32(known[slot]-1)
	}
	for _, prim := range prims {
		a, b, c := rest.Corners(prim)
		p.corners = append(p.corners, offsetOf(a)|offsetOf(b)<<10|offsetOf(c)<<20)
	}
	p.starts = append(p.starts, uint32(len(p.vertices)))
	p.words += 4 * (int(firstTexel) + int(texels)*(len(p.vertices)-start))
}

// appendCluster is AppendCluster for one of the pattern's clusters in a posed set.
func (p *pattern) appendCluster(words []uint32, set *geom.Set, index int) ([]uint32, Size) {
	cluster, tree, start := p.clusters[index], set.Clusters(), len(words)
	words = append(words, p.corners[cluster.First-p.clusters[0].First:][:cluster.Len()]...)
	for _, position := range tree.DegenerateIn(cluster.First, cluster.End) {
		words[start+int(position-cluster.First)] = 0
	}
	words = script.Pad(words, 4)
	positions, uvs, cutout := set.Part.Positions, set.Part.UVs, set.Cutout() != nil
	for _, v := range p.vertices[p.starts[index]:p.starts[index+1]] {
		at := &positions[v]
		words = append(words, math.Float32bits(at[0]), math.Float32bits(at[1]), math.Float32bits(at[2]), 0)
		if cutout {
			words = append(words, math.Float32bits(uvs[v][0]), math.Float32bits(uvs[v][1]), 0, 0)
		}
	}
	box := tree.Nodes[cluster.Node].Box
	return words, Size{Box: box, Longest: spatial.Widen(box.Max).Sub(spatial.Widen(box.Min)).Len()}
}
