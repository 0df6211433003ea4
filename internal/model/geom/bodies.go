package geom

import (
	"slices"
	"sync"

	"github.com/vkpick/vkpick/internal/model/section"
	"github.com/vkpick/vkpick/internal/model/spatial"
)

// A kept value is computed on first use.
type kept[T any] struct {
	once  sync.Once
	value T
}

func (k *kept[T]) get(compute func() T) T {
	k.once.Do(func() { k.value = compute() })
	return k.value
}

// bodies is what every cut of a mesh shares.
type bodies struct {
	*section.Bodies
	// labels holds those of the mesh's feature IDs, or is nil if no part has IDs that vary.
	labels []string
	index  kept[*ownerIndex]
}

// An ownerIndex is a hierarchy over the cut parts that a mesh may have if each body is cut alone.
type ownerIndex struct {
	PartIndex
	owners []section.Owner
}

func (p *Part) canBeCut() bool { return p.Drawn.Arity == 3 && p.Drawn.Count > 0 && p.Buffer == nil }

// bodies returns the bodies of a mesh that is not in a pose, or has been deformed.
func (m *Mesh) bodies() *bodies {
	return m.bodyCache.get(func() *bodies {
		parts, varies := make([]section.Part, len(m.parts)), false
		var labels []string
		for i, p := range m.parts {
			if !p.canBeCut() {
				continue
			}
			shells := p.shells.get(func() *section.Shells { return section.NewShells(p.surface()) })
			parts[i] = section.Part{Shells: shells, Origin: p.Origin, Noise: p.Noise()}
			for _, set := range p.FeatureIDs {
				labels = append(labels, set.Label)
				varies = varies || !set.uniform
			}
		}
		middle := spatial.Median(len(m.parts), func(i int) spatial.Vec { return new(m.parts[i].bounds()).Centre() })
		b := &bodies{Bodies: section.NewBodies(parts, middle)}
		if varies {
			slices.Sort(labels)
			b.labels = slices.Compact(labels)
		}
		return b
	})
}

// Winding is [section.Bodies.Winding] for a triangle of a mesh that is not in a pose, or has been deformed.
func (m *Mesh) Winding(part int, triangle uint32) int { return m.bodies().Winding(part, triangle) }

func (b *bodies) ownerIndex() *ownerIndex {
	return b.index.get(func() *ownerIndex {
		x := &ownerIndex{owners: b.Owners()}
		boxes := make([]spatial.Box, len(x.owners))
		for i, owner := range x.owners {
			boxes[i] = b.Boxes[owner.Body]
		}
		x.build.Do(func() { x.Tree, x.Origin = spatial.TreeOf(boxes, 1), b.Origin })
		return x
	})
}

// lazyCuts holds the cuts of the bodies that walks have reached.
type lazyCuts struct {
	cutter
	owners []section.Owner
	made   sync.Map // from a body to its []*Part
}

// noCut stands for the cut of a body that no plane crosses.
var noCut = (&Part{Source: Source{Shape: Triangles}, Cut: new(Cut)}).finishCut()

// LazilyCut is Cut for a query along a few rays, which wants no outlines. It returns nil if m has too few bodies to
// gain by it.
//
// A part is made when Part is first asked for it. Each is the caps of one body, so those of bodies that overlap are
// not united. The PartIndex has no Firsts.
func (m *Mesh) LazilyCut(planes []spatial.Row, toWorld *spatial.Affine) *Mesh {
	m = m.Deformed()
	if len(m.bodies().Boxes) <= fewParts {
		return nil
	}
	x := m.bodies().ownerIndex()
	cuts := &lazyCuts{cutter: cutter{m, planes, *toWorld}, owners: x.owners}
	return &Mesh{bounds: m.bounds, width: m.width, index: &x.PartIndex, cuts: cuts}
}

func (l *lazyCuts) all() []*Part {
	parts := make([]*Part, len(l.owners))
	for i := range parts {
		parts[i] = l.part(i)
	}
	return parts
}

func (l *lazyCuts) part(i int) *Part {
	owner := l.owners[i]
	made, known := l.made.Load(owner.Body)
	if !known {
		made, _ = l.made.LoadOrStore(owner.Body, l.cut(owner.Body))
	}
	parts, _ := made.([]*Part)
	at, found := slices.BinarySearchFunc(parts, owner.Part, func(p *Part, part int) int { return p.Cut.Part - part })
	if !found {
		return noCut
	}
	return parts[at]
}
