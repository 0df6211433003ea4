package scene

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/internal/model/geom"
	"github.com/vkpick/vkpick/internal/model/spatial"
)

// A Traversal collects the names and primitives of one [Custom] node, and is valid only during the call that it is
// passed to. After its first error it ignores further calls, and [Scene.Update] returns that error with the node's
// path.
type Traversal struct {
	path      Path
	phase     phase
	err       error
	transform spatial.Affine

	levels   []level // of the name stack, above the node's id
	stack    []byte  // the pushed names, as a map key
	material Material

	origin  mgl64.Vec3
	parts   []Part
	pushed  [][]uint64 // for each part, innermost first
	batches map[batch]int
}

type phase uint8

const (
	leaving phase = iota
	entering
	picking
)

type level struct {
	pushed      uint64
	reserved    bool
	count, name int
}

// A batch is what the primitives of one part have in common.
type batch struct {
	stack    string
	shape    Shape
	material Material
}

func (t *Traversal) fail(err error) { t.err = cmp.Or(t.err, err) }

// top returns the innermost level, or nil if the method may not act.
func (t *Traversal) top(method string) *level {
	if t.phase != picking {
		t.fail(fmt.Errorf("%s may be called only in Pick", method))
	}
	if t.err != nil {
		return nil
	}
	return &t.levels[len(t.levels)-1]
}

// Path returns the occurrence that is being traversed.
func (t *Traversal) Path() Path { return t.path }

// Transform moves the node and all below it, before [Spec.Transform] does. Call it in EnterPick.
func (t *Traversal) Transform(m mgl64.Mat4) {
	if t.phase != entering {
		t.fail(errors.New("a Transform may be given only in EnterPick"))
		return
	}
	a, err := spatial.AffineOf(&m)
	t.fail(err)
	t.transform = t.transform.After(&a)
}

// Reserve makes the names from 0 to count-1 usable at this level of the stack, once.
// The current name is then 0.
func (t *Traversal) Reserve(count int) {
	switch l := t.top("Reserve"); {
	case l == nil:
	case l.reserved:
		t.fail(errors.New("names are reserved twice at one level: Push first"))
	case count < 0 || int64(count) > math.MaxUint32:
		t.fail(fmt.Errorf("%d names cannot be reserved", count))
	default:
		l.reserved, l.count = true, count
	}
}

// Name sets the name of the primitives that follow. Any number of them may share it.
func (t *Traversal) Name(name int) {
	switch l := t.top("Name"); {
	case l == nil:
	case !l.reserved:
		t.fail(fmt.Errorf("name %d is used with nothing reserved: call Reserve first", name))
	case name < 0 || name >= l.count:
		t.fail(fmt.Errorf("name %d is not among the %d reserved", name, l.count))
	default:
		l.name = name
	}
}

// Push puts a name, which no count limits, on the stack, and opens a level above it.
func (t *Traversal) Push(name uint64) {
	if t.top("Push") != nil {
		t.levels = append(t.levels, level{pushed: name})
		t.stack = binary.BigEndian.AppendUint64(t.stack, name)
	}
}

// Pop undoes the latest Push. The level below has its count and its current name again.
func (t *Traversal) Pop() {
	switch {
	case t.top("Pop") == nil:
	case len(t.levels) == 1:
		t.fail(errors.New("more names are popped than were pushed"))
	default:
		t.levels, t.stack = t.levels[:len(t.levels)-1], t.stack[:len(t.stack)-8]
	}
}

// Material sets the material of the primitives that follow. It cannot have a Cutout.
func (t *Traversal) Material(m Material) {
	if t.top("Material") != nil {
		t.material = m
	}
}

// Point emits a point, in the node's space.
func (t *Traversal) Point(p mgl64.Vec3) { t.emit("Point", Points, p) }

// Line emits a line segment.
func (t *Traversal) Line(a, b mgl64.Vec3) { t.emit("Line", Lines, a, b) }

// Triangle emits a triangle.
func (t *Traversal) Triangle(a, b, c mgl64.Vec3) { t.emit("Triangle", Triangles, a, b, c) }

func (t *Traversal) emit(method string, shape Shape, corners ...mgl64.Vec3) {
	l := t.top(method)
	if l == nil {
		return
	}
	t.Name(l.name)
	if t.err != nil {
		return
	}
	if t.batches == nil {
		t.batches, t.origin = map[batch]int{}, corners[0]
	}
	part := t.part(shape)
	part.Numbers = append(part.Numbers, uint32(l.name))
	for _, c := range corners {
		c = c.Sub(t.origin)
		part.Positions = append(part.Positions, mgl32.Vec3{float32(c[0]), float32(c[1]), float32(c[2])})
	}
}

func (t *Traversal) part(shape Shape) *Part {
	i, ok := t.batches[batch{string(t.stack), shape, t.material}]
	if !ok {
		i = len(t.parts)
		t.batches[batch{string(t.stack), shape, t.material}] = i
		var pushed []uint64
		for _, l := range slices.Backward(t.levels[1:]) {
			pushed = append(pushed, l.pushed)
		}
		t.parts = append(t.parts, Part{Shape: shape, Origin: t.origin, Material: t.material})
		t.pushed = append(t.pushed, pushed)
	}
	return &t.parts[i]
}

// mesh returns what was emitted, or nil. If a mesh in earlier has the same content, it returns that one.
func (t *Traversal) mesh(earlier []*geom.Mesh) *geom.Mesh {
	if t.err != nil || len(t.parts) == 0 {
		return nil
	}
	if i := slices.IndexFunc(earlier, t.matches); i >= 0 {
		return earlier[i]
	}
	m, err := NewMesh(t.parts...)
	t.fail(err)
	if err == nil {
		(*geom.Mesh)(m).SetPushed(t.pushed)
	}
	return (*geom.Mesh)(m)
}

func (t *Traversal) matches(m *geom.Mesh) bool {
	return slices.EqualFunc(t.pushed, m.Pushed(), slices.Equal) &&
		slices.EqualFunc(t.parts, (*Mesh)(m).Parts(), func(a, b Part) bool {
			return a.Shape == b.Shape && a.Origin == b.Origin && a.Material == b.Material &&
				slices.Equal(a.Numbers, b.Numbers) && slices.Equal(a.Positions, b.Positions)
		})
}
