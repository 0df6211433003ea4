package geom

import (
	"errors"
	"fmt"
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/vkpick/vkpick/internal/model/spatial"
)

// A PositionFormat says how a Buffer stores x, y and z.
type PositionFormat uint8

// The formats.
const (
	Float32 PositionFormat = iota
	Float16
	Snorm16
	Unorm16
	Snorm8
	Unorm8
	Snorm10
	Unorm10
	positionFormats
)

// Bits returns the size of one component.
func (f PositionFormat) Bits() int { return [positionFormats]int{32, 16, 16, 16, 8, 8, 10, 10}[f] }

// Normalised reports whether the components are integers, and Signed whether those have a sign.
func (f PositionFormat) Normalised() bool { return f > Float16 }

// Signed is described with Normalised.
func (f PositionFormat) Signed() bool { return f == Snorm16 || f == Snorm8 || f == Snorm10 }

// Bytes returns the size of a position, and the number that its address must be a multiple of.
func (f PositionFormat) Bytes() (size, alignment int) {
	if f.Bits()%8 != 0 {
		return 4, 4
	}
	return 3 * f.Bits() / 8, f.Bits() / 8
}

// A Buffer locates positions in a VkBuffer of the engine's. It is scene.VertexBuffer.
type Buffer struct {
	Handle         uint64
	Offset, Stride int // in bytes
	Count          int
	Min, Max       mgl32.Vec3
	Format         PositionFormat
	Scale          mgl32.Vec3
	Tracked        bool
}

func (b *Buffer) scale() mgl32.Vec3 {
	if b.Scale == (mgl32.Vec3{}) {
		return mgl32.Vec3{1, 1, 1}
	}
	return b.Scale
}

// Factors returns what each stored number is multiplied by, in float32, to give a coordinate.
func (b *Buffer) Factors() mgl32.Vec3 {
	most := 1 // the number that stands for 1
	if b.Format.Normalised() {
		most = 1<<b.Format.Bits() - 1
	}
	if b.Format.Signed() {
		most /= 2
	}
	s := b.scale()
	return mgl32.Vec3{s[0] / float32(most), s[1] / float32(most), s[2] / float32(most)}
}

// box returns the bounds that were given, or else those of all that a normalised format can store.
func (b *Buffer) box() spatial.Box {
	given := spatial.Box{Min: b.Min, Max: b.Max}
	if given != (spatial.Box{}) || !b.Format.Normalised() {
		return given
	}
	const rounding = 1 + 0x1p-22
	ends := []mgl32.Vec3{b.scale().Mul(rounding), {}}
	if b.Format.Signed() {
		ends[1] = ends[0].Mul(-1)
	}
	return spatial.BoxOf(ends)
}

// An IndexFormat is the size of the indices in an IndexBuffer.
type IndexFormat uint8

// The formats.
const (
	Uint32 IndexFormat = iota
	Uint16
)

// Bytes returns the size of an index.
func (f IndexFormat) Bytes() int { return 4 >> f }

// An IndexBuffer locates indices in a VkBuffer of the engine's. It is scene.IndexBuffer.
type IndexBuffer struct {
	Handle                  uint64
	Offset, Count           int
	Format                  IndexFormat
	BaseVertex              int
	Strip, Restart, Tracked bool
}

// A MatrixLayout says how an InstanceBuffer stores a matrix.
type MatrixLayout uint8

// The layouts.
const (
	Columns4x4 MatrixLayout = iota
	Rows3x4
	Columns4x3
	matrixLayouts
)

// Steps returns how many words apart two rows of a matrix start, and two columns.
func (l MatrixLayout) Steps() (row, column int) {
	steps := [matrixLayouts][2]int{{1, 4}, {4, 1}, {1, 3}}[l]
	return steps[0], steps[1]
}

// Bytes returns how far into a matrix is read.
func (l MatrixLayout) Bytes() int {
	row, column := l.Steps()
	return 4 * (2*row + 3*column + 1)
}

// An InstanceBuffer locates matrices in a VkBuffer of the engine's. It is scene.InstanceBuffer.
type InstanceBuffer struct {
	Handle         uint64
	Offset, Stride int // in bytes
	Count          int
	Layout         MatrixLayout
	Min, Max       mgl32.Vec3
	Tracked        bool
}

// Check returns what is wrong with the buffer's description, or nil.
func (b *InstanceBuffer) Check() error {
	if b.Layout >= matrixLayouts {
		return fmt.Errorf("unknown InstanceBuffer.Layout %d", b.Layout)
	}
	array := lentArray{"InstanceBuffer", b.Handle, b.Offset, b.Stride, b.Count}
	if err := array.check(b.Layout.Bytes(), 4); err != nil {
		return err
	}
	if !boundsSomething(spatial.Box{Min: b.Min, Max: b.Max}) {
		return fmt.Errorf("InstanceBuffer.Min %v and Max %v must bound every instance, wherever it will be", b.Min, b.Max)
	}
	return nil
}

