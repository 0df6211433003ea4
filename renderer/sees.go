package renderer

import (
	"cmp"
	"fmt"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/internal/host/world"
	"github.com/vkpick/vkpick/internal/model/pick"
	"github.com/vkpick/vkpick/internal/model/stage"
	"github.com/vkpick/vkpick/scene"
)

// Sees sets seen[i] to whether the world's View sees points[i]: whether it is in view, and no face, ball or splat that
// is there under the filter hides it. The points may be any number, and need not be the scene's.
//
// A face does not hide what lies on it, nor a ball or a splat what lies within it. Nothing hides a point that is less
// than tolerance behind it along the line of sight. A point with a NaN is not seen. If the error is [ErrUnseen], the
// answers hold for all else in the scene.
func (w World) Sees(points []mgl64.Vec3, tolerance float64, filter Filter, seen []bool) error {
	if len(seen) != len(points) {
		return fmt.Errorf("%w: there are %d points, and room for %d answers", ErrInvalidQuery, len(points), len(seen))
	}
	if !(tolerance >= 0) {
		return fmt.Errorf("%w: the tolerance must be 0 or more, not %g", ErrInvalidQuery, tolerance)
	}
	q := Rays(nil, nil)
	q.Filter = filter
	q.Target = scene.TargetDrawn
	lens := stage.View(w.View).Lens()
	if err := cmp.Or(w.check(&q), pick.CheckLens(lens)); err != nil {
		return err
	}

	st := stage.Of(w.Scene)
	if err := st.Read(); err != nil {
		return err
	}
	defer st.Done()
	var asked world.Query
	asked.Set(&q, st, lens)
	return unseenError(world.Sees(st, &asked, points, tolerance, seen))
}
