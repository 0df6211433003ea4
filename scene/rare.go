package scene

import (
	"sync/atomic"

	"github.com/vkpick/vkpick/internal/model/geom"
	"github.com/vkpick/vkpick/internal/model/stage"
)

// Most nodes of a large scene are leaves that have only a mesh and a transform, and occur once. The fields that they
// do not need are embedded by pointer, and all such nodes share one zero copy of them. So read those fields as any
// other, but write them only through own.

// rareOfNode is the fields that most nodes do not need.
type rareOfNode struct {
	rigging          *rigging
	otherOccurrences []*occurrence
	otherParents     []*link
	children         []*link

	instances  *stage.Instances
	group      *group // nil unless it has an identity
	custom     Custom
	controls   *controls
	featureIDs *geom.IDSets // nil if there are none

	overlay, screenSized, facesEye bool
}

// rareOfOccurrence is the fields that most occurrences do not need.
type rareOfOccurrence struct {
	driver   *driver       // nil unless the node has a light or drives
	output   *output       // nil unless the node is custom
	posed    pose          // zero unless the node has a skin or morph weights
	children []*occurrence // in the order of the node's children

	numberRuns atomic.Pointer[[]numberRun] // nil until it has had two objects

	override  stage.Override     // set through the path
	variables map[string]float64 // bound through the path
}

var (
	plainNode       rareOfNode
	plainOccurrence rareOfOccurrence
)

// own returns the node's rare fields, for writing.
func (n *Node) own() *rareOfNode {
	if n.rareOfNode == &plainNode {
		n.rareOfNode = new(rareOfNode)
	}
	return n.rareOfNode
}

// own returns the occurrence's rare fields, for writing.
func (o *occurrence) own() *rareOfOccurrence {
	if o.rareOfOccurrence == &plainOccurrence {
		o.rareOfOccurrence = new(rareOfOccurrence)
	}
	return o.rareOfOccurrence
}
