package load_test

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/klauspost/compress/zstd"
)

// A splat is what the writers in this file encode.
type splat struct {
	centre, scale mgl64.Vec3
	turn          mgl64.Quat
	opacity       float64
	colour        mgl64.Vec3
}

// capture has a rotation for each component that can be the largest.
var capture = []splat{
	{mgl64.Vec3{1, -2, 3}, mgl64.Vec3{0.5, 0.1, 0.02}, mgl64.Quat{W: 0.8, V: mgl64.Vec3{0.2, -0.4, 0.4}}, 0.8, mgl64.Vec3{1, 0.2, 0}},
	{mgl64.Vec3{-1.5, 0, 0.25}, mgl64.Vec3{0.03, 0.2, 1}, mgl64.Quat{W: 0.4, V: mgl64.Vec3{-0.8, 0.2, 0.4}}, 0.2, mgl64.Vec3{0, 0.6, 0.4}},
	{mgl64.Vec3{0, 2, -3}, mgl64.Vec3{2, 0.05, 0.3}, mgl64.Quat{W: 0.4, V: mgl64.Vec3{0.4, 0.8, -0.2}}, 1, mgl64.Vec3{0.4, 0.4, 1}},
	{mgl64.Vec3{2, 1, 0}, mgl64.Vec3{0.1, 0.7, 0.01}, mgl64.Quat{W: -0.4, V: mgl64.Vec3{0.2, 0.4, 0.8}}, 0, mgl64.Vec3{0.8, 1, 0.2}},
}

func randomSplats(count int) []splat {
	r := rand.New(rand.NewPCG(1, 2))
	within := func(lo, hi float64) mgl64.Vec3 {
		return mgl64.Vec3{lo + (hi-lo)*r.Float64(), lo + (hi-lo)*r.Float64(), lo + (hi-lo)*r.Float64()}
	}
	splats := make([]splat, count)
	for i := range splats {
		turn := mgl64.Quat{W: 0.5 + r.Float64(), V: within(-1, 1)}.Normalize()
		splats[i] = splat{within(-3, 3), within(0.01, 1), turn, r.Float64(), within(0, 1)}
	}
	return splats
}

var splatFiles = map[string]func([]splat) string{
	"PLY":            func(s []splat) string { return splatPLY("binary_little_endian", s) },
	"PLY-compressed": func(s []splat) string { return compressedPLY(s, true) },
	"GLB":            func(s []splat) string { return splatAsset(s, "") },
	"SPZ-3":          func(s []splat) string { return spzFile(3, s) },
	"SPZ-4":          func(s []splat) string { return spzFile(4, s) },
}

func (s *splat) logScale() mgl64.Vec3 {
	return mgl64.Vec3{math.Log(s.scale[0]), math.Log(s.scale[1]), math.Log(s.scale[2])}
}

func (s *splat) harmonic() mgl64.Vec3 {
	return s.colour.Sub(mgl64.Vec3{0.5, 0.5, 0.5}).Mul(1 / 0.28209479)
}

func singles(values ...float64) (out []float32) {
	for _, x := range values {
		out = append(out, float32(x))
	}
	return out
}

func properties(kind, names string) (lines string) {
	for name := range strings.FieldsSeq(names) {
		lines += "property " + kind + " " + name + "\n"
	}
	return lines
}

// splatPLY has the trainer's 62 properties.
func splatPLY(format string, splats []splat) string {
	names := "x y z nx ny nz f_dc_0 f_dc_1 f_dc_2"
	for i := range 45 {
		names += fmt.Sprint(" f_rest_", i)
	}
	names += " opacity scale_0 scale_1 scale_2 rot_0 rot_1 rot_2 rot_3"
	var out strings.Builder
	fmt.Fprintf(&out, "ply\nformat %s 1.0\nelement vertex %d\n%send_header\n", format, len(splats), properties("float", names))
	for _, s := range splats {
		harmonic, log, turn := s.harmonic(), s.logScale(), s.turn.Scale(3) // trainers do not normalise it
		record := singles(slices.Concat(s.centre[:], []float64{0, 0, 0}, harmonic[:], slices.Repeat([]float64{9}, 45),
			[]float64{math.Log(s.opacity / (1 - s.opacity))}, log[:], []float64{turn.W}, turn.V[:])...)
		if format == "ascii" {
			out.WriteString(strings.Trim(fmt.Sprint(record), "[]") + "\n")
		} else {
			out.WriteString(pack(byteOrders[format], record))
		}
	}
	return out.String()
}

