package renderer_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/internal/dev/gputest"
	"github.com/vkpick/vkpick/internal/dev/reference"
	"github.com/vkpick/vkpick/internal/device/gpu"
	"github.com/vkpick/vkpick/renderer"
	"github.com/vkpick/vkpick/scene"
)

// copies are those of one random scene: one on the host, and one in the engine's buffers.
type copies struct {
	*dice
	host, lent *rig
	pairs      map[*scene.Node]*copiedNode // by the lent node
	order      []*copiedNode
	formats    int // how many have been taken, in turn
	seen       []renderer.Hit
}

type copiedNode struct {
	host, lent *scene.Node
	parts      []*lentPart   // none if both have the same mesh
	matrices   *lentMatrices // or nil
}

func TestLentAndHostCopiesOfRandomScenesGiveTheSameAnswers(t *testing.T) {
	wideIDs := gpu.Profile{NoUnified: true, Tuning: gputest.Cramped.Tuning}
	// Each scene has four formats, and each of those needs pipelines of its own.
	profiles := []gpu.Profile{{}, wideIDs, gputest.Integrated, gputest.Minimal}
	for i, profile := range profiles[:longOr(4, 2)] {
		t.Run(fmt.Sprint(i), func(t *testing.T) {
			w := &copies{host: newRig(t), lent: forcedRig(t, profile)}
			var total tally
			for seed := *firstSeed; seed < *firstSeed+(*seedCount+5)/6; seed++ {
				w.dice = &dice{Rand: rand.New(rand.NewPCG(seed, uint64(40+i))), coarse: w.host.told.SubPixelBits < 8}
				w.formats = 4 * (i + int(seed))
				w.play(fmt.Sprint("-seed ", seed), &total)
			}
			t.Logf("%d queries: %d hits decided, %d in the band", total.queries, total.sure, total.open)
			if total.sure < total.queries || total.sure < 2*total.open {
				t.Error("the band leaves too much open for the comparison to mean much")
			}
		})
	}
}

// add adds a node with a lent part of some primitives, or else a mesh on the host. It may have instances, which are
// lent or not.
func (w *copies) add(primitives, instances int, lendsInstances bool) {
	n := new(copiedNode)
	spec := scene.Spec{
		Name: fmt.Sprint("n", len(w.order)), Key: w.Uint64(), Mask: anyOf[uint64](w.dice, 0, 0, 1, 2),
		Transform:  mgl64.Translate3D(w.middle.Elem()).Mul4(w.placement(1.5)),
		Unpickable: w.oneIn(12), Blocks: w.oneIn(4), Overlay: w.oneIn(16),
	}
	if primitives == 0 {
		spec.Mesh = sure(scene.NewMesh(w.smallPart(instances)))
	} else {
		n.parts = []*lentPart{w.lendPart(w.lent, &storedFormats[w.formats%len(storedFormats)], primitives)}
		spec.Mesh = sure(scene.NewMesh(n.parts[0].lent))
		w.formats++
	}
	if instances > 0 && !lendsInstances {
		spec.Instances = w.instances()
	}
	n.host = sure(w.host.scene.Add(spec))
	if lendsInstances {
		layout := anyOf(w.dice, scene.Columns4x4, scene.Rows3x4, scene.Columns4x3)
		n.matrices = w.lent.lendMatrices(layout, instances, 4*w.IntN(99), 64+4*w.IntN(3), 15)
		n.matrices.Tracked = !w.oneIn(3)
		spec.InstanceBuffer = &n.matrices.InstanceBuffer
	}
	n.lent = sure(w.lent.scene.Add(spec))
	w.pairs[n.lent], w.order, w.nodes = n, append(w.order, n), append(w.nodes, n.host)
	w.move(n)
}

// smallPart returns any part, or one of a few triangles if it is to have many instances.
func (w *copies) smallPart(instances int) scene.Part {
	if instances < 10 {
		return w.part()
	}
	p, _ := w.scattered(scene.Triangles, 2, 3, 2)
	return p
}

// move rewrites a node's buffers, and gives the host's copy the same.
func (w *copies) move(n *copiedNode) {
	for _, p := range n.parts {
		w.rewrite(p, w.lent.scene)
		succeed(n.host.SetMesh(sure(scene.NewMesh(p.host))))
	}
	m := n.matrices
	if m == nil {
		return
	}
	size, all := min(2/math.Sqrt(float64(m.Count)), 0.8), make([]mgl64.Mat4, m.Count)
	for i := range all {
		all[i] = m.put(i, w.placement(3).Mul4(mgl64.Scale3D(size, size, size)))
	}
	succeed(n.host.SetInstances(all))
	if m.Tracked {
		w.lent.scene.BufferChanged(m.Handle)
	}
}

func (w *copies) play(name string, total *tally) {
	w.host.empty()
	w.lent.empty()
	w.pairs, w.order, w.middle = map[*scene.Node]*copiedNode{}, nil, w.within(anyOf(w.dice, 0, 0, 6e6))
	w.top = w.host.scene.Root()
	w.add(520+w.IntN(300), 0, false)
	w.add(1+w.IntN(70), 0, false)
	w.add(1+w.IntN(40), 3, false)
	w.add(1+w.IntN(40), 1+w.IntN(5), true)
	w.add(0, 1+w.IntN(3), true)
	w.add(0, 520+w.IntN(100), true)
	w.add(0, 0, false)
	thin := anyOf(w.dice, scene.TargetEdge, scene.TargetVertex, scene.TargetAny)
	for _, what := range []scene.Target{scene.TargetDrawn, thin, scene.TargetFace} {
		view := w.view()
		w.host.told.View, w.seen = view, nil
		picker := sure(reference.New(w.host.scene, w.host.told))
		for i, q := range w.queries(view, what) {
			decided, open, err := w.compare(picker, view, q)
			if err != nil {
				w.lent.t.Errorf("%s, query %d: %v", name, i, err)
			}
			*total = tally{total.queries + 1, total.sure + decided, total.open + open}
		}
		if what == scene.TargetDrawn {
			w.compareImages(picker, view)
		}
		for _, n := range w.order {
			if w.oneIn(2) {
				w.move(n)
			}
		}
	}
}

