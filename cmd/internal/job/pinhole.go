package job

import (
	"errors"
	"flag"
	"fmt"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/scene"
)

// pinholeKeys are the keys of a calibrated camera.
var pinholeKeys = []string{"intrinsics", "world_to_camera"}

func isPinholeKey(m member) bool { return slices.Contains(pinholeKeys, m.key) }

// setPinhole reads a camera that has one of pinholeKeys.
func (j *Job) setPinhole(members []member) error {
	j.Pinhole = new(scene.Pinhole)
	for _, m := range members {
		var err error
		switch m.key {
		case "intrinsics":
			err = setIntrinsics(j.Pinhole, m.value)
		case "world_to_camera":
			err = setPose(j.Pinhole, m.value)
		default:
			err = errors.New(`does not go with "intrinsics" and "world_to_camera", which are all of a pinhole camera`)
		}
		if err != nil {
			return named(m.key, err)
		}
	}
	return require(members, pinholeKeys...)
}

func setIntrinsics(c *scene.Pinhole, in input) error {
	var n [4]float64
	if err := in.numbers("fx,fy,cx,cy", n[:]); err != nil {
		return err
	}
	if n[0] <= 0 || n[1] <= 0 {
		return in.want("fx,fy,cx,cy with positive focal lengths")
	}
	c.Fx, c.Fy, c.Cx, c.Cy = n[0], n[1], n[2], n[3]
	return nil
}

func setPose(c *scene.Pinhole, in input) error {
	const what = "12 or 16 numbers, row by row"
	count, items, err := in.list(what, 1)
	if err != nil || count != 12 && count != 16 {
		return in.want(what)
	}
	rows := mgl64.Ident4()
	for i, item := range items {
		rows[i], err = item.number()
		if err != nil {
			return fmt.Errorf("number %d %w", i+1, err)
		}
	}
	c.WorldToCamera = rows.Transpose()
	return nil
}

// PinholeFlags adds -intrinsics and -world-to-camera, which set a camera.
func PinholeFlags(flags *flag.FlagSet, c *scene.Pinhole) {
	flags.Func("intrinsics", "make the camera a pinhole with `fx,fy,cx,cy` in pixels, as OpenCV has them",
		func(text string) error { return setIntrinsics(c, argument(text)) })
	flags.Func("world-to-camera", "with -intrinsics, the camera's extrinsic `matrix`: 12 or 16 numbers, row by row",
		func(text string) error { return setPose(c, argument(text)) })
}
