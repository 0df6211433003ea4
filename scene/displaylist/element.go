package displaylist

import (
	"errors"
	"fmt"
	"image/color"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/internal/model/spatial"
	"github.com/vkpick/vkpick/scene"
)

// An Element is one immutable item of a segment. The zero Element takes a position and does
// nothing. An edit refuses an element that was made of bad values.
type Element struct {
	op        op
	ignored   bool
	plain     bool // a primitive whose spec has only a name and a mesh
	condition Condition
	when      bool
	color     color.NRGBA
	id        int // of a label or a callee, or a PickAction
	size      float64

	spec   *scene.Spec
	matrix *spatial.Affine
	box    *scene.Box
	names  []int // sorted
	err    error
}

type op uint8

const (
	opNothing op = iota
	opPrimitive
	opLabel
	opCall
	opExecute
	opReturn
	opPickControl
	opPush
	opPop
	opConcat
	opSetMatrix
	opColor
	opAddNames
	opRemoveNames
	opExtent
	opCullSize
)

func (e *Element) calls() bool { return e.op == opCall || e.op == opExecute }

// PickIgnored returns the element flagged so that picks skip it. It is still drawn.
func (e Element) PickIgnored() Element {
	e.ignored = true
	return e
}

// Primitive shows a mesh, as a node of the given name. However often its segment is called,
// the geometry is held once.
func Primitive(name string, mesh *scene.Mesh) Element {
	if mesh == nil {
		return Element{err: fmt.Errorf("primitive %q has no mesh", name)}
	}
	spec := &scene.Spec{Name: name, Mesh: mesh}
	return Element{op: opPrimitive, plain: true, spec: spec, matrix: new(spatial.Identity())}
}

// Node is [Primitive] for any node, such as a spot light, a custom node or one with instances.
// Its Transform applies before the current matrix.
func Node(spec scene.Spec) Element {
	n, err := scene.New().NewNode(spec)
	if err != nil {
		return Element{err: err}
	}
	e := transforming(opPrimitive, spec.Transform)
	e.spec = new(n.Spec())
	return e
}

// Label marks a place in its segment. The id is not zero, and may repeat.
func Label(id int) Element {
	if id == 0 {
		return Element{err: errors.New("a label cannot be 0, which stands for no label")}
	}
	return Element{op: opLabel, id: id}
}

// A Condition is a fact about the traversal at an element.
type Condition uint8

// The conditions. Prune and Cull are false while there is no [Extent], or no view.
const (
	False Condition = iota
	Prune           // the extent is wholly outside the view
	Cull            // the diagonal of the extent's rectangle on screen is below the cull size
)

func conditional(o op, c Condition, when bool, segment int) Element {
	if c > Cull {
		return Element{err: fmt.Errorf("unknown Condition %d", c)}
	}
	return Element{op: o, condition: c, when: when, id: segment}
}

// Call runs a segment, and lets its changes to attributes and the name set stand.
// A segment that does not exist is empty.
func Call(segment int) Element { return CondCall(False, false, segment) }

// Execute runs a segment, and then restores the attributes and the name set, but not the matrices.
func Execute(segment int) Element { return CondExecute(False, false, segment) }

// CondCall is [Call] if the condition equals when.
func CondCall(c Condition, when bool, segment int) Element {
	return conditional(opCall, c, when, segment)
}

// CondExecute is [Execute] if the condition equals when.
func CondExecute(c Condition, when bool, segment int) Element {
	return conditional(opExecute, c, when, segment)
}

// CondReturn leaves the segment if the condition equals when.
func CondReturn(c Condition, when bool) Element { return conditional(opReturn, c, when, 0) }

// Extent sets the box that conditions test. It is placed by the current matrix.
func Extent(box scene.Box) Element {
	if box.Empty() || !spatial.Usable(box.Min[:]...) || !spatial.Usable(box.Max[:]...) {
		return Element{err: fmt.Errorf("the extent %v is empty or not finite", box)}
	}
	return Element{op: opExtent, box: &box}
}

// CullSize sets the size, in window units, below which [Cull] holds. It starts at 0.
func CullSize(size float64) Element {
	if !(size >= 0) {
		return Element{err: fmt.Errorf("the cull size is %g: it must be 0 or more", size)}
	}
	return Element{op: opCullSize, size: size}
}

// A PickAction is what a [PickControl] element does to a pick.
type PickAction uint8

// The actions.
const (
	PickContinue PickAction = iota
	PickReturn              // skips the rest of the segment
	PickAbort               // skips the rest of the traversal
)

// PickControl steers picks, and has no effect on drawing.
func PickControl(action PickAction) Element {
	if action > PickAbort {
		return Element{err: fmt.Errorf("unknown PickAction %d", action)}
	}
	return Element{op: opPickControl, id: int(action)}
}

func transforming(o op, m mgl64.Mat4) Element {
	a, err := spatial.AffineOf(&m)
	return Element{op: o, matrix: &a, err: err}
}

// Concat makes m apply before the current matrix.
func Concat(m mgl64.Mat4) Element { return transforming(opConcat, m) }

// SetMatrix replaces the current matrix.
func SetMatrix(m mgl64.Mat4) Element { return transforming(opSetMatrix, m) }

// Push saves the current matrix on the stack, and then is [Concat].
func Push(m mgl64.Mat4) Element { return transforming(opPush, m) }

// Pop restores the matrix that the latest [Push] saved.
func Pop() Element { return Element{op: opPop} }

// Color sets the colour of the parts that have none of their own. It starts white.
func Color(c color.NRGBA) Element { return Element{op: opColor, color: c} }

// AddNames adds to the name set, which a [Filter] tests.
func AddNames(names ...int) Element { return Element{op: opAddNames, names: setOf(names)} }

// RemoveNames takes from the name set.
func RemoveNames(names ...int) Element { return Element{op: opRemoveNames, names: setOf(names)} }

func setOf(names []int) []int { return slices.Compact(slices.Sorted(slices.Values(names))) }
