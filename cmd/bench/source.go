package main

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/vkpick/vkpick/cmd/internal/cli"
	"github.com/vkpick/vkpick/cmd/internal/job"
	"github.com/vkpick/vkpick/internal/dev/scenes"
	"github.com/vkpick/vkpick/internal/model/text"
	"github.com/vkpick/vkpick/scene"
)

// A source is a scene that has not been made yet, with what to run on it.
type source struct {
	name   string
	family string // the scenes of one family share a chart
	// make returns the scene, and its camera if it has one.
	make func() (*scene.Scene, scene.Camera, error)
	job  *job.Job // or nil

	cases  []string   // to report
	groups [][]string // to run; the cases of a group take turns
}

// sources returns the scenes to run. It reports what errors it can before any of them runs.
func (c *command) sources(files []string) (sources []source, err error) {
	recipes, cases := c.scenes, c.cases
	if len(files)+len(recipes) == 0 {
		recipes = defaultScenes
		if c.report {
			recipes = reportScenes
		}
	}
	if cases == nil {
		cases = slices.DeleteFunc(caseNames(), func(name string) bool {
			return name == "network" && len(files)+len(c.scenes) > 0 || name == "naive" && c.report
		})
	}
	for _, name := range recipes {
		recipe, err := scenes.ParseRecipe(name)
		if err != nil {
			return nil, cli.Usagef("%w", err)
		}
		sources = append(sources, generated(name, recipe))
	}
	j, err := c.readJob()
	if err != nil {
		return nil, err
	}
	for _, path := range files {
		if _, err := os.Stat(path); err != nil {
			return nil, err
		}
		sources = append(sources, c.loaded(path, j))
	}
	groups := grouped(cases)
	for i := range sources {
		sources[i].job, sources[i].cases, sources[i].groups = j, cases, groups
	}
	if len(groups) == 0 {
		sources = nil
	}
	if slices.Contains(cases, "network") {
		sources = append(sources, network(c.calls))
	}
	return sources, nil
}

// readJob returns the job, or nil if there is none, and has the loader follow it.
func (c *command) readJob() (j *job.Job, err error) {
	if c.job != "" {
		j, err = job.Read(c.job)
	}
	if j == nil || err != nil {
		return nil, err
	}
	return j, c.loader.Follow(j)
}

// grouped puts the cases of a model in their fixed order, with those that are compared closely together.
func grouped(cases []string) (groups [][]string) {
	follows := map[string]string{"move": "point", "floor": "aperture"}
	for _, name := range caseNames() {
		switch {
		case !slices.Contains(cases, name) || name == "network":
		case slices.Contains(cases, follows[name]):
			groups[len(groups)-1] = append(groups[len(groups)-1], name)
		default:
			groups = append(groups, []string{name})
		}
	}
	return groups
}

func generated(name string, recipe scenes.Recipe) source {
	return source{name: name, family: recipe.Family, make: func() (*scene.Scene, scene.Camera, error) {
		s, blueprint := scene.New(), recipe.Blueprint()
		return s, blueprint.Camera, blueprint.Build(s)
	}}
}

// loaded returns a file as a source, posed as a job says unless that is nil.
func (c *command) loaded(path string, j *job.Job) source {
	name := text.Printable(strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)))
	return source{name: name, family: "models", make: func() (*scene.Scene, scene.Camera, error) {
		model, err := c.loader.Load(path)
		if err == nil && j != nil {
			err = j.Animation.Pose(model)
		}
		if err != nil {
			return nil, scene.Camera{}, err
		}
		return model.Scene, scene.Camera{}, nil
	}}
}

func network(calls int) source {
	return source{
		name: "network-" + strings.ToLower(short(calls)), family: "network",
		cases: []string{"network"}, groups: [][]string{{"network"}},
		make: func() (*scene.Scene, scene.Camera, error) {
			n, err := scenes.NewNetwork(calls)
			if err != nil {
				return nil, scene.Camera{}, err
			}
			return n.Scene, n.Camera, nil
		},
	}
}
