package script_test

import (
	"flag"
	"io/fs"
	"slices"
	"strings"
	"testing"

	"github.com/vkpick/vkpick/internal/dev/gputest"
	"github.com/vkpick/vkpick/internal/device/script"
	"github.com/vkpick/vkpick/shaders"
	"github.com/vkpick/vkpick/vk"
)

var everyVariant = flag.Bool("every-variant", false, "compile each shader with all its constants, and not only the last")

func upTo(n uint32) (all []uint32) {
	for i := range n {
		all = append(all, i)
	}
	return all
}

// someOf returns each number that has no bits but those of mask, rising.
func someOf(mask uint32) []uint32 {
	return slices.DeleteFunc(upTo(mask+1), func(n uint32) bool { return n&^mask != 0 })
}

// The bits of CARE in draw.glsl.
const sections, trims, biased, wide, filters, cutouts, merges, occluded, chooses = 1, 2, 4, 8, 16, 32, 64, 128, 256

var (
	none, either, lanes        = upTo(1), upTo(2), []uint32{2, 16}
	faces, strokes             = []uint32{3}, []uint32{1, 2}
	drawn                      = someOf(sections | trims | biased | wide | cutouts | merges)
	rasterised32, rasterised64 = someOf(sections | biased | wide | filters | cutouts | occluded), someOf(sections | biased | filters | cutouts | occluded)

	// The last form in source.glsl is a strip of triangles with 16-bit indices and restarts.
	formats, forms = upTo(8), []uint32{0, 1 | 4 | 256, 2 | 64, 3 | 128, 3 | 8 | 16 | 32 | 256}

	// constantsOf lists the values that each shader's three constants may have.
	constantsOf = map[string][3][]uint32{
		"idpass/face": {faces, drawn, none}, "idpass/thin": {strokes, drawn, none},
		"idpass/triangles32": {faces, rasterised32, lanes}, "idpass/triangles64": {faces, rasterised64, lanes},
		"idpass/strokes32": {strokes, rasterised32, lanes}, "idpass/strokes64": {strokes, rasterised64, lanes},
		"idpass/ellipsoid": {none, drawn, none}, "idpass/ellipsoids32": {none, rasterised32, lanes}, "idpass/ellipsoids64": {none, rasterised64, lanes},
		"idpass/ids": {either, either, none}, "outline/filter": {lanes, none, none}, "outline/tag": {upTo(3), either, none}, "outline/spread": {none, none, none},
		"outline/blend": {either, none, none}, "outline/rgba": {none, none, none},
		"idpass/large": {upTo(4), someOf(sections | occluded | chooses), none}, "idpass/merge": {faces, {0, 4, 8, 12}, either}, "visibility/pyramid": {upTo(3), none, none},
		"idpass/twins":   {faces, someOf(sections), either},
		"idpass/split":   {none, none, none},
		"through/pixels": {none, either, lanes},
		"idpass/sample":  {faces, someOf(sections | cutouts), lanes}, "idpass/choose": {faces, none, none}, "visibility/levels": {none, none, none},
		"cull/cull": {upTo(5), either, lanes}, "through/glance": {none, either, lanes}, "through/specks": {none, either, lanes}, "through/through": {upTo(3), none, none},
		"reduce/probe": {upTo(4), none, none}, "reduce/best": {upTo(4), either, none}, "reduce/count": {upTo(4), either, either}, "reduce/gather": {upTo(4), either, none},
		"through/subpixel": {none, none, none}, "through/collect": {none, none, none}, "idpass/sort": {none, none, none}, "visibility/mask": {none, none, none},
		"lent/unpack": {formats, forms, either}, "lent/fetch": {formats, forms, upTo(3)}, "lent/fit": {formats, forms, none}, "lent/sort": {formats, forms, upTo(4)},
		"lent/mark": {none, forms, either}, "lent/scan": {either, either, none}, "lent/want": {none, none, none},
	}
)

func variantsOf(shader string, draws bool) (all []script.Program) {
	values := constantsOf[shader]
	for _, a := range values[0] {
		for _, b := range values[1] {
			for _, c := range values[2] {
				all = append(all, script.Program{Shader: shader, Draws: draws, Constants: script.Constants{a, b, c, 32}})
			}
		}
	}
	return all
}

func TestEachShaderCompiles(t *testing.T) {
	g := gputest.Open(t)
	device, err := script.NewDevice(g, nil)
	if err != nil {
		t.Fatal(err)
	}
	defer device.Destroy()
	files, _ := fs.Glob(shaders.SPIRV, "*/*.spv")
	for _, file := range files {
		shader, stage, _ := strings.Cut(strings.TrimSuffix(file, ".spv"), ".")
		variants := variantsOf(shader, stage != "comp")
		switch {
		case len(variants) == 0:
			t.Fatalf("constantsOf lacks %s", shader)
		case strings.HasSuffix(shader, "64") && !g.Host().Int64Atomics:
			continue
		case !*everyVariant:
			variants = variants[len(variants)-1:]
		}
		for _, p := range variants {
			for _, format := range []script.Format{script.Flat, script.Keyed, script.Deep} {
				if shader == "outline/blend" {
					err = device.CompileBlend(p, vk.FormatB8G8R8A8Srgb)
				} else {
					err = device.Compile(p, format)
				}
				if err != nil {
					t.Errorf("%+v: %v", p, err)
				}
			}
		}
	}
}
