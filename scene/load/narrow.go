package load

import (
	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/scene/load/internal/draft"
)

// Narrow returns positions as a [scene.Part] holds them: in float32, from an origin that is chosen as it is for a file,
// so that survey coordinates keep their precision. It refuses a coordinate that is not finite.
func Narrow(all []mgl64.Vec3) (positions []mgl32.Vec3, origin mgl64.Vec3, err error) {
	return draft.NarrowAll(all)
}
