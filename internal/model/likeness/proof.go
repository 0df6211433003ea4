package likeness

import (
	"cmp"
	"slices"

	"github.com/vkpick/vkpick/internal/model/bitset"
	"github.com/vkpick/vkpick/internal/model/geom"
	"github.com/vkpick/vkpick/internal/model/itemset"
	"github.com/vkpick/vkpick/internal/model/spatial"
	"github.com/vkpick/vkpick/internal/model/topology"
)

// A Proof is what a file keeps of some elements, to tell whether their numbers still name them.
type Proof struct {
	// Exact hashes each element's number with the positions of its vertices.
	Exact Hash `json:"exact"`
	// Joins hashes how the parts that have the elements are joined up.
	Joins Hash `json:"joins"`
	// Sum adds up the elements' middles, each times a weight that its number decides. It changes a little if their
	// vertices move a little, and by about the length of an edge or more if a number passes to another element.
	Sum spatial.Vec `json:"sum"`

	slack float64 // how far an edit may move Sum
}

// VouchesFor reports whether elements that have the proof p now are those that had a saved one: they have not changed,
// or only their vertices have moved a little.
func (p *Proof) VouchesFor(saved *Proof) bool {
	if saved == nil {
		return false
	}
	return p.Exact == saved.Exact || p.Joins == saved.Joins && p.Sum.Sub(saved.Sum).Len() < p.slack
}

// An element is what a proof takes from one: the sum of the hashes of its positions, and their mean.
type element struct {
	positions Hash
	middle    spatial.Vec
}

func (p *Proof) addElement(number int, e element) {
	tag := Hash(0).with(uint64(number))
	weight := 0.5 + float64(tag>>11)*0x1p-53
	if tag%2 == 1 {
		weight = -weight
	}
	p.Exact += tag.withHash(e.positions)
	p.Sum = p.Sum.Add(e.middle.Mul(weight))
}

func (p *Proof) addPart(part *partFacts) {
	p.Joins += part.joins
	p.slack = max(p.slack, part.edge/2)
}

// A Prover checks elements against meshes. It remembers what it has read of each part. The zero value is ready.
type Prover struct {
	parts    map[*geom.Part]*partFacts
	existing map[kindOfPart]*bitset.Set
	vertices []vertex // of the element in hand
}

type kindOfPart struct {
	part *geom.Part
	kind geom.Kind
	ids  *geom.IDSet
}

type partFacts struct {
	joins Hash
	edge  float64  // the mean length of its primitives' first sides
	whole *element // all its primitives together; nil until it is needed
}

// A vertex is a position's hash, and a slot that has that position.
type vertex struct {
	hash Hash
	slot uint32
}

// Existing returns those members of a key of elements, as a set holds them, that an object has. Its mesh is at rest.
func (v *Prover) Existing(k itemset.Key, object geom.ObjectIDs, members *bitset.Set) *bitset.Set {
	lacking := members.Clone()
	switch part := k.PartIn(object.Mesh); {
	case k.Kind == geom.FeatureID:
		for i := range object.Mesh.Parts() {
			lacking.Subtract(v.idsOf(object, i, k.Label))
		}
	case part == nil:
	case k.Cut: // what there is depends on the planes
		return lacking
	case part.ElementsOf(k.Kind) != nil:
		all := func() *bitset.Set { return part.ElementsOf(k.Kind).Indices(k.Kind) }
		lacking.Subtract(v.remembered(kindOfPart{part: part, kind: k.Kind}, all))
	}
	return members.Without(lacking)
}

func (v *Prover) idsOf(object geom.ObjectIDs, part int, label string) *bitset.Set {
	ids := object.Part(part, label)
	if !ids.Varies {
		return ids.Values()
	}
	return v.remembered(kindOfPart{ids: ids.Set}, ids.Values)
}

func (v *Prover) remembered(k kindOfPart, find func() *bitset.Set) *bitset.Set {
	if v.existing == nil {
		v.existing = map[kindOfPart]*bitset.Set{}
	}
	if v.existing[k] == nil {
		v.existing[k] = find()
	}
	return v.existing[k]
}

