package load_test

import (
	"errors"
	"fmt"
	"image/color"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/internal/model/spatial"
	"github.com/vkpick/vkpick/scene/load"
)

type lasPoint struct {
	steps  [3]int32
	class  uint8
	colour [3]uint16
}

var (
	scanned = []lasPoint{
		{[3]int32{1, -2, 3}, 2, [3]uint16{0xffff, 0x8000, 0}},
		{[3]int32{-70001, 5, 0}, 6, [3]uint16{0, 0x0100, 0x20ff}},
		{[3]int32{40, 90003, -7}, 31, [3]uint16{0x1000, 0, 0}},
	}
	lasOffset = mgl64.Vec3{500_000, 5_400_000.005, -20}
)

// lasFile has a variable length record before its points, all their flags set, and three extra bytes in each.
func lasFile(minor, format uint8, scale float64, points []lasPoint) string {
	size := [5]int{227, 227, 227, 235, 375}[minor]
	recordBytes := [11]int{20, 28, 26, 34, 57, 63, 30, 36, 38, 59, 67}[format] + 3
	file := make([]byte, size+60)
	copy(file, "LASF")
	copy(file[24:], []byte{1, minor})
	copy(file[size:], slices.Repeat([]byte{0xff}, 60))
	copy(file[94:], pack(le, uint16(size), uint32(len(file)), uint32(1), format, uint16(recordBytes)))
	copy(file[131:], pack(le, scale, scale, scale, lasOffset))
	if minor == 4 {
		le.PutUint64(file[247:], uint64(len(points)))
	} else {
		le.PutUint32(file[107:], uint32(len(points)))
	}
	colourAt := map[uint8]int{2: 20, 3: 28, 5: 28, 7: 30, 8: 30, 10: 30}[format]
	for _, p := range points {
		record := slices.Repeat([]byte{0xff}, recordBytes)
		copy(record, pack(le, p.steps[:]))
		if format < 6 {
			record[15] = 0xe0 | p.class
		} else {
			record[16] = p.class
		}
		if colourAt != 0 {
			copy(record[colourAt:], pack(le, p.colour[:]))
		}
		file = append(file, record...)
	}
	return string(file)
}

// checkScan checks that each point is there once, under its number, with its class, and within some steps of its place.
func checkScan(t *testing.T, m *load.Model, want []lasPoint, scale, within float64) {
	t.Helper()
	mesh, seen := objects(t, m)[0].Mesh, map[int]bool{}
	for i, p := range mesh.Parts() {
		for number, corners := range mesh.Primitives(i) {
			seen[number] = true
			at := p.Origin.Add(spatial.Widen(p.Positions[corners[0]]))
			for axis, x := range at.Sub(lasOffset) {
				if math.Abs(x/scale-float64(want[number].steps[axis])) > within {
					t.Fatalf("point %d is at %v, want %v steps", number, at, want[number].steps)
				}
			}
			equal(t, "class", p.FeatureIDs[0].IDs[corners[0]], uint32(want[number].class))
		}
	}
	equal(t, "points", [2]int{m.Points, len(seen)}, [2]int{len(want), len(want)})
	checkWarnings(t, m, "a.las")
}

func TestEachFormatOfLASIsRead(t *testing.T) {
	for format, minor := range []uint8{0, 1, 2, 2, 3, 3, 4, 4, 4, 4, 4} {
		t.Run(fmt.Sprint(format), func(t *testing.T) {
			points := slices.Clone(scanned)
			if format >= 6 {
				points[2].class = 200
			}
			m := mustOpen(t, "a.las", lasFile(minor, uint8(format), 0.001, points))
			checkScan(t, m, points, 0.001, 1.0/16)
			var colours []color.NRGBA
			if slices.Contains([]int{2, 3, 5, 7, 8, 10}, format) {
				colours = []color.NRGBA{{255, 128, 0, 255}, {0, 1, 32, 255}, {16, 0, 0, 255}}
			}
			equal(t, "colours", firstPart(t, m).Colors, colours)
			equal(t, "labels", m.FeatureLabels, []string{"classification"})
			equal(t, "up", m.Up, mgl64.Vec3{0, 0, 1})
			equal(t, "parts", len(objects(t, m)[0].Mesh.Parts()), 1)
		})
	}
}

func TestColoursOfALASMayHaveEightBitsOrBeUnused(t *testing.T) {
	colours := func(c [3]uint16) []color.NRGBA {
		return firstPart(t, mustOpen(t, "a.las", lasFile(2, 2, 1, []lasPoint{{colour: c}}))).Colors
	}
	equal(t, "eight bits", colours([3]uint16{255, 7, 0}), []color.NRGBA{{255, 7, 0, 255}})
	equal(t, "unused", colours([3]uint16{}), nil)
}

func TestAWideLASKeepsItsResolution(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	road, everywhere := []lasPoint{{steps: [3]int32{math.MinInt32, math.MaxInt32, 0}}}, []lasPoint(nil)
	for i := range 6000 {
		road = append(road, lasPoint{steps: [3]int32{r.Int32N(1e8), r.Int32N(3e6), r.Int32N(1e5)}, class: uint8(i)})
		everywhere = append(everywhere, lasPoint{steps: [3]int32{int32(r.Uint32()), int32(r.Uint32()), int32(r.Uint32())}})
	}
	checkScan(t, mustOpen(t, "a.las", lasFile(4, 6, 0.001, road)), road, 0.001, 1.0/16)

	m := mustOpen(t, "a.las", lasFile(4, 6, 1e-6, everywhere))
	checkScan(t, m, everywhere, 1e-6, 8)
	if parts := len(objects(t, m)[0].Mesh.Parts()); parts > 4096 {
		t.Errorf("it has %d parts", parts)
	}
}

func TestPointsThatALASDoesNotCountAreReported(t *testing.T) {
	m := mustOpen(t, "a.las", overwrite(lasFile(2, 0, 1, scanned), 107, "\x01"))
	checkWarnings(t, m, "a.las", "46 bytes beyond")

	file := lasFile(4, 6, 1, scanned)
	extended := overwrite(file, 235, pack(le, uint64(len(file)), uint32(1))) + string(make([]byte, 100))
	checkWarnings(t, mustOpen(t, "a.las", extended), "a.las")
}

func TestLAZIsUnsupported(t *testing.T) {
	if _, err := open("a.laz", overwrite(lasFile(2, 3, 1, scanned), 104, "\x83"), load.Options{}); !errors.Is(err, errors.ErrUnsupported) {
		t.Errorf("got %v", err)
	}
}

func damagedScans() []damage {
	old, recent := lasFile(2, 3, 0.01, scanned), lasFile(4, 7, 0.01, scanned)
	return []damage{
		{"a.las", old[:100], "cut short in its header"},
		{"a.las", old[:len(old)-1], "cannot hold 3 points"},
		{"a.las", overwrite(old, 104, "\x83"), "it is LAZ, which is compressed: convert it"},
		{"a.las", overwrite(old, 104, "\x0b"), "point format 11"},
		{"a.las", overwrite(old, 105, "\x00"), "have 0 bytes, and format 3 needs 34"},
		{"a.las", overwrite(old, 24, "\x02"), "version 2.2"},
		{"a.las", overwrite(old, 96, "\x10\x00"), "within its header"},
		{"a.las", overwrite(old, 96, "\xff\xff\xff\xff"), "from byte 4294967295"},
		{"a.las", overwrite(old, 139, pack(le, math.NaN())), "no usable coordinates"},
		{"a.las", overwrite(recent, 247, pack(le, int64(-1))), "cannot hold 9223372036854775807 points"},
	}
}
