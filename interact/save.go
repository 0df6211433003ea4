package interact

import (
	"bytes"
	"cmp"
	"encoding/json"
	"io"

	"github.com/vkpick/vkpick/internal/model/geom"
	"github.com/vkpick/vkpick/internal/model/itemset"
	"github.com/vkpick/vkpick/internal/model/likeness"
	"github.com/vkpick/vkpick/internal/model/stage"
	"github.com/vkpick/vkpick/scene"
)

// Save writes the selection as JSON, with what [Selection.Load] needs to recognise each item. For that it reads the
// whole scene once. docs/saved-selections.md has the format. A selection beyond 256 MiB or 2²⁸ items is an error, and
// nothing is written.
func (s *Selection) Save(w io.Writer) error {
	v := saver{entries: []entry{}, surveys: map[*scene.Scene]*likeness.Survey{}}
	for _, g := range itemset.Held((*itemset.Set)(&s.Set)) {
		v.add(g)
	}
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(saved{header{savedFormat, savedVersion}, v.entries, v.marks.List})
	if err != nil || out.Len() > maxSavedBytes || v.items > maxSavedItems {
		return cmp.Or(err, errTooLarge)
	}
	_, err = out.WriteTo(w)
	return err
}

// A saver gathers the entries of a file.
type saver struct {
	entries []entry
	items   int
	marks   likeness.Marks
	surveys map[*scene.Scene]*likeness.Survey
	prover  likeness.Prover
}

func (v *saver) add(g *itemset.Group) {
	path := scene.Path(stage.NewRef(g.Occurrence.Now(), -1))
	in := path.Node().Scene()
	if v.surveys[in] == nil {
		v.surveys[in] = surveyOf(in)
	}
	node := v.surveys[in].Node(g.Occurrence)
	if node == nil {
		return // it has left the scene
	}
	add := func(e entry) {
		e.Path, e.Node = cmp.Or(e.Path, path.String()), new(v.marks.Add(v.surveys[in], node))
		v.entries = append(v.entries, e)
	}
	if g.Kind == geom.Object {
		v.addObjects(g, node, add)
	} else {
		v.addElements(g, node, in, add)
	}
}

func (v *saver) addObjects(g *itemset.Group, node *likeness.Node, add func(entry)) {
	var (
		ranges []byte
		places likeness.Hashes
	)
	_, instances, _ := g.Occurrence.Contents()
	for first, count := range g.Present() {
		v.items += count
		if first == itemset.Subtree {
			add(entry{})
			first, count = first+1, count-1
		}
		switch {
		case count == 0:
		case instances < 0:
			add(entry{Alone: true})
		default:
			ranges = appendRange(ranges, first-1, count)
			for i := range count {
				places = places.Append(node.PlaceOf(first - 1 + i))
			}
		}
	}
	if ranges != nil {
		add(entry{Instances: string(ranges), Places: places})
	}
}

func (v *saver) addElements(g *itemset.Group, node *likeness.Node, in *scene.Scene, add func(entry)) {
	before := v.items
	for _, count := range g.Present() {
		v.items += count
	}
	if v.items == before {
		return // its instance has gone
	}
	e := entry{
		Part: g.Part, Kind: scene.Kind(g.Kind).String(), Indices: formatRanges(&g.Set),
		Crease: g.Crease, Cut: g.Cut, Label: g.Label,
	}
	if g.Instance >= 0 {
		e.Path = scene.Path(stage.NewRef(node.Tag, g.Instance)).String()
		e.Places = e.Places.Append(node.PlaceOf(g.Instance))
	}
	object := objectOf(g.Key, in)
	if existing := v.prover.Existing(g.Key, object, &g.Set); !existing.Empty() {
		e.Proof = v.prover.Prove(g.Key, object, existing)
	}
	add(e)
}
