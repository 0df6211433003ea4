package scene

import (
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
	b.node.only = &b.occurrence
	b.occurrence.node = &b.node
	b.occurrence.placement = &b.placement
	return &b.node
}
