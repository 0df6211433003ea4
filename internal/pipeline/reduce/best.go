package reduce

import (
	"image"
	"slices"

	"github.com/vkpick/vkpick/internal/device/gpu"
	"github.com/vkpick/vkpick/internal/device/script"
	"github.com/vkpick/vkpick/internal/model/geom"
	"github.com/vkpick/vkpick/internal/pipeline/lent"
	"github.com/vkpick/vkpick/internal/pipeline/visibility"
)

const (
	// maxRadius keeps a squared distance within the 30 bits that best.comp has for it.
	maxRadius = 1<<15 - 1
	// probeWords and bestWords are the sizes of the answers of probe.comp and best.comp.
	probeWords, bestWords = 2, 5
	probeThreads          = 32
	// searchCost is the cost of looking at one pixel near a point, and pointCost that of starting on a point.
	searchCost, pointCost = 8, 2048
)

// Probe is the program that a plain click is reduced with.
var Probe = script.Program{Shader: "reduce/probe", Constants: script.Constants{uint32(attachment)}}

// Best finds the best owner within a radius of each of some points. Among equals the highest ID
// wins. It keeps its memory from one query to the next.
type Best struct {
	// Lent, if it is set after Start, is asked for the winners.
	Lent *lent.Pass

	points  []image.Point
	radius  float64
	rank    geom.Rank
	asked   []int32 // indices into points, in the order of the answers
	answers []script.Range
	keys    [][bestWords]uint32
}

// A Winner is the owner that won at a point.
type Winner struct {
	ID    uint64 // 0 for none
	Pixel image.Point
}

// Start begins a query. It keeps points.
func (b *Best) Start(points []image.Point, radius float64, rank geom.Rank) {
	b.points, b.radius, b.rank = points, min(radius, maxRadius), rank
	b.asked, b.answers, b.Lent = b.asked[:0], b.answers[:0], nil
}

// Reduce adds the dispatches for one tile. Points outside view miss.
func (b *Best) Reduce(s *script.Script, g *gpu.Device, o *Owners, view image.Rectangle) {
	s.Enter(script.Reducing)
	first, near := len(b.asked), o.tile.Inset(-int(b.radius)).Intersect(view)
	for i, p := range b.points {
		if p.In(near) {
			b.asked = append(b.asked, int32(i))
		}
	}
	cost := b.costOfPoint(o.tile)
	atOnce := min(g.Limits.WorkgroupCount, script.RangeWords(g)/bestWords, max(script.MostPerCommand(g)/cost, 1))
	for batch := range slices.Chunk(b.asked[first:], atOnce) {
		at := s.Align()
		for _, i := range batch {
			s.Input = append(s.Input, uint32(b.points[i].Y)<<16|uint32(b.points[i].X))
		}
		call, groups := b.call(o, len(batch))
		call.Buffers = [4]script.Range{o.memory, s.Given(at), 3: s.Answer(len(batch) * b.words())}
		s.Spend(cost * len(batch))
		s.Dispatch(&call, groups, 1)
		b.answers = append(b.answers, call.Buffers[3])
		found := lent.Findings{Records: call.Buffers[3], Stride: b.words(), High: 1, Masks: lent.NoMasks, CountAt: lent.None}
		if b.radius >= 1 {
			found.Low, found.High = 3, 2
		}
		b.Lent.Want(&found)
	}
}

// costOfPoint returns the most that the search round one point can cost within a tile.
func (b *Best) costOfPoint(tile image.Rectangle) int {
	if b.radius < 1 {
		return searchCost
	}
	side := 2*int(b.radius) + 3
	return pointCost + searchCost*min(side, tile.Dx())*min(side, tile.Dy())
}

func (b *Best) words() int {
	if b.radius < 1 {
		return probeWords
	}
	return bestWords
}

func (b *Best) call(o *Owners, points int) (call script.Call, groups int) {
	if b.radius < 1 {
		call.Program = script.Program{Shader: Probe.Shader, Constants: script.Constants{uint32(o.source)}}
		call.Push = script.PushOf(&struct {
			canvas visibility.Canvas
			count  uint32
		}{o.canvas, uint32(points)})
		return call, script.Groups(points, probeThreads)
	}
	call.Shader = "reduce/best"
	call.Constants = script.Constants{uint32(o.source), script.Bit(o.layered)}
	call.Push = script.PushOf(&struct {
		canvas              visibility.Canvas
		rank, squaredRadius uint32
	}{o.canvas, uint32(b.rank), uint32(b.radius*b.radius + 1e-9)})
	return call, points
}

// Read appends the winner at each point, and returns how many words it read.
func (b *Best) Read(words []uint32, winners []Winner) (_ []Winner, read int) {
	first := len(winners)
	winners = append(winners, make([]Winner, len(b.points))...)
	if b.radius >= 1 {
		b.keys = append(b.keys[:0], make([][bestWords]uint32, len(b.points))...)
	}
	asked, size := b.asked, b.words()
	for _, answer := range b.answers {
		read += answer.Words
		for all := answer.Of(words); len(all) > 0; all = all[size:] {
			b.offer(&winners[first+int(asked[0])], asked[0], all[:size])
			asked = asked[1:]
		}
	}
	return winners, read
}

// offer makes one tile's answer for a point its winner, unless another tile's is better.
func (b *Best) offer(w *Winner, point int32, answer []uint32) {
	if b.radius < 1 {
		*w = Winner{uint64(answer[1])<<32 | uint64(answer[0]), b.points[point]}
		return
	}
	if slices.Compare(answer, b.keys[point][:]) <= 0 {
		return
	}
	b.keys[point] = [bestWords]uint32(answer)
	pixel := ^answer[4]
	*w = Winner{uint64(answer[2])<<32 | uint64(answer[3]), image.Pt(int(pixel&0xffff), int(pixel>>16))}
}
