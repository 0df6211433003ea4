package interact_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/interact"
	"github.com/vkpick/vkpick/scene"
)

func listOf(s *interact.Selection) string { return fmt.Sprint(slices.Collect(s.All())) }

func TestModifiersChooseHowASelectionIsEdited(t *testing.T) {
	d := newDesk()
	lid, cup := scene.Item{Path: d.path("/box/lid")}, scene.Item{Path: d.path("/cup"), Kind: scene.KindFace, Index: 3}
	var s interact.Selection
	for _, step := range []struct {
		held   interact.Modifiers
		picked *scene.Set
		want   string
	}{
		{interact.Modifiers{}, scene.SetOf(lid), "[/box/lid]"},
		{interact.Modifiers{Shift: true}, scene.SetOf(cup), "[/box/lid /cup face 3]"},
		{interact.Modifiers{Shift: true}, nil, "[/box/lid /cup face 3]"},
		{interact.Modifiers{}, &s.Set, "[/box/lid /cup face 3]"},
		{interact.Modifiers{Ctrl: true}, scene.SetOf(lid), "[/cup face 3]"},
		{interact.Modifiers{Shift: true, Ctrl: true}, scene.SetOf(lid, cup), "[/box/lid]"},
		{interact.Modifiers{}, nil, "[]"},
	} {
		s.Apply(step.held.Mode(), step.picked)
		expect(t, listOf(&s), step.want)
	}
}

// version1 must load in every later release.
const version1 = `{"format":"vkpick selection","version":1,"items":[{"path":"/a%22<b> 港"},{"path":"/nuts"},{"path":"/nuts","instances":"1-3,5"},` +
	`{"path":"/nuts#2","part":1,"kind":"face","indices":"0-1,70"},{"path":"/nuts#2","kind":"vertex","indices":"4"}]}` + "\n"

const version1Items = "[/a%22<b> 港 /nuts /nuts#1 /nuts#2 /nuts#3 /nuts#5 /nuts#2 face 0 of part 1 /nuts#2 face 1 of part 1 /nuts#2 face 70 of part 1 /nuts#2 vertex 4]"

func workshop(nuts int) *scene.Scene {
	s := scene.New()
	must(s.Add(scene.Spec{Name: `a"<b> 港`}))
	must(s.Add(scene.Spec{Name: "nuts", Instances: make([]mgl64.Mat4, nuts)}))
	return s
}

func TestASavedSelectionLoadsHoweverItWasStored(t *testing.T) {
	wide := []byte{0xff, 0xfe}
	for _, unit := range utf16.Encode([]rune(version1)) {
		wide = append(wide, byte(unit), byte(unit>>8))
	}
	for _, text := range []string{version1, "\ufeff" + strings.ReplaceAll(version1, ",", ", "), strings.ReplaceAll(version1, "},", "},\r\n"), string(wide)} {
		var s interact.Selection
		if missing, err := s.Load(strings.NewReader(text), workshop(6)); err != nil || missing != nil {
			t.Fatal(missing, err)
		}
		expect(t, listOf(&s), version1Items)
	}
}

func TestLoadingNamesWhatTheSceneHasLost(t *testing.T) {
	var s interact.Selection
	expect(t, fmt.Sprint(s.Load(strings.NewReader(version1), workshop(2))), "[/nuts#2-3 /nuts#5 /nuts#2 /nuts#2] <nil>")
	expect(t, listOf(&s), "[/a%22<b> 港 /nuts /nuts#1]")
}

func TestABadSavedSelectionChangesNothing(t *testing.T) {
	var s interact.Selection
	in := workshop(6)
	must(s.Load(strings.NewReader(version1), in))
	for _, c := range [][3]string{
		{version1, "", "unexpected end"}, {version1, "{}", `"format"`}, {`"version":1`, `"version":3,"new":0`, "version 3"},
		{`"part"`, `"prat"`, "prat"}, {"vertex", "corner", "item 5"}, {"0-1,70", "1-0", "rising"}, {"0-1,70", "0,,1", "rising"},
		{"0-1,70", "0-4000000000", "may have"}, {`"part":1`, `"part":-1`, "negative"}, {`"/nuts"}`, `"nuts"}`, "starts with /"}, {"]}\n", "]} x", "invalid"},
	} {
		if _, err := s.Load(strings.NewReader(strings.Replace(version1, c[0], c[1], 1)), in); err == nil || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("with %s the error is %v, and should say %s", c[1], err, c[2])
		}
		expect(t, listOf(&s), version1Items)
	}
}
