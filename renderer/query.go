package renderer

import "github.com/vkpick/vkpick/internal/model/pick"

// A Query is a [Region], a [Filter] that says what is there, and settings that say what to find. Start one with [At],
// [Batch], [Rect], [Circle], [Lasso], [Stroke] or [Bitmap], and then set fields. The zero value of each asks for what a
// user sees. docs/selection.md lists the fields, and defines every answer.
//
// A query for a [World] starts with [Ray], [Rays], [Box], [OrientedBox], [Sphere], [Convex], [Nearest] or
// [NearestEach]. docs/world.md defines those.
//
// Coordinates are the window's: see scene.View. Slices and images are not kept past the call that takes the query.
type Query = pick.Query

// A Filter says what is there for a query: its Target, Crease, Cull, Clip, Caps, SkipTranslucent, Mask, Only, Except,
// MinDistance and MaxDistance. A Query embeds one. It is the same type as pickpass.Options, so an ID pass can share it.
type Filter = pick.Filter

// Limits of a query.
const (
	MaxClipPlanes   = pick.MaxClipPlanes
	MaxLassoPoints  = pick.MaxLassoPoints // or those of a stroke
	MaxBatchPoints  = pick.MaxBatchPoints // or rays
	MaxConvexPlanes = pick.MaxConvexPlanes
)

// A Rank says which of the hits near a point is best.
type Rank = pick.Rank

// The ranks.
const (
	RankDefault = pick.RankDefault // RankCursor, or RankDepth in a through query
	RankCursor  = pick.RankCursor  // nearest the point, then nearest the eye
	RankDepth   = pick.RankDepth   // nearest the eye, then nearest the point
	RankSnap    = pick.RankSnap    // vertices, then edges, then faces, each by RankCursor
)

// A Cull says which faces are not there when seen from behind.
type Cull = pick.Cull

// The culling modes.
const (
	CullMaterial = pick.CullMaterial // those whose material is one-sided
	CullNone     = pick.CullNone
	CullBack     = pick.CullBack // all
)

// A Snap is a sort of point that a query's Snap looks for. It prints in lower case, such as "corner".
type Snap = pick.Snap

// The snaps.
const (
	SnapNone          = pick.SnapNone          // of a hit that did not snap
	SnapCorner        = pick.SnapCorner        // a corner, an end of a line, or a point
	SnapMidpoint      = pick.SnapMidpoint      // halfway along a line, or an edge that is no closed loop
	SnapCentre        = pick.SnapCentre        // of a circle or an arc, found there or on its rim
	SnapIntersection  = pick.SnapIntersection  // where two edges or lines cross in space
	SnapPerpendicular = pick.SnapPerpendicular // the foot of a perpendicular from From, on an edge, a line or a face
	SnapEdge          = pick.SnapEdge          // any point of an edge or a line
	SnapFace          = pick.SnapFace          // any point of a face
)
