package gltf

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"image"
	"image/color"
	"math"
	"slices"

	"github.com/vkpick/vkpick/scene"
	"github.com/vkpick/vkpick/scene/load/internal/draft"
)

// maxIDSets is the most sets of feature IDs that are read of one primitive or node.
const maxIDSets = 64

// An idSetDef is one set of EXT_mesh_features or EXT_instance_features. With neither an attribute nor a
// texture, the IDs are the numbers of the vertices or instances.
type idSetDef struct {
	Label                                   string
	Attribute, NullFeatureID, PropertyTable ref
	Texture                                 *struct {
		textureUse
		Channels []integer
	}
}

// An idOwner is what has feature IDs: a primitive or a node.
type idOwner struct {
	*attributeSet        // of the vertices or instances
	place         string // for messages
	instances     bool
}

// featureIDs reads the sets of an extension. No fault in them stops a load.
func (r *reader) featureIDs(extension json.RawMessage, of idOwner) (sets []scene.FeatureIDSet) {
	if extension == nil {
		return r.batchIDs(of)
	}
	var def struct{ FeatureIDs []json.RawMessage }
	err := unmarshal(extension, &def)
	if len(def.FeatureIDs) > maxIDSets {
		err = fmt.Errorf("it has %d sets of them, and may have %d", len(def.FeatureIDs), maxIDSets)
	}
	if err != nil {
		r.in.Warn("%s: its feature IDs are left out: %v", of.place, err)
		return nil
	}
	for i, raw := range def.FeatureIDs {
		set, err := r.idSet(raw, i, of)
		if err == nil && slices.ContainsFunc(sets, func(s scene.FeatureIDSet) bool { return s.Label == set.Label }) {
			err = fmt.Errorf("an earlier one has the label %s", draft.Quote(set.Label))
		}
		if err != nil {
			r.in.Warn("%s: feature ID set %d is left out: %v", of.place, i, err)
			continue
		}
		sets = append(sets, set)
		r.model.NoteLabel(set.Label)
	}
	return sets
}

// batchIDs reads the attribute that holds the feature IDs in 3D Tiles 1.0, which has no extension for them.
func (r *reader) batchIDs(of idOwner) []scene.FeatureIDSet {
	for _, name := range []string{"_BATCHID", "BATCHID"} {
		if !of.names[name].given() {
			continue
		}
		ids, err := r.listedIDs(name, new(idSetDef), of)
		if err != nil {
			r.in.Warn("%s: its feature IDs are left out: %v", of.place, err)
			return nil
		}
		r.model.NoteLabel(of.defaultLabel(0))
		return []scene.FeatureIDSet{{Label: of.defaultLabel(0), IDs: ids}}
	}
	return nil
}

// defaultLabel returns the label of a set that the file gives none.
func (of idOwner) defaultLabel(number int) string {
	if of.instances {
		return fmt.Sprint("instanceFeatureId_", number)
	}
	return fmt.Sprint("featureId_", number)
}

func (r *reader) idSet(raw json.RawMessage, number int, of idOwner) (set scene.FeatureIDSet, err error) {
	var def idSetDef
	if err := unmarshal(raw, &def); err != nil {
		return set, err
	}
	set = scene.FeatureIDSet{Label: cmp.Or(def.Label, of.defaultLabel(number)), Key: uint64(def.PropertyTable)}
	if def.PropertyTable > ref(len(r.model.Tables)) {
		r.in.Warn("%s: its feature IDs name property table %v, which is not there", of.place, def.PropertyTable)
	}
	switch {
	case def.Texture == nil && def.Attribute.given():
		set.IDs, err = r.listedIDs(fmt.Sprint("_FEATURE_ID_", def.Attribute), &def, of)
	case def.Texture == nil:
		set.IDs, err = r.listedIDs("", &def, of)
	case of.instances || def.Attribute.given():
		err = errors.New("a texture does not go with instances or an attribute")
	default:
		err = r.textureIDs(&set, &def, of)
	}
	return set, err
}

