package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/internal/dev/scenes"
	"github.com/vkpick/vkpick/internal/model/text"
	"github.com/vkpick/vkpick/scene"
	"github.com/vkpick/vkpick/scene/load"
)

// A model is a file, or else the harbour with its camera.
type model struct {
	scene  *scene.Scene
	file   *load.Model
	camera scene.Camera
}

func (c *command) open(files []string) (model, error) {
	if len(files) == 0 {
		harbour, err := scenes.NewHarbour()
		if err != nil {
			return model{}, err
		}
		return model{scene: harbour.Scene, camera: harbour.Camera}, nil
	}
	file, err := c.loader.Load(files[0])
	if err != nil {
		return model{}, err
	}
	return model{scene: file.Scene, file: file}, nil
}

// checkLabel refuses a label that no set of feature IDs has, as it would find nothing.
func (m model) checkLabel(label string) error {
	if labels := m.labels(); label != "" && !slices.Contains(labels, label) {
		return fmt.Errorf("no feature IDs have the label %.80q: the model has %.80q", label, labels[:min(len(labels), 20)])
	}
	return nil
}

func (m model) labels() []string {
	if m.file == nil {
		return nil
	}
	return m.file.FeatureLabels
}

// frame returns the camera that shows the whole model, changed by the flags that were given.
func (c *command) frame(m model) (scene.Camera, error) {
	if m.file == nil && c.Given(lookAtFlags...) == "" {
		return m.camera, nil
	}
	bounds, err := m.scene.Bounds()
	if err != nil {
		return scene.Camera{}, err
	}
	camera := scene.Camera{Up: c.camera.Up, FovY: c.camera.FovY}
	if m.file != nil && c.Given("eye", "look", "up") == "" {
		camera.Up = m.file.Up
	}
	switch x, y, z := camera.Up.Elem(); {
	case x == 0 && y == 0 && z != 0: // the front of a z-up model faces -y
		camera.Eye = mgl64.Vec3{0.5, -1, math.Copysign(0.4, z)}
	case x == 0 && y < 0 && z == 0 && c.Given("up") == "": // a capture's first camera looks along +z
		camera.Eye = mgl64.Vec3{0.5, -0.4, -1}
	}
	camera = camera.Framing(bounds, c.viewport)
	camera.Ortho = c.camera.Ortho
	if c.Given("eye") != "" {
		camera.Eye = c.camera.Eye
	}
	if c.Given("look") != "" {
		camera.Target = c.camera.Target
	}
	if c.Given("eye", "look") != "" {
		camera.Near, camera.Far = 0, 0
	}
	return camera, nil
}

func (c *command) printInfo(m model) error {
	type box struct {
		Min [3]float64 `json:"min"`
		Max [3]float64 `json:"max"`
	}
	type clip struct {
		Name     string  `json:"name"`
		Duration float64 `json:"duration"`
	}
	info := struct {
		Triangles int  `json:"triangles"`
		Lines     int  `json:"lines"`
		Points    int  `json:"points"`
		Objects   int  `json:"objects"`
		Meshes    int  `json:"meshes"`
		Bounds    *box `json:"bounds,omitempty"`

		FeatureLabels []string `json:"feature_labels,omitempty"`
		Animations    []clip   `json:"animations,omitempty"`
	}{FeatureLabels: m.labels()}
	census, err := scenes.TakeCensus(m.scene)
	bounds, boundsErr := m.scene.Bounds()
	if err := errors.Join(err, boundsErr); err != nil {
		return err
	}
	info.Triangles, info.Lines, info.Points = census.Shown.Triangles, census.Shown.Lines, census.Shown.Points
	if f := m.file; f != nil { // a file's counts include what is degenerate
		info.Triangles, info.Lines, info.Points = f.Triangles, f.Lines, f.Points
		for _, c := range f.Clips {
			info.Animations = append(info.Animations, clip{c.Name(), c.Duration()})
		}
	}
	info.Objects, info.Meshes = census.Objects, census.Meshes
	if !bounds.Empty() {
		info.Bounds = &box{bounds.Min, bounds.Max}
	}
	line, err := json.Marshal(info)
	if err == nil {
		_, err = fmt.Fprintf(c.Stdout, "%s\n", text.PrintableJSON(line))
	}
	if err != nil {
		return fmt.Errorf("writing the answer: %w", err)
	}
	return nil
}
