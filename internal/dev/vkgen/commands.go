package main

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/vkpick/vkpick/internal/device/ffi"
)

// table is a Go type that commands are methods of.
type table struct{ name, procs string }

var (
	loaderTable   = table{"Loader", "loaderProcs"}
	instanceTable = table{"InstanceTable", "instanceProcs"}
	deviceTable   = table{"DeviceTable", "deviceProcs"}
)

func tableOf(c command) table {
	switch c.Params[0].Type {
	case "VkInstance", "VkPhysicalDevice":
		return instanceTable
	case "VkDevice", "VkQueue", "VkCommandBuffer":
		return deviceTable
	}
	return loaderTable
}

// callable refuses a command whose arguments do not each fit one register or stack word.
func (a *api) callable(c command) error {
	if c.Proto.Type != "void" && c.Proto.Type != "VkResult" {
		return errors.New("it returns neither void nor VkResult")
	}
	if len(c.Params) > ffi.MaxArgs {
		return fmt.Errorf("it has more than %d parameters", ffi.MaxArgs)
	}
	for i, p := range c.Params {
		if p.stars() == 0 && (p.Type == "float" || strings.Contains(p.Text, "[")) {
			return fmt.Errorf("%s is a float or an array", p.Name)
		}
		// Apple's arm64 convention packs small arguments after the eighth.
		if i > 8 && a.narrow(p) && a.narrow(c.Params[i-1]) {
			return fmt.Errorf("%s would share a stack word on Apple silicon", p.Name)
		}
	}
	return nil
}

func (a *api) narrow(p decl) bool {
	return p.stars() == 0 && a.reg.types[p.Type].Category != "handle" &&
		!slices.Contains([]string{"uint64_t", "size_t", "VkDeviceSize"}, p.Type)
}

func (a *api) writeCommands(s *source) {
	s.line("import (\n\"unsafe\"\n\n\"github.com/vkpick/vkpick/internal/device/ffi\"\n)\n")
	for _, t := range []table{loaderTable, instanceTable, deviceTable} {
		commands := slices.DeleteFunc(slices.Clone(a.commands), func(c command) bool { return tableOf(c) != t })
		s.line("var %s = [...]ffi.Proc{", t.procs)
		for i, c := range commands {
			s.line("%d: {Name: %q, Fallible: %t},", i, c.Proto.Name, c.Proto.Type == "VkResult")
		}
		s.line("}\n")
		for i, c := range commands {
			m := a.plan(c)
			m.proc = fmt.Sprintf("t.procs[%d]", i)
			s.line("// %s calls %s.", c.Proto.Name[2:], c.Proto.Name)
			fmt.Fprintf(s, "func (t *%s) %s(%s) ", t.name, c.Proto.Name[2:], strings.Join(m.params, ", "))
			m.writeBody(s)
			s.line("}\n")
		}
	}
}

// method is the Go shape of a command.
type method struct {
	proc     string
	params   []string
	args     string // the chain of ffi.Call methods
	out      string // the type of the value that it returns, if any
	item     string // the type that it enumerates, if any
	fallible bool
	status   bool // it can succeed in more than one way
}

func (a *api) plan(c command) method {
	m := method{fallible: c.Proto.Type == "VkResult"}
	for _, v := range a.reg.valuesOf("VkResult") {
		m.status = m.status || v.Name != "VK_SUCCESS" && slices.Contains(strings.Split(c.Success, ","), v.Name)
	}
	params := c.Params
	if first := params[0].Type; first == "VkInstance" || first == "VkDevice" {
		m.args = ".Int(uint64(t.Handle))"
		params = params[1:]
	}
	tail := ""
	if n := len(params); n > 0 && params[n-1].writable() {
		switch last := params[n-1]; {
		case n > 1 && params[n-2].writable() && last.Len == params[n-2].Name && params[n-2].Type == "uint32_t":
			m.item = typeName(last.Type)
			params = params[:n-2]
			tail = ".Ptr(unsafe.Pointer(count)).Ptr(unsafe.Pointer(items))"
		case last.Len == "" && a.reg.types[last.Type].Category != "struct":
			m.out = strings.TrimPrefix(goType(last), "*")
			params = params[:n-1]
			tail = ".Out()"
		}
	}
	for _, p := range params {
		m.add(p, sliceCounts(params))
	}
	m.args += tail
	return m
}

// sliceCounts maps each count that measures exactly one typed array to that array.
func sliceCounts(params []decl) map[string]string {
	counts := map[string]string{}
	for _, count := range params {
		arrays := slices.DeleteFunc(slices.Clone(params), func(p decl) bool { return p.Len != count.Name })
		if len(arrays) == 1 && arrays[0].Type != "void" {
			counts[count.Name] = paramName(arrays[0].Name)
		}
	}
	return counts
}

func (m *method) add(p decl, counts map[string]string) {
	name, typ := paramName(p.Name), goType(p)
	switch {
	case p.Type == "VkAllocationCallbacks":
		m.args += ".Int(0)"
		return
	case counts[p.Name] != "":
		m.args += ".Int(uint64(len(" + counts[p.Name] + ")))"
		return
	case counts[p.Len] != "":
		typ = "[]" + typ[1:]
		m.args += ".Ptr(unsafe.Pointer(unsafe.SliceData(" + name + ")))"
	case p.stars() > 0:
		m.args += ".Ptr(unsafe.Pointer(" + name + "))"
	default:
		m.args += ".Int(uint64(" + name + "))"
	}
	m.params = append(m.params, name+" "+typ)
}

// writeBody writes the result types and the statements.
func (m *method) writeBody(s *source) {
	call := m.proc + ".Begin()" + m.args + ".Do()"
	if m.item != "" {
		s.line("([]%s, error) {\nreturn enumerate(&%s, func(count *uint32, items *%[1]s) uintptr {", m.item, m.proc)
		if m.fallible {
			s.line("ret, _ := %s\nreturn ret\n})", call)
		} else {
			s.line("%s\nreturn 0\n})", call)
		}
		return
	}
	var types, values []string
	ret, out := "_", "_"
	if m.out != "" {
		value := m.out + "(out)"
		if m.out == "unsafe.Pointer" {
			value = "ffi.Pointer(uintptr(out))"
		}
		out = "out"
		types = append(types, m.out)
		values = append(values, value)
	}
	if m.status {
		types = append(types, "Result")
		values = append(values, "Result(ret)")
	}
	if m.fallible {
		ret = "ret"
		types = append(types, "error")
		values = append(values, "check(&"+m.proc+", ret)")
	}
	if len(types) == 0 {
		s.line("{\n%s", call)
		return
	}
	s.line("(%s) {\n%s, %s := %s\nreturn %s", strings.Join(types, ", "), ret, out, call, strings.Join(values, ", "))
}