func fraction(x float64, bits int) uint32 { return uint32(math.Round(x * float64(int(1)<<bits-1))) }

// smallestThree packs all but the largest component, each as ten bits that stand for -1 to 1.
func smallestThree(q [4]float64, tenBits func(float64) uint32) uint32 {
	largest := 0
	for i := range q {
		if math.Abs(q[i]) > math.Abs(q[largest]) {
			largest = i
		}
	}
	word := uint32(largest)
	for i, x := range q {
		if i != largest {
			word = word<<10 | tenBits(x*math.Copysign(math.Sqrt2, q[largest]))
		}
	}
	return word
}

// compressedPLY gives each chunk other bounds. Older files have none for the colours.
func compressedPLY(splats []splat, colourBounds bool) string {
	names := "min_x min_y min_z max_x max_y max_z min_scale_x min_scale_y min_scale_z max_scale_x max_scale_y max_scale_z"
	if colourBounds {
		names += " min_r min_g min_b max_r max_g max_b"
	}
	var chunks []float32
	var words []uint32
	for some := range slices.Chunk(splats, 256) {
		far, dark, bright := 3+float64(len(chunks)%5)/10, 0.0, 1.0
		chunks = append(chunks, singles(-far, -far, -far, far, far, far, -5, -5, -5, 1, 1, 1)...)
		if colourBounds {
			dark, bright = -0.2, 1.1
			chunks = append(chunks, singles(dark, dark, dark, bright, bright, bright)...)
		}
		three := func(v mgl64.Vec3, lo, hi float64, bits ...int) (word uint32) {
			for i, x := range v {
				word = word<<bits[i] | fraction((x-lo)/(hi-lo), bits[i])
			}
			return word
		}
		for _, s := range some {
			turn := [4]float64{s.turn.W, s.turn.V[0], s.turn.V[1], s.turn.V[2]}
			words = append(words, three(s.centre, -far, far, 11, 10, 11),
				smallestThree(turn, func(x float64) uint32 { return fraction(x/2+0.5, 10) }),
				three(s.logScale(), -5, 1, 11, 10, 11), three(s.colour, dark, bright, 8, 8, 8)<<8|fraction(s.opacity, 8))
		}
	}
	return fmt.Sprintf("ply\nformat binary_little_endian 1.0\nelement chunk %d\n%selement vertex %d\n%selement sh %[3]d\n%[5]send_header\n",
		(len(splats)+255)/256, properties("float", names), len(splats),
		properties("uint", "packed_position packed_rotation packed_scale packed_color"), properties("uchar", "f_rest_0 f_rest_1")) +
		pack(le, chunks, words, make([]byte, 2*len(splats)))
}

// halfOf is right for zero and normal numbers.
func halfOf(x float64) uint16 {
	bits := math.Float32bits(float32(x))
	if x == 0 {
		return 0
	}
	return uint16(bits>>31<<15 | (bits>>23&255-112)<<10 | bits>>13&1023)
}

