// Package likeness recognises things of one scene in another, for saved selections. It describes nodes by marks, and
// elements by proofs. Where those leave a doubt it finds nothing.
//
// Its hashes and measures are stored in files, so they must not change.
package likeness

import (
	"encoding/binary"
	"fmt"
	"hash/fnv"
	"math"
	"strconv"

	"github.com/vkpick/vkpick/internal/model/spatial"
)

// A Hash sums up some data. Hashes of things that have no order are added. In JSON it is hexadecimal text.
type Hash uint64

// with returns the hash of h's data followed by a number. It mixes as SplitMix64 does.
func (h Hash) with(n uint64) Hash {
	x := uint64(h)*0xff51afd7ed558ccd + n + 0x9e3779b97f4a7c15
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return Hash(x ^ x>>31)
}

func (h Hash) withHash(other Hash) Hash { return h.with(uint64(other)) }

func (h Hash) withText(text string) Hash {
	sum := fnv.New64a()
	_, _ = sum.Write([]byte(text)) // it never fails
	return h.with(sum.Sum64())
}

func (h Hash) withList(numbers []uint32) Hash {
	for _, n := range numbers {
		h = h.with(uint64(n))
	}
	return h.with(uint64(len(numbers)))
}

// withFloats takes -0 as 0.
func (h Hash) withFloats(numbers ...float64) Hash {
	for _, n := range numbers {
		h = h.with(math.Float64bits(n + 0))
	}
	return h
}

// withTransform rounds to about five digits of the transform's scale, so that most roundings of it give one hash.
func (h Hash) withTransform(a *spatial.Affine) Hash {
	const margin = 1.3 // keeps the common scales 1 and 2 away from a change of exponent
	_, exponent := math.Frexp(margin * a.LongestAxis())
	steps := math.Ldexp(1, 16-exponent)
	for _, r := range a {
		h = h.withFloats(math.Round(r.X*steps), math.Round(r.Y*steps), math.Round(r.Z*steps), math.Round(r.W*steps))
	}
	return h.with(uint64(exponent))
}

// MarshalText implements encoding.TextMarshaler.
func (h Hash) MarshalText() ([]byte, error) { return strconv.AppendUint(nil, uint64(h), 16), nil }

// UnmarshalText implements encoding.TextUnmarshaler.
func (h *Hash) UnmarshalText(text []byte) error {
	n, err := strconv.ParseUint(string(text), 16, 64)
	if err != nil {
		return fmt.Errorf("%.40q is not a hash of up to 16 hexadecimal digits", text)
	}
	*h = Hash(n)
	return nil
}

// Hashes is a list of hashes, of eight bytes each. In JSON it is base64.
type Hashes []byte

// Len returns the number of whole hashes.
func (l Hashes) Len() int { return len(l) / 8 }

// At returns a hash.
func (l Hashes) At(i int) Hash { return Hash(binary.LittleEndian.Uint64(l[8*i:])) }

// Append returns the list with one more hash.
func (l Hashes) Append(h Hash) Hashes { return binary.LittleEndian.AppendUint64(l, uint64(h)) }
