package las

import (
	"fmt"
	"image/color"
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/vkpick/vkpick/scene"
	"github.com/vkpick/vkpick/scene/load/internal/draft"
)

// classLabel names the set of feature IDs that holds the classification.
const classLabel = "classification"

// A point has its coordinates in steps of the header's scale.
type point struct {
	steps  [3]int32
	colour [3]uint16
	class  uint8
}

// A cloud is all the points of a file.
type cloud struct {
	*header
	points    []point
	brightest uint16 // of any channel
}

// Read reads a LAS.
func Read(in *draft.Input) (*draft.Model, error) {
	h, err := readHeader(in)
	if err != nil {
		return nil, err
	}
	c := &cloud{header: h, points: make([]point, h.count())}
	if err := c.readPoints(in); err != nil {
		return nil, err
	}
	var parts []scene.Part
	for _, t := range divide(c.points) {
		parts = append(parts, c.part(t))
	}
	m, err := draft.OneMesh(draft.UpZ, parts...)
	if err != nil {
		return nil, err
	}
	m.NoteLabel(classLabel)
	return m, nil
}

func (c *cloud) readPoints(in *draft.Input) error {
	layout := layouts[c.Format]
	for i := range c.points {
		record, err := in.Peek(int(c.PointBytes))
		if err != nil {
			return fmt.Errorf("point %d of %d: %w", i, len(c.points), err)
		}
		p := &c.points[i]
		p.class = record[layout.class] & layout.classMask
		for axis := range 3 {
			p.steps[axis] = int32(le.Uint32(record[4*axis:]))
			if layout.colour != 0 {
				p.colour[axis] = le.Uint16(record[layout.colour+2*axis:])
				c.brightest = max(c.brightest, p.colour[axis])
			}
		}
		_, _ = in.Discard(len(record)) // they have been peeked
	}
	return nil
}

// part returns the points of a tile, relative to its middle.
func (c *cloud) part(t *tile) scene.Part {
	classes := make([]uint32, t.Count)
	p := scene.Part{
		Shape: scene.Points, Positions: make([]mgl32.Vec3, t.Count), Numbers: t.Numbers, VertexNumbers: t.Numbers,
		FeatureIDs: []scene.FeatureIDSet{{Label: classLabel, IDs: classes}},
	}
	if c.brightest > 0 {
		p.Colors = make([]color.NRGBA, t.Count)
	}
	middle := t.middle()
	for axis := range 3 {
		p.Origin[axis] = middle[axis]*c.Scale[axis] + c.Offset[axis]
	}
	for i := range t.Count {
		from := &c.points[t.At(i)]
		for axis, steps := range from.steps {
			p.Positions[i][axis] = float32((float64(steps) - middle[axis]) * c.Scale[axis])
		}
		classes[i] = uint32(from.class)
		if p.Colors != nil {
			p.Colors[i] = c.colourOf(from)
		}
	}
	return p
}

// colourOf allows for the many writers that put 8 bits where the format has 16.
func (c *cloud) colourOf(p *point) color.NRGBA {
	shift := 8
	if c.brightest <= math.MaxUint8 {
		shift = 0
	}
	r, g, b := p.colour[0]>>shift, p.colour[1]>>shift, p.colour[2]>>shift
	return color.NRGBA{R: uint8(r), G: uint8(g), B: uint8(b), A: math.MaxUint8}
}
