package scene

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/internal/model/parallel"
	"github.com/vkpick/vkpick/internal/model/spatial"
	"github.com/vkpick/vkpick/internal/model/stage"
)

// A Status says which parts of a subtree are shown.
type Status uint8

// The statuses.
const (
	Active       Status = iota
	HideNode            // the node's own mesh; its children and its transform stay
	HideChildren        // all below the node
	HideSubtree         // the node and all below it
	Invisible           // as HideSubtree, but what is [Selectable] there is still picked, as a hit proxy
)

// A Selectability says whether a subtree can be picked. Where a path has several, the highest holds.
type Selectability uint8

// The selectabilities.
const (
	SelectableIfVisible Selectability = iota
	Selectable                        // also where it is [Invisible]
	Unselectable                      // as if each node were [Spec.Unpickable]
)

// A Spec describes a new node. The zero value is an unnamed node that shows nothing.
type Spec struct {
	// Name is any text. It need not be unique.
	Name string
	// Identity, unless empty, makes the node a group: what its subtree shows is one thing to the user, as the leaves,
	// frame and handle of a door are. It should stay the same from one version of a model to the next, and need not be
	// unique. See [Path.Group] and [Scene.FindGroups].
	Identity string
	// Transform maps the node's space to its parent's. The zero matrix is the identity.
	Transform mgl64.Mat4
	Mesh      *Mesh
	// Instances, unless nil, shows the mesh once under each of these matrices, which are
	// applied before Transform. Children are not repeated.
	Instances []mgl64.Mat4
	// InstanceBuffer replaces Instances with a buffer on the engine's device.
	InstanceBuffer *InstanceBuffer
	// Key is the user's own number for the node. Hits carry it.
	Key uint64
	// FeatureIDs gives each instance a feature ID, or the whole mesh if the node has no instances.
	FeatureIDs []FeatureIDSet
	// Mask must share a bit with a query's for the node to be picked. Zero takes the
	// parent's, and the root has every bit.
	Mask   uint64
	Status Status
	// Selectability holds for the subtree.
	Selectability Selectability
	// Unpickable turns picking off for this node alone. It then hides nothing, unless it blocks.
	Unpickable bool
	// Blocks makes the subtree hide what is behind it even where a query cannot pick it.
	Blocks bool
	// Overlay puts the subtree in front of all that is not in the overlay, as for gizmos.
	Overlay bool
	// Unclipped keeps section planes from cutting the subtree.
	Unclipped bool
	// ScreenSized scales the subtree about the node's origin in each view, so that one world unit at that origin spans
	// one window unit. FacesEye turns the subtree about the origin, so that the node's x runs to the right, its y up
	// and its z out of the screen. Each of the node's instances turns about its own origin. See [Path.TransformIn].
	// Objects with either flag are not in the spatial index, so every query visits them all.
	ScreenSized, FacesEye bool

	// Custom, instead of Mesh, makes the node one of the user's own type.
	Custom Custom
	// Light makes the node a spot light. It is copied.
	Light *Light
	// Drives lists the normals of Mesh that control links drive.
	Drives []Drive
}

// A Node is a part of a scene. It is never reused: once it is removed, edits give [ErrRemoved].
type Node struct {
	// The fields that a move reads come last, to share cache lines with the first occurrence.
	id        uint64
	name      string
	mesh      *Mesh
	key, mask uint64

	// A node's first link, occurrence and step are part of it, so that a plain node is one allocation.
	firstLink link // in use if it has a parent
	firstStep step

	scene *Scene
	*rareOfNode
	// transform points at the world transform of firstOccurrence for as long as the two are equal, as in a flat scene.
	transform *spatial.Affine

	status                        Status
	selectability                 Selectability
	unpickable, blocks, unclipped bool
	withdrawn, removed            bool
	marked                        bool // its subtree is yet to be refreshed: see refreshMarked

	firstOccurrence occurrence // used at most once, as paths outlive it
}

