package renderer_test

import (
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/internal/dev/gputest"
	"github.com/vkpick/vkpick/pickpass"
	"github.com/vkpick/vkpick/renderer"
	"github.com/vkpick/vkpick/scene"
)

func byFeatureID(q *renderer.Query) { q.ByFeatureID = true }

// A mosaic is a square of side by side cells of size 1, each with a feature ID.
type mosaic struct {
	side int
	ids  []uint32
}

func randomMosaic(random *rand.Rand) mosaic {
	m := mosaic{side: 6}
	for i := range m.side * m.side {
		id := 3 * uint32(i)
		if n := random.IntN(8); n == 0 {
			id = scene.NoFeatureID
		} else if n < 4 && i > 0 {
			id = m.ids[i-1]
		}
		m.ids = append(m.ids, id)
	}
	return m
}

func (m mosaic) cell(i int) scene.Part {
	x, y := float32(i%m.side), float32(i/m.side)
	return panel(x, y, x+1, y+1, 0)
}

// forms returns the parts of one mesh that has the IDs, in each way, and for each ID those of a mesh that is just it.
func (m mosaic) forms() map[string]func() (merged []scene.Part, apart map[uint32][]scene.Part) {
	cells := func() map[uint32][]scene.Part {
		apart := map[uint32][]scene.Part{}
		for i, id := range m.ids {
			apart[id] = append(apart[id], m.cell(i))
		}
		return apart
	}
	return map[string]func() ([]scene.Part, map[uint32][]scene.Part){
		"by vertex, in two parts": func() ([]scene.Part, map[uint32][]scene.Part) {
			parts := []scene.Part{{FeatureIDs: make([]scene.FeatureIDSet, 1)}, {FeatureIDs: make([]scene.FeatureIDSet, 1)}}
			for i, id := range m.ids {
				p := &parts[i%2]
				p.Shape, p.Corners, p.Positions = scene.Polygons, append(p.Corners, 4), append(p.Positions, m.cell(i).Positions...)
				p.FeatureIDs[0].IDs = append(p.FeatureIDs[0].IDs, id, id, id, id)
			}
			return parts, cells()
		},
		"by texture": func() ([]scene.Part, map[uint32][]scene.Part) {
			p := panel(0, 0, float32(m.side), float32(m.side), 0)
			p.FeatureIDs = []scene.FeatureIDSet{{Texture: sure(scene.NewFeatureIDTexture(m.ids, m.side, scene.WrapRepeat, scene.WrapClamp)), UVs: p.UVs}}
			return []scene.Part{p}, cells()
		},
		"by the nearest corner": func() ([]scene.Part, map[uint32][]scene.Part) {
			p, apart := sheet(m.side-1, 0), map[uint32][]scene.Part{}
			for i := range p.Positions {
				p.Positions[i] = p.Positions[i].Mul(float32(m.side) / 100)
			}
			for t := range slices.Chunk(p.Indices, 3) {
				for i, v := range t {
					a, b, c := p.Positions[v], p.Positions[t[(i+1)%3]], p.Positions[t[(i+2)%3]]
					kite := []mgl32.Vec3{a, a.Add(b).Mul(0.5), a.Add(b).Add(c).Mul(1.0 / 3), a.Add(c).Mul(0.5)}
					apart[m.ids[v]] = append(apart[m.ids[v]], scene.Part{Shape: scene.Polygons, Corners: []uint32{4}, Positions: kite})
				}
			}
			p.FeatureIDs = []scene.FeatureIDSet{{IDs: m.ids}}
			return []scene.Part{p}, apart
		},
	}
}

// twins are a scene with feature IDs, and the same with an object for each ID, whose key is one more than that.
type twins struct{ merged, apart *rig }

func (w twins) fill(merged []scene.Part, apart map[uint32][]scene.Part) (node *scene.Node, nodes map[uint32]*scene.Node) {
	place := mgl64.HomogRotate3D(0.6, mgl64.Vec3{1, 2, 3}.Normalize()).Mul4(mgl64.Translate3D(-3, -3, 0))
	for _, g := range []*rig{w.merged, w.apart} {
		g.empty()
		g.add("screen", panel(-0.7, -9, 0.9, 0.3, 3))
		g.view = sure(scene.Camera{Eye: mgl64.Vec3{1, 0.5, 11}}.View(flatPort))
	}
	nodes = map[uint32]*scene.Node{}
	for _, id := range slices.Sorted(maps.Keys(apart)) {
		nodes[id] = sure(w.apart.scene.Add(scene.Spec{Key: uint64(id + 1), Transform: place, Mesh: sure(scene.NewMesh(apart[id]...))}))
	}
	return sure(w.merged.scene.Add(scene.Spec{Transform: place, Mesh: sure(scene.NewMesh(merged...))})), nodes
}

