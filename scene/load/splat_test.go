package load_test

import (
	"errors"
	"image/color"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/internal/model/spatial"
	"github.com/vkpick/vkpick/scene"
	"github.com/vkpick/vkpick/scene/load"
)

// checkSplats compares a model with what was written, within a format's rounding.
func checkSplats(t *testing.T, m *load.Model, want []splat, rounding float64) {
	t.Helper()
	p := firstPart(t, m)
	if p.Shape != scene.Splats || m.Points != len(want) {
		t.Fatalf("got %d of shape %v, want %d splats", m.Points, p.Shape, len(want))
	}
	for i, w := range want {
		c := p.Colors[i]
		got := splat{
			centre: p.Origin.Add(spatial.Widen(p.Positions[i])), scale: spatial.Widen(p.Scales[i]),
			turn:    mgl64.Quat{W: float64(p.Rotations[i].W), V: spatial.Widen(p.Rotations[i].V)},
			opacity: float64(p.Opacities[i]), colour: mgl64.Vec3{float64(c.R), float64(c.G), float64(c.B)}.Mul(1.0 / 255),
		}
		worst := max(got.centre.Sub(w.centre).Len(), got.logScale().Sub(w.logScale()).Len()/8, math.Abs(got.opacity-w.opacity),
			min(got.turn.Sub(w.turn).Len(), got.turn.Add(w.turn).Len())/4)
		if !(worst <= rounding) || got.colour.Sub(w.colour).Len() > 0.012 {
			t.Fatalf("splat %d is %v, want %v", i, got, w)
		}
	}
}

func TestEachFormOfSplatsIsRead(t *testing.T) {
	const exact, quantised = 1e-6, 0.008
	splats := slices.Concat(capture, randomSplats(600))
	for name, c := range map[string]struct {
		file     string
		rounding float64
	}{
		"ascii.ply":      {splatPLY("ascii", splats), exact},
		"little.ply":     {splatPLY("binary_little_endian", splats), exact},
		"big.ply":        {splatPLY("binary_big_endian", splats), exact},
		"compressed.ply": {compressedPLY(splats, true), quantised},
		"older.ply":      {compressedPLY(splats, false), quantised},
		"1.spz":          {spzFile(1, splats), quantised},
		"2.spz":          {spzFile(2, splats), quantised},
		"3.spz":          {spzFile(3, splats), quantised},
		"4.spz":          {spzFile(4, splats), quantised},
		"unzipped":       {plainSPZ(3, splats), quantised},
		"plain.glb":      {splatAsset(splats, `"kernel":"ellipse","colorSpace":"srgb_rec709_display"`), exact},
		"spz.glb":        {spzAsset(spzFile(2, splats)), quantised},
	} {
		t.Run(name, func(t *testing.T) {
			m, err := open(name, c.file, load.Options{AlphaCutoff: 0.25, PointRadius: 7})
			if err != nil {
				t.Fatal(err)
			}
			checkSplats(t, m, splats, c.rounding)
			checkWarnings(t, m, name)
			equal(t, "cutoff", firstPart(t, m).Material.AlphaCutoff, 0.25)
			equal(t, "up", m.Up.Y() == -1, strings.HasSuffix(name, ".ply"))
		})
	}
}

func TestBadSplatsAreLeftOutAndTheRestKeepTheirNumbers(t *testing.T) {
	splats := slices.Concat(capture, capture, capture[:1])
	splats[8].scale[0] = 9e17
	splats[0].centre[1] = math.NaN()
	splats[2].scale[0] = math.Inf(1)
	splats[3].turn.W = math.Inf(-1)
	splats[5].opacity = math.NaN()
	for name, file := range map[string]string{
		"a.ply": splatPLY("ascii", splats), "b.ply": splatPLY("binary_little_endian", splats), "a.glb": splatAsset(splats, ""),
	} {
		m := mustOpen(t, name, file)
		checkSplats(t, m, []splat{splats[1], splats[4], splats[6], splats[7]}, 1e-6)
		checkWarnings(t, m, name, "NaN or infinite is left out (5 of this kind)")
		equal(t, name, strings.SplitN(outline(t, m)[0], ":", 2)[1], " 1[1] 4[4] 6[6] 7[7]")
	}
}

func TestFlatSplatsHaveNoThickness(t *testing.T) {
	head := "ply\nformat ascii 1.0\nelement vertex 1\n" + plyXYZ + properties("uchar", "red green blue")
	const values = "end_header\n1 2 3 10 20 30 0 0 -1 0 0 0 0\n"
	p := firstPart(t, mustOpen(t, "a.ply", head+properties("float", "opacity scale_0 scale_1 rot_0 rot_1 rot_2 rot_3")+values))
	equal(t, "scales", p.Scales, []mgl32.Vec3{{1, 1 / math.E, 0}})
	equal(t, "a rotation of zero", p.Rotations, []mgl32.Quat{{W: 1}})
	equal(t, "opacities", p.Opacities, []float32{0.5})
	equal(t, "colours", p.Colors, []color.NRGBA{{10, 20, 30, 255}})

	m := mustOpen(t, "a.ply", head+properties("float", "opacity scale_0 scale_1 q0 q1 q2 q3")+values)
	checkWarnings(t, m, "a.ply", "bare points: to be splats they need rot_0, rot_1, rot_2, rot_3")
}

