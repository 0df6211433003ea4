package gltf

import (
	"bufio"
	"bytes"
	"cmp"
	"fmt"
	"image/color"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/internal/model/spatial"
	"github.com/vkpick/vkpick/scene"
	"github.com/vkpick/vkpick/scene/load/internal/draft"
	"github.com/vkpick/vkpick/scene/load/internal/spz"
)

const (
	splatExtension = "KHR_gaussian_splatting"
	spzExtension   = "KHR_gaussian_splatting_compression_spz_2"
)

type splatDef struct {
	Kernel, ColorSpace string
	Extensions         struct {
		SPZ *struct{ BufferView ref } `json:"KHR_gaussian_splatting_compression_spz_2"`
	}
}

// readSplats reads a primitive that has KHR_gaussian_splatting. Splats take nothing from a material.
func (r *reader) readSplats(part *scene.Part, def *primitiveDef, set *attributeSet, place string) (err error) {
	extension := def.Extensions.Splats
	if kernel := extension.Kernel; kernel != "" && kernel != "ellipse" {
		r.in.Warn(`%s: its splats have the kernel %s, and are read as "ellipse"`, place, draft.Quote(kernel))
	}
	var splats *draft.Splats
	if packed := extension.Extensions.SPZ; packed != nil {
		splats, err = r.unpackSplats(packed.BufferView, set)
	} else {
		splats, err = r.gatherSplats(def, set, place)
	}
	if err != nil {
		return err
	}
	*part, err = splats.Part(r.in)
	if err != nil {
		return err
	}
	kept := draft.Subset{Count: len(part.Positions), Numbers: part.Numbers}
	if set.subset.Numbers != nil {
		kept.Numbers = draft.Gather(set.subset.Numbers, kept)
	}
	part.VertexNumbers, set.subset = kept.Numbers, kept
	part.FeatureIDs = r.featureIDs(def.Extensions.FeatureIDs, idOwner{set, place, false})
	return nil
}

func (r *reader) unpackSplats(view ref, set *attributeSet) (*draft.Splats, error) {
	data, _, err := r.view(view)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", spzExtension, err)
	}
	spend := func(bytes int64) error { return r.spend(&r.geometryBytes, bytes) }
	splats, err := spz.Decode(bufio.NewReader(bytes.NewReader(data)), int64(len(data)), spend)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", spzExtension, err)
	}
	set.count = splats.Len()
	set.subset = draft.Subset{Count: set.count}
	return splats, nil
}

// gatherSplats reads splats from attributes, in the order of the indices if there are any.
func (r *reader) gatherSplats(def *primitiveDef, set *attributeSet, place string) (*draft.Splats, error) {
	indices, err := r.indices(def.Indices, modePoints, set.count)
	if err != nil {
		return nil, fmt.Errorf("indices: %w", err)
	}
	if indices != nil {
		set.subset = draft.Subset{Count: len(indices), Numbers: indices}
	}
	for _, index := range indices {
		if int64(index) >= int64(set.count) {
			return nil, fmt.Errorf("index %d is past its %d vertices", index, set.count)
		}
	}
	if err := r.spend(&r.geometryBytes, draft.SplatBytes*int64(set.subset.Count)); err != nil {
		return nil, err
	}
	centres, errCentres := attribute[mgl32.Vec3](set, "POSITION", "VEC3")
	scales, errScales := splatAttribute[mgl32.Vec3](set, "SCALE", "VEC3")
	turns, errTurns := splatAttribute[mgl32.Vec4](set, "ROTATION", "VEC4")
	opacities, errOpacities := splatOpacities(set)
	if err := cmp.Or(errCentres, errScales, errTurns, errOpacities); err != nil {
		return nil, err
	}
	colors, err := splatColors(set, def.Extensions.Splats)
	if err != nil {
		r.in.Warn("%s: its colours are left out: %v", place, err)
	}
	splats := draft.NewSplats(len(centres), colors != nil)
	for i := range centres {
		splat := draft.Splat{
			Centre:   spatial.Widen(centres[i]),
			Scale:    spatial.Widen(scales[i]),
			Rotation: mgl64.Quat{W: float64(turns[i][3]), V: spatial.Widen(turns[i].Vec3())},
			Opacity:  float64(opacities[i][0]),
		}
		if colors != nil {
			splat.Color = colors[i]
		}
		splats.Add(&splat)
	}
	return splats, nil
}

// splatAttribute reads one that a splat must have. The extension's drafts named it with an underscore.
func splatAttribute[V vector](set *attributeSet, name, kind string) ([]V, error) {
	for _, full := range []string{splatExtension + ":" + name, "_" + name} {
		if set.names[full].given() {
			return attribute[V](set, full, kind)
		}
	}
	return nil, fmt.Errorf("its splats have no %s:%s", splatExtension, name)
}

// splatOpacities falls back on the alpha of COLOR_0, where the extension's drafts had them.
func splatOpacities(set *attributeSet) ([][1]float32, error) {
	if set.names[splatExtension+":OPACITY"].given() || !set.names["COLOR_0"].given() {
		return splatAttribute[[1]float32](set, "OPACITY", "SCALAR")
	}
	colors, err := readColors(set)
	opacities := make([][1]float32, len(colors))
	for i, c := range colors {
		opacities[i][0] = c[3]
	}
	return opacities, err
}

// splatColors takes the constant spherical harmonic, or else COLOR_0. It returns nil if there is neither.
func splatColors(set *attributeSet, def *splatDef) (colors []color.NRGBA, err error) {
	harmonics, err := attribute[mgl32.Vec3](set, splatExtension+":SH_DEGREE_0_COEF_0", "VEC3")
	if harmonics == nil && err == nil {
		linear, err := readColors(set)
		for _, c := range linear {
			colors = draft.Push(colors, srgb(c.Vec3().Vec4(1)))
		}
		return colors, err
	}
	for _, coefficients := range harmonics {
		c := draft.Diffuse(spatial.Widen(coefficients))
		if def.ColorSpace == "lin_rec709_display" {
			colors = draft.Push(colors, srgb(draft.Single(c).Vec4(1)))
		} else {
			colors = draft.Push(colors, draft.Opaque(c))
		}
	}
	return colors, err
}
