package geom

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/vkpick/vkpick/internal/model/parallel"
	"github.com/vkpick/vkpick/internal/model/spatial"
)

const (
	// MaxWidth is the widest line or point, in pixels.
	MaxWidth = 1000
	// maxCorners keeps the corners of a part's primitives countable in 32 bits.
	maxCorners = 1 << 32
	// checkGrain is how many positions or indices are worth a goroutine.
	checkGrain = 1 << 17
)

func (p *Part) check() error {
	switch {
	case p.Shape >= Shapes:
		return fmt.Errorf("unknown Shape %d", p.Shape)
	case !(p.Width >= 0 && p.Width <= MaxWidth):
		return fmt.Errorf("Material.Width is %g: it must be from 0 to %d pixels", p.Width, MaxWidth)
	case !spatial.Usable(p.Origin[:]...):
		return fmt.Errorf("the Origin %v is not a usable number", p.Origin)
	}
	checks := []func() error{
		p.checkPositions, p.checkIndices, p.checkLengths, p.checkAttributes, p.checkCornerUVs, p.checkDeformation,
		p.checkSizes, p.boundEllipsoids,
	}
	for _, check := range checks {
		if err := check(); err != nil {
			return err
		}
	}
	return nil
}

func (p *Part) checkPositions() error {
	if p.Buffer != nil {
		return p.checkBuffer()
	}
	p.Box = parallel.Reduce(p.Positions, checkGrain, spatial.BoxOf, func(a, b spatial.Box) spatial.Box {
		a.Join(&b)
		return a
	})
	if b := p.Box.Bounds(); spatial.Usable(b.Min[:]...) && spatial.Usable(b.Max[:]...) {
		return nil
	}
	for i, v := range p.Positions {
		if wide := spatial.Widen(v); !spatial.Usable(wide[:]...) {
			return fmt.Errorf("position %d is %v: coordinates must be finite and within %g", i, v, spatial.MaxCoordinate)
		}
	}
	return nil
}

// indexCount returns how many corners the elements have in all.
func (p *Part) indexCount() int {
	if p.Indices == nil {
		return p.VertexCount()
	}
	return len(p.Indices)
}

func (p *Part) checkIndices() error {
	if p.IndexBuffer != nil {
		return p.checkIndexBuffer()
	}
	vertices, n, top := p.VertexCount(), p.indexCount(), &layouts[p.Shape]
	if n >= maxCorners/5 {
		return fmt.Errorf("%d indices are too many for one part: split it", n)
	}
	firstPast := func(indices []uint32) uint64 { // plus 1, or 0
		for _, v := range indices {
			if int(v) >= vertices {
				return uint64(v) + 1
			}
		}
		return 0
	}
	if v := parallel.Reduce(p.Indices, checkGrain, firstPast, func(a, b uint64) uint64 { return cmp.Or(a, b) }); v > 0 {
		return fmt.Errorf("index %d is past its %d vertices", v-1, vertices)
	}
	if p.Shape != Polygons {
		p.Elements = n / top.corners
		if n%top.corners != 0 {
			return fmt.Errorf("%d corners do not make whole %s of %d", n, top.name, top.corners)
		}
		if len(p.Corners) > 0 {
			return fmt.Errorf("only polygons have Corners, and these are %s", top.name)
		}
		return nil
	}
	p.Elements = len(p.Corners)
	sum := 0
	for i, c := range p.Corners {
		if c < 3 {
			return fmt.Errorf("polygon %d has %d corners, and needs 3", i, c)
		}
		sum += int(c)
	}
	if sum != n {
		return fmt.Errorf("the polygons have %d corners, but there are %d indices", sum, n)
	}
	return nil
}

func (p *Part) checkLengths() error {
	for _, list := range []struct {
		name, of  string
		got, want int
	}{
		{"Numbers", "elements", len(p.Numbers), p.Elements},
		{"Normals", "elements", len(p.Normals), p.Elements},
		{"VertexNumbers", "vertices", len(p.VertexNumbers), p.VertexCount()},
		{"UVs", "vertices", len(p.UVs), p.VertexCount()},
		{"CornerUVs", "corners", len(p.CornerUVs), p.indexCount()},
		{"Colors", "vertices", len(p.Colors), p.VertexCount()},
	} {
		if list.got != 0 && list.got != list.want {
			return fmt.Errorf("%d %s for %d %s", list.got, list.name, list.want, list.of)
		}
	}
	return nil
}

func (p *Part) checkAttributes() error {
	if len(p.Normals) > 0 && layouts[p.Shape].kind != Face {
		return errors.New("only triangles and polygons have Normals")
	}
	if p.Cutout != nil && (layouts[p.Shape].arity != 3 || len(p.UVs) != p.VertexCount()) {
		return errors.New("a Cutout needs faces with UVs")
	}
	for i, n := range p.Normals {
		if wide := spatial.Widen(n); !spatial.Usable(wide[:]...) || wide.Len() == 0 {
			return fmt.Errorf("normal %d is %v, which has no direction", i, n)
		}
	}
	return cmp.Or(checkUVs(p.UVs), p.FeatureIDs.Check(p.VertexCount(), "vertices"))
}

func (p *Part) checkMove(from *Part) error {
	if from.Buffer != nil {
		return errors.New("its positions are in the engine's buffer")
	}
	if len(p.Positions) != len(from.Positions) {
		return fmt.Errorf("%d positions for %d vertices", len(p.Positions), len(from.Positions))
	}
	if err := p.checkPositions(); err != nil {
		return err
	}
	return p.boundEllipsoids()
}
