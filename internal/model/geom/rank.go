package geom

// A Rank orders the owners near a point.
type Rank uint8

// The ranks, as best.comp numbers them.
const (
	ByCursor Rank = iota
	ByDepth
	BySnap
)
