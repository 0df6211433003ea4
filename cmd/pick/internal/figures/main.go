// Figures draws the pictures of docs/selection.md, with real queries. From the repository's root:
//
//	go run ./cmd/pick/internal/figures docs/images
package main

import (
	"cmp"
	"fmt"
	"image/png"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/cmd/internal/cli"
	"github.com/vkpick/vkpick/cmd/internal/job"
	"github.com/vkpick/vkpick/cmd/pick/internal/picture"
	"github.com/vkpick/vkpick/renderer"
	"github.com/vkpick/vkpick/scene"
)

const (
	rect   = `"rect":[28,28,160,134]`
	lasso  = `"lasso":[[30,60],[70,22],[120,30],[200,130],[214,84],[190,40],[150,52],[84,140],[40,124]]`
	circle = `"circle":[132,80,44],"granularity":"primitive"`
)

var figures = []struct {
	name  string
	build func(*scene.Scene) error
	query string
}{
	{"visible-crossing", blocks, rect},
	{"visible-window", blocks, rect + `,"window":true`},
	{"through-crossing", blocks, rect + `,"through":true`},
	{"through-window", blocks, rect + `,"through":true,"window":true`},
	{"lasso-crossing", tiles, lasso},
	{"lasso-window", tiles, lasso + `,"window":true`},
	{"target-face", ring, circle + `,"target":"face"`},
	{"target-edge", ring, circle + `,"target":"edge"`},
	{"target-vertex", ring, circle + `,"target":"vertex"`},
}

func main() {
	c := cli.New("figures", "Figures draws the pictures of docs/selection.md in a folder.", os.Stdout, os.Stderr)
	os.Exit(c.Run(os.Args[1:], func(folders []string) error {
		if len(folders) != 1 {
			return cli.Usagef("name one folder")
		}
		for _, f := range figures {
			if err := draw(filepath.Join(folders[0], "select-"+f.name+".png"), f.build, f.query); err != nil {
				return fmt.Errorf("%s: %w", f.name, err)
			}
		}
		return nil
	}))
}

func draw(path string, build func(*scene.Scene) error, query string) (err error) {
	j, err := job.Parse(strings.NewReader(`{"viewport":[480,320],"queries":[{` + query + `}],
		"camera":{"eye":[3,4,10],"target":[0,0,0],"fovy":26}}`))
	if err != nil {
		return err
	}
	j.Viewport.Scale = 2 // the page shows them at half size
	s := scene.New()
	view, err := j.View(s)
	if err := cmp.Or(err, build(s)); err != nil {
		return err
	}
	r, err := renderer.New(s, renderer.Options{})
	if err != nil {
		return err
	}
	defer func() { err = cmp.Or(err, r.Close()) }()
	p := picture.New(view)
	for _, q := range j.Queries {
		answer, err := r.Select(view, q)
		if err != nil {
			return err
		}
		p.Mark(q, answer)
	}
	img, err := p.Draw(r, j.Shared, func(int64, int64) {})
	if err != nil {
		return err
	}
	encoder := png.Encoder{CompressionLevel: png.BestCompression}
	return cli.WriteFile(path, func(w io.Writer) error { return encoder.Encode(w, img) })
}

// addBox adds a box, given its centre and half its size.
func addBox(s *scene.Scene, centre, half mgl64.Vec3) error {
	cube, err := scene.NewMesh(scene.Part{Shape: scene.Hexahedra, Positions: []mgl32.Vec3{
		{-1, -1, -1}, {1, -1, -1}, {1, 1, -1}, {-1, 1, -1}, {-1, -1, 1}, {1, -1, 1}, {1, 1, 1}, {-1, 1, 1},
	}})
	if err == nil {
		_, err = s.Add(scene.Spec{Mesh: cube, Transform: mgl64.Translate3D(centre.Elem()).Mul4(mgl64.Scale3D(half.Elem()))})
	}
	return err
}

// blocks is a wall in the rectangle, a cube hidden behind it, a beam across its side, and a cube outside.
func blocks(s *scene.Scene) error {
	return cmp.Or(
		addBox(s, mgl64.Vec3{-0.75, 0.2, 1}, mgl64.Vec3{1.05, 1.05, 0.12}),
		addBox(s, mgl64.Vec3{-1.45, -0.5, -0.9}, mgl64.Vec3{0.4, 0.4, 0.4}),
		addBox(s, mgl64.Vec3{1.9, -0.6, 0}, mgl64.Vec3{1.2, 0.3, 0.35}),
		addBox(s, mgl64.Vec3{2.6, 1.2, -0.3}, mgl64.Vec3{0.4, 0.4, 0.4}),
	)
}

// tiles is a wall of small blocks.
func tiles(s *scene.Scene) (err error) {
	const across, down = 24, 18
	for i := range across * down {
		centre := mgl64.Vec3{float64(i%across-across/2) - 1, float64(i/across - down/2), 0}.Mul(0.42)
		err = cmp.Or(err, addBox(s, centre, mgl64.Vec3{0.16, 0.16, 0.05}))
	}
	return err
}

// ring is a torus of quads.
func ring(s *scene.Scene) error {
	const around, across = 20, 10
	part := scene.Part{Shape: scene.Polygons}
	corner := func(i, j int) uint32 { return uint32(i%around*across + j%across) }
	for n := range around * across {
		i, j := n/across, n%across
		tube := mgl32.Rotate3DZ(mgl32.DegToRad(float32(360 * j / across))).Mul3x1(mgl32.Vec3{0.85, 0, 0})
		turn := mgl32.Rotate3DY(mgl32.DegToRad(float32(360 * i / around)))
		part.Positions = append(part.Positions, turn.Mul3x1(tube.Add(mgl32.Vec3{2, 0, 0})))
		part.Indices = append(part.Indices, corner(i, j), corner(i+1, j), corner(i+1, j+1), corner(i, j+1))
		part.Corners = append(part.Corners, 4)
	}
	mesh, err := scene.NewMesh(part)
	if err == nil {
		tilted := mgl64.Translate3D(0, 0.15, 0).Mul4(mgl64.HomogRotate3DX(0.25))
		_, err = s.Add(scene.Spec{Name: "ring", Mesh: mesh, Transform: tilted})
	}
	return err
}
