package renderer_test

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/interact"
	"github.com/vkpick/vkpick/internal/dev/gputest"
	"github.com/vkpick/vkpick/pickpass"
	"github.com/vkpick/vkpick/renderer"
	"github.com/vkpick/vkpick/scene"
)

// lendWhole moves a part's positions and indices into buffers of the engine's, and returns a function that rewrites
// the positions.
func (g *rig) lendWhole(p *scene.Part, tracked bool) (rewrite func([]mgl32.Vec3)) {
	rewrite = g.lend(p, 100)
	handle, indices := g.newBuffer(4 * len(p.Indices))
	sure(binary.Encode(indices, binary.LittleEndian, p.Indices))
	p.Indices, p.IndexBuffer = nil, &scene.IndexBuffer{Handle: handle, Count: len(p.Indices), Tracked: tracked}
	p.Buffer.Tracked = tracked
	return rewrite
}

// found lists the elements that a query hits, without the reference, which cannot see the engine's buffers.
func (g *rig) found(q renderer.Query, options ...option) []string {
	return sortedElements(hitsOf(sure(g.Select(g.view, asking(q, options...)))))
}

func (g *rig) expectFound(q renderer.Query, want ...string) {
	g.t.Helper()
	if got := g.found(q, byPrimitive); !slices.Equal(got, want) {
		g.t.Errorf("%v: got %.400s, want %.400s", q, fmt.Sprint(got), fmt.Sprint(want))
	}
}

// turnedOver returns the positions of a sheet, mirrored about the middle of flatView.
func turnedOver(positions []mgl32.Vec3) (turned []mgl32.Vec3) {
	for _, v := range positions {
		turned = append(turned, mgl32.Vec3{100 - v[0], 100 - v[1], v[2]})
	}
	return turned
}

// These are the faces of sheet(50, z) at sheetClick, as it is and turned over.
var sheetClick = renderer.At(10.5, 20.5)

const plainFace, turnedFace = 2 * (10*50 + 5), 2*(39*50+44) + 1

func (g *rig) expectFace(result *renderer.Result, want int) renderer.Stats {
	g.t.Helper()
	hits := hitsOf(result)
	if len(hits) != 1 || hits[0].Index != want {
		g.t.Fatalf("got %q, want face %d", sortedElements(hits), want)
	}
	g.expectAt(hits[0], mgl64.Vec3{10.5, 20.5, 5}, 1e-9)
	return result.Stats()
}

func TestAClickReadsBackOnlyTheCornersOfItsHit(t *testing.T) {
	const mostBytes = 200
	for _, tracked := range []bool{false, true} {
		g, part := newRig(t), sheet(50, 5)
		positions := part.Positions
		rewrite := g.lendWhole(&part, tracked)
		g.add("sheet", part)
		for _, face := range []int{plainFace, turnedFace, plainFace} {
			first := g.expectFace(sure(g.Select(g.view, sheetClick)), face)
			second := g.expectFace(sure(g.Select(g.view, sheetClick)), face)
			if fitted := first.BytesRead > mostBytes; fitted != tracked || second.BytesRead > mostBytes {
				t.Errorf("tracked %t: two clicks read %d and %d bytes", tracked, first.BytesRead, second.BytesRead)
			}
			if first.BytesUploaded > mostBytes {
				t.Errorf("tracked %t: a click uploaded %d bytes", tracked, first.BytesUploaded)
			}
			positions = turnedOver(positions)
			rewrite(positions)
			if tracked {
				g.scene.BufferChanged(part.Buffer.Handle)
			}
		}
	}
}

func TestRegionsOfATrackedPartFindWhatThoseOfItsCopyDo(t *testing.T) {
	host, g, part := newRig(t), newRig(t), sheet(50, 5)
	host.add("sheet", part)
	g.lendWhole(&part, true)
	g.add("sheet", part)
	for _, q := range []renderer.Query{renderer.Rect(3, 3, 5, 5), renderer.Rect(3, 31, 97, 61), renderer.Rect(3, 3, 5, 5)} {
		for _, way := range []option{plain, through} {
			g.expectFound(asking(q, way), host.found(q, way, byPrimitive)...)
		}
	}
}

