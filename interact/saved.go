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

	"github.com/vkpick/vkpick/internal/model/text"
	"github.com/vkpick/vkpick/scene"
)

// Limits of a saved selection.
const (
	maxSavedBytes = 64 << 20
	maxSavedItems = 1 << 28
)

const savedFormat, savedVersion = "vkpick selection", 1

// header is what every version starts with.
type header struct {
	Format  string `json:"format"`
	Version int    `json:"version"`
}

type saved struct {
	header
	Items []entry `json:"items"`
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
}

// Save writes the selection as JSON, by the text of its paths. docs/editor.md has the format. A selection beyond
// 64 MiB or 2²⁸ items is an error, and nothing is written.
func (s *Selection) Save(w io.Writer) error {
	file := saved{header{savedFormat, savedVersion}, []entry{}}
	var (
		items  int
		last   scene.Item // what the runs in ranges share
		ranges []byte
	)
	flush := func() {
		if ranges != nil {
			file.Items = append(file.Items, entryOf(last, string(ranges[1:])))
		}
	}
	for item, count := range s.Runs() {
		items += count
		shared, first, numbered := splitNumber(item)
		if shared != last {
			flush()
			last, ranges = shared, nil
		}
		if numbered {
			ranges = appendRange(ranges, first, count)
		} else {
			file.Items = append(file.Items, entry{Path: item.Path.String()})
		}
	}
	flush()
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(file); err != nil || out.Len() > maxSavedBytes || items > maxSavedItems {
		return cmp.Or(err, errTooLarge)
	}
	_, err := out.WriteTo(w)
	return err
}

// splitNumber takes the number out of an element or an instance. Any other item has none.
func splitNumber(item scene.Item) (shared scene.Item, number int, numbered bool) {
	shared = item
	shared.Index = 0
	if item.Kind != scene.KindObject {
		return shared, item.Index, true
	}
	number, numbered = item.Path.Instance()
	if numbered {
		shared.Path, _ = item.Path.Parent()
	}
	return shared, number, numbered
}

// entryOf returns the entry for some ranges of instances or elements, given what they share.
func entryOf(shared scene.Item, ranges string) entry {
	if shared.Kind == scene.KindObject {
		return entry{Path: shared.Path.String(), Instances: ranges}
	}
	return entry{
		Path: shared.Path.String(), Part: shared.Part, Kind: shared.Kind.String(), Indices: ranges,
		Crease: shared.Crease, Cut: shared.Cut, Label: shared.Label,
	}
}

var errTooLarge = fmt.Errorf("a saved selection may have %d bytes and %d items", maxSavedBytes, maxSavedItems)

func appendRange(ranges []byte, first, count int) []byte {
	ranges = strconv.AppendInt(append(ranges, ','), int64(first), 10)
	if count > 1 {
		ranges = strconv.AppendInt(append(ranges, '-'), int64(first+count-1), 10)
	}
	return ranges
}

// Load replaces the selection with what [Selection.Save] wrote, and returns the paths that the scene
// no longer has. After an error the selection is as it was.
func (s *Selection) Load(r io.Reader, in *scene.Scene) (missing []string, err error) {
	if in == nil {
		return nil, errors.New("the scene is nil")
	}
	file, err := readSaved(r)
	if err := cmp.Or(err, in.Update()); err != nil {
		return nil, fmt.Errorf("loading a selection: %w", err)
	}
	l := loader{scene: in}
	for i, e := range file.Items {
		if err := l.add(e); err != nil {
			return nil, fmt.Errorf("loading a selection: item %d, %q: %w", i+1, e.Path, err)
		}
	}
	s.Set = l.set
	return l.missing, nil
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
	case file.Version != savedVersion:
		return file, fmt.Errorf("it has version %d, and this vkpick reads version %d", file.Version, savedVersion)
	}
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	return file, decoder.Decode(&file)
}

// A loader gathers the entries of a file.
type loader struct {
	scene   *scene.Scene
	set     scene.Set
	items   int
	missing []string
}

var elementKinds = []scene.Kind{
	scene.KindFace, scene.KindEdge, scene.KindVertex, scene.KindLine, scene.KindPoint, scene.KindCell, scene.KindCap,
	scene.KindFeatureID,
}

func (l *loader) add(e entry) error {
	kind := slices.IndexFunc(elementKinds, func(k scene.Kind) bool { return k.String() == e.Kind })
	elements := e.Kind != "" || e.Indices != "" || e.Part != 0 || e.Crease != 0 || e.Cut || e.Label != ""
	switch {
	case elements && (kind < 0 || e.Indices == "" || e.Part < 0 || e.Instances != ""):
		return errors.New(`elements need "indices", a "kind" such as "face", ` +
			`a "part" that is not negative, and no "instances"`)
	case e.Crease < 0 || e.Crease > 180:
		return errors.New(`a "crease" is from 0 to 180 degrees`)
	case !strings.HasPrefix(e.Path, "/") || e.Instances != "" && strings.Contains(e.Path, "#"):
		return errors.New(`a "path" starts with /, and with "instances" names none itself`)
	}
	path, err := l.scene.Lookup(e.Path)
	switch {
	case err != nil:
		l.missing = append(l.missing, e.Path)
		return nil
	case elements:
		item := scene.Item{Path: path, Part: e.Part, Kind: elementKinds[kind], Crease: e.Crease, Cut: e.Cut, Label: e.Label}
		return l.eachRange(e.Indices, func(first, count int) {
			item.Index = first
			l.set.AddRun(item, count)
		})
	case e.Instances != "":
		existing := path.Node().InstanceCount()
		return l.eachRange(e.Instances, func(first, count int) { l.addInstances(e.Path, existing, first, count) })
	}
	l.set.Add(scene.Item{Path: path})
	return nil
}

// addInstances adds the instances of a range that exist, given how many the node has. The rest become one missing path.
func (l *loader) addInstances(node string, existing, first, count int) {
	found := 0
	if path, err := l.scene.Lookup(node + "#" + strconv.Itoa(first)); err == nil {
		found = min(count, existing-first)
		l.set.AddRun(scene.Item{Path: path}, found)
	}
	if found < count {
		l.missing = append(l.missing, node+"#"+string(appendRange(nil, first+found, count-found)[1:]))
	}
}

func (l *loader) eachRange(ranges string, process func(first, count int)) error {
	const indexBits = 36
	for field := range strings.SplitSeq(ranges, ",") {
		from, to, ranged := strings.Cut(field, "-")
		if !ranged {
			to = from
		}
		first, firstErr := strconv.ParseUint(strings.TrimSpace(from), 10, indexBits)
		last, lastErr := strconv.ParseUint(strings.TrimSpace(to), 10, indexBits)
		if firstErr != nil || lastErr != nil || last < first {
			return fmt.Errorf("%.40q is neither a number nor a rising range such as 3-7", field)
		}
		l.items += int(last - first + 1)
		if l.items > maxSavedItems {
			return errTooLarge
		}
		process(int(first), int(last-first+1))
	}
	return nil
}
