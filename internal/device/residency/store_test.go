package residency_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/internal/dev/gputest"
	"github.com/vkpick/vkpick/internal/dev/steptest"
	"github.com/vkpick/vkpick/internal/device/gpu"
	"github.com/vkpick/vkpick/internal/device/residency"
	"github.com/vkpick/vkpick/internal/model/geom"
	"github.com/vkpick/vkpick/internal/pipeline/cull"
	"github.com/vkpick/vkpick/scene"
)

func TestMain(m *testing.M) { steptest.Main(m) }

// uploaded returns the bytes that a query of the whole view sends.
func uploaded(r *steptest.Rig) int {
	r.Restart()
	r.Walk(cull.Search{Pixels: steptest.View})
	r.Run()
	return r.Delivery.Bytes
}

func TestAnEditUploadsOnlyItsBlock(t *testing.T) {
	steptest.EachProfile(t, func(r *steptest.Rig) {
		var places []mgl64.Mat4
		var last *scene.Node
		for i := range 1000 {
			places = append(places, mgl64.Translate3D(float64(i%32), float64(i/32), 0))
			last = r.Add(steptest.Sheet(1, 0, 1, 5))
			r.Check(last.SetTransform(places[i]))
		}
		crowd := r.Add(steptest.Sheet(1, 0, 1, 6), places...)
		all := uploaded(r)
		if again := uploaded(r); all == 0 || again != 0 {
			r.Errorf("%d bytes, and then %d for the same scene", all, again)
		}
		for _, edit := range []func() error{
			func() error { return last.SetTransform(places[990]) },
			func() error { return crowd.SetInstance(5, places[6]) },
			func() error { return last.SetMask(2) },
		} {
			r.Check(edit())
			if n := uploaded(r); n == 0 || n > all/20 {
				r.Errorf("an edit sent %d bytes of %d", n, all)
			}
		}
		r.Check(crowd.SetTransform(mgl64.Translate3D(1, 1, 1)))
		if n := uploaded(r); n > all/20 {
			r.Errorf("moving all the instances as one sent %d bytes of %d", n, all)
		}
	})
}

func TestAMovedVertexUploadsOnlyItsChunks(t *testing.T) {
	r, part := steptest.New(t, gputest.Discrete), steptest.Sheet(250, 0, 64, 5)
	part.Positions[0][2] = 9 // so that the moves stay within the box
	node := r.Add(part)
	all := uploaded(r)
	held := r.GPU.Allocated()
	for move := range 40 {
		part.Positions[1000+1500*move][2]++
		mesh, err := node.Spec().Mesh.WithPositions(0, part.Positions)
		r.Check(err)
		r.Check(node.SetMesh(mesh))
		if move%4 == 3 { // and no query sees this mesh
			continue
		}
		if n := uploaded(r); n == 0 || n > all/3 {
			t.Errorf("move %d sent %d bytes of %d", move, n, all)
		}
	}
	r.Check(node.Remove())
	r.Reading(func() { r.Store.Begin(math.MaxUint64) })
	if left := r.GPU.Allocated(); left >= held {
		t.Errorf("%d bytes with the mesh, and %d once it has gone", held, left)
	}
}

func TestAMeshThatMovesWholeTakesTheRoomOfTheOneBefore(t *testing.T) {
	r := steptest.New(t, gpu.Profile{})
	node := r.Add(steptest.Sheet(500, 0, 64, 5))
	all, held := uploaded(r), r.GPU.Allocated()
	mesh, err := node.Spec().Mesh.WithPositions(0, steptest.Sheet(500, 0, 64, 6).Positions)
	r.Check(err)
	r.Check(node.SetMesh(mesh))
	if again := uploaded(r); again != all || r.GPU.Allocated() > held {
		t.Errorf("%d bytes were sent and %d held, and after the move %d and %d", all, held, again, r.GPU.Allocated())
	}
}

func TestAnUploadIsRepeatedUntilItIsCommitted(t *testing.T) {
	r := steptest.New(t, gputest.Discrete)
	r.Add(steptest.Sheet(9, 0, 64, 5))
	r.Walk(cull.Search{Pixels: steptest.View})
	abandoned := r.Delivery.Bytes
	if second, third := uploaded(r), uploaded(r); abandoned == 0 || second != abandoned || third != 0 {
		t.Errorf("%d bytes that never ran, then %d, then %d", abandoned, second, third)
	}
}

func TestWhatLeavesTheSceneStaysWhileAQueryMayReadIt(t *testing.T) {
	r := steptest.New(t, gpu.Profile{})
	node := r.Add(steptest.Sheet(250, 0, 64, 5))
	uploaded(r)
	held := r.GPU.Allocated()
	r.Check(node.Remove())
	r.Reading(func() {
		r.Store.Begin(1)
		waiting := r.GPU.Allocated()
		if r.Store.Begin(math.MaxUint64); waiting != held || r.GPU.Allocated() >= held {
			t.Errorf("%d bytes, %d with the query in flight, and %d after it", held, waiting, r.GPU.Allocated())
		}
	})
}

func clusterOf(t *testing.T, shape geom.Shape, positions []mgl32.Vec3) (words []uint32, order []uint32) {
	t.Helper()
	part, err := geom.NewPart(geom.Source{Shape: shape, Positions: positions})
	if err != nil {
		t.Fatal(err)
	}
	all := make([]uint32, part.Drawn.Count)
	for i := range all {
		all[i] = uint32(i)
	}
	words, _ = residency.AppendCluster(nil, part.Drawn, part.Drawn.Clusters(), all)
	return words, part.Drawn.Clusters().Order
}

func TestAClusterHasEachVertexOnceAndNoDegenerateTriangle(t *testing.T) {
	a, b, c, d := mgl32.Vec3{}, mgl32.Vec3{1}, mgl32.Vec3{0, 1}, mgl32.Vec3{1, 1}
	words, order := clusterOf(t, geom.Triangles, []mgl32.Vec3{a, b, c, c, b, d, a, b, b})
	if flat := words[slices.Index(order, 2)]; len(words) != 4+4*4 || flat != 0 || words[slices.Index(order, 0)] == 0 {
		t.Errorf("%d words, starting %x", len(words), words[:4])
	}
}

func TestPointsArePackedExactly(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, c := range []struct {
		middle, reach float32
		wordsEach     int
	}{{3, 0.01, 2}, {-6e6, 100, 2}, {5, 0, 2}, {0, 1, 3}} {
		points := make([]mgl32.Vec3, residency.ClusterSize)
		for i := range 3 * len(points) {
			points[i/3][i%3] = c.middle + c.reach*(random.Float32()-0.5)
		}
		words, order := clusterOf(t, geom.Points, points)
		if len(words) != 4+c.wordsEach*len(points) {
			t.Fatalf("%+v takes %d words", c, len(words))
		}
		for i, prim := range order {
			w, x, z := words[4+c.wordsEach*i:], words[3]&255, words[3]>>8
			if c.wordsEach == 2 {
				w = []uint32{words[0] + w[0]&(1<<x-1), words[1] + (w[0]>>x | w[1]>>z<<(32-x)), words[2] + w[1]&(1<<z-1)}
			}
			if got := (mgl32.Vec3{math.Float32frombits(w[0]), math.Float32frombits(w[1]), math.Float32frombits(w[2])}); got != points[prim] {
				t.Errorf("%v comes back as %v", points[prim], got)
			}
		}
	}
}