// Prove returns the proof of what Existing has returned, which must not be empty. That of a cut is of its whole part.
func (v *Prover) Prove(k itemset.Key, object geom.ObjectIDs, members *bitset.Set) *Proof {
	p := new(Proof)
	if k.Kind == geom.FeatureID {
		for i, part := range object.Mesh.Parts() {
			v.proveIDs(p, part, object.Part(i, k.Label), members.Intersection(v.idsOf(object, i, k.Label)))
		}
		return p
	}
	part := k.PartIn(object.Mesh)
	p.addPart(v.facts(part))
	if k.Cut {
		p.addElement(0, v.whole(part))
		return p
	}
	set, last := part.ElementsOf(k.Kind), -1
	for prim := range set.Primitives(k.Kind, members) {
		index := set.Index(k.Kind, prim)
		if index != last && last >= 0 {
			p.addElement(last, v.gathered(part))
		}
		last = index
		v.gather(set, prim)
	}
	p.addElement(last, v.gathered(part))
	return p
}

// proveIDs adds some of the IDs that a part has, each as one element.
func (v *Prover) proveIDs(p *Proof, part *geom.Part, of geom.PartIDs, ids *bitset.Set) {
	if ids.Empty() {
		return
	}
	p.addPart(v.facts(part))
	if !of.Varies {
		p.addElement(int(of.Only), v.whole(part))
		return
	}
	order := part.Drawn.Clusters().Order
	for id := range ids.All {
		for at := range of.Positions(part.Drawn, id, id+1) {
			v.gather(part.Drawn, order[at])
		}
		p.addElement(id, v.gathered(part))
	}
}

func (v *Prover) whole(part *geom.Part) element {
	facts := v.facts(part)
	if facts.whole == nil {
		used := cmp.Or(part.ElementsOf(geom.Vertex), part.Drawn)
		for prim := range uint32(used.Count) {
			v.gather(used, prim)
		}
		facts.whole = new(v.gathered(part))
	}
	return *facts.whole
}

// gather adds the corners of a primitive to the element in hand.
func (v *Prover) gather(set *geom.Set, prim uint32) {
	a, b, c := set.Corners(prim)
	for _, slot := range []uint32{a, b, c}[:set.Arity] {
		v.vertices = append(v.vertices, vertexAt(set.Part, slot))
	}
}

// vertexAt knows a vertex in an engine's buffer only by its slot.
func vertexAt(part *geom.Part, slot uint32) vertex {
	if part.Buffer != nil {
		return vertex{Hash(0).with(uint64(slot)), slot}
	}
	at := part.At(slot).Add(part.Origin)
	return vertex{Hash(0).withFloats(at[:]...), slot}
}

// gathered returns the element in hand, and starts the next. Each position counts once, so it does not matter how the
// element has been cut into triangles.
func (v *Prover) gathered(part *geom.Part) (e element) {
	slices.SortFunc(v.vertices, func(a, b vertex) int { return cmp.Compare(a.hash, b.hash) })
	distinct := slices.CompactFunc(v.vertices, func(a, b vertex) bool { return a.hash == b.hash })
	for _, corner := range distinct {
		e.positions += corner.hash
		if part.Buffer == nil {
			e.middle = e.middle.Add(part.At(corner.slot).Mul(1 / float64(len(distinct))))
		}
	}
	v.vertices = v.vertices[:0]
	return e
}

func (v *Prover) facts(part *geom.Part) *partFacts {
	if v.parts == nil {
		v.parts = map[*geom.Part]*partFacts{}
	}
	if f := v.parts[part]; f != nil {
		return f
	}
	f := &partFacts{joins: Hash(part.Shape).withFloats(part.Origin[:]...)}
	v.parts[part] = f
	// Where no vertex is shared, only the equal positions say how the triangles are joined.
	welded := topology.WeldEqual(part.Positions)
	for _, list := range [][]uint32{part.Indices, part.Corners, part.Numbers, part.VertexNumbers, welded} {
		f.joins = f.joins.withList(list)
	}
	for _, ids := range part.FeatureIDs {
		f.joins = f.joins.withList(ids.IDs)
	}
	for prim := 0; prim < part.Drawn.Count && part.Buffer == nil; prim++ {
		a, b, _ := part.Drawn.Corners(uint32(prim))
		f.edge += part.At(a).Sub(part.At(b)).Len() / float64(part.Drawn.Count)
	}
	return f
}