func TestSplatsOfAGLTF(t *testing.T) {
	t.Run("indexed, with feature IDs", func(t *testing.T) {
		splats := slices.Clone(capture)
		splats[0].scale[2] = math.NaN()
		a := splatAccessors(splats).indices(3, 0, 1).floats("SCALAR", 10, 11, 12, 13)
		m := mustOpen(t, "a.glb", a.glb(oneNode, splatMesh(splatAttributes+`,"_BATCHID":6`, "", `,"indices":5`)))
		checkSplats(t, m, []splat{splats[3], splats[1]}, 1e-6)
		equal(t, "numbers", strings.SplitN(outline(t, m)[0], ":", 2)[1], " 0[3] 2[1]")
		equal(t, "IDs", firstPart(t, m).FeatureIDs[0].IDs, []uint32{13, 11})
	})
	t.Run("as the drafts had them", func(t *testing.T) {
		s := capture[0]
		s.colour = mgl64.Vec3{1, 0.735, 0}
		a := splatAccessors([]splat{s}).floats("VEC4", 1, 0.5, 0, 0.8)
		m := mustOpen(t, "a.glb", a.glb(oneNode, splatMesh(`"POSITION":0,"_SCALE":1,"_ROTATION":2,"COLOR_0":5`, "", "")))
		checkSplats(t, m, []splat{s}, 1e-6)
	})
	t.Run("linear, with another kernel", func(t *testing.T) {
		m := mustOpen(t, "a.glb", splatAsset(capture[:1], `"kernel":"cube","colorSpace":"lin_rec709_display"`))
		equal(t, "colours", firstPart(t, m).Colors, []color.NRGBA{{255, 124, 0, 255}})
		checkWarnings(t, m, "a.glb", `kernel "cube"`)
	})
}

func TestAnSPZObeysTheLimitOfExpansion(t *testing.T) {
	for _, version := range []uint32{2, 4} {
		file := spzFile(version, slices.Repeat(capture, 5000))
		if _, err := open("a.spz", file, load.Options{Limits: load.Limits{Expansion: 1}}); !errors.Is(err, load.ErrLimit) {
			t.Errorf("version %d: got %v", version, err)
		}
		equal(t, "splats", mustOpen(t, "a.spz", file).Points, 20000)
	}
}

// overwrite returns a file with other bytes at a place.
func overwrite(file string, at int, bytes string) string {
	return file[:at] + bytes + file[at+len(bytes):]
}

func damagedSplats() []damage {
	const many = 4_000_000 // within the default limit
	plain, compressed := splatPLY("binary_little_endian", capture), compressedPLY(capture, true)
	v3, v4, columns := spzFile(3, capture), spzFile(4, capture), spzColumns(4, capture)
	return []damage{
		{"splats.ply", strings.Replace(plain, "vertex 4", "vertex 4000000", 1), "cannot hold 4000000"},
		{"splats.ply", strings.Replace(splatPLY("ascii", capture), " 9 1.3862944", " 9 1.38x", 1), "vertex 0 of 4"},
		{"splats.ply", strings.Replace(compressed, "chunk 1", "chunk 0", 1), `need 1 of element "chunk"`},
		{"splats.ply", strings.Replace(compressed, "max_scale_y", "other", 1), "lacks max_scale_y"},
		{"splats.ply", compressed[:len(compressed)-20], "cut short"},
		{"a.glb", splatAccessors(capture).glb(oneNode, splatMesh(`"POSITION":0`, "", "")), "no KHR_gaussian_splatting:SCALE"},
		{"a.glb", splatAccessors(capture).indices(4).glb(oneNode, splatMesh(splatAttributes, "", `,"indices":5`)), "index 4 is past"},
		{"a.glb", spzAsset("something else entirely"), "not an SPZ"},
		{"a.spz", "NGSP\x04", "cut short, or wrongly counted, in its header"},
		{"a.spz", spzHeader(5, 1), "SPZ version 5"},
		{"a.spz", overwrite(spzHeader(3, 1), 12, "\x09"), "degree 9"},
		{"a.spz", overwrite(spzHeader(3, 1), 13, "\xff"), "255 fractional bits"},
		{"a.spz", zipped(spzHeader(3, 1<<31)), "Limits.Expansion"},
		{"a.spz", zipped(spzHeader(3, many) + "some"), "wrongly counted, in its positions"},
		{"a.spz", zipped(strings.TrimSuffix(plainSPZ(3, capture), "s")), "in its spherical harmonics"},
		{"a.spz", overwrite(v3, len(v3)-8, "oops"), "checksum"},
		{"a.spz", v4[:len(v4)-1], "cut short: stream 5"},
		{"a.spz", overwrite(v4, 16, "\xff\xff"), "table of contents cannot be at byte 65535"},
		{"a.spz", overwrite(v4, 8, "\x05"), "does not have the positions of 5 splats"},
		{"a.spz", overwrite(v4, 160, "oops"), "its positions"},
		{"a.spz", zstdSPZ(many, columns[:], func(int) int { return 9 * many }), "wrongly counted, in its positions"},
	}
}