// compare wants the same hits by feature ID of one twin as by object of the other.
func (w twins) compare(t *testing.T, what string, q renderer.Query, ask func(*rig, renderer.Query) *renderer.Result) (hits int) {
	t.Helper()
	want := map[int]renderer.Hit{}
	for h := range ask(w.apart, q).Hits() {
		if h.Key > 0 {
			want[int(h.Key-1)] = h
		}
	}
	q.ByFeatureID = true
	result := ask(w.merged, q)
	// The twins have different edges, and each may give the pixels in the band of an edge to either side.
	band := 2
	if w.merged.told.SubPixelBits < 8 {
		band = 4
	}
	for h := range result.Hits() {
		other, has := want[h.FeatureID.ID]
		delete(want, h.FeatureID.ID)
		if hits++; !h.HasFeatureID || !result.Set().Has(h.FeatureIDItem()) || !has && (h.Pixels == 0 || h.Pixels > band) || max(h.Pixels-other.Pixels, other.Pixels-h.Pixels) > band {
			t.Errorf("%s: ID %d has %d pixels, and its object (%v) %d", what, h.FeatureID.ID, h.Pixels, has, other.Pixels)
		}
		if q.Locate && q.Through && math.Abs(h.Distance-other.Distance) > 1e-4 {
			t.Errorf("%s: ID %d is at %g, and its object at %g", what, h.FeatureID.ID, h.Distance, other.Distance)
		}
	}
	for id, h := range want {
		if h.Pixels == 0 || h.Pixels > band {
			t.Errorf("%s: ID %d is missing, with %d pixels", what, id, h.Pixels)
		}
	}
	return hits
}

func TestFeatureIDsAreSelectedAsObjectsAre(t *testing.T) {
	random, w := rand.New(rand.NewPCG(3, 4)), twins{newRig(t), newRig(t)}
	inView := func(g *rig, q renderer.Query) *renderer.Result { return sure(g.Select(g.view, q)) }
	inWorld := func(g *rig, q renderer.Query) *renderer.Result { return sure(renderer.World{Scene: g.scene}.Select(q)) }
	forms := randomMosaic(random).forms()
	for _, name := range slices.Sorted(maps.Keys(forms)) {
		w.fill(forms[name]())
		found := map[string]int{}
		for round := range 6 {
			x, y, r := 35+30*random.Float64(), 35+30*random.Float64(), 10+15*random.Float64()
			at := mgl64.Vec3{x/20 - 2.5, y/20 - 2.5, 0}
			var clip []mgl64.Vec4
			if round%2 == 1 {
				clip = []mgl64.Vec4{{1, 0.3, 0, 1.1}}
			}
			for mode, options := range map[string][]option{"visible": nil, "through": {through}, "window": {window}, "through window": {through, window}} {
				for i, q := range []renderer.Query{
					renderer.Rect(x-r, y-r, x+r, y+r), renderer.Circle(x, y, r), renderer.Lasso([]mgl64.Vec2{{x - r, y - r}, {x + r, y - r}, {x, y - 3}, {x + r, y + r}, {x - r, y + r}}),
					renderer.Sphere(at, r/10), renderer.Box(at.Sub(mgl64.Vec3{r, r, r}.Mul(0.1)), at.Add(mgl64.Vec3{r, r, r}.Mul(0.1))),
				} {
					for _, set := range options {
						set(&q)
					}
					ask := inView
					if q.Clip = clip; i > 2 {
						ask, q.Locate = inWorld, true
					}
					found[mode] += w.compare(t, fmt.Sprint(name, ", round ", round, ", ", mode, ", shape ", i), q, ask)
				}
			}
			point, ray := renderer.At(x, y), renderer.Ray(mgl64.Vec3{0, 0, 9}, at.Sub(mgl64.Vec3{0, 0, 9}))
			found["click"] += w.compare(t, name+", a click", withOptions(point, through), inView) + w.compare(t, name+", a ray", withOptions(ray, through), inWorld)
		}
		if slices.Min(slices.Collect(maps.Values(found))) < 6 {
			t.Errorf("%s: too little was selected to tell: %v", name, found)
		}
	}
}

func withOptions(q renderer.Query, options ...option) renderer.Query {
	for _, set := range options {
		set(&q)
	}
	return q
}

func TestFeatureIDsAreOutlinedAsObjectsAre(t *testing.T) {
	w, forms := twins{forcedRig(t, gputest.Cramped), newRig(t)}, randomMosaic(rand.New(rand.NewPCG(5, 6))).forms()
	for name, form := range forms {
		node, nodes := w.fill(form())
		delete(nodes, scene.NoFeatureID)
		styles := []pickpass.Highlight{{Fill: red, Hidden: 0.5}, {Fill: blue}}
		merged, apart := slices.Clone(styles), slices.Clone(styles)
		for n := range styles {
			merged[n].Set, apart[n].Set = new(scene.Set), new(scene.Set)
			for i, id := range slices.Sorted(maps.Keys(nodes)) {
				if i%(2+n) == 0 {
					merged[n].Set.Add(scene.Item{Path: node.Paths()[0], Kind: scene.KindFeatureID, Index: int(id)})
					apart[n].Set.AddAll(whole(nodes[id]))
				}
			}
		}
		got, want := sure(w.merged.ReadOutlines(w.merged.view, pickpass.Options{}, merged...)), sure(w.apart.ReadOutlines(w.apart.view, pickpass.Options{}, apart...))
		tinted, different := 0, 0
		for i := 0; i < len(want.Pix); i += 4 {
			if want.Pix[i+3] != 0 {
				tinted++
			}
			if [4]byte(got.Pix[i:]) != [4]byte(want.Pix[i:]) {
				different++
			}
		}
		// A pixel in the band changes its four neighbours too.
		if tinted < 1000 || different > 40 {
			t.Errorf("%s: %d of %d tinted pixels differ", name, different, tinted)
		}
		if box, all := sure(merged[0].Set.Bounds()), sure(node.Paths()[0].Bounds()); box.Empty() || box.Union(all).Max.Sub(all.Max).Len()+box.Union(all).Min.Sub(all.Min).Len() > 1e-9 {
			t.Errorf("%s: the bounds are %v, in %v", name, box, all)
		}
	}
}
