package renderer_test

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/internal/dev/reference"
	"github.com/vkpick/vkpick/internal/model/geom"
	"github.com/vkpick/vkpick/renderer"
	"github.com/vkpick/vkpick/scene"
)

// limb is a tube of 2*rings*sides triangles, 4 long about the origin, that a chain of joints bends. Each vertex
// has some of those.
func limb(rings, sides, joints, each int) scene.Part {
	var p scene.Part
	for i := range (rings + 1) * sides {
		along := float64(i/sides) / float64(rings)
		z, x := math.Sincos(2 * math.Pi * float64(i%sides) / float64(sides))
		p.Positions = append(p.Positions, narrow(mgl64.Vec3{x / 2, 4*along - 2, z / 2}))
		for n := range each {
			joint := min(max(int(along*float64(joints))+n-each/2, 0), joints-1)
			p.Joints = append(p.Joints, uint16(joint))
			p.JointWeights = append(p.JointWeights, float32(1/(1+math.Pow(along*float64(joints)-float64(joint)-0.5, 4))))
		}
		if a, b, row := uint32(i), uint32(i-i%sides+(i+1)%sides), uint32(sides); i < rings*sides {
			p.Indices = append(p.Indices, a, a+row, b, b, a+row, b+row)
		}
	}
	return p
}

// A character is a mesh with a chain of joints along its y.
type character struct {
	body *scene.Node
	skin scene.Skin
}

func addCharacter(parent *scene.Node, mesh *scene.Mesh, joints int, place mgl64.Mat4) character {
	top := sure(parent.Add(scene.Spec{Name: "character", Transform: place}))
	c, above := character{body: sure(top.Add(scene.Spec{Name: "body", Mesh: mesh}))}, top
	for i := range joints {
		step := 4 / float64(joints)
		if c.skin.InverseBinds = append(c.skin.InverseBinds, mgl64.Translate3D(0, 2-step*float64(i), 0)); i == 0 {
			step = -2
		}
		above = sure(above.Add(scene.Spec{Name: "joint", Transform: mgl64.Translate3D(0, step, 0)}))
		c.skin.Joints = append(c.skin.Joints, above)
	}
	succeed(c.body.SetSkin(c.skin))
	return c
}

// waving returns a clip that turns each of some joints to and fro in a second.
func waving(joints int) *scene.Clip {
	var tracks []scene.Track
	for i := range joints {
		turn := 0.8 / float32(joints)
		tracks = append(tracks, scene.Track{
			Node: i, Property: scene.PropertyRotation, Times: []float32{0, 0.5, 1}, Values: []float32{0, 0, turn, 1, turn / 2, 0, -turn, 1, 0, 0, turn, 1},
		})
	}
	return sure(scene.NewClip("wave", tracks...))
}

// byHand works out where a character's vertices are, with nothing of the library but its transforms.
func (c character) byHand(p scene.Part) (world []mgl64.Vec3) {
	var joints []mgl64.Mat4
	for i, joint := range c.skin.Joints {
		joints = append(joints, sure(joint.Paths()[0].Transform()).Mul4(c.skin.InverseBinds[i]))
	}
	wide := func(v mgl32.Vec3) mgl64.Vec3 { return mgl64.Vec3{float64(v[0]), float64(v[1]), float64(v[2])} }
	for v, each := 0, len(p.Joints)/len(p.Positions); v < len(p.Positions); v++ {
		at := wide(p.Positions[v]).Add(p.Origin)
		for target, weight := range c.body.MorphWeights() {
			at = at.Add(wide(p.Morphs[target][v]).Mul(weight))
		}
		var sum mgl64.Vec4
		for i := v * each; i < (v+1)*each; i++ {
			sum = sum.Add(joints[p.Joints[i]].Mul4x1(at.Vec4(1)).Mul(float64(p.JointWeights[i])))
		}
		world = append(world, sum.Vec3().Mul(1/sum[3]))
	}
	return world
}

// troupe adds some characters that share a mesh, with two morph targets and more than four joints a vertex.
func (d *dice) troupe(s *scene.Scene) (all []character, part scene.Part) {
	const joints = 7
	d.middle, part = d.within(anyOf(d, 0, 6e6)), limb(40, 14, joints, 6)
	part.Origin, part.Material.OneSided, part.Morphs = d.within(0.2), d.oneIn(2), make([][]mgl32.Vec3, 2)
	for _, v := range part.Positions {
		part.Morphs[0], part.Morphs[1] = append(part.Morphs[0], mgl32.Vec3{v[0] * v[1], 0, 0.2}), append(part.Morphs[1], narrow(d.within(0.03)))
	}
	mesh := sure(scene.NewMesh(part, wire(mgl32.Vec3{-2, 0, 0}, mgl32.Vec3{2, 0, 1})))
	for range 3 {
		all = append(all, addCharacter(s.Root(), mesh, joints, mgl64.Translate3D(d.middle.Elem()).Mul4(d.placement(1.5))))
	}
	d.top, d.nodes = s.Root(), []*scene.Node{all[0].body}
	return all, part
}

