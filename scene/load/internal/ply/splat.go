package ply

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/scene/load/internal/draft"
)

// chunkSplats is how many splats of a compressed file share one chunk.
const chunkSplats = 256

var (
	// shapeProperties make a vertex a splat. Without scale_2 it is a flat one.
	shapeProperties = []string{"opacity", "scale_0", "scale_1", "rot_0", "rot_1", "rot_2", "rot_3"}

	splatRoles = map[string]role{
		"x": roleX, "y": roleY, "z": roleZ, "opacity": roleOpacity,
		"scale_0": roleScale, "scale_1": roleScale + 1, "scale_2": roleScale + 2,
		"rot_0": roleRotation, "rot_1": roleRotation + 1, "rot_2": roleRotation + 2, "rot_3": roleRotation + 3,
		"f_dc_0": roleHarmonic, "f_dc_1": roleHarmonic + 1, "f_dc_2": roleHarmonic + 2,
		"red": roleRed, "green": roleGreen, "blue": roleBlue,
	}

	// The properties of a compressed file. Each has the role roleListed plus its place in its list.
	packedProperties = []string{"packed_position", "packed_rotation", "packed_scale", "packed_color"}
	chunkProperties  = [...]string{
		"min_x", "min_y", "min_z", "max_x", "max_y", "max_z",
		"min_scale_x", "min_scale_y", "min_scale_z", "max_scale_x", "max_scale_y", "max_scale_z",
		"min_r", "min_g", "min_b", "max_r", "max_g", "max_b",
	}
)

func listedRoles(names []string) map[string]role {
	listed := map[string]role{}
	for i, name := range names {
		listed[name] = roleListed + role(i)
	}
	return listed
}

// lacks returns those of some names that are not single values of the element.
func (e *element) lacks(names []string) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool {
		return slices.ContainsFunc(e.properties, func(p property) bool { return p.name == name && !p.isList() })
	})
}

// findSplats gives the elements that describe splats their roles. The vertices of faces or edges are not splats.
func (r *reader) findSplats(h *header) error {
	vertex, chunk := h.find("vertex"), h.find("chunk")
	if vertex == nil || h.find("face") != nil || h.find("tristrips") != nil || h.find("edge") != nil {
		return nil
	}
	switch missing := vertex.lacks(shapeProperties); {
	case len(vertex.lacks(packedProperties)) == 0:
		return findChunks(vertex, chunk)
	case len(missing) == 0:
		vertex.kind, vertex.roles = splatElement, splatRoles
	case len(missing) < len(shapeProperties)-1:
		r.in.Warn("its vertices are bare points: to be splats they need %s too", strings.Join(missing, ", "))
	}
	return nil
}

func findChunks(vertex, chunk *element) error {
	need := (vertex.count + chunkSplats - 1) / chunkSplats
	if chunk == nil || chunk.line > vertex.line || chunk.count < need {
		return fmt.Errorf(`line %d: %d compressed splats need %d of element "chunk" before them`,
			vertex.line, vertex.count, need)
	}
	const colourBounds = 6 // which older files do not have
	if missing := chunk.lacks(chunkProperties[:len(chunkProperties)-colourBounds]); len(missing) > 0 {
		return fmt.Errorf(`line %d: element "chunk" lacks %s`, chunk.line, strings.Join(missing, ", "))
	}
	vertex.kind, vertex.roles = packedElement, listedRoles(packedProperties)
	chunk.kind, chunk.roles = chunkElement, listedRoles(chunkProperties[:])
	return nil
}

func (r *reader) triple(first role) mgl64.Vec3 { return mgl64.Vec3(r.record.values[first:]) }

// addSplat reads a record as the trainers write it: the logarithms of the scales, and the logit of the opacity.
func (r *reader) addSplat() error {
	values := &r.record.values
	splat := draft.Splat{
		Centre:   r.triple(roleX),
		Scale:    draft.ScaleOfLog(r.triple(roleScale)),
		Rotation: mgl64.Quat{W: values[roleRotation], V: r.triple(roleRotation + 1)},
		Opacity:  1 / (1 + math.Exp(-values[roleOpacity])),
	}
	if !r.has(roleScale + 2) {
		splat.Scale[2] = 0
	}
	if r.hasTriple(roleHarmonic) {
		splat.Color = draft.Opaque(draft.Diffuse(r.triple(roleHarmonic)))
	} else {
		splat.Color = r.color()
	}
	r.splats.Add(&splat)
	return r.record.parseErr
}

// A span is the range of three values over the splats of a chunk.
type span struct{ lo, hi mgl64.Vec3 }

// at returns the values that three fractions stand for. Each has a width in bits, and they end a word.
func (s *span) at(word uint32, widths [3]int) (v mgl64.Vec3) {
	for i := 2; i >= 0; i-- {
		most := uint32(1)<<widths[i] - 1
		v[i] = s.lo[i] + (s.hi[i]-s.lo[i])*float64(word&most)/float64(most)
		word >>= widths[i]
	}
	return v
}

type chunk struct{ centre, logScale, colour span }

func (r *reader) addChunk() error {
	spanAt := func(place role) span { return span{r.triple(roleListed + place), r.triple(roleListed + place + 3)} }
	c := chunk{centre: spanAt(0), logScale: spanAt(6), colour: span{hi: mgl64.Vec3{1, 1, 1}}}
	if r.hasTriple(roleListed+12) && r.hasTriple(roleListed+15) {
		c.colour = spanAt(12)
	}
	r.chunks = append(r.chunks, c)
	return r.record.parseErr
}

func (r *reader) addPackedSplat() error {
	word := func(place role) uint32 { return uint32(int64(r.record.values[roleListed+place])) }
	position, rotation, scale, colour := word(0), word(1), word(2), word(3)
	c := &r.chunks[r.packedCount/chunkSplats]
	q := draft.SmallestThree(rotation, func(tenBits uint32) float64 { return float64(tenBits)*2/1023 - 1 })
	r.splats.Add(&draft.Splat{
		Centre:   c.centre.at(position, [3]int{11, 10, 11}),
		Scale:    draft.ScaleOfLog(c.logScale.at(scale, [3]int{11, 10, 11})),
		Rotation: mgl64.Quat{W: q[0], V: mgl64.Vec3(q[1:])},
		Opacity:  float64(uint8(colour)) / math.MaxUint8,
		Color:    draft.Opaque(c.colour.at(colour>>8, [3]int{8, 8, 8})),
	})
	r.packedCount++
	return r.record.parseErr
}
