package draco

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

const (
	sequentialHeader  = "DRACO\x02\x02\x01\x00\x00\x00"
	edgebreakerHeader = "DRACO\x02\x02\x01\x01\x00\x00"
	// One face, three points, and their indices as bytes.
	plainTriangle = "\x01\x03\x01" + "\x00\x02\x01"
	// One group of one attribute: a position of three int32 with the ID 7, stored as integers.
	integerPositions = "\x01\x01" + "\x00\x05\x03\x00\x07" + "\x01"
	// No prediction and no compression, and a byte for each number.
	plainIntegers = "\xfe\x00\x01" + "\x00\x01\x02\x03\x04\x05\x06\x07\x08"
)

func handWritten() map[string][]byte {
	// Tagged symbols, of which all have 4 bits: steps of +2, -2 and +1.
	const steps = "\x00" + "\x05\x0f\x01\x40" + "\x01\x00" + "\x54\x02"
	// No attribute has a record. The mesh's has two below it, and the first of them has one more.
	const tree = "\x00" + "\x01\x01k\x02vv\x02" + "\x01a\x00\x01" + "\x01b\x00\x00" + "\x01c\x01\x01k\x01v\x00"
	return map[string][]byte{
		"plain integers":     []byte(sequentialHeader + plainTriangle + integerPositions + plainIntegers),
		"compressed indices": []byte(sequentialHeader + "\x01\x03\x00" + steps + integerPositions + plainIntegers),
		"nested metadata":    []byte(sequentialHeader[:10] + "\x80" + tree + plainTriangle + integerPositions + plainIntegers),
	}
}

// samples returns small streams that between them use every part of the decoder.
func samples(t testing.TB) (streams [][]byte) {
	rng := rand.New(rand.NewPCG(1, 2))
	small := sheet(rng, 4, true, true).beside(box()).beside(sheet(rng, 3, false, false).without(rng, 5))
	for _, flags := range []string{"-cl 0", "-cl 3 -qn 0", "-cl 7", "-cl 10"} {
		streams = append(streams, encode(t, "a.obj", small.obj(rng, 2), flags), encode(t, "a.ply", small.ply(rng, "int"), flags))
	}
	for _, stream := range handWritten() {
		streams = append(streams, stream)
	}
	return append(streams, encode(t, "a.obj", sheet(rng, 23, true, true).without(rng, 100).obj(rng, 0), "-cl 10 -qp 2"))
}

// checkAnyStream checks that a stream is refused, or gives a mesh that is safe to use.
func checkAnyStream(t *testing.T, stream []byte) {
	const budget = 1 << 20
	m, err := Decode(stream, Options{Budget: budget})
	if err != nil {
		return
	}
	if m.Spent > budget || len(m.Indices)%3 != 0 || slices.ContainsFunc(m.Indices, func(i uint32) bool { return int(i) >= m.Points }) {
		t.Fatalf("%q spends %d bytes, and has %d points and the indices %v", stream, m.Spent, m.Points, m.Indices)
	}
	for _, a := range m.Attributes {
		if len(a.Data) != m.Points*a.Components*typeSizes[a.Type] {
			t.Fatalf("%q has %d points, but the attribute %+v", stream, m.Points, a)
		}
	}
}

func FuzzDraco(f *testing.F) {
	for _, stream := range samples(f) {
		f.Add(stream)
	}
	f.Fuzz(checkAnyStream)
}

func TestDamagedStreams(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 4))
	for _, stream := range samples(t) {
		for size := range stream {
			if _, err := Decode(stream[:size], generous); !errors.Is(err, errDamaged) {
				t.Fatalf("%d of the bytes %q give the error %v", size, stream, err)
			}
			changed := slices.Clone(stream)
			changed[size] ^= 1 << rng.IntN(8)
			checkAnyStream(t, changed)
		}
	}
}

func TestRefusalsNameTheCause(t *testing.T) {
	for _, c := range []struct {
		stream, cause string
		unsupported   bool
	}{
		{"glTF, and then some more bytes", `"DRACO"`, false},
		{"DRACO\x02\x01\x01\x01\x00\x00", "version 2.1", true},
		{"DRACO\x03\x00\x01\x01\x00\x00", "version 3.0", true},
		{"DRACO\x02\x03\x00\x01\x00\x00", "k-d tree", true},
		{edgebreakerHeader + "\x01\x03\x01\x00\x01\x00" + "\x00", "Edgebreaker coding 1", true},
		{sequentialHeader + plainTriangle + integerPositions + "\x00\x02" + plainIntegers[1:], "scheme 0 with transform 2", true},
		{sequentialHeader + "\x01\x03\x01\x00\x01\x03" + integerPositions + plainIntegers, "damaged", false},
	} {
		_, err := Decode([]byte(c.stream), generous)
		if !strings.Contains(fmt.Sprint(err), c.cause) || errors.Is(err, errors.ErrUnsupported) != c.unsupported {
			t.Errorf("%q gives the error %v, want %q", c.stream, err, c.cause)
		}
	}
}

