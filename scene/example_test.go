package scene_test

import (
	"fmt"
	"log"
	"slices"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/renderer"
	"github.com/vkpick/vkpick/scene"
	"github.com/vkpick/vkpick/scene/control"
)

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func Example() {
	mesh, err := scene.NewMesh(scene.Part{Positions: []mgl32.Vec3{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}})
	check(err)
	s := scene.New()
	wheel, err := s.NewNode(scene.Spec{Name: "wheel", Mesh: mesh})
	check(err)
	for _, x := range []float64{-2, 2} {
		axle, err := s.Add(scene.Spec{Name: "axle", Transform: mgl64.Translate3D(x, 0, 0)})
		check(err)
		check(axle.Attach(wheel))
	}

	objects, err := s.AppendObjects(nil)
	check(err)
	for _, o := range objects {
		fmt.Println(o.Path, o.Transform.Col(3).Vec3())
	}
	// Output:
	// /axle/wheel [-2 0 0]
	// /axle[1]/wheel [2 0 0]
}

// A ruler is a row of ticks, each with a name of its own.
type ruler struct{ ticks int }

func (r *ruler) Pick(t *scene.Traversal, _ scene.Target) error {
	t.Reserve(r.ticks)
	for i := range r.ticks {
		t.Name(i)
		t.Line(mgl64.Vec3{float64(i), 0, 0}, mgl64.Vec3{float64(i), 1, 0})
	}
	return nil
}

func ExampleCustom() {
	s, r := scene.New(), &ruler{ticks: 3}
	node, err := s.Add(scene.Spec{Name: "ruler", Custom: r})
	check(err)
	fmt.Println(s.Bounds())

	r.ticks = 11
	check(node.Changed())
	fmt.Println(s.Bounds())
	// Output:
	// {[0 0 0] [2 1 0]} <nil>
	// {[0 0 0] [10 1 0]} <nil>
}

func ExampleLight() {
	sweep, err := control.NewLink("sweep", []control.Expr{control.Call("cos", control.Time()), control.Call("sin", control.Time())}, [3]int{1, 0, 2})
	check(err)
	light := scene.Light{Direction: mgl64.Vec3{1, 0, 0}, Link: sweep, Width: 20, Height: 10, Reach: 100}
	lobe, err := light.Lobe(scene.Material{})
	check(err)
	s := scene.New()
	beam, err := s.Add(scene.Spec{Name: "beam", Light: &light, Mesh: lobe})
	check(err)

	check(s.SetTime(1))
	now, err := beam.Paths()[0].Light()
	check(err)
	fmt.Printf("%.2f %.2f\n", now.Direction.X(), now.Direction.Z())
	// Output: 0.54 0.84
}

// newSlab returns a block of 4x4x1 with a square hole of 2x2 through it, as 32 triangles.
func newSlab() *scene.Mesh {
	var part scene.Part
	// The rings are the bottom's outside, the top's outside, the top's inside and the bottom's inside.
	for _, ring := range []struct{ half, z float32 }{{2, 0}, {2, 1}, {1, 1}, {1, 0}} {
		h, z := ring.half, ring.z
		part.Positions = append(part.Positions, mgl32.Vec3{-h, -h, z}, mgl32.Vec3{h, -h, z}, mgl32.Vec3{h, h, z}, mgl32.Vec3{-h, h, z})
	}
	for a := range uint32(16) {
		b := a/4*4 + (a+1)%4
		part.Indices = append(part.Indices, a, b, (b+4)%16, a, (b+4)%16, (a+4)%16)
	}
	return must(scene.NewMesh(part))
}

// The faces, edges and corners of a part are found from its triangles alone.
func ExamplePath_Features() {
	slab := must(scene.New().Add(scene.Spec{Name: "slab", Mesh: newSlab()}))
	counts := map[scene.Kind]int{}
	for item := range must(slab.Paths()[0].Features(scene.DefaultCrease)).All() {
		counts[item.Kind]++
	}
	fmt.Println(counts)
	// Output: map[face:10 edge:24 vertex:16]
}

