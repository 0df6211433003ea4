package renderer

import (
	"slices"

	"github.com/vkpick/vkpick/internal/host/resolve"
	"github.com/vkpick/vkpick/internal/host/sight"
	"github.com/vkpick/vkpick/internal/model/geom"
	"github.com/vkpick/vkpick/internal/model/spatial"
	"github.com/vkpick/vkpick/internal/model/stage"
	"github.com/vkpick/vkpick/internal/pipeline/runner"
	"github.com/vkpick/vkpick/scene"
)

// setFirst resolves a visible At without allocating, and reports whether it has a hit.
func (h *Hit) setFirst(j *runner.Job) bool {
	var item resolve.Item
	locator := j.Locator()
	if !locator.Spot(&item, j.Answer.Records, j.Answer.Spots[0], j.Points[0]) {
		return false
	}
	h.set(&item, &locator)
	return true
}

// click tries a checked, visible At on the host, within some steps. It does not allocate. It reports whether there is a
// hit, and whether that is settled.
func (h *Hit) click(st *stage.Stage, v scene.View, q *Query, steps int) (ok, settled bool, err error) {
	if err := st.Read(); err != nil {
		return false, false, err
	}
	defer st.Done()
	lens := stage.View(v).Lens()
	look := sight.NewLook(q, st, lens, steps)
	defer look.Close()
	item, settled := look.First()
	settled = settled && (item != nil || q.Radius*lens.Scale < 1)
	return settled && h.setIf(item, &look.Locator), settled, nil
}

// setIf is set, unless the item is nil. It reports which.
func (h *Hit) setIf(item *resolve.Item, query *resolve.Locator) bool {
	if item != nil {
		h.set(item, query)
	}
	return item != nil
}

func (h *Hit) set(item *resolve.Item, query *resolve.Locator) {
	r := item.Record
	*h = Hit{} // and not a full literal, which is built aside and then copied
	h.Path, h.Key, h.Mask, h.Overlay, h.Mesh = scene.Path(r.Ref), r.Key, r.Mask, r.Overlay, (*scene.Mesh)(r.Mesh)
	if query.ByGroup {
		h.Member = h.Path
		h.Path, h.Key = groupOf(r)
	}
	h.Vertices, h.Slots = [3]int{-1, -1, -1}, [3]int{-1, -1, -1}
	h.Target, h.Pixels, h.Point = query.Target, item.Pixels, item.Point
	if item.Located {
		h.locate(item, query.Lens)
	}
	if item.Pair != nil {
		h.setPair(item, query.ByGroup)
	}
	h.Snap = item.Snap
	if h.Snap != SnapNone {
		h.Position = query.Lens.ToWorld.Point(item.Snapped)
	}
	// One member's feature ID says nothing of a whole group.
	if id := item.FeatureID(query.Label); id.Set != nil && (item.Located || !query.ByGroup) {
		h.FeatureID, h.HasFeatureID = scene.FeatureID{ID: int(id.ID), Label: id.Set.Label, Key: id.Set.Key}, true
	}
	if item.Object {
		h.Barycentric = spatial.Vec{}
		if query.ByID {
			h.Kind, h.Index = scene.KindFeatureID, h.FeatureID.ID
		}
		return
	}
	h.Part, h.Kind, h.Index = int(r.Part), scene.Kind(r.Kind), r.Set.Index(r.Kind, item.Prim)
	h.Crease, h.Cut = r.Set.Crease(), r.Cut()
	if r.Kind == geom.Edge {
		if centre, axis, radius := resolve.Circle(r, item.Prim); radius > 0 {
			h.Circle = EdgeCircle{query.Lens.ToWorld.Point(centre), query.Lens.ToWorld.Direction(axis), radius}
		}
	}
	h.setCorners(item, query.Lens)
}

// groupOf returns the path and the key of a record's group, or else those of its object.
func groupOf(r *stage.Record) (scene.Path, uint64) {
	if r.Group == nil {
		return scene.Path(r.Ref), r.Key
	}
	return scene.Path(r.Group.Ref), r.Group.Key
}

// setCorners sets the vertices of the hit's primitive. An edge's lower vertex comes first.
func (h *Hit) setCorners(item *resolve.Item, lens *spatial.Lens) {
	r := item.Record
	var corners [3]uint32
	corners[0], corners[1], corners[2] = r.Corners(item.Prim)
	for i, v := range corners[:r.Set.Arity] {
		if !h.Cut {
			h.Vertices[i], h.Slots[i] = int(r.Set.Part.VertexNumber(v)), int(v)
		}
		if item.Located {
			lens.ToWorld.SetPoint(&h.Corners[i], &item.Corners[i])
		}
	}
	if item.Located && r.Set.IsEllipsoids() {
		lens.ToWorld.SetPoint(&h.Corners[1], &item.Corners[1])
	}
	if r.Kind == geom.Edge && h.Vertices[0] > h.Vertices[1] {
		slices.Reverse(h.Vertices[:2])
		slices.Reverse(h.Slots[:2])
		slices.Reverse(h.Corners[:2])
		slices.Reverse(h.Barycentric[:2])
	}
}

func (h *Hit) locate(p *resolve.Item, lens *spatial.Lens) {
	x, y, z := p.XYZ()
	toWorld := &lens.ToWorld
	for i, row := range toWorld {
		h.Position[i], h.Barycentric[i] = row.Of(x, y, z), p.Weights[i]
	}
	h.Located = true
	h.Distance, h.Offset = p.Distance, p.Offset/lens.Scale
	if p.HasNormal() {
		nx, ny, nz := p.Normal()
		for i, row := range toWorld {
			h.Normal[i] = row.X*nx + row.Y*ny + row.Z*nz
		}
		h.Back = nx*(x-p.From[0])+ny*(y-p.From[1])+nz*(z-p.From[2]) > 0
		if lens.Ortho {
			h.Back = nz > 0
		}
	}
	if !p.Record.Set.HasUVs() {
		return
	}
	if u, v, ok := p.UVs(); ok {
		h.UV[0], h.UV[1], h.HasUV = u.Dot(p.Weights), v.Dot(p.Weights), true
	}
}
