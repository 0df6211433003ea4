package scene

import (
	"runtime"
	"unsafe"

	"github.com/vkpick/vkpick/internal/model/stage"
)

// A bundle holds a node, its first occurrence and its placement in one allocation. The cost of moving many nodes is
// cache misses, and these three are all that a move touches.
type bundle struct {
	node       Node
	occurrence occurrence
	placement  stage.Placement
}

// newNode allocates a node, in a bundle if it has something to show.
func newNode(shown bool) *Node {
	if !shown {
		return new(Node)
	}
	b := new(bundle)
	b.node.bundled, b.node.only, b.occurrence.node, b.occurrence.placement = true, &b.occurrence, &b.node, &b.placement
	return &b.node
}

// prefetch reads a byte of each cache line of the node's bundle, so that an edit waits for memory once and not at each
// pointer. It needs no lock, as nothing depends on what it reads.
//
//go:norace
func (n *Node) prefetch() {
	const line = 64
	if n == nil || !n.bundled {
		return
	}
	var sum byte
	lines := (*[unsafe.Sizeof(bundle{}) / line][line]byte)(unsafe.Pointer(n))
	for i := range lines {
		sum += lines[i][line-1]
	}
	runtime.KeepAlive(sum)
}
