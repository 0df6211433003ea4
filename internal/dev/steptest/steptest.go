// Package steptest runs single steps of a query for their tests, on a validated device.
package steptest

import (
	"image"
	"math"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/internal/dev/gputest"
	"github.com/vkpick/vkpick/internal/device/gpu"
	"github.com/vkpick/vkpick/internal/device/residency"
	"github.com/vkpick/vkpick/internal/device/script"
	"github.com/vkpick/vkpick/internal/host/aperture"
	"github.com/vkpick/vkpick/internal/model/spatial"
	"github.com/vkpick/vkpick/internal/model/stage"
	"github.com/vkpick/vkpick/internal/pipeline/cull"
	"github.com/vkpick/vkpick/internal/pipeline/viewblock"
	"github.com/vkpick/vkpick/scene"
)

// Side is the width and height of the view. In it x and y are pixels, and z is the distance.
const Side = 64

// View is all of its pixels.
var View = image.Rect(0, 0, Side, Side)

// A Rig is a scene, a view of it, and a script to fill.
type Rig struct {
	testing.TB
	GPU      *gpu.Device
	Scene    *scene.Scene
	Stage    *stage.Stage
	Store    *residency.Store
	Aperture aperture.Aperture
	Filter   stage.Filter
	Script   script.Script
	Delivery residency.Delivery
	Slot     *script.Slot
}

// New returns a rig with an empty scene and a script that holds only the view.
func New(t testing.TB, p gpu.Profile) *Rig {
	t.Helper()
	g, device := Device(t, p)
	r := &Rig{TB: t, GPU: g, Scene: scene.New(), Filter: stage.Filter{Mask: math.MaxUint64}}
	r.Stage = stage.Of(r.Scene)
	r.Store = residency.New(r.GPU, r.Stage)
	r.Slot = device.NewSlot(false)
	r.Aperture = Aperture(t)
	r.Aperture.Precision = viewblock.PrecisionOf(r.GPU)
	t.Cleanup(func() {
		r.Slot.Destroy()
		r.Store.Destroy()
		device.Destroy()
	})
	r.Restart()
	return r
}

// Aperture returns the aperture of the whole view.
func Aperture(t testing.TB) aperture.Aperture {
	t.Helper()
	const middle = Side / 2
	camera := scene.Camera{
		Eye: mgl64.Vec3{middle, middle, 0}, Target: mgl64.Vec3{middle, middle, 1}, Up: mgl64.Vec3{0, -1, 0},
		Ortho: Side, Far: 100,
	}
	view, err := camera.View(scene.Viewport{Width: Side, Height: Side})
	if err != nil {
		t.Fatal(err)
	}
	lens := stage.View(view).Lens()
	ends := lens.Ends()
	a := aperture.Aperture{Lens: lens, Planes: ends[:], Near: math.Inf(-1), Far: math.Inf(1)}
	a.SubPixelBits = 8
	a.Region.SetRect(spatial.Point{}, spatial.Point{X: Side, Y: Side}, lens.Viewport())
	return a
}

// EachProfile runs a test under each of gputest.Profiles, without its memory budget: a step alone cannot stream.
func EachProfile(t *testing.T, test func(*Rig)) {
	t.Helper()
	for _, p := range gputest.Profiles {
		p.Budget = 0
		t.Run(p.Name, func(t *testing.T) { test(New(t, p.Profile)) })
	}
}

// Check ends the test on an error.
func (r *Rig) Check(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

// Sheet returns n by n pairs of triangles over a square, at a distance.
func Sheet(n int, from, to, z float32) scene.Part {
	var p scene.Part
	at := func(i int) float32 { return from + (to-from)*float32(i)/float32(n) }
	for y := range n + 1 {
		for x := range n + 1 {
			p.Positions = append(p.Positions, mgl32.Vec3{at(x), at(y), z})
			if i, row := uint32(y*(n+1)+x), uint32(n+1); x < n && y < n {
				p.Indices = append(p.Indices, i, i+row, i+1, i+1, i+row, i+row+1)
			}
		}
	}
	return p
}

// Add adds a node with a mesh of one part.
func (r *Rig) Add(part scene.Part, instances ...mgl64.Mat4) *scene.Node {
	r.Helper()
	mesh, err := scene.NewMesh(part)
	r.Check(err)
	node, err := r.Scene.Add(scene.Spec{Mesh: mesh, Instances: instances})
	r.Check(err)
	return node
}

// Restart empties the script but for the view, whose region may have changed.
func (r *Rig) Restart() {
	r.Script.Reset()
	r.Script.Input = viewblock.AppendView(r.Script.Input, &r.Aperture, View)
	r.Delivery = residency.Delivery{}
}

// Reading runs a function while the stage may be read.
func (r *Rig) Reading(read func()) {
	r.Helper()
	r.Check(r.Stage.Read())
	defer r.Stage.Done()
	read()
}

// Walk fills in the rest of a search, walks the scene for it, and loads the geometry that it reaches.
func (r *Rig) Walk(search cull.Search) (*cull.Culler, *cull.Pass) {
	r.Helper()
	c, pass := new(cull.Culler), &cull.Pass{Script: &r.Script, Device: r.GPU, Lists: new(cull.Lists)}
	search.Stage, search.Store, search.Aperture, search.Filter = r.Stage, r.Store, &r.Aperture, &r.Filter
	r.Reading(func() {
		r.Store.Begin(math.MaxUint64)
		c.Walk(&search)
		c.All().Ask(r.Store)
		r.Check(r.Store.Load(&r.Script, &r.Delivery))
		c.Sort(c.All())
		snapshot := r.Stage.Snapshot()
		pass.Numbering = cull.NewNumbering(&snapshot, c.Span)
	})
	return c, pass
}

// Run runs the script, and returns its answer.
func (r *Rig) Run() []uint32 {
	r.Helper()
	r.Check(r.Slot.Submit(&r.Script))
	r.Delivery.Commit()
	_, err := r.Slot.Wait(gpu.Forever)
	r.Check(err)
	words, _, err := r.Slot.Read()
	r.Check(err)
	return words
}

// Put has the script write words to a range of its working memory.
func (r *Rig) Put(to script.Range, words []uint32) {
	at := r.Script.Align()
	r.Script.Input = append(r.Script.Input, words...)
	r.Script.Copy(to, r.Script.Given(at))
}

// Take has the script copy a range to the answer, and returns where that is.
func (r *Rig) Take(from script.Range) script.Range {
	to := r.Script.Answer(from.Words)
	r.Script.Copy(to, from)
	return to
}
