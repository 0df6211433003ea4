package load_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/vkpick/vkpick/scene/load"
)

const withExtras = `{"asset":{"version":"2.0"},"scenes":[{"nodes":[0,3,4,5]}],"nodes":[
	{"name":"floor","extras":{"id":"f\u00e9","type":"storey"},"children":[1,2]},
	{"name":"door","extras":{"id":9007199254740993,"type":"door","fire":true}},
	{"name":"gate","extras":{"id":{"a":1},"type":"door"}},
	{"name":"list","extras":["id"]},
	{"name":"null","extras":{"id":null}},
	{"name":"upper","extras":{"ID":"u"}}]}`

func TestIdentitiesComeFromAKeyOfExtras(t *testing.T) {
	m, err := open("a.gltf", withExtras, load.Options{Identity: "id"})
	if err != nil {
		t.Fatal(err)
	}
	if _, err := m.Copy(m.Scene.Root()); err != nil {
		t.Fatal(err)
	}
	got := fmt.Sprint(m.Scene.FindGroups("9007199254740993", "fé", "u", "null", `{"a":1}`))
	if want := "[/floor/door /floor[1]/door /floor /floor[1]]"; got != want {
		t.Errorf("found %s, want %s", got, want)
	}
	m, err = open("a.gltf", withExtras, load.Options{Identity: "guid"})
	if err != nil || !strings.Contains(fmt.Sprint(m.Warnings), `no node has "guid"`) {
		t.Errorf("a key that no node has gives %v, and the warnings %q", err, m.Warnings)
	}
}

func TestNodesAreFoundByAValueInTheirExtras(t *testing.T) {
	m := mustOpen(t, "a.gltf", withExtras)
	for query, want := range map[string]string{
		"type door": "[/floor/door /floor/gate]", "type door storey": "[/floor /floor/door /floor/gate]",
		"fire true": "[/floor/door]", "id 9007199254740992": "[]", "id null": "[]", "type": "[]",
	} {
		words := strings.Fields(query)
		if got := fmt.Sprint(m.FindExtras(words[0], words[1:]...)); got != want {
			t.Errorf("%s finds %s, want %s", query, got, want)
		}
	}
}
