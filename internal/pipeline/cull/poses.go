package cull

import (
	"github.com/vkpick/vkpick/internal/model/geom"
	"github.com/vkpick/vkpick/internal/model/parallel"
	"github.com/vkpick/vkpick/internal/model/stage"
)

// notePose notes that the walk is about to visit a placement, whose mesh may be in a pose that is not yet deformed.
func (c *Culler) notePose(p *stage.Placement) {
	pose, skipped := p.Mesh.Pose(), p.Unpickable && c.through()
	if pose != nil && !pose.IsDeformed() && !skipped {
		c.undeformed = append(c.undeformed, p.Mesh)
	}
}

// deformPoses deforms the noted meshes and refits their hierarchies, on all cores. The walk would do so one at a time.
func (c *Culler) deformPoses() {
	if len(c.undeformed) > 1 {
		parallel.Ranges(len(c.undeformed), 1, func(i, _ int) {
			if !c.search.Stop.Stopped() {
				refit(c.undeformed[i].Deformed())
			}
		})
	}
	clear(c.undeformed)
	c.undeformed = c.undeformed[:0]
}

func refit(m *geom.Mesh) {
	if m.PartIndex() != nil { // the walk may reach few of its parts
		return
	}
	for _, part := range m.Parts() {
		part.Drawn.Clusters()
	}
}
