package ply

import (
	"cmp"
	"errors"
	"math"
	"slices"
	"strings"

	"github.com/vkpick/vkpick/scene/load/internal/draft"
	"github.com/vkpick/vkpick/scene/load/internal/scan"
)

// A role is what a property is used for.
type role uint8

const (
	unused role = iota
	roleX
	roleY
	roleZ
	roleOpacity
	roleScale // and the two after it
	_
	_
	roleRotation // w, then x, y and z
	_
	_
	_
	roleListed // and one for each further property of a compressed file
)

const (
	roleFrom = roleListed + role(len(chunkProperties)) + iota // an edge's vertices
	roleTo
	roleCorners
	roleRed // geometry depends on no role from here on
	roleGreen
	roleBlue
	roleAlpha
	roleU
	roleV
	roleHarmonic // red, then green and blue
	_
	_
	roles
)

var (
	cornerRoles = map[string]role{"vertex_indices": roleCorners, "vertex_index": roleCorners}
	// elementRoles holds the elements that are read, and the roles of their properties.
	elementRoles = map[string]map[string]role{
		"vertex": {
			"x": roleX, "y": roleY, "z": roleZ,
			"red": roleRed, "green": roleGreen, "blue": roleBlue, "alpha": roleAlpha,
			"diffuse_red": roleRed, "diffuse_green": roleGreen, "diffuse_blue": roleBlue,
			"r": roleRed, "g": roleGreen, "b": roleBlue,
			"s": roleU, "t": roleV, "u": roleU, "v": roleV, "texture_u": roleU, "texture_v": roleV,
		},
		"face":      cornerRoles,
		"tristrips": cornerRoles,
		"edge":      {"vertex1": roleFrom, "vertex2": roleTo, "vertex_indices": roleCorners, "vertex_index": roleCorners},
	}
)

// assignRoles gives each role to the first property that can play it, and returns their types.
func (e *element) assignRoles() (types [roles]scalar) {
	for i := range e.properties {
		p := &e.properties[i]
		if r := e.roles[p.name]; r != unused && types[r].size == 0 && p.isList() == (r == roleCorners) {
			p.role = r
			types[r] = p.value
		}
	}
	var run, bytes int
	for i := len(e.properties) - 1; i >= 0; i-- {
		p := &e.properties[i]
		run, bytes = run+1, bytes+p.value.size
		if p.role != unused || p.isList() {
			run, bytes = 0, 0
		}
		p.unread, p.unreadBytes = run, bytes
	}
	return types
}

// hasGeometry reports whether an element names vertices, or by its name should.
func (e *element) hasGeometry() bool {
	namesVertices := func(p property) bool { return strings.HasPrefix(p.name, "vertex") }
	return e.roles != nil || slices.ContainsFunc(e.properties, namesVertices)
}

// A record holds the values of one vertex, face or edge.
type record struct {
	values   [roles]float64
	corners  []float64
	parseErr error // why a coordinate is NaN
}

// readRecord fills r.record. A malformed number is an error only in an index or a list's length.
func (r *reader) readRecord(e *element) error {
	rec := &r.record
	rec.parseErr = nil
	for i := 0; i < len(e.properties); i++ {
		p := &e.properties[i]
		if p.unread > 0 && r.src.skip(p.unreadBytes) {
			i += p.unread - 1
			continue
		}
		if p.isList() {
			if err := r.readList(p); err != nil {
				return err
			}
			continue
		}
		isCoordinate := p.role >= roleX && p.role < roleFrom
		value, err := r.src.value(p.value, isCoordinate)
		rec.values[p.role] = value
		switch {
		case err == nil:
		case errors.Is(err, errCutShort), p.role == roleFrom, p.role == roleTo:
			return err
		case isCoordinate:
			rec.parseErr = cmp.Or(rec.parseErr, err)
		default:
			r.in.Warn("%v, in property %s", err, draft.Quote(p.name))
		}
	}
	r.src.end()
	return nil
}

func (r *reader) readList(p *property) error {
	length, err := r.src.value(p.length, false)
	if err != nil {
		return err
	}
	if !(length >= 0 && length <= float64(r.in.Size)) || length != math.Trunc(length) {
		return r.src.Errorf("a list cannot have %.15g values in this file", length)
	}
	corners := r.record.corners[:0]
	for range int(length) {
		x, err := r.src.value(p.value, false)
		switch {
		case err == nil && p.role == roleCorners:
			corners = append(corners, x)
		case err == nil:
		case p.role == roleCorners || errors.Is(err, errCutShort):
			return err
		case errors.Is(err, scan.ErrMissing):
			r.in.Warn("%v, in property %s", err, draft.Quote(p.name))
			return nil
		default:
			r.in.Warn("%v, in property %s", err, draft.Quote(p.name))
		}
	}
	if p.role == roleCorners {
		r.record.corners = corners
	}
	return nil
}
