package scenes

import (
	"fmt"
	"math"
	"math/rand/v2"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/internal/model/parallel"
	"github.com/vkpick/vkpick/scene"
)

// scanBlueprint is one dense mesh: a ribbed spiral shell, whose whorls hide each other.
func scanBlueprint(triangles int) *Blueprint {
	sides := max(3, int(math.Sqrt(float64(triangles)/12)))
	rings := (triangles + 2*sides - 1) / (2 * sides)
	shell := sweptPart(rings, sides, func(ring int, round float64) mgl64.Vec3 {
		reach := 0.02 + 0.98*float64(ring)/float64(rings)
		turn := 14 * math.Log(reach)
		girth := 0.8 * reach * (1 + 0.05*math.Sin(12*turn+2*math.Cos(round)) + 0.015*math.Sin(18*round))
		out := reach + girth*math.Cos(round)
		return mgl64.Vec3{-3.4*reach + girth*math.Sin(round), out * math.Cos(turn), out * math.Sin(turn)}
	})
	shell.Indices = shell.Indices[:3*triangles]
	camera := scene.Camera{Eye: mgl64.Vec3{-0.6, 1, 5}, Target: mgl64.Vec3{-2.2, 0.2, 0}, Near: 0.5, Far: 20}
	b := &Blueprint{Camera: camera}
	b.addNode(0, b.addMesh(shell), scene.Spec{Name: "shell"})
	return b
}

// plantBlueprint is a hierarchy: areas of nine racks, each with twelve items on three floors.
func plantBlueprint(items int) *Blueprint {
	const perRack, perArea, areaPitch, models = 12, 9 * 12, 19.0, 48
	random := rand.New(rand.NewPCG(1, 1))
	areas := (items + perArea - 1) / perArea
	side := squareSide(areas)
	rows := (areas + side - 1) / side
	b := &Blueprint{Camera: overlooking(float64(rows)*areaPitch, 3)}
	for range models {
		b.addMesh(plantItemParts(random)...)
	}
	placed := func(kind string, n int, x, y, z float64) scene.Spec {
		return scene.Spec{Name: fmt.Sprint(kind, "-", n), Transform: mgl64.Translate3D(x, y, z)}
	}
	var area, rack int
	for i := range items {
		if n := i / perArea; i%perArea == 0 {
			area = b.addNode(0, 0, placed("area", n, gridOffset(n%side, side)*areaPitch, 0, gridOffset(n/side, rows)*areaPitch))
		}
		if n := i % perArea / perRack; i%perRack == 0 {
			rack = b.addNode(area, 0, placed("rack", n, gridOffset(n%3, 3)*5.5, 0, gridOffset(n/3, 3)*5.5))
		}
		n := i % perRack
		item := placed("item", n, gridOffset(n%2, 2)*2.2, float64(n/4)*2.8, gridOffset(n/2%2, 2)*2.2)
		lying := mgl64.HomogRotate3DX(float64(random.IntN(2)) * math.Pi / 2)
		mirrored := mgl64.Scale3D(float64(1-2*random.IntN(2)), 1, 1)
		item.Transform = item.Transform.Mul4(mgl64.HomogRotate3DY(2 * math.Pi * random.Float64())).Mul4(lying).Mul4(mirrored)
		b.addNode(rack, 1+random.IntN(models), item)
	}
	return b
}

// plantItemParts is a drum with domed ends, and a flanged pipe along its axis.
func plantItemParts(random *rand.Rand) []scene.Part {
	r, h, pipe := 0.3+0.6*random.Float64(), 0.3+0.5*random.Float64(), 0.08+0.1*random.Float64()
	sides := 12 + 2*random.IntN(7)
	return []scene.Part{
		spunPart(sides, [][2]float64{
			{pipe, -h - 0.35}, {0.6 * r, -h - 0.3}, {0.9 * r, -h - 0.17}, {r, -h},
			{r, h}, {0.9 * r, h + 0.17}, {0.6 * r, h + 0.3}, {pipe, h + 0.35},
		}),
		spunPart(sides, [][2]float64{
			{pipe, -1.4}, {2 * pipe, -1.4}, {2 * pipe, -1.3}, {pipe, -1.3},
			{pipe, 1.3}, {2 * pipe, 1.3}, {2 * pipe, 1.4}, {pipe, 1.4},
		}),
	}
}

// forestBlueprint is one tree of 96 triangles, instanced over hills.
func forestBlueprint(trees int) *Blueprint {
	const pitch = 1.5
	random := rand.New(rand.NewPCG(2, 2))
	side := squareSide(trees)
	span := pitch * float64(side)
	instances := make([]mgl64.Mat4, trees)
	for i := range instances {
		x := pitch * (gridOffset(i%side, side) + random.Float64() - 0.5)
		z := pitch * (gridOffset(i/side, side) + random.Float64() - 0.5)
		width, height := 0.7+0.5*random.Float64(), 0.7+0.7*random.Float64()
		instances[i] = mgl64.Translate3D(x, span*hillHeight(x/span, z/span), z).
			Mul4(mgl64.HomogRotate3DY(2 * math.Pi * random.Float64())).Mul4(mgl64.Scale3D(width, height, width))
	}
	b := &Blueprint{Camera: overlooking(span, 1)}
	tree := spunPart(8, [][2]float64{{0.15, 0}, {0.1, 1}, {0.7, 1.15}, {0.95, 1.7}, {0.8, 2.4}, {0.45, 2.95}, {0.02, 3.2}})
	b.addNode(0, b.addMesh(tree), scene.Spec{Name: "forest", Instances: instances})
	return b
}

