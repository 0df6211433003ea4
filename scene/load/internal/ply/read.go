package ply

import (
	"fmt"
	"image/color"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/scene"
	"github.com/vkpick/vkpick/scene/load/internal/draft"
)

type reader struct {
	in     *draft.Input
	src    source
	record record
	types  [roles]scalar // of the current element

	vertexCount  float64 // as the header has it, for faces that come first
	vertices     draft.Vertices
	faces, edges draft.Elements
	faceCount    int
	corners      []uint32

	splats      *draft.Splats // nil unless the vertices are splats
	chunks      []chunk
	packedCount int
}

// Read reads a PLY.
func Read(in *draft.Input) (*draft.Model, error) {
	h, src, err := open(in)
	if err != nil {
		return nil, err
	}
	r := &reader{in: in, src: src, edges: draft.Elements{Shape: scene.Lines}}
	for _, e := range h.elements {
		if e.name == "vertex" && r.vertexCount > 0 {
			return nil, fmt.Errorf(`line %d: there is a second element "vertex"`, e.line)
		} else if e.name == "vertex" {
			r.vertexCount = float64(e.count)
		}
	}
	if err := r.findSplats(h); err != nil {
		return nil, err
	}
	for i := range h.elements {
		if err := r.readElement(h.elements[i:]); err != nil && h.ignored > 0 {
			return nil, fmt.Errorf("%w; the cause may be line %d of the header, which is not PLY", err, h.ignored)
		} else if err != nil {
			return nil, err
		}
	}
	if err := src.finish(); err != nil {
		return nil, err
	}
	return r.model()
}

func (r *reader) has(role role) bool { return r.types[role].size != 0 }

func (r *reader) hasTriple(first role) bool { return r.has(first) && r.has(first+1) && r.has(first+2) }

// readElement reads the first of the elements that are left.
func (r *reader) readElement(left []element) error {
	e := &left[0]
	r.types = e.assignRoles()
	var use func() error
	switch {
	case e.count == 0:
	case e.kind == chunkElement:
		use = r.addChunk
	case e.kind == packedElement:
		use = r.addPackedSplat
		r.splats = draft.NewSplats(int(e.count), true)
	case e.name == "vertex" && !r.hasTriple(roleX):
		return fmt.Errorf(`line %d: element "vertex" needs the properties x, y and z, and has %s`, e.line, e.names())
	case e.kind == splatElement:
		use = r.addSplat
		r.splats = draft.NewSplats(int(e.count), r.hasTriple(roleHarmonic) || r.hasTriple(roleRed))
	case e.name == "vertex":
		use = r.addVertex
		r.reserveVertices(int(e.count))
	case e.name == "face" && !r.has(roleCorners):
		return fmt.Errorf(`line %d: element "face" needs the list vertex_indices, and has %s`, e.line, e.names())
	case e.name == "face":
		use = r.addFace
		r.faces.Reserve(int(min(3*e.count, r.in.Size/2)))
	case r.has(roleFrom) && r.has(roleTo):
		use = func() error { return r.addEdges(r.record.values[roleFrom : roleTo+1]) }
	case r.has(roleCorners) && e.name == "edge":
		use = func() error { return r.addEdges(r.record.corners) }
	case r.has(roleCorners):
		use = r.addStrips
	case e.hasGeometry():
		r.in.Warn("line %d: the %d of element %s, which has %s, are left out",
			e.line, e.count, draft.Quote(e.name), e.names())
	}
	for i := int64(0); i < e.count && e.properties != nil; i++ {
		err := r.src.begin(left, i)
		if err == nil {
			err = r.readRecord(e)
		}
		if err == nil && use != nil {
			err = use()
		}
		if err != nil {
			return fmt.Errorf("%.40s %d of %d: %w", e.name, i, e.count, err)
		}
	}
	return nil
}

func (r *reader) reserveVertices(count int) {
	r.vertices.Positions = make([]mgl64.Vec3, 0, count)
	if r.hasTriple(roleRed) {
		r.vertices.Colors = make([]color.NRGBA, 0, count)
	}
	if r.has(roleU) && r.has(roleV) {
		r.vertices.UVs = make([]mgl32.Vec2, 0, count)
	}
}

