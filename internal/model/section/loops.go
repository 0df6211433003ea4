package section

import (
	"math"
	"slices"

	"github.com/vkpick/vkpick/internal/model/spatial"
	"github.com/vkpick/vkpick/internal/model/topology"
)

// A stroke is the segment in which the plane crosses one triangle.
type stroke struct {
	segment
	shell, class uint32
	bridge       bool // it comes from no triangle, and spans a gap after a stroke of this shell and class
}

// A loop is connected segments, of which as many leave each point as reach it.
type loop struct {
	segments []segment
	area     float64 // negative if it runs clockwise
	solid    uint32  // the first of those that it has strokes of
	class    uint32
}

// A linker links the strokes of one body into loops.
type linker struct {
	*Slice
	tolerance float64
	loops     []loop
}

// link returns the loops that the strokes of one body make, and the strokes that are in none.
//
// Solids may touch and overlap, so it takes what closes within the smallest group of strokes first. Only what is
// left then is mended.
func (s *Slice) link(strokes []stroke) (loops []loop, loose []stroke) {
	l := linker{Slice: s}
	for i := range strokes {
		l.tolerance = max(l.tolerance, s.bodies.parts[s.bodies.shells[strokes[i].shell].part].Noise)
	}
	strokes = l.takeLoopsBy(strokes, func(k *stroke) uint64 { return uint64(k.shell)<<32 | uint64(k.class) })
	if !oneClass(strokes) {
		strokes = l.takeLoopsBy(strokes, func(k *stroke) uint64 { return uint64(k.class) })
		strokes = l.takeLoopsBy(strokes, func(k *stroke) uint64 { return uint64(k.shell) })
	}
	if len(strokes) > 0 {
		strokes = l.takeLoops(nil, bridgeGaps(strokes, l.tolerance), oneClass)
	}
	if len(strokes) > 0 {
		strokes = l.takeCells(strokes)
	}
	return l.loops, strokes
}

func oneClass(strokes []stroke) bool {
	return !slices.ContainsFunc(strokes, func(k stroke) bool { return k.class != strokes[0].class })
}

// takeLoopsBy takes the loops whose strokes all have the same key, and returns the other strokes.
func (l *linker) takeLoopsBy(strokes []stroke, key func(*stroke) uint64) (rest []stroke) {
	for run := range runs(strokes, key) {
		rest = l.takeLoops(rest, run, func([]stroke) bool { return true })
	}
	return rest
}

// A graph joins strokes at their welded ends.
type graph struct {
	points ladder
	ends   [][2]uint32 // of each stroke
	// surplus holds how many more strokes reach each point than leave it.
	surplus []int32
	pieces  topology.Groups // of the points that strokes connect
}

func newGraph(strokes []stroke, tolerance float64) (g graph) {
	g.points, g.ends = weld(len(strokes), func(i int) segment { return strokes[i].segment }, tolerance)
	g.surplus, g.pieces = make([]int32, len(g.points)), topology.NewGroups(len(g.points))
	for _, ends := range g.ends {
		g.surplus[ends[0]]--
		g.surplus[ends[1]]++
		g.pieces.Join(ends[0], ends[1])
	}
	return g
}

// takeLoops takes each connected piece of the strokes that is a loop and is wanted. It appends the others to rest.
func (l *linker) takeLoops(rest, strokes []stroke, wanted func([]stroke) bool) []stroke {
	g := newGraph(strokes, l.tolerance)
	open := make([]bool, len(g.points))
	for v, n := range g.surplus {
		if n != 0 {
			open[g.pieces.Of(uint32(v))] = true
		}
	}
	order := topology.NewGroups(len(strokes))
	for members := range runs(order, func(i *uint32) uint64 { return uint64(g.pieces.Of(g.ends[*i][0])) }) {
		first, closed := len(rest), !open[g.pieces.Of(g.ends[members[0]][0])]
		for _, i := range members {
			if from, to := g.ends[i][0], g.ends[i][1]; from != to {
				rest = append(rest, strokes[i])
				rest[len(rest)-1].segment = segment{g.points[from], g.points[to]}
			}
		}
		if piece := rest[first:]; closed && wanted(piece) && l.addLoop(segmentsOf(piece), piece) {
			rest = rest[:first]
		}
	}
	return rest
}

func segmentsOf(strokes []stroke) []segment {
	segments := make([]segment, len(strokes))
	for i := range strokes {
		segments[i] = strokes[i].segment
	}
	return segments
}

// addLoop adds a loop with the solid and class of some strokes, unless it encloses nothing. It reports whether it did.
func (l *linker) addLoop(segments []segment, from []stroke) bool {
	area, length := measure(segments)
	if math.Abs(area) <= l.tolerance*length/4 {
		return false
	}
	found := loop{segments, area, math.MaxUint32, from[0].class}
	for i := range from {
		found.solid = min(found.solid, l.bodies.shells[from[i].shell].solid)
		if from[i].class != found.class {
			found.class = l.common(found.class, from[i].class)
		}
	}
	l.loops = append(l.loops, found)
	return true
}

// measure returns the signed area and the length of a loop.
func measure(segments []segment) (area, length float64) {
	for _, g := range segments {
		area += turn(segments[0].from, g.from, g.to) / 2
		length += g.length()
	}
	return area, length
}

func (l *loop) reverse() {
	l.area = -l.area
	for i, g := range l.segments {
		l.segments[i] = g.reversed()
	}
}

func (l *loop) box() spatial.Box {
	r := spatial.Around(l.segments[0].from)
	for _, g := range l.segments {
		r = r.With(g.to)
	}
	return boxOf(r)
}

// holds reports whether the loop winds round a point.
func (l *loop) holds(p spatial.Point) bool {
	winding := 0
	for _, g := range l.segments {
		switch {
		case g.from.Y <= p.Y && p.Y < g.to.Y && turn(g.from, g.to, p) > 0:
			winding++
		case g.to.Y <= p.Y && p.Y < g.from.Y && turn(g.from, g.to, p) < 0:
			winding--
		}
	}
	return winding != 0
}
