package draw

import (
	"cmp"
	"image/color"
	"iter"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/vkpick/vkpick/cmd/demo/internal/locate"
	"github.com/vkpick/vkpick/scene"
)

const (
	// quadCorners is the arity of a strip of two triangles.
	quadCorners = 4
	// ellipsoidCost is how many primitives of a frame's budget one ball or splat takes.
	ellipsoidCost = 8
)

// An ellipsoid is what ellipsoid.vert reads of a ball or a splat.
type ellipsoid struct {
	centre, halfAxes mgl32.Vec3
	rotation         mgl32.Vec4
	colour           color.NRGBA
}

// A swarm is where the balls or splats of one part lie in their buffer.
type swarm struct {
	first, count int
	solid        bool // balls
}

// valueOf reads one of a part's lists that have a value for each vertex, one for all, or none.
func valueOf[T any](list []T, vertex int, absent T) T {
	if len(list) == 0 {
		return absent
	}
	return list[min(vertex, len(list)-1)]
}

// deviations returns how many times its scale picking takes a vertex's ellipsoid to be. A splat ends where its opacity
// falls to the cutoff, or at 3 standard deviations.
func deviations(part *scene.Part, vertex int) float64 {
	if part.Shape == scene.Balls {
		return 1
	}
	overCutoff := float64(valueOf(part.Opacities, vertex, 1)) / cmp.Or(part.Material.AlphaCutoff, 0.15)
	return min(math.Sqrt(2*math.Log(max(overCutoff, 1))), 3)
}

// addEllipsoids leaves out those that have no size.
func (g *geometry) addEllipsoids(
	part *scene.Part, points iter.Seq2[int, []uint32], s space, paint func(vertex int) color.NRGBA,
) swarm {
	var all []ellipsoid
	for _, corners := range points {
		v := int(corners[0])
		radius := valueOf(part.Radii, v, 0)
		halfAxes := valueOf(part.Scales, v, mgl32.Vec3{radius, radius, radius}).Mul(float32(deviations(part, v) / s.unit))
		longest := slices.Max(halfAxes[:])
		if longest == 0 {
			continue
		}
		for axis := range halfAxes {
			halfAxes[axis] = max(halfAxes[axis], longest/1000) // the shader inverts them
		}
		turn := valueOf(part.Rotations, v, mgl32.QuatIdent()).Normalize()
		all = append(all, ellipsoid{s.point(locate.Vertex(part, v)), halfAxes, turn.V.Vec4(turn.W), paint(v)})
	}
	added := swarm{first: len(g.ellipsoids), count: len(all), solid: part.Shape == scene.Balls}
	g.ellipsoids = appendSpread(g.ellipsoids, all, 1)
	return added
}

// drawSwarms draws a slice of the balls and splats of each object of a list.
func (s *frame) drawSwarms(c *drawList, part slice) {
	if len(c.swarming) == 0 {
		return
	}
	s.bindVertices(vertexBinding, c.corners.Buffer)
	s.bindVertices(instanceBinding, s.Model.ellipsoids)
	for object, m := range c.swarming {
		for _, w := range m.swarms {
			first, count := part.share(w.count)
			if count > 0 && s.use(pipelineKey{program: ellipsoidProgram, arity: quadCorners, variant: bit(w.solid)}) {
				s.VK.CmdDraw(s.r.Cmd, quadCorners, uint32(count), uint32(quadCorners*object), uint32(w.first+first))
			}
		}
	}
}
