package geom

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/vkpick/vkpick/internal/model/parallel"
	"github.com/vkpick/vkpick/internal/model/spatial"
)

const (
	// DefaultAlphaCutoff is the opacity from which a splat is there, unless its part says otherwise.
	DefaultAlphaCutoff = 0.15
	// mostDeviations is how far a splat reaches at the most, in standard deviations.
	mostDeviations = 3
)

// Sizes are what makes the points of a part balls or splats. Each list has one value for all, or one for each vertex.
type Sizes struct {
	Radii       []float32
	Scales      []mgl32.Vec3
	Rotations   []mgl32.Quat
	Opacities   []float32
	AlphaCutoff float64
}

// HasEllipsoids reports whether the part's points are the centres of balls or splats.
func (s *Source) HasEllipsoids() bool { return s.Shape == Balls || s.Shape == Splats }

// Alike reports whether all the ellipsoids have one size and one rotation.
func (s *Sizes) Alike() bool {
	return max(len(s.Radii), len(s.Scales), len(s.Rotations), len(s.Opacities)) <= 1
}

// valueOf reads a list of Sizes that is not empty.
func valueOf[T any](list []T, vertex uint32) *T { return &list[min(int(vertex), len(list)-1)] }

// scaleOf returns the scale that the user gave a vertex.
func (s *Sizes) scaleOf(vertex uint32) (x, y, z float32) {
	if len(s.Radii) > 0 {
		r := *valueOf(s.Radii, vertex)
		return r, r, r
	}
	return valueOf(s.Scales, vertex).Elem()
}

// deviations returns how many times its scale a vertex's ellipsoid is. For a splat, that is where the Gaussian falls to
// the cutoff. It is 0 for one that never reaches that.
func (s *Source) deviations(vertex uint32) float64 {
	if s.Shape == Balls {
		return 1
	}
	ratio := 1 / cmp.Or(s.AlphaCutoff, DefaultAlphaCutoff)
	if len(s.Opacities) > 0 {
		ratio *= float64(*valueOf(s.Opacities, vertex))
	}
	if ratio <= 1 {
		return 0
	}
	return min(math.Sqrt(2*math.Log(ratio)), mostDeviations)
}

// HalfAxes returns the lengths of those of a vertex's ellipsoid. They are 0 for a splat that is too clear to be there.
func (s *Source) HalfAxes(vertex uint32) (x, y, z float64) {
	k := s.deviations(vertex)
	sx, sy, sz := s.scaleOf(vertex)
	return k * float64(sx), k * float64(sy), k * float64(sz)
}

// Rotation returns that of a vertex's ellipsoid, which may have any length but 0.
func (s *Sizes) Rotation(vertex uint32) mgl32.Quat {
	if len(s.Rotations) == 0 {
		return mgl32.QuatIdent()
	}
	return *valueOf(s.Rotations, vertex)
}

// RoughRadius is at least the longest of HalfAxes, and far quicker to find.
func (s *Source) RoughRadius(vertex uint32) float32 {
	x, y, z := s.scaleOf(vertex)
	if s.Shape == Splats {
		return mostDeviations * max(x, y, z)
	}
	return max(x, y, z)
}

// SetEllipsoid sets e to that of a vertex, in the coordinates of the positions. It reports false, and makes e a point,
// if it has no size.
func (s *Source) SetEllipsoid(e *spatial.Ellipsoid, vertex uint32) bool {
	a, b, c := s.HalfAxes(vertex)
	q, at := s.Rotation(vertex), &s.Positions[vertex]
	w, x, y, z := float64(q.W), float64(q.V[0]), float64(q.V[1]), float64(q.V[2])
	k := 2 / (w*w + x*x + y*y + z*z)
	e[0] = spatial.Row{X: a * (1 - k*(y*y+z*z)), Y: b * k * (x*y - w*z), Z: c * k * (x*z + w*y), W: float64(at[0])}
	e[1] = spatial.Row{X: a * k * (x*y + w*z), Y: b * (1 - k*(x*x+z*z)), Z: c * k * (y*z - w*x), W: float64(at[1])}
	e[2] = spatial.Row{X: a * k * (x*z - w*y), Y: b * k * (y*z + w*x), Z: c * (1 - k*(x*x+y*y)), W: float64(at[2])}
	return a+b+c > 0
}

// reachOf returns how far a vertex's ellipsoid reaches from its centre along each axis.
func (s *Source) reachOf(vertex uint32) (x, y, z float64) {
	if len(s.Rotations) == 0 {
		return s.HalfAxes(vertex)
	}
	var e spatial.Ellipsoid
	s.SetEllipsoid(&e, vertex)
	return e[0].Normal().Len(), e[1].Normal().Len(), e[2].Normal().Len()
}

// EllipsoidBox returns the box of the ellipsoids of some vertices. It holds the centres of clear splats too.
func (s *Source) EllipsoidBox(vertices []uint32) spatial.Box {
	if s.Alike() {
		return s.grownByAll(spatial.BoxAt(s.Positions, vertices))
	}
	all := spatial.EmptyBounds()
	for _, v := range vertices {
		s.addEllipsoid(&all, v)
	}
	return all.Box(spatial.Vec{})
}

func (s *Source) addEllipsoid(to *spatial.Bounds, vertex uint32) {
	x, y, z := s.reachOf(vertex)
	for i, reach := range [3]float64{x, y, z} {
		at := float64(s.Positions[vertex][i])
		if at-reach < to.Min[i] {
			to.Min[i] = at - reach
		}
		if at+reach > to.Max[i] {
			to.Max[i] = at + reach
		}
	}
}

