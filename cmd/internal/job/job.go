package job

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"iter"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/vkpick/vkpick/internal/model/pick"
	"github.com/vkpick/vkpick/internal/model/text"
	"github.com/vkpick/vkpick/renderer"
	"github.com/vkpick/vkpick/scene"
)

// maxBytes holds millions of queries, and stops a model given in place of a job from being read whole.
const maxBytes = 256 << 20

// A Job is a view and the queries to ask of it.
type Job struct {
	Viewport scene.Viewport
	Camera   scene.Camera
	// Pinhole, unless nil, takes the place of Camera.
	Pinhole *scene.Pinhole
	// Shared has the settings that hold for all queries, and no region.
	Shared renderer.Query
	// Queries yields Count queries. It parses them as it goes, since they take many times their text.
	Queries iter.Seq2[int, renderer.Query]
	Count   int
	// AlphaCutoff, PointRadius and Identity are for the loader. Each is nil unless the job has it.
	AlphaCutoff, PointRadius *float64
	Identity                 *string
	// Animation is nil unless the job has one.
	Animation Animation

	needsView bool // some query has a region of the window
	hasPaths  bool // some query names paths
}

// Read reads a job file. Its errors name the file.
func Read(path string) (*Job, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close() //nolint:errcheck // it is only read
	j, err := parse(file, filepath.Dir(path))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return j, nil
}

// Parse reads a job in any common text encoding. Its errors count queries from 1. The files that it names are in the
// current folder.
func Parse(r io.Reader) (*Job, error) { return parse(r, ".") }

func parse(r io.Reader, folder string) (*Job, error) {
	data, err := readAll(io.LimitReader(text.NewReader(r), maxBytes+1))
	if err != nil {
		return nil, err
	}
	if len(data) > maxBytes {
		return nil, fmt.Errorf("a job is at most %d MiB: split it", maxBytes>>20)
	}
	if err := checkSyntax(data); err != nil {
		return nil, err
	}
	known := []string{"viewport", "camera", "queries", "alpha_cutoff", "point_radius", "identity", "animation"}
	known = append(known, names(sharedKeys)...)
	members, err := value(bytes.TrimSpace(data)).members(known)
	if err != nil {
		return nil, err
	}
	j := new(Job)
	if err := j.setShared(members); err != nil {
		return nil, err
	}
	if err := require(members, "queries"); err != nil {
		return nil, err
	}
	for _, m := range members {
		if err := j.set(m); err != nil {
			return nil, err
		}
	}
	// The queries come last, as a bitmap is checked against the viewport.
	queries := members[slices.IndexFunc(members, func(m member) bool { return m.key == "queries" })]
	if err := j.setQueries(queries.value, &bitmaps{folder: folder, viewport: j.Viewport}); err != nil {
		return nil, err
	}
	if !j.needsView && (!has(members, "viewport") || !has(members, "camera")) {
		j.Viewport, j.Camera, j.Pinhole = scene.Viewport{}, scene.Camera{}, nil
		return j, nil
	}
	if err := require(members, "viewport", "camera"); err != nil {
		return nil, err
	}
	if _, err := j.view(scene.Box{}); err != nil {
		return nil, err
	}
	return j, nil
}

// readAll is io.ReadAll, but does not keep two copies of a long job in memory.
func readAll(r io.Reader) ([]byte, error) {
	const long = 16 << 20
	start, err := io.ReadAll(io.LimitReader(r, long))
	if err != nil || len(start) < long {
		return start, err
	}
	all := bytes.NewBuffer(append(make([]byte, 0, maxBytes+long), start...))
	_, err = all.ReadFrom(r)
	return all.Bytes(), err
}

// HasView is false for a job that has left its view out, as it asks only about the world.
func (j *Job) HasView() bool { return j.Viewport != scene.Viewport{} }

// View returns the job's view of a scene, which is zero if it has none.
func (j *Job) View(s *scene.Scene) (view scene.View, err error) {
	if !j.HasView() {
		return view, nil
	}
	var bounds scene.Box
	if j.needsFar() {
		bounds, err = s.Bounds()
		if err != nil {
			return view, err
		}
	}
	return j.view(bounds)
}

func (j *Job) needsFar() bool { return j.Camera.Ortho != 0 && j.Camera.Far == 0 }

// view puts the far plane of an orthographic camera beyond bounds, if the job left it out.
func (j *Job) view(bounds scene.Box) (scene.View, error) {
	if j.Pinhole != nil {
		return j.Pinhole.View(j.Viewport)
	}
	c := j.Camera
	if j.needsFar() {
		c.Far = 2*math.Abs(c.Near) + c.Ortho
		if !bounds.Empty() {
			c.Far += bounds.Min.Sub(c.Eye).Len() + bounds.Max.Sub(bounds.Min).Len()
		}
	}
	return c.View(j.Viewport)
}

