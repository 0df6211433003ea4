package renderer_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/renderer"
	"github.com/vkpick/vkpick/scene"
)

// A crowd is 1,000 characters of 24 joints that share a mesh, each at its own time of a clip.
type crowd struct {
	*yard
	rigs    []*scene.Rig
	places  []mgl64.Vec3
	clip    *scene.Clip
	seconds float64
}

func newCrowd(b *testing.B, triangles int) *crowd {
	const joints = 24
	sides := int(math.Sqrt(float64(triangles) / 5))
	c, mesh := &crowd{yard: newYard(b), clip: waving(joints)}, sure(scene.NewMesh(limb(triangles/sides/2, sides, joints, 4)))
	for i := range 1000 {
		at := mgl64.Vec3{yardSide/2 + 6*float64(i%40-20), yardSide/2 + 5*float64(i/40-12), 0}
		c.rigs, c.places = append(c.rigs, sure(scene.NewRig(addCharacter(c.scene.Root(), mesh, joints, mgl64.Translate3D(at.Elem())).skin.Joints...))), append(c.places, at)
	}
	return c
}

func (c *crowd) play() {
	c.seconds += 1.0 / 60
	for i, rig := range c.rigs {
		succeed(rig.Play(c.clip, math.Mod(c.seconds+float64(i)/100, 1)))
	}
}

// BenchmarkCrowdClick compares the first click on a character, after all have been posed, with a plain click.
func BenchmarkCrowdClick(b *testing.B) {
	plain := usual(9, newYard(b).withCrates().aperture)
	for _, triangles := range []int{2000, 50_000} {
		b.Run(fmt.Sprint(triangles, "-triangles"), func(b *testing.B) {
			c := newCrowd(b, triangles)
			report(b, 5, func() float64 {
				c.play()
				foot, _ := c.view.Project(c.places[c.random.IntN(len(c.places))].Add(mgl64.Vec3{0, -1.7, 0}))
				return timed(func() {
					if _, ok, err := c.Pick(c.view, renderer.At(foot.Elem())); !ok {
						b.Fatal("the click misses: ", err)
					}
				})
			}, plain)
		})
	}
}

// BenchmarkCliffOfARectangleOnNewPoses compares a rectangle round a crowd that has just been posed with the next.
func BenchmarkCliffOfARectangleOnNewPoses(b *testing.B) {
	c := newCrowd(b, 2000)
	still := usual(1, func() { sure(c.Select(c.view, renderer.Rect(0, 0, 1920, 1080))) })
	report(b, 3, func() float64 {
		c.play()
		return still()
	}, still)
}

// BenchmarkCrowdPosing compares posing characters of 50,000 triangles with posing those of 500.
func BenchmarkCrowdPosing(b *testing.B) {
	report(b, 1.5, usual(1, newCrowd(b, 50_000).play), usual(1, newCrowd(b, 500).play))
}
