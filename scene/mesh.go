package scene

import (
	"errors"
	"fmt"
	"image/color"
	"iter"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/vkpick/vkpick/internal/model/geom"
)

// A Mesh is immutable geometry that any number of nodes and scenes may share. Its spatial
// index, edges and vertices are derived when a query first needs them.
type Mesh geom.Mesh

func (m *Mesh) parts() []*geom.Part { return (*geom.Mesh)(m).Parts() }

// NewMesh checks parts and makes a mesh of a copy of them.
func NewMesh(parts ...Part) (*Mesh, error) {
	checked := make([]*geom.Part, len(parts))
	for i := range parts {
		if c := parts[i].Material.Cutout; c != nil && c.isZero() {
			return nil, partError(i, len(parts), errors.New("the Cutout was not made by NewCutout"))
		}
		var err error
		checked[i], err = geom.NewPart(parts[i].source())
		if err != nil {
			return nil, partError(i, len(parts), err)
		}
	}
	return (*Mesh)(geom.NewMesh(checked).JoinParts()), nil
}

func partError(part, parts int, err error) error {
	if parts == 1 {
		return err
	}
	return fmt.Errorf("part %d: %w", part, err)
}

// cloneOrNil copies a list for which empty means absent.
func cloneOrNil[T any](list []T) []T { return append([]T(nil), list...) }

func (p *Part) source() geom.Source {
	src := geom.Source{
		Shape: geom.Shape(p.Shape), Positions: slices.Clone(p.Positions), Origin: p.Origin,
		Indices: slices.Clone(p.Indices), Corners: cloneOrNil(p.Corners),
		Numbers: cloneOrNil(p.Numbers), VertexNumbers: cloneOrNil(p.VertexNumbers),
		Normals: cloneOrNil(p.Normals), UVs: cloneOrNil(p.UVs), Colors: cloneOrNil(p.Colors),
		CornerUVs: cloneOrNil(p.CornerUVs), FeatureIDs: copyIDSets(p.FeatureIDs),
		Joints: cloneOrNil(p.Joints), JointWeights: cloneOrNil(p.JointWeights),
		OneSided: p.Material.OneSided, Translucent: p.Material.Translucent, Width: p.Material.Width,
		Cutout: (*geom.Cutout)(p.Material.Cutout), Color: p.Material.Color,
	}
	src.Sizes = geom.Sizes{
		Radii: cloneOrNil(p.Radii), Scales: cloneOrNil(p.Scales), Rotations: cloneOrNil(p.Rotations),
		Opacities: cloneOrNil(p.Opacities), AlphaCutoff: p.Material.AlphaCutoff,
	}
	for _, moves := range p.Morphs {
		src.Morphs = append(src.Morphs, cloneOrNil(moves))
	}
	if p.Buffer != nil {
		src.Buffer = new(geom.Buffer(*p.Buffer))
	}
	if p.IndexBuffer != nil {
		src.IndexBuffer = new(geom.IndexBuffer(*p.IndexBuffer))
	}
	return src
}

// WithPositions returns the mesh with one part's vertices moved. It shares all else with m, and
// refits m's spatial index instead of building one. Give it to [Node.SetMesh].
func (m *Mesh) WithPositions(part int, positions []mgl32.Vec3) (*Mesh, error) {
	parts := slices.Clone(m.parts())
	if part < 0 || part >= len(parts) {
		return nil, errors.New(outOfRange("part", part, len(parts)))
	}
	var err error
	parts[part], err = parts[part].Moved(slices.Clone(positions))
	if err != nil {
		return nil, partError(part, len(parts), err)
	}
	if moved := parts[part]; moved.Normals != nil {
		parts[part] = moved.Turned(moved.Normals) // a face may have moved through its normal's plane
	}
	return (*Mesh)((*geom.Mesh)(m).With(parts)), nil
}

// WithColor returns the mesh with a colour for the parts that were given none. It shares all its
// geometry with m, on the GPU too.
func (m *Mesh) WithColor(c color.NRGBA) *Mesh {
	if m == nil {
		return nil
	}
	return (*Mesh)((*geom.Mesh)(m).Painted(c))
}

func outOfRange(noun string, i, n int) string {
	return fmt.Sprintf("there is no %s %d among %d", noun, i, n)
}

// Parts returns the parts as they were given. Their slices belong to the mesh: only read them.
func (m *Mesh) Parts() []Part {
	parts := make([]Part, len(m.parts()))
	for i, p := range m.parts() {
		parts[i] = Part{
			Shape: Shape(p.Shape), Positions: p.Positions, Origin: p.Origin, Indices: p.Indices, Corners: p.Corners,
			Numbers: p.Numbers, VertexNumbers: p.VertexNumbers, Normals: p.Normals, UVs: p.UVs, Colors: p.Colors,
			CornerUVs: p.CornerUVs, FeatureIDs: viewIDSets(p.FeatureIDs),
			Joints: p.Joints, JointWeights: p.JointWeights, Morphs: p.Morphs,
			Radii: p.Radii, Scales: p.Scales, Rotations: p.Rotations, Opacities: p.Opacities,
			Material: Material{
				OneSided: p.OneSided, Translucent: p.Translucent, Cutout: (*Cutout)(p.Cutout), Width: p.Width,
				AlphaCutoff: p.AlphaCutoff, Color: (*geom.Mesh)(m).Color(i),
			},
		}
		if p.Buffer != nil {
			parts[i].Buffer = new(VertexBuffer(*p.Buffer))
		}
		if p.IndexBuffer != nil {
			parts[i].IndexBuffer = new(IndexBuffer(*p.IndexBuffer))
		}
	}
	return parts
}

// Primitives yields the triangles, segments or points that a part is picked as, for an engine
// that draws or highlights them: the index that a hit reports, and three, two or one offsets
// into the part's positions. The slice is reused. A part that does not exist, or that has an
// [IndexBuffer], yields nothing.
func (m *Mesh) Primitives(part int) iter.Seq2[int, []uint32] {
	return func(yield func(int, []uint32) bool) {
		if part < 0 || part >= len(m.parts()) || m.parts()[part].IndexBuffer != nil {
			return
		}
		var corners [3]uint32
		set := m.parts()[part].Drawn
		for prim := range uint32(set.Count) {
			corners[0], corners[1], corners[2] = set.Corners(prim)
			if !yield(set.Index(set.Kind, prim), corners[:set.Arity]) {
				return
			}
		}
	}
}

// Bounds returns the box round the mesh's positions, and its balls and splats.
func (m *Mesh) Bounds() Box { return Box((*geom.Mesh)(m).Deformed().Bounds()) }

// Rest returns the mesh that m is a pose of, or m itself if it is not posed. A node with a skin or morph weights
// shows a posed mesh, and its hits name that. A posed mesh has moved positions, and no joints or morph targets.
func (m *Mesh) Rest() *Mesh { return (*Mesh)((*geom.Mesh)(m).Rest()) }
