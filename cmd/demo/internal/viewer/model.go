package viewer

import (
	"cmp"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/cmd/demo/internal/locate"
	"github.com/vkpick/vkpick/cmd/internal/cli"
	"github.com/vkpick/vkpick/internal/dev/scenes"
	"github.com/vkpick/vkpick/internal/model/text"
	"github.com/vkpick/vkpick/scene"
	"github.com/vkpick/vkpick/scene/load"
)

// A Model is a scene to look at.
type Model struct {
	Name string
	// Summary says how much it holds.
	Summary string
	Scene   *scene.Scene
	// File is nil for the harbour, and Harbour for a file.
	File    *load.Model
	Harbour *scenes.Harbour
	// Layers are the file's clips that are playing. Their times are not used.
	Layers []scene.Layer
	// Focus is the box round what is worth looking at. It is not empty.
	Focus scene.Box
	// Up is the direction that the camera keeps upright.
	Up mgl64.Vec3

	// Thin says that it has bare points, or only lines, so that a pick needs a radius.
	Thin bool

	points  bool // it has points, balls or splats
	cloud   bool // it has nothing else
	grouped bool // some node has an identity
}

// Harbour returns the built-in scene.
func Harbour() (*Model, error) {
	harbour, err := scenes.NewHarbour()
	if err != nil {
		return nil, err
	}
	m, err := NewModel("harbour", harbour.Scene)
	if err != nil {
		return nil, err
	}
	// The sea goes on to the horizon, so the scene's bounds are no guide.
	m.Harbour = harbour
	m.Focus = scene.Box{Min: mgl64.Vec3{-45, -1, -40}, Max: mgl64.Vec3{55, 26, 36}}
	return m, nil
}

// FileModel describes a file.
func FileModel(path string, file *load.Model) (*Model, error) {
	m, err := NewModel(path, file.Scene)
	if err != nil {
		return nil, err
	}
	m.File, m.Up = file, file.Up
	m.cloud = m.cloud && file.Triangles+file.Lines == 0 // which count what is invisible for now
	if m.animated() {
		m.Layers = m.playlist()[0]
	}
	return m, nil
}

// NewModel describes a scene.
func NewModel(path string, s *scene.Scene) (*Model, error) {
	census, censusErr := scenes.TakeCensus(s)
	objects, objectsErr := s.AppendObjects(nil)
	bounds, err := s.Bounds()
	if err := cmp.Or(censusErr, objectsErr, err); err != nil {
		return nil, err
	}
	shown, shapes := census.Shown, shapesOf(objects)
	if shown.Points > 0 && len(shapes) == 1 && shapes[scene.Splats] {
		bounds = bulkOf(objects)
	}
	if bounds.Empty() {
		bounds = scene.Box{}
	}
	if bounds.Min == bounds.Max {
		bounds = padded(bounds, 1)
	}
	return &Model{
		Name: text.Printable(filepath.Base(path)), Summary: summarize(census, shapes), Scene: s, Focus: bounds, Up: ups[0],
		Thin: shapes[scene.Points] || shown.Lines == shown.Total(), points: shown.Points > 0,
		cloud: shown.Points > 0 && shown.Points == shown.Total(), grouped: hasGroups(s.Root()),
	}, nil
}

func shapesOf(objects []scene.Object) map[scene.Shape]bool {
	shapes, seen := map[scene.Shape]bool{}, map[*scene.Mesh]bool{}
	for i := range objects {
		if mesh := objects[i].Mesh; !seen[mesh] {
			seen[mesh] = true
			for _, part := range mesh.Parts() {
				shapes[part.Shape] = true
			}
		}
	}
	return shapes
}

func hasGroups(n *scene.Node) bool {
	return n.Identity() != "" || slices.ContainsFunc(n.Children(), hasGroups)
}

func summarize(c scenes.Census, shapes map[scene.Shape]bool) string {
	point := "point"
	if shapes[scene.Splats] && !shapes[scene.Points] && !shapes[scene.Balls] {
		point = "splat"
	}
	counts := []string{cli.Count(c.Objects, "object")}
	for i, n := range [3]int{c.Shown.Triangles, c.Shown.Lines, c.Shown.Points} {
		if n > 0 {
			counts = append(counts, cli.Count(n, [3]string{"triangle", "line", point}[i]))
		}
	}
	return strings.Join(counts, ", ")
}

func (m *Model) size() float64 { return m.Focus.Max.Sub(m.Focus.Min).Len() }

// home returns the camera that a model starts with.
func (m *Model) home(viewport scene.Viewport) scene.Camera {
	if m.Harbour != nil { // low over the water, for the sky and the reflections
		return scene.Camera{Eye: mgl64.Vec3{12, 15.5, 78}, Target: mgl64.Vec3{1, 6.5, 0}, FovY: 36}
	}
	return scene.Camera{Eye: m.upright().Rotate(mgl64.Vec3{0.5, 0.4, 1}), Up: m.Up, FovY: 36}.Framing(m.Focus, viewport)
}

// ups lists the directions that files take for up.
var ups = []mgl64.Vec3{{0, 1, 0}, {0, -1, 0}, {0, 0, 1}}

// upright returns the turn about x that takes +y to Up.
func (m *Model) upright() mgl64.Quat {
	return mgl64.QuatRotate(math.Atan2(m.Up.Z(), m.Up.Y()), mgl64.Vec3{1, 0, 0})
}

func padded(b scene.Box, by float64) scene.Box {
	pad := mgl64.Vec3{by, by, by}
	return scene.Box{Min: b.Min.Sub(pad), Max: b.Max.Add(pad)}
}

// bulkOf returns a box round most of the splats of some objects, as a capture's floaters and its sky may lie far off.
func bulkOf(objects []scene.Object) scene.Box {
	const samples, strays = 1000, 50 // for each part; and one in how many is left out at each end
	var along [3][]float64
	for _, o := range objects {
		for _, part := range o.Mesh.Parts() {
			for i := 0; i < len(part.Positions); i += len(part.Positions)/samples + 1 {
				for axis, x := range mgl64.TransformCoordinate(locate.Vertex(&part, i), o.Transform) {
					along[axis] = append(along[axis], x)
				}
			}
		}
	}
	var box scene.Box
	for axis, all := range along {
		slices.Sort(all)
		box.Min[axis], box.Max[axis] = all[len(all)/strays], all[len(all)-1-len(all)/strays]
	}
	return padded(box, box.Max.Sub(box.Min).Len()/20)
}