// cloudBlueprint is an aerial survey of the hills and their scrub, stored sweep by sweep.
func cloudBlueprint(points int) *Blueprint {
	random := rand.New(rand.NewPCG(3, 3))
	side := squareSide(points)
	positions := make([]mgl32.Vec3, points)
	for i := range positions {
		x := (float64(i%side)+random.Float64())/float64(side) - 0.5
		z := (float64(i/side)+random.Float64())/float64(side) - 0.5
		scrub := max(0, math.Sin(70*x+3*math.Sin(19*z))*math.Sin(60*z)-0.4)
		positions[i] = singlePrecision(mgl64.Vec3{x, hillHeight(x, z) + 0.04*scrub*random.Float64(), z}.Mul(100))
	}
	b := &Blueprint{Camera: overlooking(100, 0)}
	b.addNode(0, b.addMesh(scene.Part{Shape: scene.Points, Positions: positions}), scene.Spec{Name: "survey"})
	return b
}

// ballsBlueprint is the survey with each point a ball, just large enough to close the ground.
func ballsBlueprint(points int) *Blueprint {
	b := cloudBlueprint(points)
	p := &b.meshes[0][0]
	p.Shape, p.Radii = scene.Balls, []float32{100 / float32(squareSide(points))}
	return b
}

// splatsBlueprint is the survey as Gaussian splats: thin discs that lie nearly level, of many sizes and opacities.
func splatsBlueprint(points int) *Blueprint {
	random := rand.New(rand.NewPCG(4, 4))
	b := cloudBlueprint(points)
	p := &b.meshes[0][0]
	p.Shape = scene.Splats
	deviation := func() float64 { return 50 / float64(squareSide(points)) * math.Exp(random.NormFloat64()/2) }
	for range points {
		axis := mgl64.Vec3{random.NormFloat64() / 4, 1, random.NormFloat64() / 4}.Normalize()
		turn := mgl32.QuatRotate(2*math.Pi*random.Float32(), singlePrecision(axis))
		p.Scales = append(p.Scales, singlePrecision(mgl64.Vec3{deviation(), deviation() / 10, deviation()}))
		p.Rotations = append(p.Rotations, turn)
		p.Opacities = append(p.Opacities, random.Float32())
	}
	return b
}

// hillHeight is the ground over the unit square round the origin.
func hillHeight(x, z float64) float64 {
	return 0.035*math.Sin(8*x+2*math.Cos(5*z)) + 0.02*math.Cos(13*z+4*x)
}

// overlooking is a camera above the near side of a square site whose middle is at a height.
func overlooking(span, height float64) scene.Camera {
	span = max(span, 8*height)
	return scene.Camera{
		Eye: mgl64.Vec3{0.2 * span, height + 0.45*span, 0.75 * span}, Target: mgl64.Vec3{0.03 * span, height, 0.1 * span},
		Near: span / 50, Far: 3 * span,
	}
}

func squareSide(cells int) int { return int(math.Ceil(math.Sqrt(float64(cells)))) }

// gridOffset is how far cell i of n lies from the middle of its row.
func gridOffset(i, n int) float64 { return float64(i) - float64(n-1)/2 }

func singlePrecision(v mgl64.Vec3) mgl32.Vec3 {
	return mgl32.Vec3{float32(v[0]), float32(v[1]), float32(v[2])}
}

// spunPart turns an outline of (radius, height) pairs round the y axis.
func spunPart(sides int, outline [][2]float64) scene.Part {
	return sweptPart(len(outline)-1, sides, func(ring int, round float64) mgl64.Vec3 {
		radius, height := outline[ring][0], outline[ring][1]
		return mgl64.Vec3{radius * math.Sin(round), height, radius * math.Cos(round)}
	})
}

// sweptPart is a tube of 2 * rings * sides triangles, given its points on rings 0 to rings.
func sweptPart(rings, sides int, at func(ring int, round float64) mgl64.Vec3) scene.Part {
	part := scene.Part{Positions: make([]mgl32.Vec3, (rings+1)*sides), Indices: make([]uint32, 6*rings*sides)}
	parallel.Ranges(len(part.Positions), 1<<16, func(lo, hi int) {
		for i := lo; i < hi; i++ {
			ring, side := i/sides, i%sides
			part.Positions[i] = singlePrecision(at(ring, 2*math.Pi*float64(side)/float64(sides)))
			if ring < rings {
				here, next, up := uint32(i), uint32(ring*sides+(side+1)%sides), uint32(sides)
				copy(part.Indices[6*i:], []uint32{here, next, next + up, here, next + up, here + up})
			}
		}
	})
	return part
}
