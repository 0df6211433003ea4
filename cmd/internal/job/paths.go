package job

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/vkpick/vkpick/internal/model/pick"
	"github.com/vkpick/vkpick/renderer"
	"github.com/vkpick/vkpick/scene"
)

// paths stand for a set of their subtrees, until there is a scene to find them in.
type paths struct {
	pick.Stamp
	list []string
}

// Len implements pick.Set.
func (p paths) Len() int { return len(p.list) }

func readPaths(v value) (pick.Set, error) {
	if _, err := v.length(`a list of paths, such as ["/truck/cab"]`); err != nil {
		return nil, err
	}
	var list []string
	for i, item := range v.items() {
		path, err := item.text()
		if err != nil {
			return nil, fmt.Errorf("has a path %d that %w", i+1, err)
		}
		list = append(list, path)
	}
	return paths{list: list}, nil
}

func (v value) paths() (pick.Set, error) { return readPaths(v) }

func (a argument) paths() (pick.Set, error) { return readPaths(listOfPaths(string(a))) }

// listOfPaths turns the paths of a flag, which plus signs join, into those of a job.
func listOfPaths(text string) value {
	list := strings.Split(text, "+/")
	for i := range list[1:] {
		list[i+1] = "/" + list[i+1]
	}
	data, _ := json.Marshal(list) // strings always can be
	return data
}

// Resolve returns a query of a job or of flags, with the paths that it names found in a scene.
func Resolve(q renderer.Query, s *scene.Scene) (renderer.Query, error) {
	for _, given := range []*pick.Set{&q.Region.A, &q.Region.B, &q.Only, &q.Except} {
		named, ok := (*given).(paths)
		if !ok {
			continue
		}
		set := new(scene.Set)
		for _, text := range named.list {
			path, err := s.Lookup(text)
			if err != nil {
				return q, err
			}
			set.Add(scene.Item{Path: path})
		}
		*given = set
	}
	return q, nil
}

// CheckPaths returns an error if a query of a job file names a path that a scene lacks.
func (j *Job) CheckPaths(s *scene.Scene) error {
	if !j.hasPaths {
		return nil
	}
	for i, q := range j.Queries {
		if _, err := Resolve(q, s); err != nil {
			return fmt.Errorf("query %d: %w", i+1, err)
		}
	}
	return nil
}