// The first query keeps an order on the device, and the second must evict that while it runs.
func TestStreamedQueriesDoWithoutWhatAFitHasLeft(t *testing.T) {
	host, g, part := newRig(t), forcedRig(t, gputest.Integrated), sheet(30, 5)
	host.add("sheet", part)
	g.lendWhole(&part, true)
	g.add("sheet", part)
	g.found(sheetClick)
	for _, r := range []*rig{host, g} {
		r.add("half", scene.Part{Positions: sheet(250, 1).Positions, Indices: sheet(250, 1).Indices[:3*250*250]})
	}
	q := renderer.Rect(1, 1, 99, 99)
	if got, want := g.found(q), host.found(q); !slices.Equal(got, want) || len(got) != 2 {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestBoundsFromAFrameServeOnlyIfItRanAndNothingHasChanged(t *testing.T) {
	g, part := newRig(t), sheet(50, 5)
	positions := part.Positions
	rewrite := g.lendWhole(&part, true)
	g.add("sheet", part)
	record := func() (engineFrame, *renderer.Pending) {
		f := engineFrame{commands: g.commands()}
		f.Frame = g.Frame(uintptr(sure(f.commands.Begin()).Cmd))
		return f, sure(f.Record(g.view, sheetClick))
	}
	lost, _ := record()
	g.expectFace(sure(g.Select(g.view, sheetClick)), plainFace)
	lost.Abandon()
	for _, faces := range [][2]int{{plainFace, turnedFace}, {turnedFace, plainFace}} {
		g.scene.BufferChanged(part.IndexBuffer.Handle)
		frame, pending := record()
		g.finish(frame)
		positions = turnedOver(positions)
		rewrite(positions)
		g.scene.BufferChanged(part.Buffer.Handle)
		g.expectFace(sure(pending.Wait(t.Context())), faces[0])
		for range 3 {
			g.expectFace(sure(g.Select(g.view, sheetClick)), faces[1])
		}
	}
}

func TestIndicesOutOfRangeAndCornersThatAreNotFiniteMakeNothing(t *testing.T) {
	g, nan, inf := newRig(t), float32(math.NaN()), float32(math.Inf(1))
	part := scene.Part{
		Positions: []mgl32.Vec3{{9, 9, 5}, {9, 30, 5}, {30, 9, 5}, {nan, 90, 5}, {90, inf, 5}, {90, 90, 5}},
		Indices:   []uint32{0, 1, 5, 0, 1, 3, 0, 4, 2, 0, 1, 2, 1 << 31, 1, 2, 1, 2, math.MaxUint32, 1, 2, 1<<32/20 + 1},
	}
	g.lendWhole(&part, false)
	part.Buffer.Count-- // so the buffer holds a vertex that is not the part's
	g.add("A", part)
	for _, way := range []option{plain, through, subpixel, window} {
		g.expectFound(asking(renderer.Rect(0, 0, 100, 100), way), "0 /A part 0 face 3")
	}
	g.expectFound(renderer.At(40, 50))
	g.expectFound(asking(renderer.At(90, 90), radius(3), target(scene.TargetAny)))
}

// addTiles adds a grid of 25 by 25 squares, 4 pixels apart. It lends their matrices if it is given a buffer.
func (g *rig) addTiles(m *lentMatrices) {
	part := scene.Part{Positions: panel(0.25, 0.25, 3.25, 3.25, 5).Positions, Indices: []uint32{0, 1, 2, 0, 2, 3}}
	spec := scene.Spec{Name: "tiles"}
	for i := range 625 {
		spec.Instances = append(spec.Instances, mgl64.Translate3D(float64(i%25*4), float64(i/25*4), 0))
	}
	if m != nil {
		for i, matrix := range spec.Instances {
			m.put(i, matrix)
		}
		g.lendWhole(&part, m.Tracked)
		spec.Instances, spec.InstanceBuffer = nil, &m.InstanceBuffer
	}
	spec.Mesh = sure(scene.NewMesh(part))
	sure(g.scene.Add(spec))
}

func TestInstancesThatAreZeroOrNotFiniteAreNotThere(t *testing.T) {
	for _, tracked := range []bool{false, true} {
		g := newRig(t)
		m := g.lendMatrices(scene.Rows3x4, 625, 0, 48, 1e4)
		m.Tracked = tracked
		g.addTiles(m)
		m.put(0, mgl64.Mat4{})
		m.put(1, mgl64.Translate3D(4, math.NaN(), 0))
		for _, way := range []option{plain, through, plain} {
			g.expectFound(asking(renderer.Rect(0, 0, 12, 4), way), "0 /tiles#2 part 0 face 0", "0 /tiles#2 part 0 face 1")
		}
		g.expectFound(asking(renderer.At(1, 1), radius(3.5), target(scene.TargetVertex)), "0 /tiles#25 part 0 vertex 0")
	}
}

func TestASnapLandsOnLentInstancesAndIsHiddenByThem(t *testing.T) {
	g := newRig(t)
	m := g.lendMatrices(scene.Rows3x4, 625, 0, 48, 200)
	m.Tracked = true
	g.addTiles(m)
	g.add("behind", panel(42, 42, 200, 200, 9))
	for kind, want := range map[renderer.Snap]mgl64.Vec3{renderer.SnapCorner: {40.25, 40.25, 5}, renderer.SnapMidpoint: {41.75, 41.75, 5}} {
		q := asking(renderer.At(41, 41), radius(2.5))
		q.Snap = []renderer.Snap{kind}
		for range 2 {
			hit, _, err := g.Pick(g.view, q)
			g.check(err)
			g.expectAt(hit, want, 1e-9)
		}
	}
}

func TestLentInstancesAreOutlinedHiddenAndSavedAsTheHostsAre(t *testing.T) {
	var pictures [2][]byte
	for i := range pictures {
		g := newRig(t)
		m := g.lendMatrices(scene.Columns4x4, 625, 0, 64, 200)
		m.Tracked = true
		g.addTiles([]*lentMatrices{nil, m}[i])
		tile := func(name string) scene.Path { return sure(g.scene.Lookup("/tiles#" + name)) }
		set := scene.SetOf(scene.Item{Path: tile("60")}, scene.Item{Path: tile("300"), Kind: scene.KindFace, Index: 1})
		var saved bytes.Buffer
		var selection interact.Selection
		selection.Apply(interact.Replace, set)
		g.check(selection.Save(&saved))
		selection = interact.Selection{}
		if missing := sure(selection.Load(&saved, g.scene)); len(missing) > 0 {
			t.Errorf("the saved selection has lost %q", missing)
		}
		set = &selection.Set
		g.check(tile("1").SetHidden(true))
		highlights := []pickpass.Highlight{{Set: whole(tile("0").Node()), Fill: blue}, {Set: set, Outline: red, Fill: red, Width: 1}}
		for range 2 {
			pictures[i] = append(pictures[i], sure(g.ReadOutlines(g.view, pickpass.Options{}, highlights...)).Pix...)
		}
		g.expectFound(renderer.At(5, 2))
		g.check(g.scene.Isolate(set))
		g.expectFound(renderer.Rect(30, 0, 100, 100), "0 /tiles#60 part 0 face 0", "0 /tiles#60 part 0 face 1")
	}
	if !bytes.Equal(pictures[0], pictures[1]) || slices.Max(pictures[0]) == 0 {
		t.Error("the outlines differ, or there are none")
	}
}

func TestARaySaysThatItCannotSeeLentInstances(t *testing.T) {
	g := newRig(t)
	g.addTiles(g.lendMatrices(scene.Columns4x3, 625, 0, 48, 200))
	world := renderer.World{Scene: g.scene}
	if _, _, err := world.Pick(renderer.Ray(mgl64.Vec3{1, 2, -300}, mgl64.Vec3{0, 0, 1})); !errors.Is(err, renderer.ErrUnseen) {
		t.Errorf("a ray through their bounds gave %v", err)
	}
	if _, hit, err := world.Pick(renderer.Ray(mgl64.Vec3{500, 2, -300}, mgl64.Vec3{0, 0, 1})); hit || err != nil {
		t.Errorf("a ray beside them gave %t and %v", hit, err)
	}
}
