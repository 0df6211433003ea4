package draft

import (
	"image"
	"math"
	"sync"

	"github.com/vkpick/vkpick/scene"
)

var (
	// HolesEverywhere returns a cutout that keeps nothing.
	HolesEverywhere = sync.OnceValue(func() *scene.Cutout { return alphaRow(0) })
	// HolesBelowHalf returns one that keeps where u is at least a half.
	HolesBelowHalf = sync.OnceValue(func() *scene.Cutout { return alphaRow(0, math.MaxUint8) })
)

// alphaRow returns a cutout of one clamped row.
func alphaRow(alphas ...uint8) *scene.Cutout {
	row := &image.Alpha{Pix: alphas, Stride: len(alphas), Rect: image.Rect(0, 0, len(alphas), 1)}
	c, _ := scene.NewCutout(row, 0.5, scene.WrapClamp, scene.WrapClamp) // fails only if the row is empty
	return c
}
