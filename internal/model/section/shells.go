package section

import (
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/vkpick/vkpick/internal/model/spatial"
	"github.com/vkpick/vkpick/internal/model/topology"
)

// A shell is a set of triangles that are joined side to side.
type shell struct {
	box     spatial.Box
	inward  bool         // it is closed, and faces into what it encloses, as the wall of a cavity does
	rim     []mgl32.Vec3 // where its open sides start
	rimEnds []mgl32.Vec3 // and where they end
}

// Shells divides the triangles of one part into shells.
type Shells struct {
	list []shell
	// of holds each triangle's shell, counted from 1. It is negated if the triangle is wound unlike most of its
	// shell, and 0 if the triangle has collapsed.
	of []int32
}

// NewShells finds the shells of a surface.
func NewShells(s *topology.Surface) *Shells {
	shells, mates := &Shells{of: make([]int32, s.Triangles())}, matesOf(s)
	var members []uint32
	for first := range uint32(s.Triangles()) {
		if shells.of[first] == 0 && !s.Collapsed(first) {
			members = shells.flood(s, mates, append(members[:0], first))
			shells.list = append(shells.list, shells.measure(s, mates, members))
		}
	}
	return shells
}

// matesOf pairs the half-edges of each edge. One that is left over is its own mate. Where more than two triangles
// meet, those that are near in the list are paired, as a merged mesh lists its solids one after another.
func matesOf(s *topology.Surface) []uint32 {
	mates, woundAlike := topology.NewGroups(len(s.Next)), true
	for h, g := range s.Next {
		if g > uint32(h) && s.Next[g] == uint32(h) && !s.Opposed(uint32(h), g) {
			woundAlike = false // so the winding says nothing of which triangles belong together
		}
	}
	for h := range uint32(len(mates)) {
		if mates[h] != h {
			continue
		}
		mate, onlyTwo := h, s.Next[s.Next[h]] == h
		for g := range s.Others(h) {
			continues := onlyTwo || s.Apex(h) != s.Apex(g) && (s.Opposed(h, g) || !woundAlike)
			if continues && mates[g] == g && (mate == h || g < mate) {
				mate = g
			}
		}
		mates[h], mates[mate] = mate, h
	}
	return mates
}

// flood numbers the shell of the one triangle in members, and appends the shell's other triangles.
func (all *Shells) flood(s *topology.Surface, mates, members []uint32) []uint32 {
	of, unlikeFirst := all.of, 0
	of[members[0]] = int32(len(all.list) + 1)
	for i := 0; i < len(members); i++ {
		t := members[i]
		if of[t] < 0 {
			unlikeFirst++
		}
		for h := 3 * t; h < 3*t+3; h++ {
			if g := mates[h]; of[g/3] == 0 {
				members = append(members, g/3)
				of[g/3] = of[t]
				if !s.Opposed(h, g) {
					of[g/3] = -of[t]
				}
			}
		}
	}
	if 2*unlikeFirst > len(members) {
		for _, t := range members {
			of[t] = -of[t]
		}
	}
	return members
}

func (all *Shells) measure(s *topology.Surface, mates, members []uint32) shell {
	found, start, volume := shell{box: spatial.EmptyBox()}, s.At(s.Corners[3*members[0]]), 0.0
	for _, t := range members {
		var corners [3]spatial.Vec
		for i := range corners {
			h := 3*t + uint32(i)
			position := &s.Positions[s.Corners[h]]
			corners[i] = spatial.Widen(*position).Sub(start)
			found.box.Add(position)
			if mates[h] == h {
				from, to := s.Ends(h)
				if all.of[t] < 0 {
					from, to = to, from
				}
				found.rim = append(found.rim, s.Positions[from])
				found.rimEnds = append(found.rimEnds, s.Positions[to])
			}
		}
		if all.of[t] < 0 {
			slices.Reverse(corners[:])
		}
		volume += corners[0].Dot(corners[1].Cross(corners[2]))
	}
	found.inward = volume < 0 && found.rim == nil
	return found
}