// pose bends the characters, and moves their bodies, which must not matter.
func (d *dice) pose(all []character) {
	for _, c := range all {
		for _, joint := range c.skin.Joints[1:] {
			turn := mgl64.HomogRotate3D(d.between(0, 0.7), d.direction()).Mul4(mgl64.Scale3D(1, d.between(0.8, 1.2), 1))
			succeed(joint.SetTransform(mgl64.Translate3D(0, 4.0/7, 0).Mul4(turn)))
		}
		succeed(c.body.SetMorphWeights(anyOf(d, nil, []float64{d.between(-1, 1), 1})))
		succeed(c.body.SetTransform(anyOf(d, mgl64.Ident4(), d.placement(2), mgl64.Scale3D(0, 0, 0))))
	}
}

func TestRandomPosesAgreeWithBruteForce(t *testing.T) {
	for seed := *firstSeed; seed < *firstSeed+*seedCount; seed++ {
		d, w := &dice{Rand: rand.New(rand.NewPCG(seed, 60))}, worldOf()
		all, part := d.troupe(w.Scene)
		for what := scene.TargetDrawn; what <= scene.TargetEdge; what++ {
			d.pose(all)
			if checkWorld(t, fmt.Sprint("-seed ", seed), w, reference.Options{}, d.worldQueries(what)) == 0 {
				t.Errorf("-seed %d: nothing is hit", seed)
			}
			for i, o := range sure(w.Scene.AppendObjects(nil)) {
				posed := o.Mesh.Parts()[0]
				for v, want := range all[i].byHand(part) {
					at := posed.Origin.Add(mgl64.Vec3{float64(posed.Positions[v][0]), float64(posed.Positions[v][1]), float64(posed.Positions[v][2])})
					if got := mgl64.TransformCoordinate(at, o.Transform); got.Sub(want).Len() > 1e-5 {
						t.Fatalf("-seed %d: vertex %d of %v is at %v, not %v", seed, v, o.Path, got, want)
					}
				}
			}
		}
	}
}

func TestPicksOfPosesAgreeWithTheReference(t *testing.T) {
	g, d := newRig(t), &dice{Rand: rand.New(rand.NewPCG(*firstSeed, 61))}
	d.coarse = g.told.SubPixelBits < 8
	all, _ := d.troupe(g.scene)
	hits := 0
	for _, what := range []scene.Target{scene.TargetDrawn, scene.TargetFace, scene.TargetAny} {
		view := d.view()
		queries := d.queries(view, what)
		for _, q := range append(queries[:7:7], queries[len(queries)-5]) {
			d.pose(all) // so that each query is the first to see its pose
			result := sure(g.Select(view, q))
			if err := sure(reference.New(g.scene, g.told)).Answer(view, q).Check(hitsOf(result), result.Truncated()); err != nil {
				t.Error(err)
			}
			hits += result.Len()
		}
	}
	if hits == 0 {
		t.Error("nothing is hit")
	}
}

// standing adds a character in the middle of flatView, whose wave moves its top from side to side.
func standing(s *scene.Scene, mesh *scene.Mesh, x float64) (character, *scene.Rig) {
	c := addCharacter(s.Root(), mesh, 4, mgl64.Translate3D(x, 50, 100).Mul4(mgl64.Scale3D(10, 10, 10)))
	return c, sure(scene.NewRig(c.skin.Joints...))
}

func TestALateAnswerKeepsItsPose(t *testing.T) {
	g, clip := newRig(t), waving(4)
	_, rig := standing(g.scene, sure(scene.NewMesh(limb(40, 14, 4, 2))), 50)
	var pending []*renderer.Pending
	for _, seconds := range []float64{0, 0.5} {
		succeed(rig.Play(clip, seconds))
		for _, q := range []renderer.Query{renderer.At(33, 49), renderer.Rect(0, 0, 40, 100)} {
			pending = append(pending, sure(g.Submit(g.view, q)))
		}
	}
	succeed(rig.Play(nil, 0))
	for i, p := range pending {
		if hits := sure(p.Wait(context.Background())).Len(); hits != 1-i/2 {
			t.Errorf("query %d has %d hits", i, hits)
		}
	}
}

