package draco

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
)

// A shape is a mesh to be encoded.
type shape struct {
	positions [][3]float64
	faces     [][3]int
}

// sheet returns n by n cells with diagonals at random. The last row and column may be the first.
func sheet(rng *rand.Rand, n int, joinRows, joinColumns bool) shape {
	var s shape
	for i := range (n + 1) * (n + 1) {
		u, v := 2*math.Pi*float64(i%(n+1))/float64(n+1), 2*math.Pi*float64(i/(n+1))/float64(n+1)
		tube := 1 + rng.Float64()/float64(n)
		s.positions = append(s.positions, [3]float64{(3 + tube*math.Cos(u)) * math.Cos(v), (3 + tube*math.Cos(u)) * math.Sin(v), tube * math.Sin(u)})
	}
	at := func(x, y int) int {
		if joinColumns {
			x %= n
		}
		if joinRows {
			y %= n
		}
		return y*(n+1) + x
	}
	for cell := range n * n {
		x, y := cell%n, cell/n
		quad, turn := []int{at(x, y), at(x+1, y), at(x+1, y+1), at(x, y+1), at(x, y)}, rng.IntN(2)
		s.faces = append(s.faces, [3]int(quad[turn:]), [3]int{quad[turn+2], quad[turn+3], quad[turn]})
	}
	return s
}

// without removes about one face in n.
func (s shape) without(rng *rand.Rand, n int) shape {
	s.faces = slices.DeleteFunc(s.faces, func([3]int) bool { return rng.IntN(n) == 0 })
	return s
}

// tangled adds faces between random vertices, which are non-manifold, and some degenerate.
func (s shape) tangled(rng *rand.Rand, faces int) shape {
	for range faces {
		n := len(s.positions)
		s.faces = append(s.faces, [3]int{rng.IntN(n), rng.IntN(n), rng.IntN(n)})
	}
	return s
}

func (s shape) beside(other shape) shape {
	n := len(s.positions)
	for _, p := range other.positions {
		s.positions = append(s.positions, [3]float64{p[0], p[1], p[2] + float64(n)/50})
	}
	for _, f := range other.faces {
		s.faces = append(s.faces, [3]int{f[0] + n, f[1] + n, f[2] + n})
	}
	return s
}

func box() shape {
	return shape{
		[][3]float64{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {1, 1, 0}, {0, 0, 1}, {1, 0, 1}, {0, 1, 1}, {1, 1, 1}},
		[][3]int{
			{0, 2, 1}, {1, 2, 3}, {4, 5, 6}, {5, 7, 6}, {0, 1, 4}, {1, 5, 4},
			{2, 6, 3}, {3, 6, 7}, {0, 4, 2}, {2, 4, 6}, {1, 3, 5}, {3, 7, 5},
		},
	}
}

// shapes returns a mesh of each kind. The encoder uses valence coding from 1,000 faces.
func shapes(rng *rand.Rand) map[string]shape {
	awkward := box()
	awkward.positions = append(awkward.positions, [3]float64{2, 2, 2}, [3]float64{2, 2, 2.00001}, [3]float64{3, 1, 2})
	awkward.faces = append(awkward.faces, [3]int{0, 1, 8}, [3]int{7, 9, 10}, [3]int{3, 3, 5}, [3]int{8, 9, 10}, [3]int{0, 2, 1}, [3]int{0, 1, 2})
	return map[string]shape{
		"triangle":   {box().positions[:3], box().faces[:1]},
		"box":        box(),
		"awkward":    awkward,
		"sheet":      sheet(rng, 24, false, false),
		"torus":      sheet(rng, 24, true, true),
		"holes":      sheet(rng, 26, true, true).without(rng, 12),
		"rags":       sheet(rng, 12, true, false).without(rng, 3),
		"components": sheet(rng, 5, true, true).beside(box()).beside(sheet(rng, 23, false, true)).beside(box()),
		"tangle":     sheet(rng, 4, true, true).tangled(rng, 1200),
	}
}

// obj writes the shape. With islands above 0 it has normals and texture coordinates, and the faces
// of each island have their own, so that there are seams between islands.
func (s shape) obj(rng *rand.Rand, islands int) (file []byte) {
	for _, p := range s.positions {
		file = fmt.Appendf(file, "v %.6f %.6f %.6f\n", p[0], p[1], p[2])
		for island := range islands {
			normal := [3]float64{p[0] + rng.NormFloat64(), p[1] + rng.NormFloat64(), p[2] + rng.NormFloat64()}
			if island == 1 { // on the octahedron's edges and vertices
				normal = [3]float64{float64(rng.IntN(3) - 1), float64(rng.IntN(3) - 1), float64(rng.IntN(3) - 1)}
			}
			file = fmt.Appendf(file, "vn %.4f %.4f %.4f\nvt %.4f %.4f\n", normal[0], normal[1], normal[2], p[0]+float64(island), p[1])
		}
	}
	for i, f := range s.faces {
		file = append(file, 'f')
		for _, v := range f {
			if file = fmt.Appendf(file, " %d", v+1); islands > 0 {
				file = fmt.Appendf(file, "/%d/%d", v*islands+i*7/len(s.faces)%islands+1, v*islands+i/5%islands+1)
			}
		}
		file = append(file, '\n')
	}
	return file
}

// ply writes the shape with colours, and with whole coordinates of a type.
func (s shape) ply(rng *rand.Rand, coordinate string) []byte {
	file := fmt.Appendf(nil, "ply\nformat ascii 1.0\nelement vertex %d\n", len(s.positions))
	for _, axis := range "xyz" {
		file = fmt.Appendf(file, "property %s %c\n", coordinate, axis)
	}
	file = fmt.Appendf(file, "property uchar red\nproperty uchar green\nproperty uchar blue\n"+
		"element face %d\nproperty list uchar int vertex_indices\nend_header\n", len(s.faces))
	for i, p := range s.positions {
		file = fmt.Appendf(file, "%d %d %d %d %d 255\n", int(1e5*p[0]), int(1e5*p[1]), int(1e5*p[2]), rng.IntN(256), i%256)
	}
	for _, f := range s.faces {
		file = fmt.Appendf(file, "3 %d %d %d\n", f[0], f[1], f[2])
	}
	return file
}
