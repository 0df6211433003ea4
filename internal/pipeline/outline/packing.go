package outline

import (
	"cmp"
	"math"
	"slices"

	"github.com/vkpick/vkpick/internal/device/script"
	"github.com/vkpick/vkpick/internal/model/geom"
	"github.com/vkpick/vkpick/internal/pipeline/cull"
)

// A band is a run of a cutout's bits. A cutout that is too large for one subset goes to the device a band at a time,
// each with the patches that reach into it. The zero value stands for no cutout.
type band struct {
	header []uint32
	bits   []uint32
	first  int // the index of bits[0] among the cutout's words
}

func (b *band) words() int { return script.AlignUp(len(b.header)+len(b.bits), 4) }

// A packer writes patches as patches.glsl reads them, and starts another subset whenever one is full.
type packer struct {
	style   uint32
	objects []cull.Object
	room    int

	words   []uint32
	claims  []claim
	subsets []Subset
}

// patchWords is the most words of a patch.
const patchWords = 20

// subsets packs the patches into subsets of the layer Scene, of at most room words.
func (t *patcher) subsets(room int) []Subset {
	k := packer{style: t.style, objects: t.objects.sorted(), room: room}
	for _, g := range t.groups {
		slices.SortFunc(g.patches, func(a, b patch) int { return cmp.Compare(a.number, b.number) })
		if g.cutout == nil {
			k.add(&band{}, g.patches)
		} else {
			k.addBands(g)
		}
	}
	k.finishSubset()
	return k.subsets
}

func (k *packer) addBands(g *patchGroup) {
	all := g.cutout.AppendWords(nil)
	header, bits := all[:len(all)-g.cutout.Words()], all[len(all)-g.cutout.Words():]
	bandWords := k.room / 2
	if len(bits) <= bandWords {
		k.add(&band{header: header, bits: bits}, g.patches)
		return
	}
	for i, patches := range byBand(g, bandWords) {
		b := band{header, bits[i*bandWords : min((i+1)*bandWords, len(bits))], i * bandWords}
		if slices.Max(b.bits) != 0 {
			k.add(&b, patches)
			k.finishSubset() // as a table has one patch for each triangle
		}
	}
}

// byBand returns the patches that reach into each band of their cutout.
func byBand(g *patchGroup, bandWords int) [][]patch {
	bands := make([][]patch, script.Groups(g.cutout.Words(), bandWords))
	reached := make([]bool, len(bands))
	width, _ := g.cutout.Size()
	for _, p := range g.patches {
		clear(reached)
		first, last := p.rows(g.cutout)
		for y := first; y <= last; y++ {
			start := g.cutout.WrapRow(y) * width
			for i := start / 32 / bandWords; i <= (start+width-1)/32/bandWords; i++ {
				reached[i] = true
			}
		}
		for i := range bands {
			if reached[i] {
				bands[i] = append(bands[i], p)
			}
		}
	}
	return bands
}

// rows returns the first and last row of a cutout that a patch may read, before they are wrapped.
func (p *patch) rows(c *geom.Cutout) (first, last int) {
	const farRepeat = 1 << 10 // beyond it, float32 may be off by rows
	_, height := c.Size()
	low, high := float64(slices.Min(p.v[:])), float64(slices.Max(p.v[:]))
	if !(high-low < 1 && math.Abs(low) < farRepeat) {
		return 0, height - 1
	}
	// A triangle also owns pixels whose centres are just outside it.
	slack := (high-low)/16 + 4/float64(height)
	return int(math.Floor((low - slack) * float64(height))), int(math.Floor((high + slack) * float64(height)))
}

// add packs some patches, after the band that they read.
func (k *packer) add(b *band, patches []patch) {
	for len(patches) > 0 {
		if !k.fits(b.words() + patchWords) {
			k.finishSubset()
		}
		if k.words == nil {
			k.words = make([]uint32, 4) // so that no offset is 0
		}
		bandAt := k.addBand(b)
		for more := true; more; {
			k.addPatch(&patches[0], b, bandAt)
			patches = patches[1:]
			more = len(patches) > 0 && k.fits(patchWords)
		}
		if len(patches) > 0 {
			k.finishSubset()
		}
	}
}

// fits reports whether the subset has room for more words, and for the rows of one more patch.
func (k *packer) fits(words int) bool {
	const rowsPerPatch = 2
	return rowsPerPatch*(len(k.claims)+1) <= rowsWithin(k.room-len(k.words)-words)
}

// addBand returns the offset at which it has written a band, or 0 if there is no cutout.
func (k *packer) addBand(b *band) uint32 {
	if b.header == nil {
		return 0
	}
	at := uint32(len(k.words))
	k.words = append(k.words, b.header...)
	k.words = script.Pad(append(k.words, b.bits...), 4)
	return at
}

func (k *packer) addPatch(p *patch, b *band, bandAt uint32) {
	k.claims = append(k.claims, claim{p.number, p.number + 1, every, uint32(len(k.words) / 4)})
	k.addTexel(p.weights[0], k.style)
	k.addTexel(p.weights[1], p.corners)
	k.addTexel(p.weights[2], bandAt)
	if bandAt != 0 {
		k.addTexel(p.u, uint32(b.first))
		k.addTexel(p.v, uint32(len(b.bits)))
	}
}

func (k *packer) addTexel(xyz [3]float32, w uint32) {
	k.words = append(k.words, math.Float32bits(xyz[0]), math.Float32bits(xyz[1]), math.Float32bits(xyz[2]), w)
}

func (k *packer) finishSubset() {
	if len(k.claims) == 0 {
		return
	}
	k.subsets = append(k.subsets, Subset{Layer: Scene, Subset: subsetOf(tableOf(k.claims), k.objects), patches: k.words})
	k.words, k.claims = nil, k.claims[:0]
}
