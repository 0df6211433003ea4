package pickpass

import (
	"cmp"
	"context"
	"image"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/internal/model/pick"
	"github.com/vkpick/vkpick/internal/model/spatial"
	"github.com/vkpick/vkpick/internal/pipeline/plan"
	"github.com/vkpick/vkpick/internal/pipeline/runner"
	"github.com/vkpick/vkpick/scene"
	"github.com/vkpick/vkpick/vk"
)

// A Reducer records reductions on one device. Close it when done.
type Reducer struct{ runner *runner.Runner }

// New makes a reducer on the engine's device.
func New(host Host) (*Reducer, error) {
	r, err := host.newRunner(scene.New(), runner.Options{NoClicks: true})
	if err != nil {
		return nil, err
	}
	return &Reducer{r}, nil
}

// Close frees everything. Command buffers that hold reductions must have finished, or never be
// submitted. A second Close does nothing, nor does that of a nil reducer.
func (r *Reducer) Close() error {
	if r != nil {
		r.runner.Close()
	}
	return nil
}

// At records a search for the ID nearest a pixel, within a radius in pixels. Among equally near
// pixels the highest ID wins. A pixel outside the image finds nothing.
//
// The VkCommandBuffer must be recording, outside a render pass, after the commands that draw the
// image. Its compute pipeline, descriptor sets and push constants are left changed, unless the
// call fails. The reduction waits for earlier writes; a later write to the image must wait for the
// compute stage.
func (r *Reducer) At(commandBuffer uintptr, img Image, at image.Point, radius float64) (*Reduction, error) {
	if err := checkRadius(radius); err != nil {
		return nil, err
	}
	return r.record(commandBuffer, img, func(q *plan.Request) {
		q.Form = plan.ImageSpot
		q.Points = append(q.Points, at)
		q.Radius = min(radius, float64(img.Width+img.Height))
	})
}

// Rect records a count of the pixels of each ID in a rectangle, whose corners may be in any order.
// The command buffer is as for [Reducer.At].
func (r *Reducer) Rect(commandBuffer uintptr, img Image, rect image.Rectangle) (*Reduction, error) {
	area := spatial.RectOf(rect.Canon())
	return r.record(commandBuffer, img, func(q *plan.Request) {
		q.Form = plan.ImageArea
		q.Region.SetRect(spatial.Point{X: area.X0, Y: area.Y0}, spatial.Point{X: area.X1, Y: area.Y1}, q.Lens.Viewport())
	})
}

// Lasso is [Reducer.Rect] for the pixels whose centres are inside a closed outline, by the
// even-odd rule.
func (r *Reducer) Lasso(commandBuffer uintptr, img Image, outline []mgl64.Vec2) (*Reduction, error) {
	points, err := pointsOf(outline, "outline")
	if err != nil {
		return nil, err
	}
	return r.record(commandBuffer, img, func(q *plan.Request) {
		q.Form = plan.ImageArea
		q.Region.SetLasso(points, q.Lens.Viewport())
	})
}

// Stroke is [Reducer.Rect] for the pixels whose centres are within a radius of an open polyline.
func (r *Reducer) Stroke(commandBuffer uintptr, img Image, line []mgl64.Vec2, radius float64) (*Reduction, error) {
	points, err := pointsOf(line, "line")
	if err := cmp.Or(err, checkRadius(radius)); err != nil {
		return nil, err
	}
	return r.record(commandBuffer, img, func(q *plan.Request) {
		q.Form = plan.ImageArea
		q.Region.SetStroke(points, radius, q.Lens.Viewport())
	})
}

// Bitmap is [Reducer.Rect] for the pixels of a mask that are neither black nor wholly transparent. The mask must be as
// large as the image.
func (r *Reducer) Bitmap(commandBuffer uintptr, img Image, mask image.Image) (*Reduction, error) {
	asked := pick.Query{Region: pick.Region{Shape: pick.Bitmap, Image: mask}}
	if err := pick.Check(&asked, pick.InView); err != nil {
		return nil, err
	}
	if err := pick.CheckSize(&asked.Region, img.Width, img.Height); err != nil {
		return nil, err
	}
	return r.record(commandBuffer, img, func(q *plan.Request) {
		q.Form = plan.ImageArea
		q.Region.SetBitmap(mask)
	})
}

func checkRadius(radius float64) error {
	if radius < 0 || !spatial.Usable(radius) {
		return invalidf("the radius is %g, and must be finite and not negative", radius)
	}
	return nil
}

func pointsOf(given []mgl64.Vec2, noun string) ([]spatial.Point, error) {
	points := make([]spatial.Point, len(given))
	for i, p := range given {
		points[i] = spatial.Point{X: p[0], Y: p[1]}
		if !spatial.Usable(p[:]...) {
			return nil, invalidf("the %s's point %d is %v, and must be finite", noun, i, p)
		}
	}
	return points, nil
}

// record writes a reduction into a frame of its own. setRegion finishes its request.
func (r *Reducer) record(commandBuffer uintptr, img Image, setRegion runner.Ask) (*Reduction, error) {
	if err := img.check(); err != nil {
		return nil, err
	}
	source := plan.EngineImage{
		View: vk.ImageView(img.View), Layout: vk.ImageLayout(img.Layout), Size: image.Pt(img.Width, img.Height),
	}
	d := &Reduction{task: r.runner.NewTask(r.runner.NewFrame(commandBuffer, 0))}
	d.task.Answered = d.keep
	err := d.task.Start(context.Background(), func(q *plan.Request) {
		q.StartOn(source)
		setRegion(q)
	})
	if err != nil {
		return nil, err
	}
	return d, nil
}
