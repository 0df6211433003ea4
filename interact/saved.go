package interact

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/vkpick/vkpick/internal/model/bitset"
	"github.com/vkpick/vkpick/internal/model/geom"
	"github.com/vkpick/vkpick/internal/model/itemset"
	"github.com/vkpick/vkpick/internal/model/likeness"
	"github.com/vkpick/vkpick/internal/model/stage"
	"github.com/vkpick/vkpick/internal/model/text"
	"github.com/vkpick/vkpick/scene"
)

// Limits of a saved selection.
const (
	maxSavedBytes = 256 << 20
	maxSavedItems = 1 << 28
)

var errTooLarge = fmt.Errorf("a saved selection may have %d bytes and %d items", maxSavedBytes, maxSavedItems)

const savedFormat, savedVersion = "vkpick selection", 2

// header is what every version starts with.
type header struct {
	Format  string `json:"format"`
	Version int    `json:"version"`
}

// saved is a file of any version. docs/saved-selections.md has the format.
type saved struct {
	header
	Items []entry         `json:"items"`
	Nodes []likeness.Mark `json:"nodes,omitempty"`
}

// An entry is a path, some of its instances, or some elements of one part of it.
type entry struct {
	Path      string  `json:"path"`
	Instances string  `json:"instances,omitempty"`
	Part      int     `json:"part,omitempty"`
	Kind      string  `json:"kind,omitempty"`
	Indices   string  `json:"indices,omitempty"`
	Crease    float64 `json:"crease,omitempty"`
	Cut       bool    `json:"cut,omitempty"`
	Label     string  `json:"label,omitempty"`

	// Version 1 has none of these.
	Alone  bool            `json:"alone,omitempty"`
	Node   *int            `json:"node,omitempty"`
	Places likeness.Hashes `json:"places,omitempty"`
	Proof  *likeness.Proof `json:"proof,omitempty"`
}

var elementKinds = []scene.Kind{
	scene.KindFace, scene.KindEdge, scene.KindVertex, scene.KindLine, scene.KindPoint, scene.KindCell, scene.KindCap,
	scene.KindFeatureID,
}

// kind returns the entry's kind of element, or KindObject if it names none.
func (e *entry) kind() scene.Kind {
	if i := slices.IndexFunc(elementKinds, func(k scene.Kind) bool { return k.String() == e.Kind }); i >= 0 {
		return elementKinds[i]
	}
	return scene.KindObject
}

// key returns the key of the entry's elements in an object.
func (e *entry) key(object scene.Path) itemset.Key {
	ref := stage.Ref(object)
	k := itemset.Key{
		Occurrence: ref.Tag().Occurrence(), Instance: ref.Instance(),
		Part: e.Part, Kind: geom.Kind(e.kind()), Cut: e.Cut, Crease: e.Crease, Label: e.Label,
	}
	return k.Canonical()
}

// isWhole reports whether the entry is a subtree.
func (e *entry) isWhole() bool {
	return e.Kind == "" && e.Instances == "" && !e.Alone && !strings.Contains(e.Path, "#")
}

func (e *entry) hasNodeIn(file *saved) bool {
	return e.Node != nil && *e.Node >= 0 && *e.Node < len(file.Nodes)
}

// check returns what is wrong with an entry of a file, beside its ranges.
func (e *entry) check(file *saved) error {
	elements := e.Kind != "" || e.Indices != "" || e.Part != 0 || e.Crease != 0 || e.Cut || e.Label != ""
	instance := strings.Contains(e.Path, "#")
	switch {
	case elements && (e.kind() == scene.KindObject || e.Indices == "" || e.Part < 0 || e.Instances != ""):
		return errors.New(`elements need "indices", a "kind" such as "face", ` +
			`a "part" that is not negative, and no "instances"`)
	case e.Crease < 0 || e.Crease > 180:
		return errors.New(`a "crease" is from 0 to 180 degrees`)
	case !strings.HasPrefix(e.Path, "/") || e.Instances != "" && instance:
		return errors.New(`a "path" starts with /, and with "instances" names none itself`)
	case e.Alone && (elements || instance || e.Instances != ""):
		return errors.New(`what is "alone" has no instances and no elements`)
	case file.Version == 1 && (e.Alone || e.Node != nil || e.Places != nil || e.Proof != nil):
		return errors.New(`version 1 has no "alone", "node", "places" or "proof"`)
	case file.Version > 1 && !e.hasNodeIn(file):
		return errors.New(`its "node" is the number of one of the file's "nodes"`)
	}
	return nil
}

func readSaved(r io.Reader) (file saved, err error) {
	data, err := io.ReadAll(io.LimitReader(text.NewReader(r), maxSavedBytes+1))
	if err != nil || len(data) > maxSavedBytes {
		return file, cmp.Or(err, errTooLarge)
	}
	switch err := json.Unmarshal(data, &file.header); {
	case err != nil:
		return file, err
	case file.Format != savedFormat:
		return file, fmt.Errorf(`its "format" is %q, and not %q`, file.Format, savedFormat)
	case file.Version < 1 || file.Version > savedVersion:
		return file, fmt.Errorf("it has version %d, and this vkpick reads versions 1 to %d", file.Version, savedVersion)
	}
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	return file, decoder.Decode(&file)
}

// formatRanges writes numbers as in "0-99,200".
func formatRanges(numbers *bitset.Set) string {
	var ranges []byte
	for first, count := range numbers.Runs() {
		ranges = appendRange(ranges, first, count)
	}
	return string(ranges)
}

func appendRange(ranges []byte, first, count int) []byte {
	if len(ranges) > 0 {
		ranges = append(ranges, ',')
	}
	ranges = strconv.AppendInt(ranges, int64(first), 10)
	if count > 1 {
		ranges = strconv.AppendInt(append(ranges, '-'), int64(first+count-1), 10)
	}
	return ranges
}

// parseRanges reads what formatRanges wrote, in any order. It also returns how many numbers the text lists.
func parseRanges(ranges string) (numbers *bitset.Set, count int, err error) {
	const indexBits = 36
	numbers = new(bitset.Set)
	for field := range strings.SplitSeq(ranges, ",") {
		from, to, ranged := strings.Cut(field, "-")
		if !ranged {
			to = from
		}
		first, firstErr := strconv.ParseUint(strings.TrimSpace(from), 10, indexBits)
		last, lastErr := strconv.ParseUint(strings.TrimSpace(to), 10, indexBits)
		if firstErr != nil || lastErr != nil || last < first {
			return nil, 0, fmt.Errorf("%.40q is neither a number nor a rising range such as 3-7", field)
		}
		count += int(last - first + 1)
		if count > maxSavedItems {
			return nil, 0, errTooLarge
		}
		numbers.EditRun(bitset.Union, int(first), int(last-first+1))
	}
	return numbers, count, nil
}

// objectOf returns the mesh at rest and the feature IDs of the object of a key of elements.
func objectOf(k itemset.Key, in *scene.Scene) geom.ObjectIDs {
	mesh, _, _ := k.Occurrence.Contents()
	object, st := geom.ObjectIDs{Mesh: mesh, Instance: k.Instance}, stage.Of(in)
	st.RLock()
	defer st.RUnlock()
	k.Occurrence.Placements(st, false, func(p *stage.Placement) { object.Node = p.FeatureIDs })
	return object
}

func surveyOf(s *scene.Scene) *likeness.Survey {
	return likeness.NewSurvey(stage.Ref(s.Root().Paths()[0]).Tag().Occurrence())
}
