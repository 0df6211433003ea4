package obj

import (
	"bytes"
	"image/color"
	"maps"
	"math"
	"path"
	"slices"
	"strings"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/vkpick/vkpick/scene"
	"github.com/vkpick/vkpick/scene/load/internal/draft"
	"github.com/vkpick/vkpick/scene/load/internal/scan"
)

// readLibraries returns the materials that are used, from the files that mtllib statements name. Nothing in them
// stops a load.
func readLibraries(in *draft.Input, statements []string, used map[string]bool) materialsByName {
	materials, tried := map[string]*material{}, map[string]bool{}
	allRead := statements != nil
	for _, statement := range statements {
		for _, name := range libraryNames(statement) {
			name = path.Clean(strings.ReplaceAll(name, `\`, "/"))
			if tried[name] {
				continue
			}
			tried[name] = true
			if err := readLibrary(in, name, materials); err != nil {
				allRead = false
				in.Warn("the materials of %s are left out: %v", draft.Quote(name), err)
			}
		}
	}
	made := materialsByName{}
	for _, name := range slices.Sorted(maps.Keys(used)) {
		if m := materials[name]; m != nil {
			made[name] = m.finish(in, name)
		} else if allRead && name != "" {
			in.Warn("material %s is in none of its libraries, and is taken as opaque", draft.Quote(name))
		}
	}
	return made
}

// libraryNames tells a list of files from one name with spaces in it.
func libraryNames(statement string) []string {
	words := strings.Fields(statement)
	if slices.ContainsFunc(words, func(w string) bool { return !strings.EqualFold(path.Ext(w), ".mtl") }) {
		return []string{strings.Trim(statement, `"`)}
	}
	return words
}

// A material is what the statements of one have said so far.
type material struct {
	color        color.NRGBA
	opacity      float64
	hasD, mapped bool
}

func readLibrary(in *draft.Input, file string, materials map[string]*material) error {
	data, err := in.ReadFile(file)
	if err != nil {
		return err
	}
	var m *material
	s := scan.New(bytes.NewReader(data), &in.Limits)
	for s.Next() {
		if keyword := strings.ToLower(string(s.Field())); keyword == "newmtl" {
			m = &material{color: white, opacity: 1}
			materials[s.Name()] = m
		} else if m == nil {
			continue
		} else if err := m.set(keyword, s); err != nil {
			in.Warn("%s: %v, so the statement is ignored", draft.Quote(file), err)
		}
	}
	return s.Failure()
}

func (m *material) set(keyword string, s *scan.Scanner) error {
	if keyword == "map_d" && s.More() {
		m.mapped = true
	}
	if keyword != "kd" && keyword != "d" && keyword != "tr" {
		return nil
	}
	if s.AtWord("-halo") {
		s.Field()
	}
	x, err := s.Number()
	values := [3]float64{x, x, x}
	for i := 1; i < len(values) && err == nil && s.More(); i++ {
		values[i], err = s.Number()
	}
	switch {
	case err != nil:
	case keyword == "kd":
		m.color = rgb(values, false)
	case keyword == "d":
		m.opacity = x
		m.hasD = true
	case !m.hasD && x < 1: // some exporters write Tr 1 for opaque, and none means invisible by it
		m.opacity = 1 - x
	}
	return err
}

func (m *material) finish(in *draft.Input, name string) scene.Material {
	made := scene.Material{Color: m.color}
	made.Color.A = draft.Byte(m.opacity)
	made.Translucent = m.mapped || made.Color.A < math.MaxUint8
	if in.AlphaCutoff > 0 && m.opacity < in.AlphaCutoff {
		made.Cutout = draft.HolesEverywhere()
	} else if in.AlphaCutoff > 0 && m.mapped {
		in.Warn("material %s: map_d is not read, so it cuts no holes", draft.Quote(name))
	}
	return made
}

// fitCutout makes the part's cutout valid for scene.NewMesh. The cutout keeps nothing, so any UVs will do.
func fitCutout(p *scene.Part) {
	if p.Shape == scene.Lines || p.Shape == scene.Points {
		p.Material.Cutout = nil
	} else if p.Material.Cutout != nil && p.UVs == nil {
		p.UVs = make([]mgl32.Vec2, len(p.Positions))
		p.CornerUVs = nil
	}
}
