package renderer_test

import (
	"image"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/internal/dev/solids"
	"github.com/vkpick/vkpick/internal/device/gpu"
	"github.com/vkpick/vkpick/pickpass"
	"github.com/vkpick/vkpick/renderer"
	"github.com/vkpick/vkpick/scene"
)

// addOffices adds three storeys of 6 by 6 rooms, on a ground that reaches far beyond any view. Walls have doorways,
// rooms have furniture at any angle, and each slab is there twice.
func (g *rig) addOffices() {
	const rooms, width, height = 6, 4.0, 3.0
	random := rand.New(rand.NewPCG(1, 2))
	cube := sure(scene.NewMesh(solids.Box(1, 1, 1).Part()))
	add := func(x, y, z float64, size mgl64.Vec3, turn float64) {
		place := mgl64.Translate3D(x, y, z).Mul4(mgl64.HomogRotate3DY(turn)).Mul4(mgl64.Scale3D(size.Elem()))
		sure(g.scene.Add(scene.Spec{Mesh: cube, Transform: place}))
	}
	add(0, -1, 0, mgl64.Vec3{1e5, 1, 1e5}, 0)
	for storey := range 4 {
		floor := height * float64(storey)
		for range 2 {
			add(rooms*width/2, floor, rooms*width/2, mgl64.Vec3{rooms * width, 0.2, rooms * width}, 0)
		}
		for i := 0; i < (rooms+1)*(rooms+1) && storey < 3; i++ {
			x, z := width*float64(i%(rooms+1)), width*float64(i/(rooms+1))
			add(x, floor+height/2, z+width/2, mgl64.Vec3{0.1, height, width}, 0)
			add(x+width/2, floor+height/2, z, mgl64.Vec3{width - float64(random.IntN(4)/3), height, 0.1}, 0)
			add(x+1+2*random.Float64(), floor+1, z+1+2*random.Float64(), mgl64.Vec3{1.5, 0.05, 0.7}, 3*random.Float64())
		}
	}
}

var officeCameras = map[string]scene.Camera{
	"inside":      {Eye: mgl64.Vec3{1, 4.6, 1}, Target: mgl64.Vec3{9, 4, 7}, FovY: 70, Near: 0.05},
	"outside":     {Eye: mgl64.Vec3{-14, 16, -9}, Target: mgl64.Vec3{12, 3, 12}},
	"along walls": {Eye: mgl64.Vec3{8.05, 3.1, -14}, Target: mgl64.Vec3{8.05, 3.1, 9}},
	"from above":  {Eye: mgl64.Vec3{12, 40, 12}, Target: mgl64.Vec3{12, 0, 12}, Up: mgl64.Vec3{0, 0, 1}, Ortho: 30, Far: 99},
}

// occlusionRigs returns a rig that draws behind occluders, and one that draws in one round with the least culling.
func occlusionRigs(t *testing.T, tuning gpu.Tuning) (occluded, plain *rig) {
	eager, never := tuning, tuning
	eager.OccluderPixels = math.MinInt
	never.OccluderPixels, never.OcclusionSteps = math.MaxInt, 1
	return forcedRig(t, gpu.Profile{Tuning: eager}), forcedRig(t, gpu.Profile{Tuning: never})
}

func officeRigs(t *testing.T) (occluded, plain *rig) {
	occluded, plain = occlusionRigs(t, gpu.CPUTuning)
	occluded.addOffices()
	plain.addOffices()
	return occluded, plain
}

