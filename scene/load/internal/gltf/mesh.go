package gltf

import (
	"fmt"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/vkpick/vkpick/internal/model/spatial"
	"github.com/vkpick/vkpick/scene"
	"github.com/vkpick/vkpick/scene/load/internal/draft"
)

// The modes of a primitive.
const (
	modePoints = iota
	modeLines
	modeLineLoop
	modeLineStrip
	modeTriangles
	modeTriangleStrip
	modeTriangleFan
)

// A meshKey is the cache key of a mesh. Its joints are read only for a node with a skin.
type meshKey struct {
	mesh    ref
	skinned bool
}

// meshOf returns a node's mesh, which it shares with others, and the weights of its morph targets.
func (r *reader) meshOf(node *nodeDef) (mesh *scene.Mesh, weights []float64, err error) {
	def, err := find(r.doc.Meshes, node.Mesh, "mesh")
	if err != nil {
		return nil, nil, err
	}
	weights = def.Weights
	if node.Weights != nil {
		weights = node.Weights
	}
	key := meshKey{node.Mesh, node.Skin.given()}
	mesh, err = cached(&r.meshes, key, func() (*scene.Mesh, error) { return r.mesh(key, def, weights) })
	return mesh, weights, err
}

func (r *reader) mesh(key meshKey, def *meshDef, weights []float64) (*scene.Mesh, error) {
	name := label("mesh", key.mesh, def.Name)
	if err := r.spend(&r.geometryBytes, draft.PartBytes*int64(len(def.Primitives))); err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	parts := make([]scene.Part, len(def.Primitives))
	for i := range parts {
		place := fmt.Sprintf("%s, primitive %d", name, i)
		if err := r.readPart(&parts[i], &def.Primitives[i], key.skinned, weights, place); err != nil {
			return nil, fmt.Errorf("%s: %w", place, err)
		}
	}
	mesh, err := scene.NewMesh(parts...)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return mesh, nil
}

// An attributeSet is a table of accessors of one length, of which a subset is wanted.
type attributeSet struct {
	r      *reader
	names  map[string]ref
	count  int
	subset draft.Subset
}

// attribute reads the subset of an attribute, or returns nil if there is none of that name.
func attribute[V vector](set *attributeSet, name string, types ...string) ([]V, error) {
	values, err := column[V](set, set.names[name], types...)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return values, nil
}

// column is attribute for an accessor that the set does not name.
func column[V vector](set *attributeSet, at ref, types ...string) ([]V, error) {
	if !at.given() {
		return nil, nil
	}
	a, err := set.array(at, types...)
	if err != nil {
		return nil, err
	}
	return vectors[V](set.r, a, set.subset)
}

// array returns an accessor that is long enough for the set.
func (set *attributeSet) array(at ref, types ...string) (*array, error) {
	a, err := set.r.accessor(at, types...)
	if err == nil && a.count < set.count {
		return nil, fmt.Errorf("accessor %v has %d elements, and needs %d", at, a.count, set.count)
	}
	return a, err
}

func (r *reader) readPart(part *scene.Part, def *primitiveDef, skinned bool, weights []float64, place string) error {
	at := def.Attributes["POSITION"]
	if !at.given() {
		r.in.Warn("%s has no positions", place)
		return nil
	}
	positions, err := r.accessor(at, "VEC3")
	if err != nil {
		return fmt.Errorf("POSITION: %w", err)
	}
	set := &attributeSet{r, def.Attributes, positions.count, positions.all()}
	if def.Extensions.Splats != nil && def.Mode != nil && *def.Mode == modePoints {
		if skinned || len(def.Targets) > 0 {
			r.in.Warn("%s: its splats follow no skin and no morph target", place)
		}
		return r.readSplats(part, def, set, place)
	}
	if err := r.readElements(part, def, set, place); err != nil {
		return err
	}
	part.Positions, err = attribute[mgl32.Vec3](set, "POSITION", "VEC3")
	if err != nil {
		return err
	}
	r.dropNonFinite(part, set, place)
	err = r.readMorphs(part, def, set, weights, place)
	if err == nil && skinned {
		err = r.readInfluences(part, set, place)
	}
	if err != nil {
		return err
	}
	r.readAppearance(part, r.material(def.Material), set, place)
	part.FeatureIDs = r.featureIDs(def.Extensions.FeatureIDs, idOwner{set, place, false})
	return nil
}

