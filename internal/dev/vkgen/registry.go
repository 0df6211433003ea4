package main

import (
	"cmp"
	"encoding/xml"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// variant marks an element that may belong to another API, such as Vulkan SC.
type variant struct {
	API string `xml:"api,attr"`
}

func (v variant) foreign() bool {
	return v.API != "" && !slices.Contains(strings.Split(v.API, ","), "vulkan")
}

// decl is a C declaration: a member, a parameter or a prototype.
type decl struct {
	variant
	Type  string `xml:"type"`
	Name  string `xml:"name"`
	Bound string `xml:"enum"` // the constant that sizes an array
	Len   string `xml:"len,attr"`
	Text  string `xml:",chardata"` // qualifiers, stars and brackets
}

func (d decl) stars() int     { return strings.Count(d.Text, "*") }
func (d decl) writable() bool { return d.stars() > 0 && !strings.Contains(d.Text, "const") }

type typeDef struct {
	variant
	Category string `xml:"category,attr"`
	Alias    string `xml:"alias,attr"`
	NameAttr string `xml:"name,attr"`
	Name     string `xml:"name"`
	Base     string `xml:"type"`
	Members  []decl `xml:"member"`
	Text     string `xml:",chardata"`
}

type enumValue struct {
	variant
	Name      string `xml:"name,attr"`
	Type      string `xml:"type,attr"`
	Value     string `xml:"value,attr"`
	BitPos    string `xml:"bitpos,attr"`
	Offset    *int   `xml:"offset,attr"`
	Extension int    `xml:"extnumber,attr"`
	Dir       string `xml:"dir,attr"`
	Extends   string `xml:"extends,attr"`
	Alias     string `xml:"alias,attr"`
}

// literal returns the value as Go source.
func (v enumValue) literal() string {
	switch {
	case v.BitPos != "":
		return "1 << " + v.BitPos
	case v.Offset != nil:
		return v.Dir + strconv.Itoa(1_000_000_000+(v.Extension-1)*1000+*v.Offset)
	case v.Value == "(~0U)":
		return "^uint32(0)"
	case v.Value == "(~0ULL)":
		return "^uint64(0)"
	}
	return v.Value
}

type command struct {
	variant
	Proto   decl   `xml:"proto"`
	Params  []decl `xml:"param"`
	Success string `xml:"successcodes,attr"`
}

// addition is a core version or an extension.
type addition struct {
	variant
	Name   string      `xml:"name,attr"`
	Number string      `xml:"number,attr"`
	Values []enumValue `xml:"require>enum"`
}

type document struct {
	Types []typeDef `xml:"types>type"`
	Enums []struct {
		Name   string      `xml:"name,attr"`
		Values []enumValue `xml:"enum"`
	} `xml:"enums"`
	Commands   []command  `xml:"commands>command"`
	Versions   []addition `xml:"feature"`
	Extensions []addition `xml:"extensions>extension"`
}

// registry is vk.xml, indexed by C name.
type registry struct {
	version    string
	types      map[string]typeDef
	values     map[string][]enumValue // by enumeration
	constants  map[string]enumValue
	commands   map[string]command
	extensions map[string]bool
}

func readRegistry(path string) (*registry, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, fmt.Errorf("%w: install libvulkan-dev or the Vulkan SDK", err)
	}
	var doc document
	if err := xml.Unmarshal(data, &doc); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	r := &registry{
		types: map[string]typeDef{}, values: map[string][]enumValue{},
		constants: map[string]enumValue{}, commands: map[string]command{}, extensions: map[string]bool{},
	}
	for _, t := range slices.DeleteFunc(doc.Types, typeDef.foreign) {
		t.Members = slices.DeleteFunc(t.Members, decl.foreign)
		r.types[cmp.Or(t.NameAttr, t.Name)] = t
	}
	for _, c := range slices.DeleteFunc(doc.Commands, command.foreign) {
		c.Params = slices.DeleteFunc(c.Params, decl.foreign)
		r.commands[c.Proto.Name] = c
	}
	for _, e := range doc.Enums {
		r.values[e.Name] = slices.DeleteFunc(e.Values, enumValue.foreign)
	}
	for _, v := range r.values["API Constants"] {
		r.constants[v.Name] = v
	}
	for _, v := range slices.DeleteFunc(doc.Versions, addition.foreign) {
		r.extend(v.Values, 0)
	}
	for _, e := range doc.Extensions {
		number, _ := strconv.Atoi(e.Number) // the schema makes it an integer
		r.extend(e.Values, number)
		r.extensions[e.Name] = true
	}
	r.version = regexp.MustCompile(`\d+\s*$`).FindString(strings.TrimSpace(r.types["VK_HEADER_VERSION"].Text))
	return r, nil
}

func (r *registry) extend(values []enumValue, extension int) {
	for _, v := range values {
		if v.Extends != "" && !v.foreign() {
			v.Extension = cmp.Or(v.Extension, extension)
			r.values[v.Extends] = append(r.values[v.Extends], v)
		}
	}
}

// valuesOf returns each value of an enumeration or mask once, without aliases.
func (r *registry) valuesOf(name string) (values []enumValue) {
	seen := map[string]bool{}
	for _, v := range r.values[strings.Replace(name, "Flags", "FlagBits", 1)] {
		if v.Alias == "" && !seen[v.Name] {
			seen[v.Name] = true
			values = append(values, v)
		}
	}
	return values
}
