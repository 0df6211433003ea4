package main

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/cmd/demo/internal/viewer"
	"github.com/vkpick/vkpick/cmd/internal/cli"
	"github.com/vkpick/vkpick/internal/dev/gputest"
	"github.com/vkpick/vkpick/internal/dev/solids"
	"github.com/vkpick/vkpick/scene"
)

func readPNG(t *testing.T, path string) image.Image {
	t.Helper()
	file, err := os.ReadFile(path)
	check(t, err)
	picture, err := png.Decode(bytes.NewReader(file))
	check(t, err)
	return picture
}

// screenshot returns a picture of 400x300 without panels, and what was printed.
func screenshot(t *testing.T, script string, args ...string) (image.Image, string) {
	t.Helper()
	var stdout, stderr strings.Builder
	path := filepath.Join(t.TempDir(), "out.png")
	args = validated(append(args, "-screenshot", path, "-size", "400x300", "-do", "h "+script)...)
	if code := run(args, &stdout, &stderr); code != cli.ExitOK || stderr.Len() > 0 {
		t.Fatalf("exit code %d: %s", code, &stderr)
	}
	return readPNG(t, path), stdout.String()
}

func TestScreenshotShowsWhatTheStepsDid(t *testing.T) {
	l := locate(t, loadCards(t), 400, 300)
	plain, _ := screenshot(t, "", cards)
	aside := mgl64.Vec3{0.4, 0.4, 0} // clear of the cross hairs
	for name, c := range map[string]struct {
		script, prints string
		left, right    int // the sign of the change in warmth
	}{
		"hover":  {l.step("hover", left), "", -1, 0},
		"object": {l.step("click", right) + l.step("hover", left), "/right\n", -1, 1},
		"face":   {"2 " + l.step("click", left) + "hover:1,1", "/left face 0\n", 1, 0},
	} {
		picture, printed := screenshot(t, c.script, cards)
		change := func(p mgl64.Vec3) int {
			at := l.pixel(p.Add(aside))
			return max(-1, min(1, (warmth(picture.At(at.X, at.Y))-warmth(plain.At(at.X, at.Y)))/10))
		}
		if printed != c.prints || change(left) != c.left || change(right) != c.right {
			t.Errorf("%s: printed %q and tinted the cards by %d and %d, want %+v", name, printed, change(left), change(right), c)
		}
	}
}

func TestSectionCutsThePictureAndThePicks(t *testing.T) {
	l := locate(t, loadCards(t), 400, 300)
	picture, printed := screenshot(t, "x "+l.step("click", right)+l.step("click", left)+"hover:1,1", cards)
	at := l.pixel(right)
	if r, _, _, _ := picture.At(at.X, at.Y).RGBA(); r>>8 > 60 || printed != "/left\n" {
		t.Errorf("the right card's pixel is %v and the clicks gave %q, want the backdrop and /left", picture.At(at.X, at.Y), printed)
	}
}

func TestFalseColourTellsObjectsApart(t *testing.T) {
	l := locate(t, loadCards(t), 400, 300)
	picture, _ := screenshot(t, "i", cards)
	a, b, c := l.pixel(left), l.pixel(left.Add(mgl64.Vec3{0.5, 0.5, 0})), l.pixel(right)
	if picture.At(a.X, a.Y) != picture.At(b.X, b.Y) || picture.At(a.X, a.Y) == picture.At(c.X, c.Y) {
		t.Errorf("the left card is %v and %v, and the right %v", picture.At(a.X, a.Y), picture.At(b.X, b.Y), picture.At(c.X, c.Y))
	}
}

func TestTheBeamLightsWhatItSweepsOver(t *testing.T) {
	harbour, err := viewer.Harbour()
	check(t, err)
	l, bow := locate(t, harbour, 400, 300), mgl64.Vec3{11.8, 1, 20.6}
	at, beam := l.pixel(bow), l.step("click", mgl64.Vec3{-17, 16, 9})
	lit, found := screenshot(t, beam+"click:1,1")
	dark, later := screenshot(t, beam+"click:1,1", "-time", "8")
	brightness := func(picture image.Image) int {
		return int(color.GrayModel.Convert(picture.At(at.X, at.Y)).(color.Gray).Y)
	}
	if a, b := brightness(lit), brightness(dark); a < 2*b {
		t.Errorf("the trawler's brightness is %d in the beam and %d out of it", a, b)
	}
	if found != "/harbour/lighthouse/beam\n" || later == found {
		t.Errorf("a click found %q, and %q half a turn later", found, later)
	}
}

