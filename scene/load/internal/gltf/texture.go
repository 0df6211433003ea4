package gltf

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"image"
	"image/color"
	"image/jpeg"
	"image/png"
	"math"

	"github.com/go-gl/mathgl/mgl32"
	"golang.org/x/image/webp"

	"github.com/vkpick/vkpick/scene"
	"github.com/vkpick/vkpick/scene/load/internal/draft"
)

const (
	// maxHeldTexels bounds the decoded images that are kept for other materials to share.
	maxHeldTexels = 64 << 20
	// maxTexelsPerByte is the most that deflate packs of a one-bit image. An image that claims
	// more, and is not small, is damaged or blank.
	maxTexelsPerByte = 8 * 1032
	smallTexels      = 1 << 22
	jpegMagic        = "\xff\xd8"
)

type textureUse struct {
	Index      ref
	TexCoord   integer
	Extensions struct {
		Transform *struct {
			Offset   mgl32.Vec2
			Rotation float32
			Scale    *mgl32.Vec2
			TexCoord *integer
		} `json:"KHR_texture_transform"`
	}
}

type textureDef struct {
	Source, Sampler ref
	Extensions      struct {
		WebP struct{ Source ref } `json:"EXT_texture_webp"`
	}
}

type samplerDef struct{ WrapS, WrapT integer }

type imageDef struct {
	URI        string
	BufferView ref
}

var wraps = map[integer]scene.Wrap{10497: scene.WrapRepeat, 33071: scene.WrapClamp, 33648: scene.WrapMirror}

// A texture is an image, not yet decoded, as one material lays it on a surface.
type texture struct {
	image     ref
	data      []byte
	wrap      [2]scene.Wrap
	set       integer // of texture coordinates
	transform mgl32.Mat3
}

func (r *reader) texture(use *textureUse) (*texture, error) {
	def, err := decode[textureDef](r.doc.Textures, use.Index, "texture")
	if err != nil {
		return nil, err
	}
	t := &texture{image: cmp.Or(def.Source, def.Extensions.WebP.Source), set: use.TexCoord, transform: mgl32.Ident3()}
	if !t.image.given() {
		return nil, fmt.Errorf("texture %v has no PNG, JPEG or WebP image", use.Index)
	}
	if x := use.Extensions.Transform; x != nil {
		scale := cmp.Or(x.Scale, &mgl32.Vec2{1, 1})
		t.set = *cmp.Or(x.TexCoord, &t.set)
		// The angle is anticlockwise as the image is seen, where v runs down.
		move, turn := mgl32.Translate2D(x.Offset.Elem()), mgl32.HomogRotate2D(-x.Rotation)
		t.transform = move.Mul3(turn).Mul3(mgl32.Scale2D(scale.Elem()))
	}
	if def.Sampler.given() {
		sampler, err := decode[samplerDef](r.doc.Samplers, def.Sampler, "sampler")
		if err != nil {
			return nil, err
		}
		t.wrap = [2]scene.Wrap{wraps[sampler.WrapS], wraps[sampler.WrapT]}
	}
	t.data, err = cached(&r.imageFiles, t.image, func() ([]byte, error) { return r.imageFile(t.image) })
	if err != nil {
		return nil, fmt.Errorf("image %v: %w", t.image, err)
	}
	return t, nil
}

func (r *reader) imageFile(at ref) ([]byte, error) {
	def, err := decode[imageDef](r.doc.Images, at, "image")
	if err != nil {
		return nil, err
	}
	if def.URI != "" {
		return r.fetch(def.URI)
	}
	data, _, err := r.view(def.BufferView)
	return data, err
}

// pixels decodes a texture's image.
func (r *reader) pixels(t *texture) (image.Image, error) {
	return cached(&r.images, t.image, func() (image.Image, error) {
		img, err := r.decodeImage(t.data)
		if err != nil {
			return nil, fmt.Errorf("image %v: %w", t.image, err)
		}
		if r.heldTexels > maxHeldTexels {
			r.images, r.heldTexels = nil, 0
		}
		r.heldTexels += img.Bounds().Dx() * img.Bounds().Dy()
		return img, nil
	})
}

func (r *reader) decodeImage(data []byte) (image.Image, error) {
	measure, read := png.DecodeConfig, png.Decode
	switch {
	case bytes.HasPrefix(data, []byte(jpegMagic)):
		measure, read = jpeg.DecodeConfig, jpeg.Decode
	case bytes.HasPrefix(data, []byte("RIFF")):
		measure, read = webp.DecodeConfig, webp.Decode
	case !bytes.HasPrefix(data, []byte("\x89PNG")):
		return nil, errors.New("it is not a PNG, JPEG or WebP")
	}
	size, err := measure(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	texels := int64(size.Width) * int64(size.Height)
	switch {
	case texels > int64(r.in.Limits.Texels):
		return nil, draft.Over("Texels", r.in.Limits.Texels, "texels")
	case texels == 0 || texels > max(smallTexels, maxTexelsPerByte*int64(len(data))):
		return nil, fmt.Errorf("%d bytes cannot hold %d by %d texels", len(data), size.Width, size.Height)
	}
	if err := r.spend(&r.imageBytes, texels); err != nil {
		return nil, err
	}
	return read(bytes.NewReader(data))
}

type cutoutKey struct {
	image  ref
	cutoff float64
	wrap   [2]scene.Wrap
}

// cutout returns the holes that a texture makes, or nil if it makes none.
func (r *reader) cutout(t *texture, cutoff float64) (*scene.Cutout, error) {
	if bytes.HasPrefix(t.data, []byte(jpegMagic)) {
		return nil, nil // JPEG has no alpha
	}
	return cached(&r.cutouts, cutoutKey{t.image, cutoff, t.wrap}, func() (*scene.Cutout, error) {
		img, err := r.pixels(t)
		if err != nil {
			return nil, err
		}
		if err := r.spend(&r.imageBytes, int64(img.Bounds().Dx())*int64(img.Bounds().Dy())); err != nil {
			return nil, err
		}
		return scene.NewCutout(img, cutoff, t.wrap[0], t.wrap[1])
	})
}

// bake colours each vertex with the texel under it.
func (r *reader) bake(part *scene.Part, m *material, uvs []mgl32.Vec2) error {
	t := m.texture
	img, err := r.pixels(t)
	if err != nil {
		return err
	}
	b := img.Bounds()
	part.Colors = make([]color.NRGBA, len(uvs))
	for i, uv := range uvs {
		c := img.At(b.Min.X+texel(uv[0], b.Dx(), t.wrap[0]), b.Min.Y+texel(uv[1], b.Dy(), t.wrap[1]))
		part.Colors[i], _ = color.NRGBAModel.Convert(c).(color.NRGBA)
		if !m.blended {
			part.Colors[i].A = math.MaxUint8
		}
	}
	return nil
}

// texel returns the texel at a coordinate. A vertex on the far edge takes the last, not the first.
func texel(coordinate float32, size int, wrap scene.Wrap) int {
	u := float64(coordinate)
	switch {
	case wrap == scene.WrapRepeat && u != 1:
		u -= math.Floor(u)
	case wrap == scene.WrapMirror:
		u = math.Abs(u - 2*math.Round(u/2))
	}
	return int(min(max(u*float64(size), 0), float64(size-1)))
}
