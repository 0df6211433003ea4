package main

import (
	"bufio"
	"encoding/json"
	"math"
	"strconv"

	"github.com/vkpick/vkpick/internal/model/pick"
	"github.com/vkpick/vkpick/internal/model/text"
	"github.com/vkpick/vkpick/renderer"
	"github.com/vkpick/vkpick/scene"
	"github.com/vkpick/vkpick/scene/load"
)

// writeJSON writes one answer as one line, a hit at a time, as a line may hold millions.
// An error stays in out, for its Flush to return.
func writeJSON(out *bufio.Writer, file *load.Model, q renderer.Query, result *renderer.Result) {
	counted := countsPixels(q)
	if q.ByPrimitive && !pick.OneHit.Has(q.Region.Shape) {
		file = nil // its extras and properties would repeat for each primitive
	}
	var id scene.FeatureID
	var path scene.Path
	var object, naming, line jsonText
	line = append(line, `{"hits":[`...)
	separator := ""
	for hit := range result.Hits() {
		if hit.Path != path {
			path, object = hit.Path, object[:0].object(&hit, file)
		}
		line = append(append(line, separator...), object...).member(&hit).element(&hit)
		if hit.HasFeatureID {
			if naming == nil || hit.FeatureID != id {
				id, naming = hit.FeatureID, naming[:0].featureID(hit.FeatureID, file)
			}
			line = append(line, naming...)
		}
		if pick.Batches.Has(q.Region.Shape) {
			line = line.integer("point", hit.Point)
		}
		if counted {
			line = line.integer("pixels", hit.Pixels)
		}
		line = append(line.location(&hit, q).pair(&hit, file), '}')
		if _, err := out.Write(line); err != nil {
			return
		}
		line, separator = line[:0], ","
	}
	line = append(line, ']')
	if result.Truncated() {
		line = append(line.key("truncated"), "true"...)
	}
	_, _ = out.Write(append(line, "}\n"...))
}

// jsonText is an object being written. Each method appends members.
type jsonText []byte

func (t jsonText) object(hit *renderer.Hit, file *load.Model) jsonText {
	// A path is valid UTF-8 without quotes, backslashes or anything that does not print.
	t = append(append(append(t, `{"path":"`...), hit.Path.String()...), '"')
	instance, _ := hit.Path.Instance()
	extras, _ := file.Extras(hit.Path)
	t = jsonText(strconv.AppendUint(t.key("node"), hit.Key, 10)).integer("instance", instance)
	if group, found := hit.Path.Group(); found {
		t = t.raw("identity", text.PrintableJSON(text.AppendQuoted(nil, group.Node().Identity())))
	}
	return t.raw("extras", extras)
}

// member names the object that a group's element or position is on.
func (t jsonText) member(hit *renderer.Hit) jsonText {
	if !hit.Located || hit.Member == (scene.Path{}) {
		return t
	}
	return t.word("member", hit.Member.String())
}

func (t jsonText) featureID(id scene.FeatureID, file *load.Model) jsonText {
	label := text.AppendQuoted(nil, id.Label)
	t = t.integer("feature", id.ID).raw("feature_label", text.PrintableJSON(label))
	return t.raw("properties", file.Properties(id))
}

// raw appends a value unless it is nil.
func (t jsonText) raw(name string, value json.RawMessage) jsonText {
	if value == nil {
		return t
	}
	return append(t.key(name), value...)
}

// isElement reports whether a hit has a part, a kind and an index.
func isElement(hit *renderer.Hit) bool {
	return hit.Kind != scene.KindObject && hit.Kind != scene.KindFeatureID
}

func (t jsonText) element(hit *renderer.Hit) jsonText {
	if !isElement(hit) {
		return t
	}
	t = t.integer("part", hit.Part).word("kind", hit.Kind.String()).integer("index", hit.Index)
	if n := corners(hit); n > 0 && (hit.Located || hit.Kind == scene.KindEdge) {
		vertices := [3]float64{float64(hit.Vertices[0]), float64(hit.Vertices[1]), float64(hit.Vertices[2])}
		t = t.numbers("vertices", vertices[:n])
	}
	if hit.Cut {
		t = append(t.key("cut"), "true"...)
	}
	if c := &hit.Circle; c.Radius > 0 {
		t = t.key("circle")
		start := len(t)
		t = append(t.numbers("centre", c.Centre[:]).numbers("axis", c.Axis[:]).key("radius").number(c.Radius), '}')
		t[start] = '{' // in place of the first member's comma
	}
	if hit.Snap != renderer.SnapNone {
		t = t.word("snap", hit.Snap.String())
	}
	return t
}

func (t jsonText) location(hit *renderer.Hit, q renderer.Query) jsonText {
	if !hit.Located {
		return t
	}
	t = t.numbers("position", hit.Position[:])
	if hit.Normal.Len() != 0 {
		t = t.numbers("normal", hit.Normal[:])
	}
	t = t.key("distance").number(hit.Distance)
	if hit.Back {
		t = append(t.key("back"), "true"...)
	}
	if q.Radius != 0 {
		t = t.key("offset").number(hit.Offset)
	}
	if n := corners(hit); n > 1 && isElement(hit) {
		t = t.numbers("barycentric", hit.Barycentric[:n])
	}
	if hit.HasUV {
		t = t.numbers("uv", hit.UV[:])
	}
	return t
}

func (t jsonText) pair(hit *renderer.Hit, file *load.Model) jsonText {
	if hit.Relation == renderer.RelationNone {
		return t
	}
	other := &hit.Other
	t = t.word("relation", hit.Relation.String()).key("other")
	t = t.object(&renderer.Hit{Path: other.Path, Key: other.Key, Member: other.Member}, file)
	return append(t.numbers("position", other.Position[:]), '}')
}

// corners counts the vertices that a hit names.
func corners(hit *renderer.Hit) (n int) {
	for n < len(hit.Vertices) && hit.Vertices[n] >= 0 {
		n++
	}
	return n
}

func (t jsonText) key(name string) jsonText {
	return append(append(append(t, `,"`...), name...), `":`...)
}

func (t jsonText) word(name, word string) jsonText {
	return append(append(append(t.key(name), '"'), word...), '"')
}

func (t jsonText) integer(name string, n int) jsonText {
	return strconv.AppendInt(t.key(name), int64(n), 10)
}

func (t jsonText) number(n float64) jsonText {
	switch size := math.Abs(n); {
	case n == 0:
		return append(t, '0') // never -0
	case math.IsNaN(n) || math.IsInf(n, 0):
		return append(t, "null"...)
	case size < 1e-6 || size >= 1e21:
		return strconv.AppendFloat(t, n, 'e', -1, 64)
	}
	return strconv.AppendFloat(t, n, 'f', -1, 64)
}

func (t jsonText) numbers(name string, list []float64) jsonText {
	t = append(t.key(name), '[')
	for _, n := range list {
		t = append(t.number(n), ',')
	}
	t[len(t)-1] = ']'
	return t
}
