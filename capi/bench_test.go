//go:build cgo && linux

package main

import (
	"bufio"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/renderer"
	"github.com/vkpick/vkpick/scene"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

type goCall struct {
	name  string
	count int // to a turn
	run   func() error
}

// goCalls returns the calls of testdata/bench.c, in the world of check.h. Go is not made to spell a hit's path.
func goCalls(b *testing.B) []goCall {
	s, at := scene.New(), mgl64.Translate3D
	mesh := must(scene.NewMesh(scene.Part{Positions: []mgl32.Vec3{{}, {10, 0, 0}, {0, 10, 0}, {10, 10, 0}}, Indices: []uint32{0, 1, 2, 2, 1, 3}}))
	must(s.Add(scene.Spec{Name: "front", Mesh: mesh, Transform: at(10, 45, -5)}))
	back := must(s.Add(scene.Spec{Name: "back", Mesh: mesh, Transform: at(10, 45, -8)}))
	group := must(s.Add(scene.Spec{Name: "group", Transform: at(70, 0, 0)}))
	must(group.Add(scene.Spec{Name: "right", Mesh: mesh, Transform: at(0, 45, -5)}))
	must(s.Add(scene.Spec{Name: "row", Mesh: mesh, Instances: []mgl64.Mat4{at(10, 10, -5), at(30, 10, -5), at(50, 10, -5)}}))
	r := must(renderer.New(s, renderer.Options{}))
	b.Cleanup(func() { _ = r.Close() })

	projection := mgl64.Ortho(0, 100, 0, 100, 0, 100)
	newView := func() (scene.View, error) {
		return scene.NewView(mgl64.Ident4(), projection, scene.OpenGL, scene.Viewport{Width: 100, Height: 100})
	}
	view, aperture, hover := must(newView()), renderer.At(75, 50), renderer.At(75, 50)
	aperture.Radius, aperture.Rank = 4, renderer.RankDepth
	hover.Reuse = true
	hit := func(_ renderer.Hit, ok bool, err error) error {
		if !ok {
			return errors.Join(err, errMiss)
		}
		return nil
	}
	return []goCall{
		{"view", 200, func() error { _, err := newView(); return err }},
		{"move", 200, func() error { return back.SetTransform(at(10, 45, -8)) }},
		{"hover", 200, func() error { return hit(r.Pick(view, hover)) }},
		{"ray", 200, func() error {
			return hit(renderer.World{Scene: s}.Pick(renderer.Ray(mgl64.Vec3{76, 50, 0}, mgl64.Vec3{0, 0, -1})))
		}},
		{"aperture", 10, func() error { return hit(r.Pick(view, aperture)) }},
		{"result", 200, func() error {
			result, err := r.Select(view, hover)
			first, ok := result.First()
			return hit(first, ok, err)
		}},
	}
}

// largeGoCalls returns the large cases of testdata/bench.c. Go fills the same arrays, from Elements or Hits.
func largeGoCalls() []goCall {
	const faceCount, rayCount, nodeCount = 1_000_000, 200_000, 100_000
	var part scene.Part
	for i := range faceCount + 2 {
		part.Positions = append(part.Positions, mgl32.Vec3{float32(i / 2), float32(i % 2), 0})
	}
	for i := range uint32(faceCount) {
		part.Indices = append(part.Indices, i, i+1, i+2)
	}
	strip, crowd := renderer.World{Scene: scene.New()}, scene.New()
	must(strip.Scene.Add(scene.Spec{Mesh: must(scene.NewMesh(part))}))
	everything := renderer.Sphere(mgl64.Vec3{}, faceCount)
	everything.ByPrimitive = true
	allFaces := must(strip.Select(everything))

	origins, directions := make([]mgl64.Vec3, rayCount), make([]mgl64.Vec3, rayCount)
	for i := range rayCount {
		origins[i], directions[i] = mgl64.Vec3{2*float64(i) + 0.3, 0.4, 1}, mgl64.Vec3{0, 0, -1}
	}
	nodes, places := make([]*scene.Node, nodeCount), make([]mgl64.Mat4, nodeCount)
	small := must(scene.NewMesh(scene.Part{Positions: part.Positions[:3]}))
	for i := range nodeCount {
		nodes[i], places[i] = must(crowd.Add(scene.Spec{Mesh: small})), mgl64.Translate3D(float64(i), 0, 0)
	}

	objects, faces := make([]int32, faceCount), make([]int64, faceCount)
	distances, weights, positions := make([]float64, rayCount), make([]mgl64.Vec3, rayCount), make([]mgl64.Vec3, rayCount)
	items := func() error {
		row := 0
		for e := range allFaces.Elements() {
			object := int32(e.Path.Number())
			for i, index := range e.Indices {
				objects[row+i], faces[row+i] = object, int64(index)
			}
			row += len(e.Indices)
		}
		return nil
	}
	rays := func() error {
		result, err := strip.Select(renderer.Rays(origins, directions))
		for h := range result.Hits() {
			objects[h.Point], faces[h.Point] = int32(h.Path.Number()), int64(h.Index)
			distances[h.Point], weights[h.Point], positions[h.Point] = h.Distance, h.Barycentric, h.Position
		}
		return err
	}
	move := func() error { return crowd.SetTransforms(nodes, places) }
	return []goCall{{"items", 1, items}, {"ranges", 1, items}, {"rays", 1, rays}, {"doubles", 1, move}, {"floats", 1, move}}
}

// BenchmarkCalls times the same calls in turn from Go, and from a program in C. It reports medians of the turns.
func BenchmarkCalls(b *testing.B) {
	cmd := exec.Command(program(b, c99, "testdata/bench.c"))
	cmd.Stderr = os.Stderr
	orders, times := must(cmd.StdinPipe()), bufio.NewReader(must(cmd.StdoutPipe()))
	if err := cmd.Start(); err != nil {
		b.Fatal(err)
	}
	for _, c := range append(goCalls(b), largeGoCalls()...) {
		b.Run(c.name, func(b *testing.B) {
			var inGo, inC, extra []float64
			for b.Loop() {
				start := time.Now()
				for range c.count {
					if err := c.run(); err != nil {
						b.Fatal(err)
					}
				}
				goTime, cTime := float64(time.Since(start)), 0.0
				fmt.Fprintln(orders, c.name, c.count)
				must(fmt.Fscanln(times, &cTime))
				inGo, inC, extra = append(inGo, goTime), append(inC, cTime), append(extra, cTime-goTime)
			}
			for unit, turns := range map[string][]float64{"Go-ns": inGo, "C-ns": inC, "extra-ns": extra} {
				slices.Sort(turns)
				b.ReportMetric(turns[len(turns)/2]/float64(c.count), unit)
			}
			b.ReportMetric(0, "ns/op") // that of a turn, which says nothing
		})
	}
	if err := errors.Join(orders.Close(), cmd.Wait()); err != nil {
		b.Fatal(err)
	}
}
