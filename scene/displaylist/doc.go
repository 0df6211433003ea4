// Package displaylist describes a scene as a network of editable segments that call each other.
//
// A [Segment] is a list of [Element] values: primitives, attributes, matrix operations, labels
// and calls. [Network.Show] unfolds the network from one segment into nodes of a scene, and the
// [Display] that it returns keeps them in step with edits. A hit on one of them has a pick path
// of [Row] values. Every method may be called from any goroutine.
//
// docs/segments.md has the rules.
package displaylist