func newNode() *Node {
	n := &Node{rareOfNode: &plainNode}
	n.transform = &n.firstOccurrence.placed.World
	*n.transform = spatial.Identity()
	return n
}

func (spec *Spec) node() (*Node, error) {
	n := newNode()
	n.name, n.mesh, n.key, n.mask, n.status = spec.Name, spec.Mesh, spec.Key, spec.Mask, spec.Status
	n.unpickable, n.blocks, n.unclipped = spec.Unpickable, spec.Blocks, spec.Unclipped
	n.selectability = spec.Selectability
	if spec.Overlay || spec.ScreenSized || spec.FacesEye {
		rare := n.own()
		rare.overlay, rare.screenSized, rare.facesEye = spec.Overlay, spec.ScreenSized, spec.FacesEye
	}
	var errs [5]error
	*n.transform, errs[0] = spatial.AffineOf(&spec.Transform)
	instanced := spec.Instances != nil || spec.InstanceBuffer != nil
	if instanced || spec.Custom != nil || spec.Light != nil || len(spec.Drives)+len(spec.FeatureIDs) > 0 {
		rare := n.own()
		rare.custom = spec.Custom
		rare.instances, errs[1] = spec.newInstances()
		rare.controls, errs[2] = newControls(spec.Light, spec.Drives, spec.Mesh)
		if errs[1] == nil {
			rare.featureIDs, errs[3] = newNodeIDs(spec.FeatureIDs, n.objectCount())
		}
	}
	if spec.Custom != nil && spec.Mesh != nil {
		errs[4] = errCustomMesh
	}
	if err := errors.Join(errors.Join(errs[:]...), spec.Status.check(), spec.Selectability.check()); err != nil {
		return nil, n.wrapError(err)
	}
	return n, nil
}

func (s Status) check() error {
	if s > Invisible {
		return fmt.Errorf("unknown Status %d", s)
	}
	return nil
}

func (s Selectability) check() error {
	if s > Unselectable {
		return fmt.Errorf("unknown Selectability %d", s)
	}
	return nil
}

func newInstances(matrices []mgl64.Mat4) (*stage.Instances, error) {
	if matrices == nil {
		return nil, nil
	}
	transforms := stage.MakeVector[spatial.Affine](len(matrices))
	const grain = 1 << 15
	errs := make([]error, len(matrices)/grain+1)
	parallel.Ranges(len(matrices), grain, func(lo, hi int) {
		for i := lo; i < hi; i++ {
			if err := spatial.CheckMatrix(&matrices[i]); err != nil {
				errs[lo/grain] = fmt.Errorf("instance %d: %w", i, err)
				return
			}
			transforms.At(i).SetMatrix(&matrices[i])
		}
	})
	if err := cmp.Or(errs...); err != nil {
		return nil, err
	}
	return &stage.Instances{Transforms: transforms}, nil
}

// wrapError names the node in an error.
func (n *Node) wrapError(err error) error { return fmt.Errorf("node %q: %w", n.name, err) }

// read runs do under the scene's read lock, unless the node is nil or was not made by a scene.
func (n *Node) read(do func()) {
	if n != nil && n.scene != nil {
		n.scene.stage().RLock()
		defer n.scene.stage().RUnlock()
		do()
	}
}

// Scene returns the scene that made the node, or nil for a nil node.
func (n *Node) Scene() *Scene {
	if n == nil {
		return nil
	}
	return n.scene
}

// ID returns a number that no other node of the scene has had. Only a nil node's is 0.
// See [Scene.Node].
func (n *Node) ID() uint64 {
	if n == nil {
		return 0
	}
	return n.id
}

// Spec returns the node as it is now, with its mesh in its pose: see [Mesh.Rest]. It copies the instances and the
// feature IDs.
func (n *Node) Spec() (spec Spec) {
	n.read(func() { spec = n.spec() })
	return spec
}

