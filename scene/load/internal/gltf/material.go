package gltf

import (
	"cmp"
	"fmt"
	"image/color"
	"math"
	"slices"
	"strconv"
	"sync"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/vkpick/vkpick/internal/model/spatial"
	"github.com/vkpick/vkpick/scene"
	"github.com/vkpick/vkpick/scene/load/internal/draft"
)

type materialDef struct {
	Name                 string
	DoubleSided          bool
	AlphaMode            string
	AlphaCutoff          *float64
	PBRMetallicRoughness struct {
		BaseColorFactor  []float32
		BaseColorTexture *textureUse
	}
	Extensions struct {
		Older *struct {
			DiffuseFactor  []float32
			DiffuseTexture *textureUse
		} `json:"KHR_materials_pbrSpecularGlossiness"`
		Transmission struct{ TransmissionFactor float64 } `json:"KHR_materials_transmission"`
	}
}

// A material is what a part takes from a material.
type material struct {
	scene.Material
	texture *texture // of the base colour; nil if there is none, or no use for it
	// cutoff is the least alpha of texture and vertex that is kept, or 0 if all is kept.
	cutoff  float64
	blended bool
}

func (r *reader) material(at ref) *material {
	m, _ := cached(&r.materials, at, func() (*material, error) {
		if !at.given() {
			return &material{Material: scene.Material{OneSided: true}}, nil
		}
		def, err := decode[materialDef](r.doc.Materials, at, "material")
		if err != nil {
			r.in.Warn("%v, so its defaults are taken", err)
		}
		def = cmp.Or(def, &materialDef{})
		m, err := r.newMaterial(def)
		if err != nil {
			r.in.Warn("%s: its texture is left out: %v", label("material", at, def.Name), err)
		}
		return m, nil
	})
	return m
}

// newMaterial returns a usable material even with an error, which is about its texture.
func (r *reader) newMaterial(def *materialDef) (m *material, err error) {
	factor, use := def.PBRMetallicRoughness.BaseColorFactor, def.PBRMetallicRoughness.BaseColorTexture
	if older := def.Extensions.Older; older != nil {
		factor, use = older.DiffuseFactor, older.DiffuseTexture
	}
	base := mgl32.Vec4{1, 1, 1, 1}
	copy(base[:], factor)
	m = &material{
		Material: scene.Material{OneSided: !def.DoubleSided, Color: srgb(base)},
		blended:  def.AlphaMode == "BLEND",
	}
	m.Translucent = m.blended || def.Extensions.Transmission.TransmissionFactor > 0
	cutoff := r.in.AlphaCutoff
	if !m.blended {
		m.Color.A, cutoff = math.MaxUint8, 0
	}
	if def.AlphaMode == "MASK" {
		cutoff = *cmp.Or(def.AlphaCutoff, new(0.5))
	}
	if cutoff > 0 {
		m.cutoff = cutoff / max(float64(base[3]), 0)
	}
	if use != nil && (m.cutoff > 0 || r.in.BakeTextures) {
		m.texture, err = r.texture(use)
	}
	switch {
	case m.cutoff > 1:
		m.Cutout = draft.HolesEverywhere()
	case m.cutoff > 0 && m.texture != nil:
		m.Cutout, err = r.cutout(m.texture, m.cutoff)
	}
	return m, err
}

// readAppearance gives a part its material, texture coordinates and colours. No fault in them stops a load.
func (r *reader) readAppearance(part *scene.Part, m *material, set *attributeSet, place string) {
	part.Material = m.Material
	var errUVs, errTexture, errBake error
	part.UVs, errUVs = readUVs(set, 0, mgl32.Ident3())
	colors, errColors := readColors(set)
	if t := m.texture; t != nil {
		var uvs []mgl32.Vec2
		uvs, errTexture = readUVs(set, t.set, t.transform)
		if uvs == nil {
			uvs = make([]mgl32.Vec2, len(part.Positions))
		}
		if m.Cutout != nil {
			part.UVs = uvs
		}
		if r.in.BakeTextures {
			errBake = r.bake(part, m, uvs)
		}
	}
	for i, c := range colors {
		if i == len(part.Colors) {
			part.Colors = append(slices.Grow(part.Colors, len(colors)-i), srgb(c))
		} else {
			part.Colors[i] = tint(part.Colors[i], srgb(c))
		}
	}
	if err := cmp.Or(errUVs, errTexture); err != nil {
		r.in.Warn("%s: its texture coordinates: %v", place, err)
	}
	if err := cmp.Or(errColors, errBake); err != nil {
		r.in.Warn("%s: its colours are left out: %v", place, err)
	}
	if !fitCutout(part, m.cutoff, colors) {
		r.in.Warn("%s: only its texture cuts holes: the alpha of its vertices is ignored", place)
	}
}

