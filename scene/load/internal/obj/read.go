package obj

import (
	"cmp"
	"fmt"
	"image/color"
	"math"

	"github.com/vkpick/vkpick/internal/model/text"
	"github.com/vkpick/vkpick/scene"
	"github.com/vkpick/vkpick/scene/load/internal/draft"
	"github.com/vkpick/vkpick/scene/load/internal/scan"
)

var white = color.NRGBA{R: math.MaxUint8, G: math.MaxUint8, B: math.MaxUint8, A: math.MaxUint8}

type reader struct {
	*scan.Scanner
	in *draft.Input
	tree

	vertices     draft.Vertices
	texture      texturing
	byteColors   bool // whether colours run to 255, not 1
	libraries    []string
	firstUnknown error // about the first statement that OBJ does not have

	faces, segments, points int // so far in the file
	corners                 []uint32
	// A corner may name a vertex that comes later, so the highest is checked at the end.
	highest     int64
	highestLine int
}

// Read reads an OBJ.
func Read(in *draft.Input) (*draft.Model, error) {
	r := &reader{Scanner: scan.New(in, &in.Limits), in: in, tree: newTree(&in.Limits)}
	for r.Next() {
		r.Continue()
		if err := r.statement(); err != nil {
			return nil, cmp.Or(r.Failure(), err)
		}
	}
	if err := cmp.Or(r.Failure(), r.AmbiguousComma()); err != nil {
		return nil, err
	}
	count := len(r.vertices.Positions)
	switch {
	case r.highest > int64(count):
		return nil, fmt.Errorf("line %d: index %d is past the file's %d vertices", r.highestLine, r.highest, count)
	case count == 0 && r.firstUnknown != nil:
		return nil, fmt.Errorf("it is not an OBJ, and has no vertices: %w", r.firstUnknown)
	case count > 0 && r.faces+r.segments+r.points == 0:
		if err := r.showVertices(); err != nil {
			return nil, err
		}
	}
	r.texture.finish(in)
	return r.finish(in, &r.vertices, readLibraries(in, r.libraries, r.usedMaterials()))
}

func (r *reader) statement() error {
	switch keyword := r.Field(); string(keyword) {
	case "v":
		return r.vertex()
	case "f", "fo":
		return r.face()
	case "l":
		return r.polyline()
	case "p":
		return r.pointList()
	case "vt":
		r.textureVertex()
	case "vn":
		for r.More() {
			r.attribute()
		}
	case "o":
		return r.startObject(r.Name())
	case "g":
		return r.startGroup(r.Name())
	case "usemtl":
		r.useMaterial(r.Name())
	case "mtllib":
		r.libraries = append(r.libraries, r.Name())
	case "", "s", "mg", "vp", "usemap", "maplib", "lod", "bevel", "c_interp", "d_interp", "shadow_obj", "trace_obj":
	case "cstype", "deg", "bmat", "step", "curv", "curv2", "surf", "parm",
		"trim", "hole", "scrv", "sp", "end", "con", "ctech", "stech":
		r.in.Warn("free-form curves and surfaces are left out: export them as polygons")
	case text.Mark + "v": // to skip it would renumber every later vertex
		return r.Errorf("a stray byte-order mark stands before a vertex: remove it")
	default:
		r.unknownStatement(keyword)
	}
	return nil
}

func (r *reader) unknownStatement(keyword []byte) {
	if r.firstUnknown == nil {
		r.firstUnknown = r.Errorf("unknown statement %s", draft.Quote(keyword))
	}
	r.in.Warn("%v, which is ignored", r.firstUnknown)
}

// attribute reads a number on which no geometry depends.
func (r *reader) attribute() float64 {
	x, err := r.Number()
	if err != nil {
		r.in.Warn("%v, in a colour, a normal or a texture coordinate", err)
	}
	return x
}

