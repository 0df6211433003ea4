package renderer_test

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/vkpick/vkpick/internal/dev/gputest"
	"github.com/vkpick/vkpick/internal/dev/reference"
	"github.com/vkpick/vkpick/internal/device/gpu"
	"github.com/vkpick/vkpick/renderer"
	"github.com/vkpick/vkpick/scene"
)

// ellipsoids makes a few large balls or splats, or many small ones. Each list of sizes has one value, or one for each.
func (d *dice) ellipsoids() (scene.Part, int) {
	size := anyOf(d, 0.04, 0.15, 0.4, 1.2)
	p, count := d.scattered(anyOf(d, scene.Balls, scene.Splats), 1+d.IntN(int(5/size)), 1, 0)
	length := func() float32 { return float32(size * d.between(0.2, 1) * anyOf(d, 1, 1, 1, 0.05)) }
	round := d.oneIn(3)
	for range anyOf(d, 1, count, count) {
		if round {
			p.Radii = append(p.Radii, length())
		} else {
			p.Scales = append(p.Scales, mgl32.Vec3{length(), length(), length()})
		}
	}
	for range anyOf(d, 0, 1, count, count) {
		p.Rotations = append(p.Rotations, mgl32.Quat{W: float32(d.between(-2, 2)), V: narrow(d.within(2))})
	}
	for i := anyOf(d, 0, 1, count, count); i > 0 && p.Shape == scene.Splats; i-- {
		p.Opacities = append(p.Opacities, d.Float32())
	}
	return p, count
}

func TestRandomBallsAndSplatsAgreeWithTheReference(t *testing.T) {
	for i, profile := range []gpu.Profile{{}, gputest.Minimal} {
		forcedRig(t, profile).playRandomScenes((*seedCount+1)/2, func(seed uint64) *dice {
			d := &dice{Rand: rand.New(rand.NewPCG(seed, uint64(70+i))), round: true}
			d.cad, d.editor = (int(seed)+i)%3 == 1, (int(seed)+i)%3 == 2
			return d
		})
	}
}

func TestRaysAndVolumesOnBallsAndSplatsAgreeWithBruteForce(t *testing.T) {
	asked, hitting := 0, 0
	for seed := *firstSeed; seed < *firstSeed+*seedCount; seed++ {
		d := &dice{Rand: rand.New(rand.NewPCG(seed, 72)), round: true, shift: mgl32.Vec2{0.00314, 0.00173}}
		w, told := renderer.World{Scene: scene.New()}, reference.Options{Masks: map[scene.Path]uint64{}}
		d.fill(w.Scene)
		for what := scene.TargetDrawn; what <= scene.TargetAny; what++ {
			queries := d.worldQueries(what)
			asked += len(queries)
			hitting += checkWorld(t, fmt.Sprint("-seed ", seed), w, told, queries)
			_ = d.edit(told.Masks) // a refused edit changes nothing
		}
	}
	if hitting < asked/4 {
		t.Errorf("only %d of %d queries hit anything", hitting, asked)
	}
}
