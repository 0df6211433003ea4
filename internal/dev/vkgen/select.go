package main

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// api is the part of the registry that the module uses.
type api struct {
	reg        *registry
	used       uses
	commands   []command
	extensions []string
	types      map[string]bool
	constants  map[string]bool
}

func selectAPI(reg *registry, list string, used uses) (*api, error) {
	a := &api{reg: reg, used: used, types: map[string]bool{}, constants: map[string]bool{}}
	for _, name := range listed(list) {
		if err := a.addCommand(name); err != nil {
			return nil, fmt.Errorf("commands.txt: %s: %w", name, err)
		}
	}
	for name := range reg.types {
		if !strings.HasPrefix(name, "Vk") || !used.names[typeName(name)] {
			continue
		}
		if err := a.addType(name); err != nil {
			return nil, err
		}
	}
	for name := range reg.constants {
		if used.names[constName(name)] {
			a.constants[name] = true
		}
	}
	for _, name := range slices.Sorted(maps.Keys(reg.extensions)) {
		if used.names[extensionName(name)] {
			a.extensions = append(a.extensions, name)
		}
	}
	return a, nil
}

func (a *api) addCommand(name string) error {
	c, ok := a.reg.commands[name]
	if !ok {
		return fmt.Errorf("the registry has no command %s", name)
	}
	if err := a.callable(c); err != nil {
		return err
	}
	if !a.used.methods[strings.TrimPrefix(name, "vk")] {
		return errors.New("nothing calls it, so delete its line")
	}
	a.commands = append(a.commands, c)
	return a.addDecls(append([]decl{c.Proto}, c.Params...))
}

func (a *api) addDecls(decls []decl) error {
	for _, d := range decls {
		if d.Bound != "" {
			a.constants[d.Bound] = true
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

// valuesOf returns the values of an enumeration or mask that are in use.
func (a *api) valuesOf(name string) []enumValue {
	return slices.DeleteFunc(a.reg.valuesOf(name), func(v enumValue) bool { return !a.used.names[constName(v.Name)] })
}
