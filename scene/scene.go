package scene

import (
	"errors"
	"sync/atomic"

	"github.com/vkpick/vkpick/internal/model/stage"
)

// Limits of a hierarchy. An edit that would pass one is refused before it changes anything.
const (
	// MaxOccurrences bounds the occurrences of nodes in a scene. Instances do not count.
	MaxOccurrences = 1 << 24
	// MaxDepth bounds the steps in a path.
	MaxDepth = 1 << 16
)

// Errors to test for with [errors.Is].
var (
	ErrRemoved  = errors.New("it has been removed from the scene")
	ErrCycle    = errors.New("a node would be its own ancestor")
	ErrTooLarge = errors.New("the hierarchy would be too large")
	ErrNotFound = errors.New("no such path")
	// ErrReentrant ends a query that has waited 10 seconds for one call of a Custom node or a deferred edit to return.
	// A query that is made from within such a call would otherwise wait for ever.
	ErrReentrant = errors.New("a Custom node or a deferred edit has not returned: " +
		"it must not query its own scene, or ask for its objects or bounds")
)

var errZeroScene = errors.New("the scene is zero: make one with scene.New")

type holder = stage.Holder //nolint:unused // stage.Of reaches it

// A Scene is a hierarchy of nodes. Make one with [New].
type Scene struct {
	holder         //nolint:unused // stage.Of reaches it
	root           *Node
	nodes          nodeTable
	siblings       siblingIndex
	groups         map[string][]*group // by identity
	serial         uint64              // the last one given to a link
	lastID         uint64
	occurrences    int
	numbering      numbering
	isolation      *isolation    // nil unless a set is isolated
	watchedChanges atomic.Uint64 // counts the changes to the contents of occurrences that sets hold

	time    float64
	timed   []*driver // the drivers whose links read the time
	backlog backlog
}

// New returns a scene with only a root.
func New() *Scene {
	s := &Scene{nodes: nodeTable{}, siblings: newSiblingIndex(), groups: map[string][]*group{}}
	s.backlog.turn = make(chan struct{}, 1)
	s.root = s.register(newNode(), "")
	s.root.firstLink.child = s.root
	s.addOccurrences(nil, &s.root.firstLink)
	s.stage().Prepare = s.Update
	return s
}

func (s *Scene) stage() *stage.Stage { return stage.Of(s) }

func (s *Scene) register(n *Node, identity string) *Node {
	s.lastID++
	n.scene, n.id = s, s.lastID
	s.nodes.add(n)
	n.setIdentity(identity)
	return n
}

// Root returns the node from which all paths start. It has no name and cannot be removed.
func (s *Scene) Root() *Node { return s.root }

// Add makes a node under the root.
func (s *Scene) Add(spec Spec) (*Node, error) { return s.root.Add(spec) }

// NewNode makes a node without a parent. It is seen once [Node.Attach] links it to the root.
func (s *Scene) NewNode(spec Spec) (*Node, error) {
	if s.root == nil {
		return nil, errZeroScene
	}
	n, err := spec.node()
	if err != nil {
		return nil, err
	}
	s.stage().Lock()
	defer s.stage().Unlock()
	return s.register(n, spec.Identity), nil
}

// Node finds a node by its [Node.ID], or returns nil if it has been removed.
func (s *Scene) Node(id uint64) *Node {
	s.stage().RLock()
	defer s.stage().RUnlock()
	return s.nodes.find(id)
}

// AppendNodes is [Scene.Node] for many IDs, and several times quicker.
func (s *Scene) AppendNodes(nodes []*Node, ids []uint64) []*Node {
	s.stage().RLock()
	defer s.stage().RUnlock()
	return s.nodes.appendAll(nodes, ids)
}

// Version returns a number that changes with every edit that a query could notice.
func (s *Scene) Version() uint64 { return s.stage().Version() }
