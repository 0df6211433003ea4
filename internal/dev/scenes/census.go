package scenes

import "github.com/vkpick/vkpick/scene"

// Primitives counts triangles, line segments and points.
type Primitives struct{ Triangles, Lines, Points int }

// Total returns the sum of the three.
func (p Primitives) Total() int { return p.Triangles + p.Lines + p.Points }

func (p *Primitives) add(q Primitives) {
	p.Triangles, p.Lines, p.Points = p.Triangles+q.Triangles, p.Lines+q.Lines, p.Points+q.Points
}

// A Census says how large a scene is.
type Census struct {
	// Shown counts a mesh once for each object, and Stored only once.
	Shown, Stored   Primitives
	Objects, Meshes int
}

// TakeCensus counts what a scene shows.
func TakeCensus(s *scene.Scene) (Census, error) {
	objects, err := s.AppendObjects(nil)
	c, meshes := Census{Objects: len(objects)}, map[*scene.Mesh]Primitives{}
	for i := range objects {
		mesh := objects[i].Mesh
		count, known := meshes[mesh]
		if !known {
			count = countPrimitives(mesh)
			meshes[mesh] = count
			c.Stored.add(count)
		}
		c.Shown.add(count)
	}
	c.Meshes = len(meshes)
	return c, err
}

func countPrimitives(mesh *scene.Mesh) Primitives {
	var byCorners [4]int
	for part := range mesh.Parts() {
		for _, corners := range mesh.Primitives(part) {
			byCorners[len(corners)]++
		}
	}
	return Primitives{Triangles: byCorners[3], Lines: byCorners[2], Points: byCorners[1]}
}