// A lentArray is items at equal steps in a buffer of the engine's, and the name of the field that describes them.
type lentArray struct {
	field                 string
	handle                uint64
	offset, stride, count int
}

// check checks an array of items of some size and alignment, in bytes.
func (a lentArray) check(size, alignment int) error {
	switch {
	case a.handle == 0:
		return fmt.Errorf("%s.Handle is null", a.field)
	case a.offset < 0 || a.offset%alignment != 0:
		return fmt.Errorf("%s.Offset is %d: it must be one of the multiples of %d from 0", a.field, a.offset, alignment)
	case a.stride < size || a.stride%alignment != 0:
		const wrong = "%s.Stride is %d: it must be one of the multiples of %d from %d"
		return fmt.Errorf(wrong, a.field, a.stride, alignment, size)
	case a.count < 0 || a.count > math.MaxUint32/a.stride:
		return fmt.Errorf("%s.Count %d is negative or spans more than 4 GiB", a.field, a.count)
	}
	return nil
}

// boundsSomething reports whether a box is finite, and more than a point.
func boundsSomething(b spatial.Box) bool {
	bounds := b.Bounds()
	ordered := b.Min[0] <= b.Max[0] && b.Min[1] <= b.Max[1] && b.Min[2] <= b.Max[2]
	return spatial.Usable(bounds.Min[:]...) && spatial.Usable(bounds.Max[:]...) && ordered && b.Min != b.Max
}

func (p *Part) checkBuffer() error {
	b, scale := p.Buffer, spatial.Widen(p.Buffer.Scale)
	switch {
	case len(p.Positions) > 0:
		return errors.New("both Positions and Buffer are set: choose one")
	case b.Format >= positionFormats:
		return fmt.Errorf("unknown Buffer.Format %d", b.Format)
	case !spatial.Usable(scale[:]...):
		return fmt.Errorf("Buffer.Scale %v is not a usable number", b.Scale)
	case len(p.Normals) > 0:
		return errors.New("a part on a Buffer cannot have Normals")
	}
	array := lentArray{"Buffer", b.Handle, b.Offset, b.Stride, b.Count}
	if err := array.check(b.Format.Bytes()); err != nil {
		return err
	}
	p.Box = b.box()
	if !boundsSomething(p.Box) {
		return fmt.Errorf("Buffer.Min %v and Max %v must bound every position the buffer will hold", b.Min, b.Max)
	}
	return nil
}

// checkIndexBuffer is checkIndices for a part whose indices are the engine's.
func (p *Part) checkIndexBuffer() error {
	b := p.IndexBuffer
	switch {
	case p.Buffer == nil:
		return errors.New("an IndexBuffer needs the positions in a Buffer")
	case len(p.Indices)+len(p.Corners) > 0:
		return errors.New("an IndexBuffer does not go with Indices or Corners")
	case p.Shape != Triangles && p.Shape != Lines && p.Shape != Points:
		return fmt.Errorf("an IndexBuffer makes triangles, lines or points, and these are %s", layouts[p.Shape].name)
	case p.Cutout != nil || len(p.VertexNumbers)+len(p.FeatureIDs) > 0:
		return errors.New("a Cutout, VertexNumbers and FeatureIDs need Indices on the host, and not an IndexBuffer")
	case b.Format > Uint16:
		return fmt.Errorf("unknown IndexBuffer.Format %d", b.Format)
	case b.BaseVertex != int(int32(b.BaseVertex)):
		return fmt.Errorf("IndexBuffer.BaseVertex %d does not fit 32 bits", b.BaseVertex)
	case b.Count >= maxCorners/5:
		return fmt.Errorf("%d indices are too many for one part: split it", b.Count)
	}
	arity, size := layouts[p.Shape].arity, b.Format.Bytes()
	p.Elements = b.Count / arity // as in a draw, indices that are left over make nothing
	if b.Strip {
		p.Elements = max(b.Count-arity+1, 0)
	}
	return lentArray{"IndexBuffer", b.Handle, b.Offset, size, b.Count}.check(size, size)
}

// HostCorners returns the vertices of each primitive in turn. It is nil if they count up from 0, or are the engine's.
func (s *Set) HostCorners() []uint32 { return s.corners }

// CornersLent reports whether only the device knows the vertices of the set's primitives, so that Corners means
// nothing. The edges of such a part are the three sides of each triangle, and its vertices are all that its buffer has.
func (s *Set) CornersLent() bool { return s.Part.IndexBuffer != nil && s.Kind != Vertex }
