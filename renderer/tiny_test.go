package renderer_test

import (
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/renderer"
	"github.com/vkpick/vkpick/scene"
)

func TestAVanishingScaleSpoilsNoQuery(t *testing.T) {
	g := newRig(t)
	g.add("wall", fullPanel(20))
	mesh := sure(scene.NewMesh(panel(-1, -1, 1, 1, 0), wire(mgl32.Vec3{-1}, mgl32.Vec3{1, 1, 1})))
	perspective := flatCamera
	perspective.Ortho = 0
	queries := []renderer.Query{renderer.At(50, 50), renderer.Rect(0, 0, 100, 100), with(renderer.Rect(0, 0, 100, 100), through)}
	for _, s := range []float64{1e-30, 1e-80, 1e-104, 1e-107, 1e-155, 1e-160, 1e-200, 1e-310, 0} {
		for _, scale := range []mgl64.Vec3{{s, s, s}, {s, s, 1}, {1, 1, s}, {s, 1, 1}} {
			for mode := range 4 {
				place := mgl64.Translate3D(49, 49, 9).Mul4(mgl64.Scale3D(scale.Elem()))
				n := sure(g.scene.Add(scene.Spec{Mesh: mesh, Transform: place, FacesEye: mode&1 != 0, ScreenSized: mode&2 != 0}))
				for _, view := range []scene.View{flatView, sure(perspective.View(flatPort))} {
					for i, q := range queries {
						result := sure(g.Select(view, q))
						hitsOf(result)
						if result.Len() == 0 {
							t.Errorf("scale %v, mode %d, query %d: the wall is lost", scale, mode, i)
						}
					}
					hitsOf(sure(renderer.World{Scene: g.scene, View: view}.Select(renderer.Nearest(mgl64.Vec3{}))))
				}
				succeed(n.Remove())
			}
		}
	}
}

func TestABillboardFacesTheEyeHoweverSmallItsScale(t *testing.T) {
	g := newRig(t)
	mesh := sure(scene.NewMesh(panel(-1, -1, 1, 1, 0)))
	for _, s := range []float64{1, 1e-160, 1e-310} {
		g.empty()
		edgeOn := mgl64.Translate3D(50, 50, 20).Mul4(mgl64.HomogRotate3DY(mgl64.DegToRad(90)))
		sure(g.scene.Add(scene.Spec{Mesh: mesh, Transform: edgeOn.Mul4(mgl64.Scale3D(10, 10, s)), FacesEye: true}))
		hit, _, err := g.Pick(g.view, renderer.At(55, 57))
		g.check(err)
		g.expectAt(hit, mgl64.Vec3{55.5, 57.5, 20}, 1e-9)
	}
}
