package renderer

import (
	"cmp"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/scene"
)

// A Hit is one thing that a query found, as it was when the query was submitted.
// If it has left the scene since, Path.Removed says so.
type Hit struct {
	// Path names the object: an occurrence of a node, or an instance of one.
	Path      scene.Path
	Key, Mask uint64
	Overlay   bool
	// Member is set only by a query ByGroup, whose hit for a group is that of the first of its objects, with the
	// group's Path and Key and the Pixels of them all. Member names that object, which the other fields describe.
	Member scene.Path

	// Mesh, Part, Kind and Index name the element. A hit of a region without ByPrimitive has
	// KindObject, and no Part or Index. With ByFeatureID it has KindFeatureID, and the ID as its Index.
	Mesh  *scene.Mesh
	Part  int
	Kind  scene.Kind
	Index int
	// FeatureID, if HasFeatureID, is the feature ID at Position. Without a position it is the ID at an element's
	// middle, or the ID of an object that has only one.
	FeatureID    scene.FeatureID
	HasFeatureID bool
	// Crease, unless zero, is the angle under which the element is a feature. Cut says that the element is a cap,
	// whose Index is that of its plane, or a piece of a cut's outline. Neither has Vertices or Slots.
	Crease float64
	Cut    bool
	// Circle is the circle that a feature's edge lies on, if it lies on one.
	Circle EdgeCircle
	// Snap says what sort of point Position is, if the query snaps. With SnapCentre, the hit's element is the arc.
	Snap Snap
	// Vertices holds the corners of the triangle that was hit, the ends of the edge or line (an
	// edge's lower one first), or the vertex or point. The rest are -1. Where the part has
	// [scene.Part.VertexNumbers], as those of an OBJ file do, these are its entries: to index the
	// part's Positions, use Slots.
	Vertices [3]int
	// Slots holds the index of each of Vertices in the part's Positions, UVs and Colors.
	Slots [3]int
	// Target is the query's Target, on which the numbering of Index and [Hit.Names] depends.
	Target scene.Target

	// Pixels counts the pixels that the hit owns in a visible area: a Rect, Circle, Lasso, Stroke or Bitmap.
	Pixels int
	// Point says which point of a Batch or NearestEach, or which of Rays, this answers.
	Point int

	// Located reports whether the fields below are set. They are, except in a visible area
	// without Locate or a Limit.
	Located bool
	// Position is a point of the element, in the world.
	Position mgl64.Vec3
	// Distance is from the eye to Position, or from the eye's plane in an orthographic view. In a [World], the ray's
	// origin, the point of Nearest or the volume's centre stands for the eye, here and in Back.
	Distance float64
	// Offset is how far Position is from the point of At or Batch, in window units, or from a ray, in world units.
	Offset float64
	// Normal is the unit normal of a face's front, and Back reports that the eye is behind it.
	// A ball or a splat has one where a line meets it. Other elements have no normal.
	Normal mgl64.Vec3
	Back   bool
	// Corners holds the world position of each of Vertices. For a ball or a splat it holds Position, then the centre.
	Corners [3]mgl64.Vec3
	// Barycentric holds the weight of each of Vertices in Position.
	Barycentric mgl64.Vec3
	// UV is the texture coordinate at Position, if HasUV.
	UV    mgl64.Vec2
	HasUV bool

	// Relation and Other are set for [Pairs] and [NearestPair]. Distance is then from Position to Other.Position.
	Relation Relation
	Other    Other
}

// An EdgeCircle is a circle in the world, whose Axis has length 1. A Radius of zero means that there is no circle.
type EdgeCircle struct {
	Centre, Axis mgl64.Vec3
	Radius       float64
}

// Item returns what the hit names, for a [scene.Set]: an element, an object, a feature ID or a group.
func (h Hit) Item() scene.Item {
	if h.Member != (scene.Path{}) {
		return scene.Item{Path: h.Path}
	}
	if h.Kind == scene.KindFeatureID {
		return h.FeatureIDItem()
	}
	return scene.Item{Path: h.Path, Part: h.Part, Kind: h.Kind, Index: h.Index, Crease: h.Crease, Cut: h.Cut}
}

// FeatureIDItem returns the item for all geometry of the hit's object that shares its feature ID. If the hit has no
// feature ID, that is the whole object.
func (h Hit) FeatureIDItem() scene.Item {
	if !h.HasFeatureID {
		return scene.Item{Path: h.object()}
	}
	return scene.Item{Path: h.object(), Kind: scene.KindFeatureID, Index: h.FeatureID.ID, Label: h.FeatureID.Label}
}

// object returns the path of the object that was hit, even if the hit names its group.
func (h Hit) object() scene.Path { return cmp.Or(h.Member, h.Path) }