// listedIDs returns an ID for each vertex or instance: the attribute of a name or, if that is empty, its number.
func (r *reader) listedIDs(name string, def *idSetDef, of idOwner) ([]uint32, error) {
	value := func(i int) float64 { return float64(i) }
	if name != "" {
		a, err := of.array(of.names[name], "SCALAR")
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		value = a.scalar
	}
	if err := r.spend(&r.metadataBytes, 4*int64(of.subset.Count)); err != nil {
		return nil, err
	}
	ids, unusable := make([]uint32, of.subset.Count), 0
	for i := range ids {
		// Compression may have moved a float off its whole number.
		const slack = 0.05
		x := value(of.subset.At(i))
		if id := math.Round(x); math.Abs(id-x) <= slack && id >= 0 && id <= math.MaxUint32 {
			ids[i] = uint32(id)
		} else {
			ids[i], unusable = scene.NoFeatureID, unusable+1
		}
	}
	r.in.WarnOf(unusable, "%s: a feature ID that is not a whole number from 0 is taken as none", of.place)
	r.checkIDs(ids, def, of.place)
	return ids, nil
}

// checkIDs replaces the null ID with scene.NoFeatureID, and warns of IDs that have no row in their table.
func (r *reader) checkIDs(ids []uint32, def *idSetDef, place string) {
	rows, beyond := int64(math.MaxInt64), 0
	if table, err := find(r.model.Tables, def.PropertyTable, ""); err == nil && *table != nil {
		rows = int64((*table).Rows)
	}
	for i, id := range ids {
		if ref(id)+1 == def.NullFeatureID {
			ids[i] = scene.NoFeatureID
		} else if int64(id) >= rows && id != scene.NoFeatureID {
			beyond++
		}
	}
	r.in.WarnOf(beyond, "%s: a feature ID has no row in property table %v", place, def.PropertyTable)
}

type idTextureKey struct {
	image, null ref
	wrap        [2]scene.Wrap
	channels    string
}

func (r *reader) textureIDs(set *scene.FeatureIDSet, def *idSetDef, of idOwner) error {
	channels := def.Texture.Channels
	if len(channels) == 0 {
		channels = []integer{0}
	}
	if len(channels) > 4 || slices.Max(channels) > 3 {
		return errors.New("its texture may use four channels, numbered from 0 to 3")
	}
	t, err := r.texture(&def.Texture.textureUse)
	if err != nil {
		return err
	}
	set.UVs, err = readUVs(of.attributeSet, t.set, t.transform)
	if err != nil || set.UVs == nil {
		return cmp.Or(err, fmt.Errorf("there is no TEXCOORD_%d", t.set))
	}
	key := idTextureKey{t.image, def.NullFeatureID, t.wrap, fmt.Sprint(channels)}
	set.Texture, err = cached(&r.idTextures, key, func() (*scene.FeatureIDTexture, error) {
		img, err := r.pixels(t)
		if err != nil {
			return nil, err
		}
		if err := r.spend(&r.metadataBytes, 4*int64(img.Bounds().Dx())*int64(img.Bounds().Dy())); err != nil {
			return nil, err
		}
		ids, err := idsIn(img, channels)
		if err != nil {
			return nil, err
		}
		r.checkIDs(ids, def, of.place)
		return scene.NewFeatureIDTexture(ids, img.Bounds().Dx(), t.wrap[0], t.wrap[1])
	})
	return err
}

// idsIn packs the given channels of each texel into an ID, the first channel in the lowest byte.
func idsIn(img image.Image, channels []integer) ([]uint32, error) {
	// Alpha is part of the ID, so the colours must not be premultiplied.
	at := func(x, y int) color.NRGBA {
		c, _ := color.NRGBAModel.Convert(img.At(x, y)).(color.NRGBA)
		return c
	}
	switch img := img.(type) {
	case *image.NRGBA:
		at = img.NRGBAAt
	case *image.RGBA: // which the decoders use only where there is no alpha
		at = func(x, y int) color.NRGBA { return color.NRGBA(img.RGBAAt(x, y)) }
	case *image.Gray16, *image.RGBA64, *image.NRGBA64:
		return nil, errors.New("its image has 16 bits a channel, and must have 8")
	}
	b := img.Bounds()
	ids := make([]uint32, b.Dx()*b.Dy())
	for i := range ids {
		c := at(b.Min.X+i%b.Dx(), b.Min.Y+i/b.Dx())
		for n, channel := range channels {
			ids[i] |= uint32([4]uint8{c.R, c.G, c.B, c.A}[channel]) << (8 * n)
		}
	}
	return ids, nil
}