// The top of a slab has a loop of edges round its outside, and another round its hole.
func ExampleFeature_Loops() {
	s := scene.New()
	must(s.Add(scene.Spec{Name: "slab", Mesh: newSlab()}))
	q := renderer.Ray(mgl64.Vec3{1.5, 0, 5}, mgl64.Vec3{0, 0, -1})
	q.Target, q.Crease = scene.TargetFace, scene.DefaultCrease
	hit, _, err := renderer.World{Scene: s}.Pick(q)
	check(err)

	top := must(hit.Item().Feature())
	var lengths []float64
	for _, loop := range top.Loops() {
		length := 0.0
		for edge := range loop.All() {
			length += must(edge.Feature()).Length
		}
		lengths = append(lengths, length)
	}
	slices.Sort(lengths)
	fmt.Println("area", top.Area, "loops", lengths, "neighbours", top.Neighbours().Len())
	// Output: area 12 loops [8 16] neighbours 8
}

// A plane halfway up a slab cuts it in a ring.
func ExamplePath_Sections() {
	slab := must(scene.New().Add(scene.Spec{Name: "slab", Mesh: newSlab()}))
	for _, section := range must(slab.Paths()[0].Sections(mgl64.Vec4{0, 0, -1, 0.5})) {
		fmt.Printf("%v: %d outlines, area %.0f\n", section.Cap, len(section.Outlines), section.Area)
	}
	// Output: /slab cap 0: 2 outlines, area 12
}

// A clip moves a joint, the joint moves the skin, and the next query sees the pose.
func ExampleRig_Play() {
	s := scene.New()
	joint := must(s.Add(scene.Spec{Name: "joint"}))
	sail := must(s.Add(scene.Spec{Name: "sail", Mesh: must(scene.NewMesh(scene.Part{
		Positions: []mgl32.Vec3{{-1, -1, 0}, {1, -1, 0}, {0, 1, 0}},
		Joints:    []uint16{0, 0, 0}, JointWeights: []float32{1, 1, 1},
	}))}))
	check(sail.SetSkin(scene.Skin{Joints: []*scene.Node{joint}}))
	rig := must(scene.NewRig(joint))
	rise := must(scene.NewClip("rise", scene.Track{
		Node: 0, Property: scene.PropertyTranslation, Times: []float32{0, 2}, Values: []float32{0, 0, 0, 0, 0, 4},
	}))

	for _, seconds := range []float64{0.5, rise.Duration()} {
		check(rig.Play(rise, seconds))
		hit, _, err := renderer.World{Scene: s}.Pick(renderer.Ray(mgl64.Vec3{0, 0, 10}, mgl64.Vec3{0, 0, -1}))
		check(err)
		fmt.Printf("%g s: %v at z = %.1f\n", seconds, hit.Path, hit.Position.Z())
	}
	// Output:
	// 0.5 s: /sail at z = 1.0
	// 2 s: /sail at z = 4.0
}

// A morph target lifts one corner of a triangle by 4, and is applied by half.
func ExampleNode_SetMorphWeights() {
	s := scene.New()
	sail := must(s.Add(scene.Spec{Name: "sail", Mesh: must(scene.NewMesh(scene.Part{
		Positions: []mgl32.Vec3{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}},
		Morphs:    [][]mgl32.Vec3{{{}, {}, {0, 4, 0}}},
	}))}))
	check(sail.SetMorphWeights([]float64{0.5}))
	posed := sail.Spec().Mesh
	fmt.Println("posed", posed.Parts()[0].Positions[2], "at rest", posed.Rest().Parts()[0].Positions[2])
	// Output: posed [0 3 0] at rest [0 1 0]
}

// A texture gives the two halves of one triangle their own feature IDs.
func ExampleNewFeatureIDTexture() {
	windows := must(scene.NewFeatureIDTexture([]uint32{7, 9}, 2, scene.WrapClamp, scene.WrapClamp))
	s := scene.New()
	must(s.Add(scene.Spec{Name: "wall", Mesh: must(scene.NewMesh(scene.Part{
		Positions:  []mgl32.Vec3{{0, 0, 0}, {4, 0, 0}, {0, 4, 0}},
		FeatureIDs: []scene.FeatureIDSet{{Label: "windows", Texture: windows, UVs: []mgl32.Vec2{{0, 0}, {1, 0}, {0, 1}}}},
	}))}))

	for _, x := range []float64{1, 3} {
		hit, _, err := renderer.World{Scene: s}.Pick(renderer.Ray(mgl64.Vec3{x, 0.5, 1}, mgl64.Vec3{0, 0, -1}))
		check(err)
		fmt.Println(hit.FeatureIDItem())
	}
	// Output:
	// /wall feature ID 7 of "windows"
	// /wall feature ID 9 of "windows"
}

