package interact

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/vkpick/vkpick/internal/model/bitset"
	"github.com/vkpick/vkpick/internal/model/geom"
	"github.com/vkpick/vkpick/internal/model/itemset"
	"github.com/vkpick/vkpick/internal/model/likeness"
	"github.com/vkpick/vkpick/internal/model/stage"
	"github.com/vkpick/vkpick/scene"
)

// Load replaces the selection with what [Selection.Save] wrote, in this or any earlier release. It finds each item by
// its identity, or else by its name and its geometry. It returns what it has not found or cannot vouch for, under the
// paths that were saved, as in "/truck/cab", "/truck/bolts#3-7" or "/truck/hood face 0-511 of part 1". After an error
// the selection is as it was.
func (s *Selection) Load(r io.Reader, in *scene.Scene) (missing []string, err error) {
	if in == nil || in.Root() == nil {
		return nil, errors.New("the scene is nil, or was not made by scene.New")
	}
	l := loader{scene: in}
	l.file, err = readSaved(r)
	err = cmp.Or(err, in.Update())
	if err == nil && len(l.file.Nodes) > 0 {
		err = l.findNodes()
	}
	if err != nil {
		return nil, fmt.Errorf("loading a selection: %w", err)
	}
	for i := range l.file.Items {
		e := &l.file.Items[i]
		if err := l.add(e); err != nil {
			return nil, fmt.Errorf("loading a selection: item %d, %q: %w", i+1, e.Path, err)
		}
	}
	s.Set = scene.Set(l.set)
	return l.missing, nil
}

// A loader gathers the entries of a file.
type loader struct {
	scene    *scene.Scene
	file     saved
	nodes    []*likeness.Node       // what each of the file's nodes is now, or nil
	standIns map[int]*likeness.Node // for some of those that are nil, in entries that are whole
	prover   likeness.Prover
	old      oldFeatures

	set     itemset.Set
	items   int
	missing []string
}

func (l *loader) findNodes() (err error) {
	l.nodes, err = surveyOf(l.scene).Find(l.file.Nodes)
	if err != nil {
		return err
	}
	selected := make([]bool, len(l.nodes))
	for _, e := range l.file.Items {
		if e.isWhole() && e.hasNodeIn(&l.file) {
			selected[*e.Node] = true
		}
	}
	l.standIns = likeness.StandIns(l.file.Nodes, l.nodes, selected)
	return nil
}

func (l *loader) add(e *entry) error {
	if err := e.check(&l.file); err != nil {
		return err
	}
	instances, count, err := l.parse(e.Instances)
	if err != nil {
		return err
	}
	indices, _, err := l.parse(e.Indices)
	if err != nil {
		return err
	}
	if l.file.Version == 1 {
		l.addVersion1(e, instances, indices)
		return nil
	}
	_, number, ofInstance := strings.Cut(e.Path, "#")
	if ofInstance {
		instances, count, err = parseRanges(number)
	}
	if err != nil || e.Places.Len() != count || ofInstance && count != 1 {
		return cmp.Or(err, errors.New(`its "places" have eight bytes for each instance, of which a "path" may name one`))
	}
	l.addVersion2(e, instances, indices)
	return nil
}

// parse reads ranges, and counts them against the limit. It returns nil if there are none.
func (l *loader) parse(ranges string) (numbers *bitset.Set, count int, err error) {
	if ranges == "" {
		return nil, 0, nil
	}
	numbers, count, err = parseRanges(ranges)
	l.items += count
	if l.items > maxSavedItems {
		return nil, 0, errTooLarge
	}
	return numbers, count, err
}

func (l *loader) addVersion2(e *entry, instances, indices *bitset.Set) {
	node := l.nodes[*e.Node]
	if node == nil && e.isWhole() {
		node = l.standIns[*e.Node]
	}
	if node == nil {
		l.missing = append(l.missing, e.Path)
		return
	}
	path := scene.Path(stage.NewRef(node.Tag, -1))
	if instances == nil {
		l.addOfPath(e, node, path, indices)
		return
	}
	lost, listed := new(bitset.Set), 0
	for instance := range instances.All {
		if now, ok := node.FindInstance(&l.file.Nodes[*e.Node], instance, e.Places.At(listed)); ok {
			l.addOfPath(e, node, scene.Path(stage.NewRef(node.Tag, now)), indices)
		} else {
			lost.Add(instance)
		}
		listed++
	}
	l.missInstances(e, lost)
}

// addOfPath adds a path that has been found, or those of its elements that the entry's proof vouches for.
func (l *loader) addOfPath(e *entry, node *likeness.Node, path scene.Path, indices *bitset.Set) {
	if indices == nil {
		l.addObject(e, scene.Item{Path: path, Alone: e.Alone})
		return
	}
	k, found := e.key(path), indices
	if !node.Custom { // the program itself numbers what a custom node emits
		object := objectOf(k, l.scene)
		found = l.prover.Existing(k, object, indices)
		if !found.Empty() && !l.prover.Prove(k, object, found).VouchesFor(e.Proof) {
			found = new(bitset.Set)
		}
	}
	l.addElements(e, k, found, indices.Without(found))
}

func (l *loader) addObject(e *entry, item scene.Item) {
	set := (*scene.Set)(&l.set)
	set.Add(item)
	if !set.Has(item) {
		l.missing = append(l.missing, e.Path)
	}
}

// addElements adds what has been found of an entry, and reports the numbers in it that have not.
func (l *loader) addElements(e *entry, k itemset.Key, found, lost *bitset.Set) {
	_, instances, _ := k.Occurrence.Contents()
	if k.Instance < 0 && instances >= 0 { // the node's one object has given way to instances
		l.missing = append(l.missing, e.Path)
		return
	}
	itemset.Add(&l.set, k, found)
	if lost.Empty() {
		return
	}
	text := fmt.Sprintf("%s %s %s", e.Path, e.Kind, formatRanges(lost))
	switch {
	case k.Kind == geom.FeatureID && k.Label != "":
		text += fmt.Sprintf(" of %q", k.Label)
	case k.Part > 0:
		text += fmt.Sprint(" of part ", k.Part)
	}
	l.missing = append(l.missing, text)
}

// missInstances reports each run of some instances of an entry's node.
func (l *loader) missInstances(e *entry, lost *bitset.Set) {
	node, _, _ := strings.Cut(e.Path, "#")
	for first, count := range lost.Runs() {
		l.missing = append(l.missing, node+"#"+string(appendRange(nil, first, count)))
	}
}