func TestOnlyWhatAQueryReachesIsDeformed(t *testing.T) {
	g, mesh := newRig(t), sure(scene.NewMesh(limb(200, 50, 4, 2)))
	var all []character
	for _, x := range []float64{15, 85} {
		c, rig := standing(g.scene, mesh, x)
		succeed(rig.Play(waving(4), 0.25))
		all = append(all, c)
	}
	deformed := func(c character) bool { return (*geom.Mesh)(c.body.Spec().Mesh).Pose().IsDeformed() }
	click, ok, err := g.Pick(g.view, renderer.At(15, 40))
	ray, _, _ := renderer.World{Scene: g.scene}.Pick(renderer.Ray(g.view.Ray(15.5, 40.5)))
	if !ok || err != nil || click.Index != ray.Index || click.Mesh.Rest() != mesh || deformed(all[0]) {
		t.Errorf("a click gives %+v, %v, and a ray %+v, or they have deformed the whole mesh", click, err, ray)
	}
	if sure(g.Select(g.view, renderer.Rect(0, 0, 40, 100))).Len() != 1 || !deformed(all[0]) || deformed(all[1]) {
		t.Error("a rectangle misses the character in it, or deforms the other")
	}
}

func TestFeaturesKeepTheirNumbersInEveryPose(t *testing.T) {
	w := worldOf()
	c, _ := standing(w.Scene, sure(scene.NewMesh(limb(40, 14, 4, 2))), 50)
	q := with(renderer.Sphere(mgl64.Vec3{}, 1000), target(scene.TargetAny), byPrimitive, func(q *renderer.Query) { q.Crease = 30 })
	for _, turn := range []float64{0, 2} {
		succeed(c.skin.Joints[2].SetTransform(mgl64.Translate3D(0, 1, 0).Mul4(mgl64.HomogRotate3DZ(turn))))
		if n := sure(w.Select(q)).Len(); n != 3 {
			t.Errorf("bent by %g, the tube has %d features, and should have a face and two rims", turn, n)
		}
	}
}

func TestGoroutinesShareAPose(t *testing.T) {
	w := worldOf()
	_, rig := standing(w.Scene, sure(scene.NewMesh(limb(100, 30, 4, 2))), 50)
	for frame := range 10 {
		succeed(rig.Play(waving(4), 0.24+float64(frame)/1000))
		var wg sync.WaitGroup
		for range 3 {
			wg.Go(func() {
				for y := 32.0; y < 60; y++ {
					if _, ok, err := w.Pick(renderer.Ray(mgl64.Vec3{50, y, 0}, mgl64.Vec3{0, 0, 1})); !ok {
						t.Errorf("a ray at %g misses: %v", y, err)
					}
				}
			})
		}
		wg.Wait()
	}
}

// Two triangles lie on each other at rest, and a third has no area there. Each corner follows a joint of its own.
func TestAPosePartsVerticesThatMeetAtRest(t *testing.T) {
	g := newRig(t)
	a, b, c := mgl32.Vec3{10, 10, 50}, mgl32.Vec3{10, 30, 50}, mgl32.Vec3{30, 10, 50}
	body := g.add("body", scene.Part{
		Positions: []mgl32.Vec3{a, b, c, a, b, c, a, a, a},
		Joints:    []uint16{0, 0, 0, 1, 1, 1, 2, 3, 1}, JointWeights: slices.Repeat([]float32{1}, 9),
	})
	var skin scene.Skin
	for range 4 {
		skin.Joints = append(skin.Joints, sure(g.scene.Add(scene.Spec{Name: "joint"})))
		skin.InverseBinds = append(skin.InverseBinds, mgl64.Ident4())
	}
	succeed(body.SetSkin(skin))
	for _, apart := range []float64{0, 1, 0.5, 0} {
		for i, to := range []mgl64.Vec3{{0, 0, 1}, {60, 0, 1}, {0, 60, 1}, {60, 60, 1}} {
			succeed(skin.Joints[i].SetTransform(mgl64.Translate3D(apart*to[0], apart*to[1], to[2])))
		}
		all := renderer.Rect(0, 0, 100, 100)
		visible, every := g.run(all, byPrimitive).Len(), g.run(all, byPrimitive, through).Len()
		if want := map[bool][2]int{false: {1, 2}, true: {3, 3}}[apart > 0]; [2]int{visible, every} != want {
			t.Errorf("%g apart, %d triangles are visible of %d, want %v", apart, visible, every, want)
		}
	}
}

func TestPosesLeaveNothingOnTheDevice(t *testing.T) {
	g, mesh := newRig(t), sure(scene.NewMesh(limb(600, 100, 4, 2)))
	_, rig := standing(g.scene, mesh, 50)
	held := func(seconds float64) int64 {
		succeed(rig.Play(waving(4), seconds))
		sure(g.Select(g.view, renderer.Rect(0, 0, 100, 100)))
		return g.DeviceMemory()
	}
	first := held(0.1)
	for frame := range 5 {
		if later := held(0.1 + float64(frame+1)/1000); later > first {
			t.Fatalf("the first pose takes %d bytes, and a later one %d", first, later)
		}
	}
	g.empty()
	sure(g.Select(g.view, renderer.Rect(0, 0, 100, 100)))
	if left := g.DeviceMemory(); left >= first {
		t.Errorf("%d bytes are held of %d, after the character has gone", left, first)
	}
}
