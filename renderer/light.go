package renderer

import (
	"cmp"
	"fmt"

	"github.com/vkpick/vkpick/scene"
)

// LightQuery returns the view and the query that ask what a spot light falls on: a visible
// selection of its lobe, from where it is now. Translucent parts let the light through, and are
// not found. Side is how many pixels sample the lobe each way, 256 if zero.
//
// Set more of the query's fields if need be, and run it like any other.
func LightQuery(light scene.Path, side int) (scene.View, Query, error) {
	side = cmp.Or(side, 256)
	l, err := light.Light()
	if err != nil {
		return scene.View{}, Query{}, err
	}
	v, err := l.View(side)
	if err != nil {
		return scene.View{}, Query{}, fmt.Errorf("%s: %w", light, err)
	}
	half := float64(side) / 2
	q := Circle(half, half, half)
	q.SkipTranslucent, q.MaxDistance = true, l.Reach
	return v, q, nil
}