// grownByAll returns the box of ellipsoids that are Alike, given that of their centres.
func (s *Source) grownByAll(centres spatial.Box) spatial.Box {
	x, y, z := s.reachOf(0)
	b, reach := centres.Bounds(), spatial.Vec{x, y, z}
	b.Min, b.Max = b.Min.Sub(reach), b.Max.Add(reach)
	return b.Box(spatial.Vec{})
}

// Area returns about how much a vertex's ellipsoid covers, seen from any side.
func (s *Source) Area(vertex uint32) float64 {
	a, b, c := s.HalfAxes(vertex)
	return math.Pi / 3 * (a*b + b*c + c*a)
}

// sortLeavesBySize puts the largest ellipsoids of each leaf first. Threads that draw in step then have like work.
func (s *Set) sortLeavesBySize(t *spatial.Tree) {
	type sized struct {
		area float64
		prim uint32
	}
	const grain = 1 << 10
	parallel.Ranges(len(t.Nodes), grain, func(lo, hi int) {
		var leaf []sized
		for node := lo; node < hi; node++ {
			if t.Nodes[node].Right != 0 {
				continue
			}
			prims := t.Leaf(uint32(node))
			leaf = leaf[:0]
			for _, prim := range prims {
				leaf = append(leaf, sized{s.Part.Area(lookUp(s.corners, prim)), prim})
			}
			slices.SortStableFunc(leaf, func(a, b sized) int { return cmp.Compare(b.area, a.area) })
			for i := range prims {
				prims[i] = leaf[i].prim
			}
		}
	})
}

// boundEllipsoids grows the part's box, which holds its positions, to hold their ellipsoids.
func (p *Part) boundEllipsoids() error {
	switch {
	case !p.HasEllipsoids() || len(p.Positions) == 0:
		return nil
	case p.Alike():
		p.Box = p.grownByAll(p.Box)
	default:
		shares := make([]spatial.Bounds, (len(p.Positions)+checkGrain-1)/checkGrain)
		parallel.Ranges(len(p.Positions), checkGrain, func(lo, hi int) {
			share := spatial.EmptyBounds()
			for v := lo; v < hi; v++ {
				p.addEllipsoid(&share, uint32(v))
			}
			shares[lo/checkGrain] = share
		})
		for _, share := range shares {
			p.Box.Join(new(share.Box(spatial.Vec{})))
		}
	}
	if b := p.Box.Bounds(); !spatial.Usable(b.Min[:]...) || !spatial.Usable(b.Max[:]...) {
		return fmt.Errorf("the %s reach beyond %g", layouts[p.Shape].name, spatial.MaxCoordinate)
	}
	return nil
}

func (p *Part) checkSizes() error {
	name := layouts[p.Shape].name
	switch sized := len(p.Radii)+len(p.Scales)+len(p.Rotations) > 0; {
	case !(p.AlphaCutoff >= 0 && p.AlphaCutoff <= 1):
		return fmt.Errorf("Material.AlphaCutoff is %g: it must be from 0 to 1", p.AlphaCutoff)
	case len(p.Opacities) > 0 && p.Shape != Splats:
		return fmt.Errorf("only splats have Opacities, and these are %s", name)
	case !p.HasEllipsoids() && sized:
		return fmt.Errorf("only balls and splats have Radii, Scales or Rotations, and these are %s", name)
	case !p.HasEllipsoids():
		return nil
	case p.Buffer != nil || p.Joints != nil || p.Morphs != nil:
		return fmt.Errorf("%s cannot have a Buffer, Joints or Morphs: move them with WithPositions", name)
	case len(p.Positions) > 0 && (len(p.Radii) > 0) == (len(p.Scales) > 0):
		return fmt.Errorf("%s need either Radii or Scales", name)
	}
	vertices := len(p.Positions)
	return cmp.Or(
		checkEach("Radii", p.Radii, vertices, checkLength),
		checkEach("Scales", p.Scales, vertices, checkScale),
		checkEach("Rotations", p.Rotations, vertices, checkRotation),
		checkEach("Opacities", p.Opacities, vertices, checkOpacity))
}

// checkEach checks one list of Sizes.
func checkEach[T any](name string, list []T, vertices int, check func(T) error) error {
	if len(list) > 1 && len(list) != vertices {
		return fmt.Errorf("%d %s for %d positions: give one for all, or one for each", len(list), name, vertices)
	}
	for i, value := range list {
		if err := check(value); err != nil {
			return fmt.Errorf("%s[%d] is %v: %w", name, i, value, err)
		}
	}
	return nil
}

func checkLength(length float32) error {
	if !(length >= 0 && length <= math.MaxFloat32) {
		return errors.New("a size must be finite and not negative")
	}
	return nil
}

func checkScale(s mgl32.Vec3) error {
	return cmp.Or(checkLength(s[0]), checkLength(s[1]), checkLength(s[2]))
}

func checkRotation(q mgl32.Quat) error {
	if size := spatial.Widen(q.V).LenSqr() + float64(q.W)*float64(q.W); !(size > 0) || math.IsInf(size, 1) {
		return errors.New("a rotation must be finite and not zero")
	}
	return nil
}

func checkOpacity(opacity float32) error {
	if !(opacity >= 0 && opacity <= 1) {
		return errors.New("an opacity must be from 0 to 1")
	}
	return nil
}
