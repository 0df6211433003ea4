package main

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// api is the part of the registry that a list asks for.
type api struct {
	reg        *registry
	commands   []command
	extensions []string
	types      map[string]bool
	constants  map[string]enumValue
	sTypes     map[string]bool
}

func selectAPI(reg *registry, list string) (*api, error) {
	a := &api{reg: reg, types: map[string]bool{}, constants: map[string]enumValue{}, sTypes: map[string]bool{}}
	for _, name := range listed(list) {
		var err error
		switch {
		case reg.extensions[name]:
			a.extensions = append(a.extensions, name)
		case strings.HasPrefix(name, "VK_"):
			err = a.addConstant(name)
		case strings.HasPrefix(name, "Vk"):
			err = a.addType(name)
		default:
			err = a.addCommand(name)
		}
		if err != nil {
			return nil, fmt.Errorf("api.txt: %s: %w", name, err)
		}
	}
	return a, nil
}

func (a *api) addConstant(name string) error {
	for _, v := range a.reg.values["API Constants"] {
		if v.Name == name {
			a.constants[name] = v
			return nil
		}
	}
	return fmt.Errorf("the registry has no constant or extension %s", name)
}

func (a *api) addCommand(name string) error {
	c, ok := a.reg.commands[name]
	if !ok {
		return fmt.Errorf("the registry has no command %s", name)
	}
	if err := a.callable(c); err != nil {
		return err
	}
	a.commands = append(a.commands, c)
	return a.addDecls(append([]decl{c.Proto}, c.Params...))
}

func (a *api) addDecls(decls []decl) error {
	for _, d := range decls {
		if d.SType != "" {
			a.sTypes[d.SType] = true
		}
		if d.Bound != "" {
			if err := a.addConstant(d.Bound); err != nil {
				return err
			}
		}
		if err := a.addType(d.Type); err != nil {
			return err
		}
	}
	return nil
}

func (a *api) addType(name string) error {
	name = flagsOf(name)
	if a.types[name] || builtin[name] != "" || strings.HasPrefix(name, "PFN_") {
		return nil
	}
	t := a.reg.types[name]
	if t.Alias != "" {
		return fmt.Errorf("%s is an alias: use %s", name, t.Alias)
	}
	if !slices.Contains([]string{"struct", "enum", "bitmask", "handle"}, t.Category) {
		return fmt.Errorf("type %s is not a struct, enumeration, mask or handle of the registry", name)
	}
	a.types[name] = true
	return a.addDecls(t.Members)
}

// typesOf returns the selected types of a category, sorted.
func (a *api) typesOf(category string) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(a.types)), func(name string) bool {
		return a.reg.types[name].Category != category
	})
}

// valuesOf returns the selected values of an enumeration or mask.
func (a *api) valuesOf(name string) (values []enumValue) {
	seen := map[string]bool{}
	for _, v := range a.reg.values[strings.Replace(name, "Flags", "FlagBits", 1)] {
		wanted := slices.Contains([]string{"", "1.0", "1.1"}, v.origin) || slices.Contains(a.extensions, v.origin)
		if name == "VkStructureType" {
			wanted = a.sTypes[v.Name]
		}
		if wanted && v.Alias == "" && !seen[v.Name] {
			seen[v.Name] = true
			values = append(values, v)
		}
	}
	return values
}