// spzColumns has spherical harmonics of degree 1, and 10 fractional bits.
func spzColumns(version uint32, splats []splat) (columns [6][]byte) {
	for _, s := range splats {
		turn := s.turn.Scale(math.Copysign(1, s.turn.W))
		for axis, x := range s.centre {
			if fixed := int32(math.Round(x * 1024)); version > 1 {
				columns[0] = append(columns[0], byte(fixed), byte(fixed>>8), byte(fixed>>16))
			} else {
				columns[0] = le.AppendUint16(columns[0], halfOf(x))
			}
			columns[2] = append(columns[2], byte(fraction(s.harmonic()[axis]*0.15+0.5, 8)))
			columns[3] = append(columns[3], byte(math.Round((s.logScale()[axis]+10)*16)))
			if version < 3 {
				columns[4] = append(columns[4], byte(fraction(turn.V[axis]/2+0.5, 8)))
			}
		}
		if version >= 3 {
			columns[4] = le.AppendUint32(columns[4], smallestThree(turn.V.Vec4(turn.W), func(x float64) uint32 {
				return uint32(math.Float64bits(x)>>63<<9) | fraction(math.Abs(x), 9)
			}))
		}
		columns[1] = append(columns[1], byte(fraction(s.opacity, 8)))
		columns[5] = append(columns[5], "harmonics"...)
	}
	return columns
}

func spzHeader(version uint32, count int) string {
	return "NGSP" + pack(le, version, uint32(count)) + "\x01\x0a\x00\x06"
}

func plainSPZ(version uint32, splats []splat) string {
	columns := spzColumns(version, splats)
	return spzHeader(version, len(splats)) + string(bytes.Join(columns[:], nil))
}

func zipped(data string) string {
	var out strings.Builder
	w := gzip.NewWriter(&out)
	_, _ = w.Write([]byte(data)) // a builder cannot fail
	_ = w.Close()
	return out.String()
}

func spzFile(version uint32, splats []splat) string {
	if version < 4 {
		return zipped(plainSPZ(version, splats))
	}
	columns := spzColumns(version, splats)
	return zstdSPZ(len(splats), columns[:], func(column int) int { return len(columns[column]) })
}

// zstdSPZ has an extension of 12 bytes between its header and its table of contents.
func zstdSPZ(count int, columns [][]byte, claimed func(column int) int) string {
	encoder, _ := zstd.NewWriter(nil, zstd.WithEncoderConcurrency(1)) // fails only with a wrong option
	file, streams := spzHeader(4, count)+pack(le, uint32(44), [12]byte{}, uint32(0x12340001), uint32(4))+"junk", ""
	for i, column := range columns {
		stream := encoder.EncodeAll(column, nil)
		file += pack(le, uint64(len(stream)), uint64(claimed(i)))
		streams += string(stream)
	}
	return file + streams
}

// splatAccessors holds the positions, scales, rotations, opacities and harmonics, in accessors 0 to 4.
func splatAccessors(splats []splat) *asset {
	var columns [5][]float32
	for _, s := range splats {
		harmonic := s.harmonic()
		for i, values := range [][]float64{s.centre[:], s.scale[:], append(s.turn.V[:], s.turn.W), {s.opacity}, harmonic[:]} {
			columns[i] = append(columns[i], singles(values...)...)
		}
	}
	a := new(asset)
	for i, kind := range []string{"VEC3", "VEC3", "VEC4", "SCALAR", "VEC3"} {
		a.floats(kind, columns[i]...)
	}
	return a
}

const splatAttributes = `"POSITION":0,"KHR_gaussian_splatting:SCALE":1,"KHR_gaussian_splatting:ROTATION":2,` +
	`"KHR_gaussian_splatting:OPACITY":3,"KHR_gaussian_splatting:SH_DEGREE_0_COEF_0":4`

func splatMesh(attributes, extension, more string) string {
	return `"extensionsUsed":["KHR_gaussian_splatting"],"meshes":[{"primitives":[{"mode":0,"attributes":{` + attributes +
		`},"extensions":{"KHR_gaussian_splatting":{` + extension + `}}` + more + `}]}]`
}

func splatAsset(splats []splat, extension string) string {
	return splatAccessors(splats).glb(oneNode, splatMesh(splatAttributes, extension, ""))
}

func spzAsset(spz string) string {
	a := &asset{accessors: []string{`{"type":"VEC3","componentType":5126,"count":4}`}}
	a.view(spz, "")
	return a.glb(oneNode, splatMesh(`"POSITION":0`, `"extensions":{"KHR_gaussian_splatting_compression_spz_2":{"bufferView":0}}`, ""))
}