func TestIndicesOfFourBytes(t *testing.T) {
	m, err := Decode([]byte(sequentialHeader+"\x01\x80\x80\x80\x01\x01"+"\x01\x00\x00\x00\xff\xff\x1f\x00\x00\x01\x00\x00"+"\x00"), generous)
	if err != nil || m.Points != 1<<21 || !slices.Equal(m.Indices, []uint32{1, 1<<21 - 1, 256}) {
		t.Errorf("got %+v, %v", m, err)
	}
}

// allocated returns the bytes that a decoding allocates, and its results.
func allocated(stream []byte, budget int64) (int64, *Mesh, error) {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	m, err := Decode(stream, Options{Budget: budget})
	runtime.ReadMemStats(&after)
	return int64(after.TotalAlloc - before.TotalAlloc), m, err
}

func TestBudgetBoundsWhatIsAllocated(t *testing.T) {
	const slack = 100 << 10 // for stacks, and for rounding to pages
	rng := rand.New(rand.NewPCG(5, 6))
	file := sheet(rng, 100, true, true).without(rng, 50).obj(rng, 2)
	for _, flags := range []string{"-cl 0", "-cl 3", "-cl 10"} {
		stream := encode(t, "a.obj", file, flags)
		used, m, err := allocated(stream, generous.Budget)
		if err != nil {
			t.Fatal(err)
		}
		if used > m.Spent+m.Spent/8+slack || used < m.Spent/2 {
			t.Errorf("%s: %d bytes are allocated, and %d counted", flags, used, m.Spent)
		}
		for _, budget := range []int64{0, m.Spent / 4, m.Spent / 2, m.Spent - 1} {
			if used, _, err := allocated(stream, budget); !errors.Is(err, ErrBudget) || used > budget+budget/8+slack {
				t.Errorf("%s: a budget of %d allocates %d bytes, with the error %v", flags, budget, used, err)
			}
		}
	}
	const many = "\x80\x80\x80\x40"
	for _, claim := range []string{
		sequentialHeader + many + many + "\x00",
		sequentialHeader + "\x00" + many + "\x01" + integerPositions + "\xfe\x01",
		edgebreakerHeader + "\x02" + many + many + "\x00" + many + "\x00",
	} {
		if used, _, err := allocated([]byte(claim), generous.Budget); !errors.Is(err, ErrBudget) || used > slack {
			t.Errorf("%q allocates %d bytes, with the error %v", claim, used, err)
		}
	}
}

// Texture coordinates and normals are predicted from positions, even from skipped ones.
func TestSkippingLeavesTheRestAlone(t *testing.T) {
	rng := rand.New(rand.NewPCG(7, 8))
	stream := encode(t, "a.obj", sheet(rng, 6, true, false).obj(rng, 2), "-cl 10")
	whole, err := Decode(stream, generous)
	if err != nil {
		t.Fatal(err)
	}
	for _, a := range whole.Attributes {
		m, err := Decode(stream, Options{Budget: whole.Spent, Skip: func(id uint32) bool { return id != a.ID }})
		if err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff([]Attribute{a}, m.Attributes); diff != "" {
			t.Errorf("attribute %d alone (-want +got):\n%s", a.ID, diff)
		}
	}
}

func TestComponentsOfEveryType(t *testing.T) {
	const ones = "\xff\xff\xff\xff\xff\xff\xff\xff"
	for kind, want := range map[Type][2]float64{
		Int8: {-1, math.MaxInt8}, Uint8: {math.MaxUint8, math.MaxUint8}, Int16: {-1, math.MaxInt16}, Uint16: {math.MaxUint16, math.MaxUint16},
		Int32: {-1, math.MaxInt32}, Uint32: {math.MaxUint32, math.MaxUint32}, Int64: {-1, math.MaxInt64}, Uint64: {math.MaxUint64, math.MaxUint64},
	} {
		a := Attribute{Type: kind, Data: append(make([]byte, typeSizes[kind]), ones...)}
		if got := [2]float64{a.At(1), kind.Largest()}; got != want || a.At(0) != 0 {
			t.Errorf("type %d has the value and the largest %v, want %v", kind, got, want)
		}
	}
	if a := (Attribute{Type: Float64, Data: le.AppendUint64(nil, math.Float64bits(0.1))}); a.At(0) != 0.1 || a.Type.Largest() != 1 {
		t.Errorf("a float64 of 0.1 is %g of %g", a.At(0), a.Type.Largest())
	}
}

func TestSquareRootRoundsDown(t *testing.T) {
	rng := rand.New(rand.NewPCG(9, 10))
	for range 10000 {
		root := 1 + rng.Uint64N(math.MaxUint32)
		for n, want := range map[uint64]uint64{root*root - 1: root - 1, root * root: root, math.MaxUint64: math.MaxUint32} {
			if got := squareRoot(n); uint64(got) != want {
				t.Fatalf("the root of %d is %d, want %d", n, got, want)
			}
		}
	}
}
