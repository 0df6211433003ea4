package renderer_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/internal/dev/reference"
	"github.com/vkpick/vkpick/internal/dev/solids"
	"github.com/vkpick/vkpick/renderer"
	"github.com/vkpick/vkpick/scene"
)

// A level is a plane that a model has faces on. Float32 holds none of their positions exactly.
type level struct {
	name  string
	baked mgl64.Mat4 // from z = 0 to the mesh's positions
	node  mgl64.Mat4
}

var (
	slant  = mgl64.HomogRotate3D(0.7, mgl64.Vec3{1, 2, 3}.Normalize())
	levels = []level{
		{"rounded up", mgl64.Translate3D(0, 0, 2.7), mgl64.Ident4()},
		{"rounded down", mgl64.Translate3D(0, 0, 2.3), mgl64.Ident4()},
		{"slanted", slant.Mul4(mgl64.Translate3D(0, 0, 2)), mgl64.Ident4()},
		{"far from its origin", mgl64.Translate3D(300, -200, 900.1), mgl64.Translate3D(-300, 200, -900)},
		{"scaled, in survey coordinates", slant, mgl64.Translate3D(5e5, 6e6, 40).Mul4(mgl64.Scale3D(30, 30, 30))},
	}
)

func (l level) toWorld() mgl64.Mat4 { return l.node.Mul4(l.baked) }

func (l level) at(x, y, z float64) mgl64.Vec3 {
	return mgl64.TransformCoordinate(mgl64.Vec3{x, y, z}, l.toWorld())
}

// plane returns the plane at a height, which keeps what is above it if side is 1, and what is below if it is -1.
func (l level) plane(height, side float64) mgl64.Vec4 {
	up := l.toWorld().Col(2).Vec3().Normalize()
	return up.Vec4(-up.Dot(l.at(0, 0, height))).Mul(side)
}

// place adds a part whose positions are made from x and y from 0 to 100, as a square of side 1 on the level.
func (l level) place(g *rig, part scene.Part) {
	for i, p := range part.Positions {
		on := mgl64.TransformCoordinate(mgl64.Vec3{float64(p[0]) / 100, float64(p[1]) / 100}, l.baked)
		part.Positions[i] = mgl32.Vec3{float32(on[0]), float32(on[1]), float32(on[2])}
	}
	sure(g.scene.Add(scene.Spec{Name: "floor", Mesh: sure(scene.NewMesh(part)), Transform: l.node}))
}

func (l level) views() map[string]scene.View {
	size, up := l.at(1, 0, 0).Sub(l.at(0, 0, 0)).Len(), l.toWorld().Col(1).Vec3()
	camera := scene.Camera{Eye: l.at(0.3, 0.2, 1.5), Target: l.at(0.51, 0.52, 0), Up: up, Near: size / 100, Far: 1000 * size}
	ortho, closeUp := camera, camera
	ortho.Ortho = 1.5 * size
	closeUp.Eye = l.at(0.5, 0.48, 0.03)
	return map[string]scene.View{
		"perspective": sure(camera.View(flatPort)), "ortho": sure(ortho.View(flatPort)), "close-up": sure(closeUp.View(flatPort)),
	}
}

// pixelsByElement lists the elements of a result and their pixels.
func pixelsByElement(r *renderer.Result) (all []string) {
	for h := range r.Hits() {
		all = append(all, fmt.Sprint(h.Kind, h.Index, h.Pixels))
	}
	return all
}

func TestASectionPlaneKeepsWhatLiesOnIt(t *testing.T) {
	whole := renderer.Rect(0, 0, 100, 100)
	queries := []renderer.Query{
		renderer.At(50, 50), asking(renderer.At(50, 50), through), whole, asking(whole, byPrimitive),
		asking(whole, through, byPrimitive), asking(renderer.Circle(50, 50, 20), through, window, byPrimitive),
		asking(whole, target(scene.TargetEdge), byPrimitive), asking(whole, target(scene.TargetVertex), through, byPrimitive),
		asking(renderer.At(50, 50), snapping(renderer.SnapFace)),
	}
	g := newRig(t)
	for _, l := range levels {
		for _, cells := range []int{1, 12} { // for the render pass, and for the compute rasteriser
			g.empty()
			l.place(g, sheet(cells, 0))
			for name, view := range l.views() {
				g.view = view
				for _, q := range queries {
					want := fmt.Sprint(pixelsByElement(sure(g.Select(view, q))))
					for _, side := range []float64{1, -1} {
						if got := fmt.Sprint(pixelsByElement(g.run(q, clipped(l.plane(0, side))))); got != want {
							t.Errorf("%s, %s, %v, side %g: got %.80s, want %.80s", l.name, name, q, side, got, want)
						}
						g.expect("", q, clipped(l.plane(0.003*side, side)))
					}
				}
			}
		}
	}
}

func TestASectionPlaneKeepsWhatLiesOnItWithoutAView(t *testing.T) {
	for _, l := range levels {
		g := &rig{t: t, scene: scene.New()}
		l.place(g, sheet(12, 0))
		w, from, to := renderer.World{Scene: g.scene}, l.at(0.3, 0.2, 1), l.at(0.51, 0.52, 0)
		for i, q := range []renderer.Query{
			renderer.Ray(from, to.Sub(from)), renderer.Nearest(from),
			asking(renderer.Sphere(to, to.Sub(l.at(0.2, 0.52, 0)).Len()), byPrimitive),
			asking(renderer.Sphere(to, to.Sub(from).Len()), window, byPrimitive, target(scene.TargetEdge)),
		} {
			want := sure(w.Select(q)).Len()
			for _, side := range []float64{1, -1} {
				on, off := asking(q, clipped(l.plane(0, side))), asking(q, clipped(l.plane(0.003*side, side)))
				if got := sure(w.Select(on)).Len(); got != want || got == 0 {
					t.Errorf("%s, query %d, side %g: %d hits, want %d", l.name, i, side, got, want)
				}
				if checkWorld(t, l.name, w, reference.Options{}, []renderer.Query{on, off}) != 1 {
					t.Errorf("%s, query %d, side %g: a plane that is clear of the floor leaves it", l.name, i, side)
				}
			}
		}
	}
}

func TestOnlyASolidThatReachesPastAPlaneIsCapped(t *testing.T) {
	for _, l := range levels {
		for _, c := range []struct{ bottom, side, wantArea float64 }{{-1, -1, 0}, {-1, 1, 6}, {0, -1, 6}, {0, 1, 0}} {
			box := solids.Box(2, 3, 1).Moved(l.baked.Mul4(mgl64.Translate3D(0, 0, c.bottom+0.5)))
			node := sure(scene.New().Add(scene.Spec{Mesh: sure(scene.NewMesh(box.Part())), Transform: l.node}))
			area, scale := 0.0, l.node.Col(0).Len()
			for _, section := range sure(node.Paths()[0].Sections(l.plane(0, c.side))) {
				area += section.Area / (scale * scale)
			}
			if math.Abs(area-c.wantArea) > 1e-3 {
				t.Errorf("%s, %+v: the caps' area is %g", l.name, c, area)
			}
		}
	}
}
