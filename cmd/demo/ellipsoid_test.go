package main

import (
	"image/color"
	"math/rand/v2"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/cmd/demo/internal/viewer"
	"github.com/vkpick/vkpick/internal/dev/gputest"
	"github.com/vkpick/vkpick/renderer"
	"github.com/vkpick/vkpick/scene"
)

// primaries colour the ellipsoids in turn. They can be told apart in any light, and from the backdrop.
var primaries = []color.NRGBA{{255, 0, 0, 255}, {0, 255, 0, 255}, {0, 0, 255, 255}}

// primaryOf returns the place of a colour in primaries, or -1.
func primaryOf(c color.RGBA) int {
	channels := [3]int{int(c.R), int(c.G), int(c.B)}
	for i, x := range channels {
		if 4*x > 7*max(channels[(i+1)%3], channels[(i+2)%3])+40 {
			return i
		}
	}
	return -1
}

// swarmModel has overlapping balls and splats, some flat and some too clear to be there, under a sheared transform.
func swarmModel(t *testing.T) *viewer.Model {
	r := rand.New(rand.NewPCG(5, 6))
	random := func(lo, hi float32) mgl32.Vec3 {
		return mgl32.Vec3{lo + (hi-lo)*r.Float32(), lo + (hi-lo)*r.Float32(), lo + (hi-lo)*r.Float32()}
	}
	parts := []scene.Part{{Shape: scene.Balls}, {Shape: scene.Splats, Material: scene.Material{AlphaCutoff: 0.3}}}
	for i := range 90 {
		p, scale := &parts[min(i%5, 1)], random(0.1, 0.8)
		if p.Shape == scene.Splats {
			scale[i%3] *= float32(min(i%7, 1))
			p.Opacities = append(p.Opacities, r.Float32())
		}
		p.Colors = append(p.Colors, primaries[len(p.Positions)%3])
		p.Positions = append(p.Positions, random(-2, 2))
		p.Scales = append(p.Scales, scale)
		p.Rotations = append(p.Rotations, mgl32.Quat{W: r.Float32(), V: random(-1, 1)})
	}
	mesh, err := scene.NewMesh(parts...)
	check(t, err)
	s := scene.New()
	_, err = s.Add(scene.Spec{Name: "swarm", Mesh: mesh, Transform: mgl64.Scale3D(-3, 2, 1).Mul4(mgl64.HomogRotate3DY(0.5))})
	check(t, err)
	model, err := viewer.NewModel("swarm", s)
	check(t, err)
	return model
}

func TestBallsAndSplatsAreDrawnAsTheyArePicked(t *testing.T) {
	e := engineOf(t, gputest.Open(t), swarmModel(t), 300)
	// The steps add up: from outside, cut by a plane, with the first layer hidden, and from among them.
	for _, script := range []string{"h", "x x x", "x drag:199,149,0,0 v", "z hover:100,75 zoom:9"} {
		events, err := viewer.ParseScript(script + " click:-9,-9")
		check(t, err)
		for _, event := range events {
			e.viewer.Post(event)
		}
		picture, err := e.snapshot()
		check(t, err)
		covered, wrong := 0, 0
		for y := 0; y < 150; y += 2 {
			for x := 0; x < 200; x += 2 {
				q := renderer.At(float64(x)+0.5, float64(y)+0.5)
				q.Clip = e.viewer.Section.Planes()
				hit, found, err := e.content.picker.Pick(e.viewer.View, q)
				check(t, err)
				want := -1
				if found {
					want = hit.Index % 3
					covered++
				}
				// The section's outline is drawn over the scene.
				if c := picture.RGBAAt(x, y); primaryOf(c) != want && min(c.R, c.B) < 60 {
					wrong++
				}
			}
		}
		if covered < 400 || wrong > covered/100 {
			t.Errorf("after %q, %d pixels differ from their picks, of which %d hit", script, wrong, covered)
		}
	}
}
