package viewer

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-gl/mathgl/mgl64"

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

	thin    bool // it has points, or no faces, and a pick needs a radius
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
	m.File = file
	if m.animated() {
		m.Layers = m.playlist()[0]
	}
	return m, nil
}

// NewModel describes a scene.
func NewModel(path string, s *scene.Scene) (*Model, error) {
	census, censusErr := scenes.TakeCensus(s)
	bounds, err := s.Bounds()
	if err := cmp.Or(censusErr, err); err != nil {
		return nil, err
	}
	if bounds.Empty() {
		bounds = scene.Box{}
	}
	if bounds.Min == bounds.Max {
		bounds = padded(bounds, 1)
	}
	shown := census.Shown
	return &Model{
		Name: text.Printable(filepath.Base(path)), Summary: summarize(census), Scene: s, Focus: bounds,
		thin: shown.Points > 0 || shown.Triangles == 0, grouped: hasGroups(s.Root()),
	}, nil
}

func hasGroups(n *scene.Node) bool {
	return n.Identity() != "" || slices.ContainsFunc(n.Children(), hasGroups)
}

func summarize(c scenes.Census) string {
	counts := []string{cli.Count(c.Objects, "object")}
	for i, n := range [3]int{c.Shown.Triangles, c.Shown.Lines, c.Shown.Points} {
		if n > 0 {
			counts = append(counts, cli.Count(n, [3]string{"triangle", "line", "point"}[i]))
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
	return scene.Camera{FovY: 36}.Framing(m.Focus, viewport)
}

func padded(b scene.Box, by float64) scene.Box {
	pad := mgl64.Vec3{by, by, by}
	return scene.Box{Min: b.Min.Sub(pad), Max: b.Max.Add(pad)}
}