func (r *reader) addVertex() error {
	v, values := &r.vertices, &r.record.values
	v.Add(r.in, r.triple(roleX), r.record.parseErr)
	if v.Colors != nil {
		v.Colors = append(v.Colors, r.color())
	}
	if v.UVs != nil {
		var uv mgl32.Vec2
		if draft.Usable(mgl64.Vec3{values[roleU], values[roleV]}) {
			uv = mgl32.Vec2{float32(values[roleU]), float32(values[roleV])}
		}
		v.UVs = append(v.UVs, uv)
	}
	return nil
}

func (r *reader) color() color.NRGBA {
	return color.NRGBA{R: r.channel(roleRed), G: r.channel(roleGreen), B: r.channel(roleBlue), A: r.channel(roleAlpha)}
}

// channel scales a colour's channel by what its type suggests. A missing one is full.
func (r *reader) channel(role role) uint8 {
	switch t, x := r.types[role], r.record.values[role]; {
	case t.size == 0:
		return math.MaxUint8
	case t.float && x < 2:
		return draft.Byte(x)
	case t.size == 2 && !t.signed:
		return draft.Byte(x / math.MaxUint16)
	default:
		return draft.Byte(x / math.MaxUint8)
	}
}

// setCorners checks indices and puts them in r.corners.
func (r *reader) setCorners(indices []float64) error {
	r.corners = r.corners[:0]
	for _, x := range indices {
		if !(x >= 0 && x < r.vertexCount) || float64(uint32(x)) != x {
			return r.src.Errorf("index %.15g is not one of the file's %.0f vertices", x, r.vertexCount)
		}
		r.corners = append(r.corners, uint32(x))
	}
	return nil
}

func (r *reader) addFace() error {
	if err := r.setCorners(r.record.corners); err != nil {
		return err
	}
	if len(r.corners) < 3 {
		r.in.Warn("face %d has %d corners, and is left out", r.faceCount, len(r.corners))
	} else {
		r.faces.Add(r.faceCount, r.corners...)
	}
	r.faceCount++
	return nil
}

// addStrips adds triangle strips, between which stands -1.
func (r *reader) addStrips() error {
	for rest := r.record.corners; len(rest) > 0; {
		end := slices.Index(rest, -1)
		if end < 0 {
			end = len(rest)
		}
		if err := r.setCorners(rest[:end]); err != nil {
			return err
		}
		for i := range len(r.corners) - 2 {
			r.faces.Add(r.faceCount, r.corners[i], r.corners[i+1+i%2], r.corners[i+2-i%2])
			r.faceCount++
		}
		rest = rest[min(end+1, len(rest)):]
	}
	return nil
}

// addEdges adds the segments between each index and the next.
func (r *reader) addEdges(indices []float64) error {
	if err := r.setCorners(indices); err != nil {
		return err
	}
	if len(r.corners) < 2 {
		r.in.Warn("an edge of %d corners is left out", len(r.corners))
	}
	for i := range len(r.corners) - 1 {
		r.edges.Add(r.edges.Count, r.corners[i:i+2]...)
	}
	return nil
}

// model has the faces, or else a splat or a point on each vertex, and then the edges if there are any.
func (r *reader) model() (*draft.Model, error) {
	parts, up := make([]scene.Part, 1, 2), draft.UpY
	var err error
	switch {
	case r.splats != nil:
		parts[0], err = r.splats.Part(r.in)
		up = draft.DownY // as in the photographs that it was trained on
	case r.faces.Count > 0:
		parts[0], err = r.vertices.Part(r.in, &r.faces)
	default:
		parts[0], err = r.vertices.Cloud(r.in)
	}
	if err == nil && r.edges.Count > 0 {
		parts = parts[:2]
		parts[1], err = r.vertices.Part(r.in, &r.edges)
	}
	if err != nil {
		return nil, err
	}
	r.vertices, r.splats = draft.Vertices{}, nil
	return draft.OneMesh(up, parts...)
}
