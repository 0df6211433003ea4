package spatial_test

import (
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/vkpick/vkpick/internal/model/spatial"
)

type cloud []mgl32.Vec3

func (c cloud) Centre(item uint32) (x, y, z float32) { return c[item].Elem() }

func (c cloud) Box(items []uint32) spatial.Box {
	box := spatial.EmptyBox()
	for _, item := range items {
		box.Add(&c[item])
	}
	return box
}

// leavesOf returns the items below a node, whose box must be exactly theirs.
func leavesOf(t *testing.T, tree *spatial.Tree, c cloud, node uint32) (items []uint32) {
	if n := tree.Nodes[node]; n.Right != 0 {
		items = slices.Concat(leavesOf(t, tree, c, node+1), leavesOf(t, tree, c, n.Right))
	} else if items = tree.Leaf(node); len(items) == 0 || len(items) > 24 {
		t.Fatalf("leaf %d has %d items", node, len(items))
	}
	if got, want := tree.Nodes[node].Box, c.Box(items); got != want {
		t.Fatalf("node %d has the box %v, want %v", node, got, want)
	}
	return items
}

func TestATreeIsWholeAndTheSameOnAnyNumberOfCores(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	random, c := rand.New(rand.NewPCG(1, 2)), make(cloud, 120_000)
	for i := range 100_000 { // the rest share one place
		c[i] = mgl32.Vec3{random.Float32(), random.Float32(), random.Float32()}
	}
	all := make([]uint32, len(c))
	for i := range all {
		all[i] = uint32(i)
	}
	for _, outlier := range []float32{0, 1e6} {
		c[0][0] = outlier
		runtime.GOMAXPROCS(1)
		alone := spatial.Build(len(c), 24, c.Box(all), c)
		runtime.GOMAXPROCS(7)
		shared := spatial.Build(len(c), 24, c.Box(all), c)
		if !slices.Equal(alone.Nodes, shared.Nodes) || !slices.Equal(alone.Order, shared.Order) {
			t.Errorf("with an outlier at %g, the tree depends on the cores", outlier)
		}
		if found := leavesOf(t, &shared, c, 0); !slices.Equal(slices.Sorted(slices.Values(found)), all) {
			t.Errorf("with an outlier at %g, the leaves do not hold each item once", outlier)
		}
	}
}