func TestBadInputGetsOneLine(t *testing.T) {
	out := filepath.Join(t.TempDir(), "out.png")
	for _, c := range []struct {
		args, says string
		code       int
	}{
		{"a.obj b.obj", "give one", cli.ExitUsage},
		{"-do click:1", `step "click:1"`, cli.ExitUsage},
		{"-time NaN", "-time must", cli.ExitUsage},
		{"-scale 0", "-scale must", cli.ExitUsage},
		{"-samples 3", "-samples must", cli.ExitUsage},
		{cards + " -screenshot " + cards, "would replace an input", cli.ExitUsage},
		{"-screenshot nowhere/out.png", "there is no folder", cli.ExitFailure},
		{"missing.glb -screenshot " + out, "missing.glb", cli.ExitFailure},
		{"-size 32768x8 -screenshot " + out, "each side must be", cli.ExitFailure},
	} {
		var stdout, stderr strings.Builder
		code := run(strings.Fields(c.args), &stdout, &stderr)
		if said := stderr.String(); code != c.code || !strings.Contains(said, c.says) || strings.Count(said, "\n") != 1 || stdout.Len() > 0 {
			t.Errorf("demo %s: exit code %d and %q, want %d and one line with %q", c.args, code, said, c.code, c.says)
		}
	}
}

func TestOneSidedFacesAreNeitherDrawnNorPickedFromBehind(t *testing.T) {
	s, device := scene.New(), gputest.Open(t)
	mesh, err := scene.NewMesh(scene.Part{Positions: []mgl32.Vec3{{-1, -1, 0}, {1, -1, 0}, {0, 1, 0}}, Material: scene.Material{OneSided: true}})
	check(t, err)
	places := map[string]mgl64.Vec3{"front": left, "mirrored": {}, "back": right}
	for name, turn := range map[string]mgl64.Mat4{"front": mgl64.Ident4(), "mirrored": mgl64.Scale3D(-1, 1, 1), "back": mgl64.HomogRotate3DY(math.Pi)} {
		_, err := s.Add(scene.Spec{Name: name, Mesh: mesh, Transform: mgl64.Translate3D(places[name].Elem()).Mul4(turn)})
		check(t, err)
	}
	model, err := viewer.NewModel("sails", s)
	check(t, err)
	e := engineOf(t, device, model, 100)
	e.viewer.Post(viewer.Key('h'))
	picture, err := e.snapshot()
	check(t, err)
	for name, place := range places {
		at := locator{e.viewer}.pixel(place)
		e.viewer.Post(viewer.Move{float64(at.X), float64(at.Y)})
		if pixelsOf(t, e); (picture.RGBAAt(at.X, at.Y).R > 60) != (name != "back") || (e.viewer.Hover != nil) != (name != "back") {
			t.Errorf("%s is drawn as %v, and the hover is %v", name, picture.RGBAAt(at.X, at.Y), e.viewer.Hover)
		}
	}
}

func TestASelectedSolidKeepsItsCap(t *testing.T) {
	s := scene.New()
	mesh, err := scene.NewMesh(solids.Box(2, 2, 2).Part())
	check(t, err)
	_, err = s.Add(scene.Spec{Name: "box", Mesh: mesh})
	check(t, err)
	model, err := viewer.NewModel("box", s)
	check(t, err)
	e := engineOf(t, gputest.Open(t), model, 100)
	at := locator{e.viewer}.pixel(mgl64.Vec3{})
	colourAfter := func(script string) color.RGBA {
		events, err := viewer.ParseScript(script + " hover:0,0")
		check(t, err)
		for _, event := range events {
			e.viewer.Post(event)
		}
		picture, err := e.snapshot()
		check(t, err)
		return picture.RGBAAt(at.X, at.Y)
	}
	// The cap is red, and the selection makes it redder. Through a lost cap, the grey inside of the box would show.
	plain, selected := colourAfter("h x x x"), colourAfter(fmt.Sprintf("click:%d,%d", at.X, at.Y))
	if selected == plain || warmth(selected) < warmth(plain) {
		t.Errorf("the cap is %v, and %v when its solid is selected", plain, selected)
	}
}
