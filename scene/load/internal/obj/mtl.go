package obj

import (
	"bytes"
	"math"
	"path"
	"slices"
	"strings"

	"github.com/vkpick/vkpick/scene"
	"github.com/vkpick/vkpick/scene/load/internal/draft"
	"github.com/vkpick/vkpick/scene/load/internal/scan"
)

// readLibraries returns the materials of the files that mtllib statements name. Nothing in them
// stops a load.
func readLibraries(in *draft.Input, statements []string) map[string]scene.Material {
	materials, tried := map[string]scene.Material{}, map[string]bool{}
	for _, statement := range statements {
		for _, name := range libraryNames(statement) {
			if name = path.Clean(strings.ReplaceAll(name, `\`, "/")); tried[name] {
				continue
			}
			tried[name] = true
			if err := readLibrary(in, name, materials); err != nil {
				in.Warn("the materials of %s are left out: %v", draft.Quote(name), err)
			}
		}
	}
	return materials
}

// libraryNames tells a list of files from one name with spaces in it.
func libraryNames(statement string) []string {
	words := strings.Fields(statement)
	if slices.ContainsFunc(words, func(w string) bool { return !strings.EqualFold(path.Ext(w), ".mtl") }) {
		return []string{strings.Trim(statement, `"`)}
	}
	return words
}

func readLibrary(in *draft.Input, file string, materials map[string]scene.Material) error {
	data, err := in.ReadFile(file)
	if err != nil {
		return err
	}
	s, name := scan.New(bytes.NewReader(data), &in.Limits), ""
	for s.Next() {
		keyword := strings.ToLower(string(s.Field()))
		if keyword == "newmtl" {
			name = s.Name()
			materials[name] = scene.Material{Color: white}
		} else if m, ok := materials[name]; ok {
			if err := setProperty(&m, keyword, s); err != nil {
				in.Warn("%s: %v", draft.Quote(file), err)
			}
			materials[name] = m
		}
	}
	return s.Failure()
}

func setProperty(m *scene.Material, keyword string, s *scan.Scanner) error {
	if keyword != "kd" && keyword != "d" {
		return nil
	}
	x, err := s.Number()
	values := [3]float64{x, x, x}
	for i := 1; i < len(values) && err == nil && s.More(); i++ {
		values[i], err = s.Number()
	}
	if err != nil {
		return err
	}
	if c := rgb(values, false); keyword == "d" {
		m.Color.A, m.Translucent = c.R, c.R < math.MaxUint8
	} else {
		m.Color.R, m.Color.G, m.Color.B = c.R, c.G, c.B
	}
	return nil
}
