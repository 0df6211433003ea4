package scene

import (
	"errors"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/vkpick/vkpick/internal/model/geom"
	"github.com/vkpick/vkpick/internal/model/stage"
)

// ErrLent says that the host cannot tell or change a matrix, as it is in an [InstanceBuffer].
var ErrLent = errors.New("its matrix is in the engine's buffer")

// A PositionFormat says how a [VertexBuffer] stores x, y and z. A fourth component may follow them.
type PositionFormat = geom.PositionFormat

// The formats. As in Vulkan, an unsigned normalised integer runs from 0 to 1, and a signed one from -1 to 1.
const (
	Float32 = geom.Float32 // VK_FORMAT_R32G32B32_SFLOAT
	Float16 = geom.Float16 // VK_FORMAT_R16G16B16_SFLOAT
	Snorm16 = geom.Snorm16 // VK_FORMAT_R16G16B16_SNORM
	Unorm16 = geom.Unorm16 // VK_FORMAT_R16G16B16_UNORM
	Snorm8  = geom.Snorm8  // VK_FORMAT_R8G8B8_SNORM
	Unorm8  = geom.Unorm8  // VK_FORMAT_R8G8B8_UNORM
	Snorm10 = geom.Snorm10 // VK_FORMAT_A2B10G10R10_SNORM_PACK32
	Unorm10 = geom.Unorm10 // VK_FORMAT_A2B10G10R10_UNORM_PACK32
)

// A VertexBuffer locates positions in a storage buffer on the engine's device. Queries read it when they run, so
// skinning or cloth needs no copy and no edit. It must outlive the queries that are submitted while its mesh is in the
// scene. A primitive with a corner that is not finite is not there.
type VertexBuffer struct {
	Handle         uint64 // the VkBuffer
	Offset, Stride int    // in bytes: multiples of a component's size, or of 4 for the packed formats
	Count          int    // of vertices
	// Min and Max bound every position that the buffer will hold, after Scale. They may be generous. A normalised
	// format may leave both zero, for all that it can store.
	Min, Max mgl32.Vec3
	Format   PositionFormat
	// Scale multiplies each position, before [Part.Origin] is added. The zero vector is (1, 1, 1).
	Scale mgl32.Vec3
	// Tracked promises a call of [Scene.BufferChanged] for each write to the buffer. Bounds are then kept between
	// queries, so that a click reads only what is near it. Otherwise each query reads all of a part that it reaches.
	Tracked bool
}

// An IndexFormat is the size of the indices in an [IndexBuffer].
type IndexFormat = geom.IndexFormat

// The formats.
const (
	Uint32 = geom.Uint32
	Uint16 = geom.Uint16
)

// An IndexBuffer locates the indices of triangles, lines or points in a storage buffer on the engine's device, as an
// indexed draw would. A primitive with an index outside its [VertexBuffer] is not there.
type IndexBuffer struct {
	Handle uint64 // the VkBuffer
	Offset int    // of the first index, in bytes
	Count  int    // of indices
	Format IndexFormat
	// BaseVertex is added to each index, as the vertexOffset of vkCmdDrawIndexed is.
	BaseVertex int
	// Strip joins triangles or lines in a strip. Each is then numbered by the place of its first index.
	Strip bool
	// Restart makes an index whose bits are all set end a strip. The next index starts another.
	Restart bool
	// Tracked is as in a [VertexBuffer]. A part keeps its bounds only if both its buffers are tracked.
	Tracked bool
}

// A MatrixLayout says how an [InstanceBuffer] stores an affine matrix, in float32.
type MatrixLayout = geom.MatrixLayout

// The layouts.
const (
	Columns4x4 = geom.Columns4x4 // four columns of four, as GLSL's mat4. The last row is not read
	Rows3x4    = geom.Rows3x4    // three rows of four, as VkTransformMatrixKHR
	Columns4x3 = geom.Columns4x3 // four columns of three, with no padding
)

// An InstanceBuffer locates the matrices of a node's instances in a storage buffer on the engine's device. It must
// outlive the queries that are submitted while a node has it. An instance whose matrix is zero, or not finite, is not
// there.
type InstanceBuffer struct {
	Handle         uint64 // the VkBuffer
	Offset, Stride int    // in bytes, multiples of 4
	Count          int    // of instances
	Layout         MatrixLayout
	// Min and Max bound the meshes of all instances in the node's space, wherever they will be. They may be generous.
	Min, Max mgl32.Vec3
	// Tracked is as in a [VertexBuffer].
	Tracked bool
}

// BufferChanged says that the engine has written to a VkBuffer that is lent as Tracked. The next query to reach what
// it holds refits the bounds. Call it once the write is submitted, or recorded ahead of the next query in its frame.
func (s *Scene) BufferChanged(handle uint64) {
	s.stage().Lock()
	defer s.stage().Unlock()
	s.stage().BufferChanged(handle)
}

// SetInstanceBuffer takes the node's instances from the engine's buffer. Like [Node.MoveInstances], it keeps the
// feature IDs and what was set on the paths of instances.
func (n *Node) SetInstanceBuffer(b InstanceBuffer) error {
	return n.replaceInstances(stage.LentInstances(geom.InstanceBuffer(b)))
}

// newInstances checks and copies the spec's instances, which may be none.
func (spec *Spec) newInstances() (*stage.Instances, error) {
	switch {
	case spec.InstanceBuffer == nil:
		return newInstances(spec.Instances)
	case spec.Instances != nil:
		return nil, errors.New("both Instances and InstanceBuffer are set: choose one")
	case spec.ScreenSized || spec.FacesEye:
		return nil, errors.New("an InstanceBuffer does not go with ScreenSized or FacesEye")
	}
	return stage.LentInstances(geom.InstanceBuffer(*spec.InstanceBuffer))
}

// checkMatrixOnHost returns ErrLent for an instance, other than -1, whose matrix is in the engine's buffer.
func (n *Node) checkMatrixOnHost(instance int) error {
	if instance >= 0 && n.instances != nil && n.instances.Lent != nil {
		return ErrLent
	}
	return nil
}
