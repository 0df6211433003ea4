package gltf

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/vkpick/vkpick/internal/model/parallel"
	"github.com/vkpick/vkpick/scene/load/internal/draco"
)

const dracoExtension = "KHR_draco_mesh_compression"

type dracoDef struct {
	BufferView ref
	Attributes map[string]ref // the ID of each in the stream
}

// A dracoStream is a buffer view of Draco data. Primitives may share one.
type dracoStream struct {
	data    []byte
	wanted  map[ref]*draco.Attribute // by ID; nil until decoded, or if the stream lacks it
	mesh    *draco.Mesh
	indices *array // made when first needed
	err     error
}

// A dracoPrimitive is a primitive whose geometry must come from a stream.
type dracoPrimitive struct {
	*primitiveDef
	stream *dracoStream
	place  string
}

// shadingOnly reports whether picking has no use for an attribute, so that it need not be decoded.
func shadingOnly(name string) bool { return name == "NORMAL" || name == "TANGENT" }

// unpackDraco decodes the compressed primitives below some nodes, and puts the results in
// accessors. From then on they are like any other primitive.
func (r *reader) unpackDraco(roots []ref) error {
	var streams []*dracoStream
	byView := map[ref]*dracoStream{}
	primitives := r.dracoPrimitives(roots)
	for i := range primitives {
		p := &primitives[i]
		def := p.Extensions.Draco
		if byView[def.BufferView] == nil {
			data, _, err := r.view(def.BufferView)
			if err != nil {
				return fmt.Errorf("%s: %s: %w", p.place, dracoExtension, err)
			}
			streams = append(streams, &dracoStream{data: data, wanted: map[ref]*draco.Attribute{}})
			byView[def.BufferView] = streams[len(streams)-1]
		}
		p.stream = byView[def.BufferView]
		maps.DeleteFunc(p.Attributes, func(name string, _ ref) bool { return shadingOnly(name) })
		for name, id := range def.Attributes {
			if p.Attributes[name].given() {
				p.stream.wanted[id] = nil
			}
		}
	}
	r.decodeDraco(streams)
	for _, p := range primitives {
		if err := r.adoptDraco(p); err != nil {
			return fmt.Errorf("%s: %w", p.place, err)
		}
	}
	return nil
}

// dracoPrimitives lists the primitives below some nodes that have only Draco data, each once.
func (r *reader) dracoPrimitives(roots []ref) (list []dracoPrimitive) {
	required := slices.Contains(r.doc.ExtensionsRequired, dracoExtension)
	seen := make([]bool, len(r.doc.Meshes))
	var visit func(nodes []ref)
	visit = func(nodes []ref) {
		for _, n := range nodes {
			node := &r.doc.Nodes[n.index()]
			if mesh, err := find(r.doc.Meshes, node.Mesh, "mesh"); err == nil && !seen[node.Mesh.index()] {
				seen[node.Mesh.index()] = true
				for i := range mesh.Primitives {
					if p := &mesh.Primitives[i]; p.Extensions.Draco != nil && (required || !r.hasFallback(p)) {
						place := fmt.Sprintf("%s, primitive %d", label("mesh", node.Mesh, mesh.Name), i)
						list = append(list, dracoPrimitive{primitiveDef: p, place: place})
					}
				}
			}
			visit(node.Children)
		}
	}
	visit(roots)
	return list
}

// hasFallback reports whether all that a primitive compresses is also at hand uncompressed. That is
// preferred: it is quicker to read, and its triangles and vertices may have other numbers.
func (r *reader) hasFallback(p *primitiveDef) bool {
	missing := func(at ref) bool {
		def, err := find(r.doc.Accessors, at, "accessor")
		if err == nil {
			_, _, err = r.view(def.BufferView)
		}
		return at.given() && err != nil
	}
	for name := range p.Extensions.Draco.Attributes {
		if !shadingOnly(name) && missing(p.Attributes[name]) {
			return false
		}
	}
	return !missing(p.Indices) && !missing(p.Attributes["POSITION"])
}

// decodeDraco decodes streams in parallel, each within a part of the memory budget in proportion to its size. A
// stream that needs more is retried alone, with all that the others left. So whether a file loads never depends on
// which goroutine came first.
func (r *reader) decodeDraco(streams []*dracoStream) {
	left, total := r.allowance(), 0.0
	for _, s := range streams {
		total += float64(len(s.data))
	}
	parallel.Each(parallel.Workers(len(streams)), len(streams), func(_, i int) {
		streams[i].decode(left * float64(len(streams[i].data)) / max(total, 1))
	})
	for _, s := range streams {
		if s.err == nil {
			left -= float64(s.mesh.Spent)
		}
	}
	for _, s := range streams {
		if !errors.Is(s.err, draco.ErrBudget) {
			continue
		}
		s.decode(left)
		if errors.Is(s.err, draco.ErrBudget) {
			s.err = fmt.Errorf("its Draco data expands %w", r.in.Limits.OverExpansion())
		}
		if s.err != nil {
			return // the load ends at this stream, or earlier
		}
		left -= float64(s.mesh.Spent)
	}
}

func (s *dracoStream) decode(budget float64) {
	skip := func(id uint32) bool {
		_, wanted := s.wanted[ref(id)+1]
		return !wanted
	}
	s.mesh, s.err = draco.Decode(s.data, draco.Options{Budget: int64(min(budget, maxInteger)), Skip: skip})
	if s.err != nil {
		return
	}
	for _, a := range slices.Backward(s.mesh.Attributes) { // of two with one ID, the first counts
		s.wanted[ref(a.ID)+1] = &a
	}
}
