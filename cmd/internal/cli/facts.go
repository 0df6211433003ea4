package cli

import (
	"bytes"
	"encoding/json"
	"fmt"

	"github.com/vkpick/vkpick/internal/model/text"
	"github.com/vkpick/vkpick/renderer"
	"github.com/vkpick/vkpick/scene/load"
)

// A Fact is a named value that a model's file gives for a hit. Both strings are one line, and safe to print.
type Fact struct{ Name, Value string }

// DescribeFeatureID returns a hit's feature ID with its label, or "".
func DescribeFeatureID(hit *renderer.Hit) string {
	switch id := hit.FeatureID; {
	case !hit.HasFeatureID:
		return ""
	case id.Label == "":
		return fmt.Sprint(id.ID)
	default:
		return fmt.Sprintf("%d of %s", id.ID, text.Printable(id.Label))
	}
}

// Facts returns the properties of a hit's feature ID, and then the extras of its node. The model may be nil.
func Facts(model *load.Model, hit *renderer.Hit) (facts []Fact) {
	if hit.HasFeatureID {
		facts = appendFacts(facts, model.Properties(hit.FeatureID))
	}
	extras, _ := model.Extras(hit.Path)
	return appendFacts(facts, extras)
}

// appendFacts appends the members of an object in their order. Any other value is one fact.
func appendFacts(facts []Fact, value json.RawMessage) []Fact {
	if value == nil {
		return facts
	}
	decoder := json.NewDecoder(bytes.NewReader(value))
	if start, _ := decoder.Token(); start != json.Delim('{') {
		return append(facts, Fact{"extras", plain(value)})
	}
	for decoder.More() {
		var member json.RawMessage
		name, err := decoder.Token()
		if err != nil || decoder.Decode(&member) != nil {
			break
		}
		facts = append(facts, Fact{text.Printable(fmt.Sprint(name)), plain(member)})
	}
	return facts
}

// plain returns a string without its quotes, and any other value as it is.
func plain(value json.RawMessage) string {
	var s string
	if value[0] != '"' || json.Unmarshal(value, &s) != nil {
		s = string(value)
	}
	return text.Printable(s)
}
