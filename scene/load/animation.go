package load

import (
	"github.com/vkpick/vkpick/scene"
	"github.com/vkpick/vkpick/scene/load/internal/draft"
)

// Clip returns the first of [Model.Clips] with the given name, or nil.
func (m *Model) Clip(name string) *scene.Clip {
	for i := 0; m != nil && i < len(m.Clips); i++ {
		if clip := m.Clips[i]; clip != nil && clip.Name() == name {
			return clip
		}
	}
	return nil
}

// rig gives the nodes of a draft their skins and morph weights, and makes the model's rig.
func (m *Model) rig(d *draft.Model, nodes []*scene.Node) (err error) {
	at := func(places []int) (some []*scene.Node) {
		for _, place := range places {
			some = append(some, nodes[place])
		}
		return some
	}
	for i := range d.Nodes {
		var skin scene.Skin
		if s := d.Nodes[i].Skin; s != nil {
			skin = scene.Skin{Joints: at(s.Joints), InverseBinds: s.InverseBinds}
		}
		if err := pose(nodes[i], skin, d.Nodes[i].MorphWeights); err != nil {
			return err
		}
	}
	m.Clips = d.Clips
	if len(m.Clips) == 0 || len(nodes) == 0 {
		return nil
	}
	animated := at(d.Animated)
	if animated == nil { // the clips move nothing, and can still be played
		animated = nodes[:1]
	}
	m.Rig, err = scene.NewRig(animated...)
	return err
}

func pose(n *scene.Node, skin scene.Skin, weights []float64) (err error) {
	if skin.Joints != nil {
		err = n.SetSkin(skin)
	}
	if err == nil && weights != nil {
		err = n.SetMorphWeights(weights)
	}
	return err
}