func (n *Node) spec() Spec {
	spec := Spec{
		Name: n.name, Transform: n.transform.Mat4(), Mesh: n.posedMesh(), Key: n.key, Mask: n.mask, Status: n.status,
		Unpickable: n.unpickable, Blocks: n.blocks, Overlay: n.overlay, Custom: n.custom, Selectability: n.selectability,
		Unclipped: n.unclipped, ScreenSized: n.screenSized, FacesEye: n.facesEye, FeatureIDs: n.currentFeatureIDs(),
		Identity: n.identity(),
	}
	light, drives := n.controls.lightAndDrives()
	spec.Drives = cloneOrNil(drives)
	if light != nil {
		spec.Light = new(*light)
	}
	if n.instances != nil && n.instances.Lent != nil {
		spec.InstanceBuffer = new(InstanceBuffer(*n.instances.Lent))
	} else if n.instances != nil {
		spec.Instances = make([]mgl64.Mat4, n.instances.Transforms.Len())
		for i := range spec.Instances {
			spec.Instances[i] = n.instances.Transforms.At(i).Mat4()
		}
	}
	return spec
}

// Transform returns the map from the node's space to its parent's.
func (n *Node) Transform() (m mgl64.Mat4) {
	n.read(func() { m = n.transform.Mat4() })
	return m
}

// Instance returns matrix i of [Spec.Instances].
func (n *Node) Instance(i int) (m mgl64.Mat4, err error) {
	err = n.locked(func() error {
		err := cmp.Or(n.checkInstance(i), n.checkMatrixOnHost(i))
		if err == nil {
			m = n.instances.Transforms.At(i).Mat4()
		}
		return err
	})
	return m, err
}

// InstanceCount returns the length of [Spec.Instances], or the Count of [Spec.InstanceBuffer].
func (n *Node) InstanceCount() (count int) {
	n.read(func() { count = n.instanceCount() })
	return count
}

func (n *Node) instanceCount() int {
	if n.instances == nil {
		return 0
	}
	return n.instances.Transforms.Len()
}

// Children returns the children in the order in which they were linked.
func (n *Node) Children() (children []*Node) {
	n.read(func() {
		for _, l := range sortedBySerial(n.children, func(l *link) uint64 { return l.serial }) {
			if !l.child.withdrawn {
				children = append(children, l.child)
			}
		}
	})
	return children
}

// Paths returns the path of each occurrence of the node.
func (n *Node) Paths() (paths []Path) {
	n.read(func() { paths = n.appendPaths(nil) })
	return paths
}

func (n *Node) appendPaths(paths []Path) []Path {
	for o := range n.occurrences {
		if !o.has(isWithdrawn) {
			paths = append(paths, o.step.path(-1))
		}
	}
	return paths
}

// occurrences yields each occurrence of the node.
func (n *Node) occurrences(yield func(*occurrence) bool) {
	if n.firstOccurrence.has(isInScene) && !yield(&n.firstOccurrence) {
		return
	}
	for _, o := range n.otherOccurrences {
		if !yield(o) {
			return
		}
	}
}

// occurrenceCount returns how many occurrences the node has.
func (n *Node) occurrenceCount() int {
	if n.firstOccurrence.has(isInScene) {
		return 1 + len(n.otherOccurrences)
	}
	return len(n.otherOccurrences)
}

// parents yields each link from a parent to the node, in no order.
func (n *Node) parents(yield func(*link) bool) {
	if n.firstLink.parent != nil && !yield(&n.firstLink) {
		return
	}
	for _, l := range n.otherParents {
		if !yield(l) {
			return
		}
	}
}

// parentCount returns how many links lead to the node.
func (n *Node) parentCount() int {
	if n.firstLink.parent != nil {
		return 1 + len(n.otherParents)
	}
	return len(n.otherParents)
}

// anyParent returns one of the links that lead to the node, or nil.
func (n *Node) anyParent() *link {
	for l := range n.parents {
		return l
	}
	return nil
}