func TestOccludersChangeNoPixel(t *testing.T) {
	occluded, plain := officeRigs(t)
	for name, camera := range officeCameras {
		view := sure(camera.View(scene.Viewport{Width: 483, Height: 302}))
		for _, opts := range []pickpass.Options{{}, {Clip: []mgl64.Vec4{{0.1, -1, 0, 4.9}}, Cull: pickpass.CullBack}} {
			got, want := sure(occluded.ReadIDs(view, opts)), sure(plain.ReadIDs(view, opts))
			for i := range want.IDs {
				if got.IDs[i] != want.IDs[i] || got.Depths[i] != want.Depths[i] {
					at := image.Pt(i%want.Width, i/want.Width)
					t.Fatalf("%s, %+v: %v has ID %d, and %d without occluders", name, opts, at, got.IDs[i], want.IDs[i])
				}
			}
			if len(slices.Compact(slices.Sorted(slices.Values(want.IDs)))) < 10 {
				t.Errorf("%s, %+v: too little is in view", name, opts)
			}
		}
	}
}

func TestInARoomLittleIsDrawnButWhatShows(t *testing.T) {
	occluded, plain := officeRigs(t)
	view := sure(officeCameras["inside"].View(scene.Viewport{Width: 483, Height: 302}))
	everything := renderer.Rect(0, 0, 483, 302)
	got, without := sure(occluded.Select(view, everything)).Stats(), sure(plain.Select(view, everything)).Stats()
	if got.Drawn == 0 || 2*got.Drawn > without.Drawn || got.Barriers == 0 || got.Barriers > without.Barriers {
		t.Errorf("%d triangles and %d barriers, and without occluders %d and %d", got.Drawn, got.Barriers, without.Drawn, without.Barriers)
	}
}

// addTower adds storeys whose outlines line up, in a shuffled order. Some are in the same place, some are mirrored, and
// some slope, so that they cross their neighbours.
func (g *rig) addTower() {
	random := rand.New(rand.NewPCG(3, 4))
	for _, storey := range random.Perm(120) {
		place := mgl64.Translate3D(0, 0, -float64(storey/2))
		switch storey % 8 {
		case 3:
			place[2] = 0.04 // z rises along x
		case 4:
			place = place.Mul4(mgl64.Scale3D(1, 1, -1))
		}
		floor := slab(100, 0.3)
		sure(g.scene.Add(scene.Spec{Mesh: sure(scene.NewMesh(floor)), Transform: place}))
	}
}

func TestFacesBehindTheirTwinsAreDroppedAndNoPixelChanges(t *testing.T) {
	// Only large faces are taken off the count. In one tile, and with a GPU's tuning, every face here is large.
	const side = 200
	occluded, plain := occlusionRigs(t, gpu.GPUTuning)
	occluded.addTower()
	plain.addTower()
	for _, near := range []float64{1, 30.1} {
		above := scene.Camera{Eye: mgl64.Vec3{50, 50, 10}, Target: mgl64.Vec3{50, 50}, Up: mgl64.Vec3{1, 3}, Ortho: 150}
		above.Near, above.Far = near, 200
		view := sure(above.View(scene.Viewport{Width: side, Height: side}))
		for _, opts := range []pickpass.Options{
			{}, {Cull: pickpass.CullBack}, {MinDistance: 25.1},
			{Clip: []mgl64.Vec4{{0.1, 0, -1, -30}}}, {Clip: []mgl64.Vec4{{0, 0, -1, -7.1}}, Cull: pickpass.CullBack},
		} {
			got, want := sure(occluded.ReadIDs(view, opts)), sure(plain.ReadIDs(view, opts))
			if !slices.Equal(got.IDs, want.IDs) || !slices.Equal(got.Depths, want.Depths) {
				t.Errorf("near %g, %+v: pixels have changed", near, opts)
			}
			if len(slices.Compact(slices.Sorted(slices.Values(want.IDs)))) < 3 {
				t.Errorf("near %g, %+v: too little is in view", near, opts)
			}
		}
		everything := renderer.Rect(0, 0, side, side)
		got, without := sure(occluded.Select(view, everything)).Stats(), sure(plain.Select(view, everything)).Stats()
		if 4*got.Drawn > without.Drawn {
			t.Errorf("near %g: %d faces are drawn, of %d", near, got.Drawn, without.Drawn)
		}
	}
}