// fitCutout makes the part's cutout valid for scene.NewMesh, and lets the alpha of vertices cut holes where no
// texture does. It reports false if both would.
func fitCutout(part *scene.Part, cutoff float64, colors []mgl32.Vec4) bool {
	fades := cutoff > 0 && cutoff <= 1 && slices.ContainsFunc(colors, func(c mgl32.Vec4) bool { return c[3] < 1 })
	switch {
	case part.Shape != scene.Triangles:
		part.Material.Cutout = nil
	case fades && part.Material.Cutout != nil:
		return false
	case fades:
		// Alpha is interpolated as a texture coordinate is, so it can stand in for one.
		part.Material.Cutout, part.UVs = draft.HolesBelowHalf(), make([]mgl32.Vec2, len(colors))
		for i, c := range colors {
			part.UVs[i][0] = c[3] - float32(cutoff) + 0.5
		}
	case part.Material.Cutout != nil && part.UVs == nil:
		part.UVs = make([]mgl32.Vec2, len(part.Positions))
	}
	return true
}

func readUVs(set *attributeSet, n integer, transform mgl32.Mat3) ([]mgl32.Vec2, error) {
	name := "TEXCOORD_" + strconv.FormatInt(int64(n), 10)
	uvs, err := attribute[mgl32.Vec2](set, name, "VEC2")
	moved := transform != mgl32.Ident3()
	for i := range uvs {
		if moved {
			uvs[i] = transform.Mul3x1(uvs[i].Vec3(1)).Vec2()
		}
		if !draft.Usable(spatial.Widen(uvs[i].Vec3(0))) {
			uvs[i] = mgl32.Vec2{}
			if err == nil {
				err = fmt.Errorf("%s of vertex %d is not a usable number, and is taken as 0", name, set.subset.At(i))
			}
		}
	}
	return uvs, err
}

// readColors returns linear colours whose alpha is from 0 to 1.
func readColors(set *attributeSet) ([]mgl32.Vec4, error) {
	const name = "COLOR_0"
	colors, err := attribute[mgl32.Vec4](set, name, "VEC4", "VEC3")
	opaque := colors != nil && set.r.doc.Accessors[set.names[name].index()].Type == "VEC3"
	for i := range colors {
		if alpha := &colors[i][3]; opaque || !(*alpha <= 1) {
			*alpha = 1
		} else {
			*alpha = max(*alpha, 0)
		}
	}
	return colors, err
}

// srgbSteps samples the sRGB curve finely enough to be within one level everywhere.
var srgbSteps = sync.OnceValue(func() *[4096]uint8 {
	var steps [4096]uint8
	for i := range steps {
		x := float64(i) / float64(len(steps)-1)
		steps[i] = draft.Byte(12.92 * x)
		if x > 0.0031308 {
			steps[i] = draft.Byte(1.055*math.Pow(x, 1/2.4) - 0.055)
		}
	}
	return &steps
})

func srgb(linear mgl32.Vec4) color.NRGBA {
	steps := srgbSteps()
	var rgb [3]uint8
	for c := range rgb {
		if linear[c] > 0 {
			rgb[c] = steps[int(min(linear[c], 1)*float32(len(steps)-1)+0.5)]
		}
	}
	return color.NRGBA{R: rgb[0], G: rgb[1], B: rgb[2], A: draft.Byte(float64(linear[3]))}
}

// tint multiplies two colours. sRGB is close enough to a power for that to need no decoding.
func tint(a, b color.NRGBA) color.NRGBA {
	times := func(x, y uint8) uint8 { return uint8((int(x)*int(y) + 127) / 255) }
	return color.NRGBA{R: times(a.R, b.R), G: times(a.G, b.G), B: times(a.B, b.B), A: times(a.A, b.A)}
}
