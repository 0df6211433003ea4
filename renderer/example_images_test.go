package renderer_test

import (
	"fmt"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/renderer"
	"github.com/vkpick/vkpick/scene"
)

func ExampleRenderer_Render() {
	r, _, door := openHouse()
	defer func() { exitOn(r.Close()) }()
	const width, height = 640, 480
	camera := scene.Pinhole{
		Fx: 525, Fy: 525, Cx: 319.5, Cy: 239.5,
		WorldToCamera: mgl64.Mat4FromRows( // at z = 10, looking down z
			mgl64.Vec4{1, 0, 0, 0}, mgl64.Vec4{0, -1, 0, 0}, mgl64.Vec4{0, 0, -1, 10}, mgl64.Vec4{0, 0, 0, 1}),
	}
	view, err := camera.View(scene.Viewport{Width: width, Height: height})
	exitOn(err)

	const n = width * height
	images := renderer.Images{Objects: make([]int32, n), Indices: make([]int32, n), Depths: make([]float32, n)}
	exitOn(r.Render(view, renderer.ImageOptions{}, images))

	const pixel = 200*width + 300
	path, err := door.Scene().Numbered(int(images.Objects[pixel]))
	exitOn(err)
	fmt.Println(path, images.Indices[pixel], images.Depths[pixel])
	fmt.Println(images.Objects[0], images.Depths[0])
	// Output:
	// /wall/door 1 9
	// -1 +Inf
}