func require(members []member, keys ...string) error {
	for _, key := range keys {
		if !has(members, key) {
			return fmt.Errorf("key %q is missing", key)
		}
	}
	return nil
}

func (j *Job) setShared(members []member) error {
	d := draft{label: strconv.Quote}
	if err := d.setMembers(sharedKeys, members); err != nil {
		return err
	}
	j.Shared = d.query.Query
	return d.relabel(pick.CheckFilter(&j.Shared.Filter))
}

func (j *Job) set(m member) error {
	switch m.key {
	case "viewport":
		return named(m.key, setViewport(&j.Viewport, m.value))
	case "camera":
		if err := j.setCamera(m.value); err != nil {
			return fmt.Errorf("camera: %w", err)
		}
	case "alpha_cutoff":
		j.AlphaCutoff = new(float64)
		return named(m.key, setAlphaCutoff(j.AlphaCutoff, m.value))
	case "point_radius":
		j.PointRadius = new(float64)
		return named(m.key, setPointRadius(j.PointRadius, m.value))
	case "identity":
		key, err := m.value.text()
		j.Identity = &key
		return named(m.key, err)
	case "animation":
		var err error
		j.Animation, err = parseAnimation(m.value)
		if err != nil {
			return fmt.Errorf("animation: %w", err)
		}
	}
	return nil
}

func setViewport(viewport *scene.Viewport, v input) error {
	var size [2]float64
	if err := v.numbers("width,height", size[:]); err != nil {
		return err
	}
	for _, n := range size {
		if n != math.Trunc(n) || n < 1 || n > scene.MaxViewportSize {
			return v.want(fmt.Sprint("whole numbers from 1 to ", scene.MaxViewportSize))
		}
	}
	viewport.Width, viewport.Height = int(size[0]), int(size[1])
	return nil
}

func (j *Job) setCamera(v value) error {
	members, err := v.members(append([]string{"eye", "target", "up", "fovy", "ortho", "near", "far"}, pinholeKeys...))
	if err != nil {
		return err
	}
	if slices.ContainsFunc(members, isPinholeKey) {
		return j.setPinhole(members)
	}
	for _, m := range members {
		if err := setCameraKey(&j.Camera, m); err != nil {
			return fmt.Errorf("%q %w", m.key, err)
		}
	}
	// A scene.Camera would take these zeros to mean its defaults.
	switch c := &j.Camera; {
	case has(members, "fovy") && has(members, "ortho"):
		return errors.New(`"fovy" conflicts with "ortho": a view is in perspective or orthographic`)
	case has(members, "up") && c.Up.Len() == 0:
		return errors.New(`"up" has no length`)
	case has(members, "near") && c.Ortho == 0 && c.Near <= 0:
		return errors.New(`"near" must be more than 0 in perspective`)
	}
	return require(members, "eye", "target")
}

func setCameraKey(c *scene.Camera, m member) (err error) {
	switch v := m.value; m.key {
	case "eye":
		err = v.numbers("x,y,z", c.Eye[:])
	case "target":
		err = v.numbers("x,y,z", c.Target[:])
	case "up":
		err = v.numbers("x,y,z", c.Up[:])
	case "fovy":
		c.FovY, err = numberIf(v, "between 0 and 180 degrees", func(n float64) bool { return n > 0 && n < 180 })
	case "ortho":
		c.Ortho, err = positive(v)
	case "near":
		c.Near, err = v.number()
	case "far":
		c.Far, err = positive(v)
	}
	return err
}

func (j *Job) setQueries(v value, pictures *bitmaps) (err error) {
	j.Count, err = v.length("a list of queries")
	if err != nil {
		return fmt.Errorf(`"queries" %w`, err)
	}
	known := names(queryKeys)
	parse := func(item value) (renderer.Query, error) {
		members, err := item.members(known)
		if err != nil {
			return renderer.Query{}, err
		}
		d := draft{query: query{Query: j.Shared, bitmaps: pictures}, label: strconv.Quote}
		if err := d.setMembers(queryKeys, members); err != nil {
			return renderer.Query{}, err
		}
		return d.query.Query, d.check()
	}
	for i, item := range v.items() {
		q, err := parse(item)
		if err != nil {
			return fmt.Errorf("query %d: %w", i+1, err)
		}
		j.needsView = j.needsView || pick.InView.Has(q.Region.Shape)
		j.hasPaths = j.hasPaths || q.Region.A != nil || q.Only != nil || q.Except != nil
	}
	j.Queries = func(yield func(int, renderer.Query) bool) {
		for i, item := range v.items() {
			if q, _ := parse(item); !yield(i, q) {
				return
			}
		}
	}
	return nil
}