func (r *reader) vertex() error {
	v := &r.vertices
	p, err := r.Position()
	if err != nil && r.AtUnterminatedLine() && !r.More() {
		return r.Errorf("cut short in a vertex")
	}
	var extra [3]float64 // a weight, or a colour
	n := 0
	for ; n < len(extra) && err == nil && r.More(); n++ {
		extra[n] = r.attribute()
	}
	if n == len(extra) || v.Colors != nil {
		for len(v.Colors) <= len(v.Positions) {
			v.Colors = draft.Push(v.Colors, white)
		}
		if n == len(extra) {
			r.byteColors = r.byteColors || max(extra[0], extra[1], extra[2]) >= 2
			v.Colors[len(v.Positions)] = rgb(extra, r.byteColors)
		}
	}
	v.Add(r.in, p, err)
	return nil
}

func rgb(c [3]float64, bytes bool) color.NRGBA {
	scale := 1.0
	if bytes {
		scale /= math.MaxUint8
	}
	r, g, b := draft.Byte(c[0]*scale), draft.Byte(c[1]*scale), draft.Byte(c[2]*scale)
	return color.NRGBA{R: r, G: g, B: b, A: math.MaxUint8}
}

// readCorners reads the rest of the line into r.corners, and returns the list that takes them.
func (r *reader) readCorners(shape scene.Shape) (*draft.Elements, error) {
	r.corners = r.corners[:0]
	r.texture.corners = r.texture.corners[:0]
	count := int64(len(r.vertices.Positions))
	for field := r.Field(); field != nil; field = r.Field() {
		index, rest, ok := scan.Integer(field)
		switch {
		case !ok || len(rest) > 0 && rest[0] != '/':
			return nil, r.Errorf("%s is not a vertex index", draft.Quote(field))
		case index == 0:
			return nil, r.Errorf("index 0: OBJ counts vertices from 1")
		case index < -count:
			return nil, r.Errorf("index %d reaches back past the %d vertices so far", index, count)
		case index < 0:
			index += count + 1
		case index > r.highest:
			r.highest = index
			r.highestLine = r.Line
		}
		for _, c := range rest {
			if c-'/' > '9'-'/' && c != '-' && c != '+' {
				r.in.Warn("line %d: %s has a malformed texture or normal index", r.Line, draft.Quote(field))
				break
			}
		}
		r.corners = append(r.corners, uint32(index-1))
		r.texture.addCorner(rest)
	}
	return r.list(shape)
}

// tooFew deals with an element that lacks corners.
func (r *reader) tooFew(noun string) error {
	if r.AtUnterminatedLine() {
		return r.Errorf("cut short in a %s", noun)
	}
	r.in.Warn("line %d: a %s of %d corners is left out", r.Line, noun, len(r.corners))
	return nil
}

func (r *reader) face() error {
	list, err := r.readCorners(scene.Triangles)
	if err != nil {
		return err
	}
	r.faces++
	if len(r.corners) < 3 {
		return r.tooFew("face")
	}
	r.add(list, r.faces-1, 0, len(r.corners))
	return nil
}

func (r *reader) polyline() error {
	list, err := r.readCorners(scene.Lines)
	if err != nil {
		return err
	}
	if len(r.corners) < 2 {
		return r.tooFew("line")
	}
	for i := range len(r.corners) - 1 {
		r.add(list, r.segments, i, i+2)
		r.segments++
	}
	return nil
}

func (r *reader) pointList() error {
	list, err := r.readCorners(scene.Points)
	if err != nil {
		return err
	}
	for i := range r.corners {
		r.add(list, r.points, i, i+1)
		r.points++
	}
	return nil
}

// showVertices takes a file of vertices alone for a point cloud, as scanners' software writes one.
func (r *reader) showVertices() error {
	r.in.Warn("it has no faces, lines or points, so its vertices are taken as a point cloud")
	list, err := r.list(scene.Points)
	if err != nil {
		return err
	}
	for v := range r.vertices.Positions {
		list.Add(v, uint32(v))
	}
	return nil
}
