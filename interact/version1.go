package interact

import (
	"github.com/vkpick/vkpick/internal/model/bitset"
	"github.com/vkpick/vkpick/internal/model/featurev1"
	"github.com/vkpick/vkpick/internal/model/geom"
	"github.com/vkpick/vkpick/internal/model/itemset"
	"github.com/vkpick/vkpick/internal/model/stage"
	"github.com/vkpick/vkpick/scene"
)

// addVersion1 adds an entry that has only its path and its numbers to go by.
func (l *loader) addVersion1(e *entry, instances, indices *bitset.Set) {
	path, err := l.scene.Lookup(e.Path)
	switch {
	case err != nil:
		l.missing = append(l.missing, e.Path)
	case indices != nil:
		l.addNumbered(e, e.key(path), indices)
	case instances != nil:
		lost := instances.Without(bitset.Run(0, path.Node().InstanceCount()))
		k := itemset.Key{Occurrence: stage.Ref(path).Tag().Occurrence()}
		for first, count := range instances.Without(lost).Runs() {
			itemset.AddRun(&l.set, k, itemset.ObjectNumber(first), count)
		}
		l.missInstances(e, lost)
	default:
		l.addObject(e, scene.Item{Path: path})
	}
}

func (l *loader) addNumbered(e *entry, k itemset.Key, numbers *bitset.Set) {
	object := objectOf(k, l.scene)
	part := k.PartIn(object.Mesh)
	if k.OfFeatures() && part != nil && part.HasFeatures() {
		elements, lost := l.old.elements(k, part, numbers)
		l.addElements(e, k, elements, lost)
		return
	}
	found := numbers // a node without a mesh is custom, or may get its mesh later
	if object.Mesh != nil || k.OfFeatures() {
		found = l.prover.Existing(k, object, numbers)
	}
	if k.OfFeatures() {
		k.Crease = 0 // it means nothing to this part
	}
	l.addElements(e, k, found, numbers.Without(found))
}

// oldFeatures remembers the elements of each feature under version 1's numbers, as instances share their parts.
type oldFeatures map[oldKey]map[int][]int

type oldKey struct {
	part   *geom.Part
	kind   geom.Kind
	crease float64
}

// elements returns the plain elements of some features, and the numbers that name no feature.
func (o *oldFeatures) elements(k itemset.Key, part *geom.Part, numbers *bitset.Set) (elements, lost *bitset.Set) {
	key := oldKey{part, k.Kind, k.Crease}
	if *o == nil {
		*o = oldFeatures{}
	}
	if (*o)[key] == nil {
		(*o)[key] = featurev1.Elements(part, k.Crease, k.Kind)
	}
	elements, found := new(bitset.Set), new(bitset.Set)
	for feature := range numbers.All {
		for _, element := range (*o)[key][feature] {
			found.Add(feature)
			elements.Add(element)
		}
	}
	return elements, numbers.Without(found)
}