// dropNonFinite drops the elements that have a vertex at NaN or infinity, and narrows the set to match.
func (r *reader) dropNonFinite(part *scene.Part, set *attributeSet, place string) {
	nonFinite := func(p mgl32.Vec3) bool { return !draft.Usable(spatial.Widen(p)) }
	if !slices.ContainsFunc(part.Positions, nonFinite) {
		return
	}
	all := draft.ElementsOf(part)
	kept := all.Without(func(v uint32) bool { return nonFinite(part.Positions[v]) })
	r.in.WarnOf(all.Count-kept.Count, "%s: "+draft.NonFinite, place)
	used, _ := kept.Fill(part, &r.compactor, len(part.Positions)) // the indices have been checked
	part.Positions = draft.Gather(part.Positions, used)
	numbers := make([]uint32, used.Count)
	for i := range numbers {
		numbers[i] = uint32(set.subset.At(used.At(i)))
	}
	part.VertexNumbers, set.subset = numbers, draft.Subset{Count: used.Count, Numbers: numbers}
}

// readElements sets the part's shape and indices, and narrows the set to the vertices they use.
func (r *reader) readElements(part *scene.Part, def *primitiveDef, set *attributeSet, place string) error {
	mode := integer(modeTriangles)
	if def.Mode != nil {
		mode = *def.Mode
	}
	var corners int
	switch mode {
	case modePoints:
		part.Shape, corners = scene.Points, 1
	case modeLines, modeLineLoop, modeLineStrip:
		part.Shape, corners = scene.Lines, 2
	case modeTriangles, modeTriangleStrip, modeTriangleFan:
		part.Shape, corners = scene.Triangles, 3
	default:
		return fmt.Errorf("unknown mode %d", mode)
	}
	indices, err := r.indices(def.Indices, mode, set.count)
	if err != nil {
		return fmt.Errorf("indices: %w", err)
	}
	count := len(indices)
	if indices == nil {
		count = set.count
	}
	if extra := count % corners; extra != 0 {
		r.in.Warn("%s: the last %d of its %d corners make no whole element", place, extra, count)
		count -= extra
	}
	set.subset.Count = count
	if indices != nil {
		part.Indices = indices[:count]
		set.subset, err = r.compactor.Compact(part.Indices, set.count)
		part.VertexNumbers = set.subset.Numbers
	}
	return err
}

// indices returns the corners of each element in turn, or nil if those are the vertices in order.
func (r *reader) indices(at ref, mode integer, vertices int) ([]uint32, error) {
	var list []uint32
	corner := func(i int) uint32 { return uint32(i) }
	if at.given() {
		a, err := r.accessor(at, "SCALAR")
		if err != nil {
			return nil, err
		}
		list, err = r.integers(a)
		if err != nil {
			return nil, err
		}
		vertices, corner = len(list), func(i int) uint32 { return list[i] }
	}
	if mode == modePoints || mode == modeLines || mode == modeTriangles {
		return list, nil
	}
	if err := r.spend(&r.geometryBytes, 12*int64(vertices)); err != nil {
		return nil, err
	}
	return unroll(mode, vertices, corner), nil
}

// unroll turns a strip, loop or fan of n corners into a list.
func unroll(mode integer, n int, corner func(int) uint32) []uint32 {
	out := make([]uint32, 0, 3*n)
	for i := range n {
		switch {
		case mode == modeLineLoop, mode == modeLineStrip && i+1 < n:
			out = append(out, corner(i), corner((i+1)%n))
		case mode == modeTriangleStrip && i+2 < n:
			out = append(out, corner(i), corner(i+1+i%2), corner(i+2-i%2))
		case mode == modeTriangleFan && i+2 < n:
			out = append(out, corner(i+1), corner(i+2), corner(0))
		}
	}
	return out
}
