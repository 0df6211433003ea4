package renderer_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"testing"

	"github.com/vkpick/vkpick/internal/dev/gputest"
	"github.com/vkpick/vkpick/internal/dev/reference"
	"github.com/vkpick/vkpick/internal/device/gpu"
	"github.com/vkpick/vkpick/scene"
)

var (
	firstSeed = flag.Uint64("seed", 0, "the seed of the first random scene")
	seedCount = flag.Uint64("scenes", longOr(6, 3), "how many random scenes each device gets")
)

func longOr(long, usual uint64) uint64 {
	if os.Getenv("VKPICK_TEST_LONG") != "" {
		return long
	}
	return usual
}

// A tally counts the hits that the reference is sure of, and those that the band leaves open.
type tally struct{ queries, sure, open int }

func TestRandomScenesAgreeWithTheReference(t *testing.T) {
	for i, c := range gputest.Profiles {
		t.Run(c.Name, func(t *testing.T) {
			t.Parallel()
			forcedRig(t, c.Profile).playRandomScenes(*seedCount, func(seed uint64) *dice {
				return &dice{Rand: rand.New(rand.NewPCG(seed, uint64(i))), dense: seed%3 == 2}
			})
		})
	}
}

// These have gizmos, isolation and undo, and their regions share one view's IDs.
func TestRandomEditorsAgreeWithTheReference(t *testing.T) {
	for i, profile := range []gpu.Profile{{}, gputest.Minimal} {
		forcedRig(t, profile).playRandomScenes((*seedCount+1)/2, func(seed uint64) *dice {
			return &dice{Rand: rand.New(rand.NewPCG(seed, uint64(20+i))), editor: true}
		})
	}
}

// These have features, caps and snaps.
func TestRandomPartsAgreeWithTheReference(t *testing.T) {
	newRig(t).playRandomScenes((*seedCount+1)/2, func(seed uint64) *dice {
		return &dice{Rand: rand.New(rand.NewPCG(seed, 31)), cad: true, editor: seed%3 == 1}
	})
}

func (g *rig) playRandomScenes(count uint64, seeded func(seed uint64) *dice) {
	var total tally
	for seed := *firstSeed; seed < *firstSeed+count; seed++ {
		g.playRandomScene(seeded(seed), fmt.Sprint("-seed ", seed), &total)
	}
	g.t.Logf("%d queries: %d hits decided, %d in the band", total.queries, total.sure, total.open)
	if total.sure < total.queries || total.sure < 2*total.open {
		g.t.Error("the band leaves too much open for the comparison to mean much")
	}
}

// playRandomScene asks every kind of query for each target, with edits and a new view between.
func (g *rig) playRandomScene(d *dice, name string, total *tally) {
	g.empty()
	d.coarse = g.told.SubPixelBits < 8
	d.fill(g.scene)
	for what := scene.TargetDrawn; what <= scene.TargetAny; what++ {
		view := d.view()
		g.told.View = view
		picker := sure(reference.New(g.scene, g.told))
		for i, q := range d.queries(view, what) {
			result, err := g.Select(view, q)
			if err != nil {
				g.t.Fatalf("%s: %v: %v", name, q, err)
			}
			answer := picker.Answer(view, q)
			if err := answer.Check(hitsOf(result), result.Truncated()); err != nil {
				g.t.Errorf("%s, query %d: %v", name, i, err)
			}
			g.expectSameClicks(view, q, result)
			decided, open := answer.Count()
			*total = tally{total.queries + 1, total.sure + decided, total.open + open}
		}
		for range 3 {
			_ = d.edit(g.told.Masks) // a refused edit changes nothing
		}
	}
}