// Each instance gets a feature ID, which stays with it when the instances move.
func ExampleNode_SetFeatureIDs() {
	s := scene.New()
	slabs := must(s.Add(scene.Spec{Name: "slab", Mesh: newSlab(), Instances: []mgl64.Mat4{mgl64.Ident4(), mgl64.Translate3D(10, 0, 0)}}))
	check(slabs.SetFeatureIDs(scene.FeatureIDSet{Label: "serial", IDs: []uint32{1001, 1002}}))
	check(slabs.MoveInstances([]mgl64.Mat4{mgl64.Ident4(), mgl64.Translate3D(50, 0, 0)}))

	hit, _, err := renderer.World{Scene: s}.Pick(renderer.Nearest(mgl64.Vec3{45, 0, 0}))
	check(err)
	fmt.Println(hit.Path, hit.FeatureID.Label, hit.FeatureID.ID)
	// Output: /slab#1 serial 1002
}

// A set holds subtrees, objects and elements.
func ExampleSet() {
	s := scene.New()
	floor := must(s.Add(scene.Spec{Name: "floor"}))
	slab := must(floor.Add(scene.Spec{Name: "slab", Mesh: newSlab()})).Paths()[0]

	faces := new(scene.Set)
	faces.AddRun(scene.Item{Path: slab, Kind: scene.KindFace, Index: 8}, 8)
	faces.Remove(scene.Item{Path: slab, Kind: scene.KindFace, Index: 10})
	for first, count := range faces.Runs() {
		fmt.Println(count, "from", first)
	}

	subtree := scene.SetOf(scene.Item{Path: floor.Paths()[0]})
	fmt.Println("has the slab:", subtree.Has(scene.Item{Path: slab}), "covers it:", subtree.Covers(scene.Item{Path: slab}))
	// Output:
	// 2 from /floor/slab face 8
	// 5 from /floor/slab face 11
	// has the slab: false covers it: true
}

// Deleting with Withdraw can be undone, and a selection of the node comes back with it.
func ExampleNode_Withdraw() {
	slab := must(scene.New().Add(scene.Spec{Name: "slab", Mesh: newSlab()}))
	selected := scene.SetOf(scene.Item{Path: slab.Paths()[0]})

	check(slab.Withdraw())
	fmt.Println("deleted:", slices.Collect(selected.All()))
	check(slab.Restore())
	fmt.Println("undone:", slices.Collect(selected.All()))
	// Output:
	// deleted: []
	// undone: [/slab]
}

func ExampleScene_Isolate() {
	s, mesh := scene.New(), newSlab()
	must(s.Add(scene.Spec{Name: "floor", Mesh: mesh}))
	roof := must(s.Add(scene.Spec{Name: "roof", Mesh: mesh}))

	for _, only := range []*scene.Set{scene.SetOf(scene.Item{Path: roof.Paths()[0]}), nil} {
		check(s.Isolate(only))
		var shown []scene.Path
		for _, o := range must(s.AppendObjects(nil)) {
			shown = append(shown, o.Path)
		}
		fmt.Println(shown)
	}
	// Output:
	// [/roof]
	// [/floor /roof]
}

// An editor places a node in the world, whatever transforms are above it.
func ExamplePath_SetTransform() {
	truck := must(scene.New().Add(scene.Spec{Name: "truck", Transform: mgl64.Translate3D(10, 0, 0)}))
	wheel := must(truck.Add(scene.Spec{Name: "wheel"}))

	check(wheel.Paths()[0].SetTransform(mgl64.Translate3D(12, 1, 3)))
	fmt.Println("in the truck:", wheel.Transform().Col(3).Vec3())
	// Output: in the truck: [2 1 3]
}
