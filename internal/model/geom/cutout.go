package geom

import (
	"errors"
	"fmt"
	"image"
	"math"

	"github.com/vkpick/vkpick/internal/model/spatial"
)

// A Wrap says what lies beyond the edge of a texture.
type Wrap uint8

// The wraps.
const (
	Repeat Wrap = iota
	Clamp
	Mirror
)

// MaxCutoutSize is the longest side of a cutout, in texels.
const MaxCutoutSize = 16384

// A texelGrid is the size and the wraps of a texture.
type texelGrid struct {
	width, height int
	wrap          [2]Wrap
}

// index returns where a texel, which may need wrapping, is in a list of all rows.
func (g *texelGrid) index(x, y int) int {
	return g.wrap[1].apply(y, g.height)*g.width + g.wrap[0].apply(x, g.width)
}

// Axes implements spatial.Texture.
func (g *texelGrid) Axes() [2]spatial.TextureAxis {
	return [2]spatial.TextureAxis{g.wrap[0].axis(g.width), g.wrap[1].axis(g.height)}
}

// Texturing converts the texture coordinates of three corners to texels.
func (g *texelGrid) Texturing(u, v spatial.Vec) spatial.Texturing {
	return spatial.Texturing{U: u.Mul(float64(g.width)), V: v.Mul(float64(g.height))}
}

// A Cutout is a texture reduced to one bit a texel: whether the surface is there.
type Cutout struct {
	texelGrid
	bits []uint32 // row by row, without padding
}

// NewCutout keeps the texels of img whose alpha, from 0 to 1, is at least cutoff.
func NewCutout(img image.Image, cutoff float64, wrapU, wrapV Wrap) (*Cutout, error) {
	switch {
	case img == nil || img.Bounds().Empty():
		return nil, errors.New("the image is empty")
	case max(img.Bounds().Dx(), img.Bounds().Dy()) > MaxCutoutSize:
		return nil, fmt.Errorf("the image is %v, and a side may have %d texels", img.Bounds().Size(), MaxCutoutSize)
	case math.IsNaN(cutoff):
		return nil, errors.New("the cutoff is NaN")
	case wrapU > Mirror || wrapV > Mirror:
		return nil, fmt.Errorf("unknown Wrap %d", max(wrapU, wrapV))
	}
	b := img.Bounds()
	c := &Cutout{texelGrid: texelGrid{b.Dx(), b.Dy(), [2]Wrap{wrapU, wrapV}}}
	c.bits = make([]uint32, (c.width*c.height+31)/32)
	alpha := func(x, y int) uint32 {
		_, _, _, a := img.At(x, y).RGBA()
		return a
	}
	if fast, ok := img.(image.RGBA64Image); ok {
		alpha = func(x, y int) uint32 { return uint32(fast.RGBA64At(x, y).A) }
	}
	for i := range c.width * c.height {
		if float64(alpha(b.Min.X+i%c.width, b.Min.Y+i/c.width))/0xffff >= cutoff {
			c.bits[i/32] |= 1 << (i % 32)
		}
	}
	return c, nil
}

// Size returns the width and height in texels.
func (c *Cutout) Size() (width, height int) { return c.width, c.height }

// Keeps reports whether the surface is there at a texture coordinate.
func (c *Cutout) Keeps(u, v float64) bool {
	return c.Texel(int(math.Floor(u*float64(c.width))), int(math.Floor(v*float64(c.height)))) != 0
}

// Texel implements spatial.Texture. It is 1 if the surface is there, and else 0.
func (c *Cutout) Texel(x, y int) uint32 {
	i := c.index(x, y)
	return c.bits[i/32] >> (i % 32) & 1
}

// WrapRow returns the row of the texture that stands for any row.
func (c *Cutout) WrapRow(y int) int { return c.wrap[1].apply(y, c.height) }

var cutoutValues = []uint32{0, 1}

// Values implements spatial.Texture.
func (c *Cutout) Values() []uint32 { return cutoutValues }

func (w Wrap) axis(size int) spatial.TextureAxis {
	if w == Mirror {
		return spatial.TextureAxis{Period: 2 * size}
	}
	return spatial.TextureAxis{Period: size, Clamped: w == Clamp}
}

func (w Wrap) apply(i, size int) int {
	if w == Clamp || uint(i) < uint(size) {
		return min(max(i, 0), size-1)
	}
	i = (i%(2*size) + 2*size) % (2 * size)
	if w == Mirror {
		return min(i, 2*size-1-i)
	}
	return i % size
}

// AppendWords appends the cutout as the fragment shader reads it.
func (c *Cutout) AppendWords(out []uint32) []uint32 {
	out = append(out, uint32(c.width), uint32(c.height), uint32(c.wrap[0]), uint32(c.wrap[1]))
	return append(out, c.bits...)
}

// Words returns how many words the cutout's texels take, without the header that AppendWords adds.
func (c *Cutout) Words() int { return len(c.bits) }
