// Package given is what a block of the manual may use without declaring it.
package given

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"image"
	"image/color"
	"log"
	"math"
	"sync"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/interact"
	"github.com/vkpick/vkpick/pickpass"
	"github.com/vkpick/vkpick/renderer"
	"github.com/vkpick/vkpick/scene"
	"github.com/vkpick/vkpick/scene/control"
	"github.com/vkpick/vkpick/scene/displaylist"
	"github.com/vkpick/vkpick/scene/load"
	"github.com/vkpick/vkpick/scene/query"
)

var (
	ctx  context.Context
	s    *scene.Scene
	r    *renderer.Renderer
	view scene.View
	hit  renderer.Hit

	views         []scene.View
	worldToCamera mgl64.Mat4

	result    *renderer.Result
	selection interact.Selection

	x, y, x0, y0, x1, y1 float64
	corner, opposite     mgl64.Vec2
	points               []mgl64.Vec2

	node, beam       *scene.Node
	mesh, hull, mast *scene.Mesh
	gizmo            scene.Custom
	positions        []mgl32.Vec3
	indices          []uint32
	left             mgl64.Mat4
)

// The engine's own.
var (
	instance, physicalDevice, device, queue, commandBuffer uintptr

	queueFamily              uint32
	queueLock                sync.Mutex
	host                     renderer.Host
	buffer, imageView, fence uint64
	viewMatrix, projection   mgl64.Mat4
)
