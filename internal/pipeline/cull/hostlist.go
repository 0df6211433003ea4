package cull

import (
	"math"

	"github.com/vkpick/vkpick/internal/device/residency"
	"github.com/vkpick/vkpick/internal/device/script"
	"github.com/vkpick/vkpick/internal/host/aperture"
	"github.com/vkpick/vkpick/internal/host/sight"
	"github.com/vkpick/vkpick/internal/model/spatial"
	"github.com/vkpick/vkpick/internal/model/stage"
)

// A HostList is the draw list of the primitives that its Narrower has found. The vertices travel with the list, so it
// needs no geometry on the device. It keeps its memory from one query to the next.
type HostList struct {
	sight.Narrower

	aperture         *aperture.Aperture
	batches          []Batch
	head, entries    []uint32 // the counters, records and geometry; and the entries
	large, positions []uint32
}

// mostEntryWords bounds what one entry adds to a list.
const mostEntryWords = recordWords + entryWords + ItemWords + 25*residency.ClusterSize

// Hittable reports whether any of the primitives can be hit.
func (n *HostList) Hittable() bool {
	for i := range n.Records {
		if !n.Records[i].Blocks {
			return true
		}
	}
	return false
}

// Ask asks a store for the cutouts of the records.
func (n *HostList) Ask(store *residency.Store) {
	for i := range n.Records {
		if r := &n.Records[i]; r.Cutout() != nil {
			store.Cutout(r.Set)
		}
	}
}

// Primitive returns the primitive that has an ID. IDs count down to 1.
func (n *HostList) Primitive(id uint64) (sight.Primitive, bool) {
	if id == 0 || id > uint64(len(n.Primitives)) {
		return sight.Primitive{}, false
	}
	return n.Primitives[len(n.Primitives)-int(id)], true
}

// Encode appends the primitives to a script's input, as lists of at most most words, in the order in which they must be
// drawn. The store must have loaded what Ask asked for.
func (n *HostList) Encode(s *script.Script, store *residency.Store, a *aperture.Aperture, most int) []Batch {
	n.aperture = a
	var present [residency.Classes]bool
	for i := range n.Records {
		present[residency.RecordFlags(&n.Records[i]).Class()] = true
	}
	n.batches = n.batches[:0]
	for class := range residency.Classes {
		b := Batch{Class: class}
		for end := len(n.Primitives); end > 0 && present[class]; {
			record, first := n.Primitives[end-1].Record, end-1
			for first > 0 && end-first < residency.ClusterSize && n.Primitives[first-1].Record == record {
				first--
			}
			if r := &n.Records[record]; residency.RecordFlags(r).Class() == class {
				var cutout residency.Extent
				if r.Cutout() != nil {
					cutout = *store.Cutout(r.Set)
				}
				full := len(n.head)+len(n.entries)+len(n.large)+mostEntryWords > most
				if full || cutout.Page != nil && b.Cutouts.Words > 0 && b.Cutouts != cutout.Page.Range() {
					n.closeList(s, &b)
				}
				n.addEntry(&b, first, end, &cutout)
			}
			end = first
		}
		n.closeList(s, &b)
	}
	return n.batches
}

func (n *HostList) addEntry(b *Batch, first, end int, cutout *residency.Extent) {
	if len(n.head) == 0 {
		n.head = append(n.head, make([]uint32, largeCount+1)...)
	}
	if cutout.Page != nil {
		b.Cutouts = cutout.Page.Range()
	}
	n.positions = n.positions[:0]
	entry, pieces := uint32(len(n.entries)/entryWords), 1
	for _, p := range n.Primitives[first:end] {
		n.positions = append(n.positions, p.Position)
		if p.Vast {
			b.Trims, entry, pieces = true, entry|vastItem, vastPieces
		}
	}
	index, id, count := n.Primitives[first].Record, uint32(len(n.Primitives)-first), uint32(end-first)
	r, record := &n.Records[index], uint32(len(n.head)/4)
	n.head = appendPlace(n.head, r, n.aperture)
	flags := residency.RecordFlags(r).WithSlack(r.Set.Part.Slack(&r.ToEye))
	n.head = append(n.head, uint32(flags), id, 0, cutout.At, math.Float32bits(float32(r.HalfWidth())))
	b.Primitives += pieces * (end - first)
	n.large = append(n.large, id, 0, entry, uint32(b.Primitives))
	n.entries = append(n.entries, record<<6|count, uint32(len(n.head)/4), 0, math.MaxUint32>>(32-count))
	n.head, _ = residency.AppendCluster(n.head, r.Set, r.Set.Clusters(), n.positions)
}

// appendPlace appends a record's transform and origin. Positions are measured from the point of the part's box that is
// nearest the eye, as in originOf in project.glsl.
func appendPlace(words []uint32, r *stage.Record, a *aperture.Aperture) []uint32 {
	box := &r.Set.Part.Box
	origin := box.Centre()
	if local, ok := r.ToEye.Source(spatial.Vec{2: a.DepthOrigin()}); ok {
		for i := range origin {
			origin[i] = min(max(float32(local[i]), box.Min[i]), box.Max[i])
		}
	}
	toEye := r.ToEye.Shifted(spatial.Widen(origin))
	toEye[2].W -= a.DepthOrigin()
	for _, row := range toEye {
		words = script.AppendFloats(words, row.X, row.Y, row.Z, row.W)
	}
	return append(words, math.Float32bits(origin[0]), math.Float32bits(origin[1]), math.Float32bits(origin[2]))
}

func (n *HostList) closeList(s *script.Script, b *Batch) {
	if b.Primitives == 0 {
		return
	}
	n.head[largeCount] = uint32(len(n.large) / ItemWords)
	b.List = List{Entries: uint32(len(n.head) / 4), Large: uint32(len(n.head)+len(n.entries)) / 4}
	at := s.Align()
	s.Input = append(append(append(s.Input, n.head...), n.entries...), n.large...)
	b.Memory, b.Geometry, b.Sections = s.Given(at), s.Given(at), n.aperture.Cuts()
	n.batches = append(n.batches, *b)
	*b = Batch{Class: b.Class}
	n.head, n.entries, n.large = n.head[:0], n.entries[:0], n.large[:0]
}
