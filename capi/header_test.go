//go:build cgo && linux

package main

import (
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/vkpick/vkpick/interact"
	"github.com/vkpick/vkpick/renderer"
	"github.com/vkpick/vkpick/scene"
)

const header = "vkpick.h"

// inFile returns what a pattern's one group matches there.
func inFile(t *testing.T, file, pattern string) (groups []string) {
	t.Helper()
	text, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(string(text), -1) {
		groups = append(groups, match[1])
	}
	if groups == nil {
		t.Fatalf("%s has no %s", file, pattern)
	}
	return groups
}

// A struct must have no padding, where a later field could land on an older caller's rubbish.
func TestTheHeaderStandsAloneInCAndCPlusPlus(t *testing.T) {
	for _, language := range []string{c99, cpp17} {
		compile(t, language, "-Wpadded", "-fsyntax-only", header)
	}
	if includes := inFile(t, header, `#\s*include (.*)`); !slices.Equal(includes, []string{"<stddef.h>", "<stdint.h>"}) {
		t.Errorf("it includes %q", includes)
	}
}

func TestTheLibraryExportsJustWhatTheHeaderDeclares(t *testing.T) {
	declared := inFile(t, header, `(?m)^\w.*\b(vkpick_\w+)\(`)
	exported := strings.Fields(mustRun(t, "nm", "--dynamic", "--defined-only", "--format=just-symbols", library(t)))
	slices.Sort(declared)
	slices.Sort(exported)
	if diff := cmp.Diff(declared, exported); diff != "" {
		t.Errorf("(-declared +exported):\n%s", diff)
	}
}

func numbers[T ~uint8](values ...T) (texts []string) {
	for _, value := range values {
		texts = append(texts, strconv.Itoa(int(value)))
	}
	return texts
}

// These cross unchanged, so the header must list them with Go's values.
func TestConstantsHaveTheirValuesInGo(t *testing.T) {
	for prefix, want := range map[string][]string{
		"WRAP":       numbers(scene.WrapRepeat, scene.WrapClamp, scene.WrapMirror),
		"SHAPE":      numbers(scene.Triangles, scene.Polygons, scene.Lines, scene.Points, scene.Tetrahedra, scene.Hexahedra, scene.Balls, scene.Splats),
		"CONVENTION": numbers(scene.OpenGL, scene.Vulkan, scene.VulkanReversed, scene.Direct3D, scene.Direct3DReversed),
		"TARGET":     numbers(scene.TargetDrawn, scene.TargetFace, scene.TargetEdge, scene.TargetVertex, scene.TargetCell, scene.TargetAny),
		"RANK":       numbers(renderer.RankDefault, renderer.RankCursor, renderer.RankDepth, renderer.RankSnap),
		"CULL":       numbers(renderer.CullMaterial, renderer.CullNone, renderer.CullBack),
		"SNAP": numbers(renderer.SnapNone, renderer.SnapCorner, renderer.SnapMidpoint, renderer.SnapCentre,
			renderer.SnapIntersection, renderer.SnapPerpendicular, renderer.SnapEdge, renderer.SnapFace),
		"PROPERTY": numbers(scene.PropertyTranslation, scene.PropertyRotation, scene.PropertyScale, scene.PropertyMorphWeights,
			scene.PropertyMorphWeight, scene.PropertyVisible, scene.PropertySelectable),
		"INTERPOLATE": numbers(scene.InterpolateLinear, scene.InterpolateStep, scene.InterpolateCubic),
		"COMBINE":     numbers(interact.Replace, interact.Add, interact.Remove, interact.Toggle),
		"FORM": numbers(scene.FormFree, scene.FormPlane, scene.FormCylinder, scene.FormLine, scene.FormArc, scene.FormPoint,
			scene.FormCone, scene.FormSphere, scene.FormTorus, scene.FormEllipse),
		"POSITION": numbers(scene.Float32, scene.Float16, scene.Snorm16, scene.Unorm16, scene.Snorm8, scene.Unorm8,
			scene.Snorm10, scene.Unorm10),
		"MATRIX": numbers(scene.Columns4x4, scene.Rows3x4, scene.Columns4x3),
		"KIND": numbers(scene.KindObject, scene.KindFace, scene.KindEdge, scene.KindVertex, scene.KindLine, scene.KindPoint,
			scene.KindCell, scene.KindCap, scene.KindFeatureID),
	} {
		if got := inFile(t, header, `VKPICK_`+prefix+`_\w+ = (\d+)`); !slices.Equal(got, want) {
			t.Errorf("VKPICK_%s has %v, and Go %v", prefix, got, want)
		}
	}
}

func TestAPanicBecomesACode(t *testing.T) {
	var none []int
	code := call(func() error { return invalid("%d", none[0]) })
	if want := inFile(t, header, `VKPICK_ERROR_INTERNAL = (-\d+)`)[0]; strconv.Itoa(int(code)) != want {
		t.Errorf("the code is %d, not %s", code, want)
	}
}

func TestMessagesUseNamesThatTheHeaderHas(t *testing.T) {
	inHeader := inFile(t, header, `(\w+)`)
	for _, text := range inFile(t, "names.go", `[:,] "([^"]*)"`) {
		for _, name := range regexp.MustCompile(`\w+_\w+`).FindAllString(text, -1) {
			if !slices.Contains(inHeader, name) {
				t.Errorf("the header has no %s", name)
			}
		}
	}
	if message := messageOf(renderer.ErrFrameRunning); message != strings.ToLower(message) {
		t.Errorf("a name of Go's is left in %q", message)
	}
}