// compare asks both copies. The reference judges both answers by the host's copy, and where it leaves nothing open,
// they must name the same things.
func (w *copies) compare(picker *reference.Picker, view scene.View, q renderer.Query) (decided, open int, err error) {
	if q.Target == scene.TargetEdge || q.Target == scene.TargetAny {
		q.Limit = 0 // a side that two lent triangles share would count twice
	}
	lentQuery := q
	w.setSets(&q, &lentQuery)
	hostResult := sure(w.host.Select(view, q))
	lentResult, err := w.lent.Select(view, lentQuery)
	if err != nil {
		return 0, 0, fmt.Errorf("%v: %w", q, err)
	}
	got, want := w.onHost(hitsOf(lentResult)), hitsOf(hostResult)
	w.seen = append(w.seen, want...)
	answer := picker.Answer(view, q)
	if err := answer.Check(want, hostResult.Truncated()); err != nil {
		return 0, 0, fmt.Errorf("on the host: %w", err)
	}
	decided, open = answer.Count()
	if err := answer.Check(got, lentResult.Truncated()); err != nil {
		return decided, open, err
	}
	if q.Through && !q.ByPrimitive { // of an object's elements that are equally near, the two may name different ones
		got, want = objectsOf(got), objectsOf(want)
	}
	if open == 0 && q.Limit == 0 && !slices.Equal(sortedElements(got), sortedElements(want)) {
		err = fmt.Errorf("%v: got %q, and on the host %q", q, sortedElements(got), sortedElements(want))
	}
	return decided, open, err
}

// compareImages renders both copies. Within the band, a pixel may name whatever else the reference admits.
func (w *copies) compareImages(picker *reference.Picker, view scene.View) {
	images, port := [2]renderer.Images{staleImages(view), staleImages(view)}, view.Viewport()
	w.host.check(w.host.Render(view, renderer.ImageOptions{}, images[0]))
	w.lent.check(w.lent.Render(view, renderer.ImageOptions{}, images[1]))
	for i := range images[0].Objects {
		want, got := pixelIn(&images[0], i), pixelIn(&images[1], i)
		if got.object >= 0 {
			path := sure(w.lent.scene.Numbered(int(got.object)))
			got.object = int32(sure(w.host.scene.Lookup(path.String())).Number())
		}
		at := mgl64.Vec2{float64(port.X+i%port.Width) + 0.5, float64(port.Y+i/port.Width) + 0.5}.Mul(1 / port.Scale)
		same := got.pixelName == want.pixelName
		if same && !got.closeTo(want) || !same && !w.host.admitted(picker.Answer(view, renderer.At(at.Elem())), got.pixelName) {
			w.lent.t.Fatalf("the pixel at %v holds %+v, and on the host %+v", at, got, want)
		}
	}
}

func objectsOf(hits []renderer.Hit) (objects []renderer.Hit) {
	for _, h := range hits {
		objects = append(objects, renderer.Hit{Path: h.Path})
	}
	return objects
}

func sortedElements(hits []renderer.Hit) (names []string) {
	for _, h := range hits {
		names = append(names, fmt.Sprint(h.Point, " ", elementOf(h)))
	}
	slices.Sort(names)
	return names
}

// setSets may limit the query of each copy by some things that earlier queries have hit.
func (w *copies) setSets(host, lent *renderer.Query) {
	host.Only, host.Except, lent.Only, lent.Except = nil, nil, nil, nil
	if len(w.seen) == 0 || !w.oneIn(4) {
		return
	}
	hostSet, lentSet := new(scene.Set), new(scene.Set)
	for range 1 + w.IntN(30) {
		item := anyOf(w.dice, w.seen...).Item()
		if item.Kind != scene.KindFace || host.Target != scene.TargetFace || w.oneIn(3) {
			item = scene.Item{Path: item.Path}
		}
		hostSet.Add(item)
		item.Path = sure(w.lent.scene.Lookup(item.Path.String()))
		lentSet.Add(item)
	}
	if w.oneIn(2) {
		host.Only, lent.Only = hostSet, lentSet
	} else {
		host.Except, lent.Except = hostSet, lentSet
	}
}

// onHost renames hits as the host's copy would, where a side that triangles share is one edge.
func (w *copies) onHost(hits []renderer.Hit) (renamed []renderer.Hit) {
	edges, places := map[*copiedNode][][2]int{}, map[string]int{}
	for _, h := range hits {
		n := w.pairs[h.Path.Node()]
		h.Path, h.Mesh = sure(w.host.scene.Lookup(h.Path.String())), n.host.Spec().Mesh
		if h.Kind != scene.KindEdge || n.parts == nil || n.parts[0].lent.IndexBuffer == nil {
			renamed = append(renamed, h)
			continue
		}
		if edges[n] == nil {
			edges[n] = n.parts[0].hostEdges()
		}
		h.Index = slices.Index(edges[n], [2]int(h.Vertices[:2]))
		name := fmt.Sprint(h.Point, elementOf(h))
		if place, twice := places[name]; twice {
			renamed[place].Pixels += h.Pixels
			continue
		}
		places[name], renamed = len(renamed), append(renamed, h)
	}
	return renamed
}
