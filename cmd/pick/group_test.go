package main

import (
	"strings"
	"testing"
)

func TestGroupsComeFromAKeyOfExtras(t *testing.T) {
	inTown(t)
	const town = `{"hits":[{"path":"/town","node":0,"instance":0,"identity":"3vB\u009b",`
	write(t, "groups.json", `{`+view+`,"identity":"guid","queries":[{"at":[70,70],"granularity":"group"}]}`)
	for _, want := range []string{town, `"member":"/town/tile"`} {
		if out := succeed(t, "-job", "groups.json", "town.gltf"); !strings.Contains(out, want) {
			t.Errorf("the job printed %s, want %s", out, want)
		}
	}
	args := strings.Fields("-identity guid -granularity group -rect 0,50,40,100 -json town.gltf")
	out := succeed(t, append(args, viewArgs...)...)
	if !strings.HasPrefix(out, town) || !strings.Contains(out, `]},"pixels":2000}]}`) {
		t.Errorf("the rectangle printed %s", out)
	}
}
