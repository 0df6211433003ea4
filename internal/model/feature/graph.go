package feature

import (
	"slices"

	"github.com/vkpick/vkpick/internal/model/topology"
)

// A Graph says how faces, chains and corners touch. A face is identified by its number, a chain by its index,
// and a corner by its vertex.
type Graph struct {
	chains []Chain
	round  map[uint32][]uint32 // the chains round each face
	ending map[uint32][]uint32 // the chains that end at each vertex
}

// NewGraph returns the graph of the chains, and keeps the slice.
func NewGraph(chains []Chain) *Graph {
	g := &Graph{chains, map[uint32][]uint32{}, map[uint32][]uint32{}}
	for i, c := range chains {
		if c.Retired() {
			continue
		}
		for _, face := range c.Sides {
			g.round[face] = append(g.round[face], uint32(i))
		}
		for _, v := range g.Ends(uint32(i)) {
			g.ending[v] = append(g.ending[v], uint32(i))
		}
	}
	return g
}

// Round returns the chains round a face.
func (g *Graph) Round(face uint32) []uint32 { return g.round[face] }

// Sides returns the faces that meet in a chain.
func (g *Graph) Sides(chain uint32) []uint32 { return g.chains[chain].Sides }

// Ending returns the chains that end at a corner.
func (g *Graph) Ending(corner uint32) []uint32 { return g.ending[corner] }

// Ends returns the first and the last vertex of a chain.
func (g *Graph) Ends(chain uint32) []uint32 {
	vertices := g.chains[chain].Vertices
	return []uint32{vertices[0], vertices[len(vertices)-1]}
}

// A Relation maps a face, chain or corner to those that touch it. Graph's Round, Sides, Ending and Ends are Relations.
type Relation func(uint32) []uint32

// Reach returns start and then, breadth first, everything within the given number of steps of it. One step
// follows out, and then back.
func Reach(start uint32, out, back Relation, steps int) []uint32 {
	reached, seen, crossed := []uint32{start}, map[uint32]bool{start: true}, map[uint32]bool{}
	for done := 0; steps > 0 && done < len(reached); steps-- {
		for end := len(reached); done < end; done++ {
			for _, link := range out(reached[done]) {
				if crossed[link] {
					continue
				}
				crossed[link] = true
				for _, next := range back(link) {
					if !seen[next] {
						seen[next] = true
						reached = append(reached, next)
					}
				}
			}
		}
	}
	return reached
}

// Loops partitions chains into groups that are joined end to end.
func (g *Graph) Loops(chains []uint32) [][]uint32 {
	groups, last := topology.NewGroups(len(chains)), map[uint32]uint32{}
	for i, chain := range chains {
		for _, v := range g.Ends(chain) {
			if other, ok := last[v]; ok {
				groups.Join(uint32(i), other)
			}
			last[v] = uint32(i)
		}
	}
	numbers, count := groups.Numbered()
	loops := make([][]uint32, count)
	for i, n := range numbers {
		loops[n] = append(loops[n], chains[i])
	}
	return loops
}

// LoopsThrough returns the loops that a chain is in: the one round each face beside it, or the rim of an
// open surface if it lies on that.
func (g *Graph) LoopsThrough(chain uint32) (loops [][]uint32) {
	rounds := [][]uint32{nil}
	if sides := g.Sides(chain); len(sides) > 1 {
		rounds = nil
		for _, face := range sides {
			rounds = append(rounds, g.Round(face))
		}
	} else {
		for i, c := range g.chains {
			if len(c.Sides) == 1 {
				rounds[0] = append(rounds[0], uint32(i))
			}
		}
	}
	for _, round := range rounds {
		for _, loop := range g.Loops(round) {
			same := func(other []uint32) bool { return slices.Equal(loop, other) }
			if slices.Contains(loop, chain) && !slices.ContainsFunc(loops, same) {
				loops = append(loops, loop)
			}
		}
	}
	return loops
}
