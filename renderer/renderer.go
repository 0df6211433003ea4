package renderer

import (
	"errors"

	"github.com/vkpick/vkpick/internal/device/gpu"
	"github.com/vkpick/vkpick/internal/model/stage"
	"github.com/vkpick/vkpick/internal/pipeline/runner"
	"github.com/vkpick/vkpick/pickpass"
	"github.com/vkpick/vkpick/scene"
)

// Host is the device that an engine lends.
type Host = pickpass.Host

// Options configures [New]. The zero value opens the best device.
type Options struct {
	// Device chooses among [Devices], by a part of the name or by index. It defaults to
	// $VKPICK_DEVICE, and then to the first GPU that works, in the loader's order, before any software driver.
	Device string
	// Validate, if set, turns on Vulkan's validation layer, and receives its messages on any goroutine.
	Validate func(message string)
	// Host, if set, is the engine's device, and Device and Validate must not be set. The renderer
	// never idles or destroys it, and submits to it only during the calls that ask a query, and Prepare.
	Host *Host
	// Timestamps times each pass on the device, for [Stats].
	Timestamps bool
	// MaxDeviceMemory bounds [Renderer.DeviceMemory], in bytes. It must be at least 4 MiB. Zero takes three
	// quarters of what the driver says is free, or else of the heap, and asks again when that runs out. Geometry
	// is evicted to stay within it, and a query that needs more at once works in parts.
	MaxDeviceMemory int64
	// PipelineCache is what [Renderer.PipelineCache] returned in an earlier run. One that is damaged, or of
	// another device or driver, is ignored.
	PipelineCache []byte
}

// A Device describes a Vulkan device.
type Device struct {
	Name, Driver string
	Type         string // "discrete GPU", "CPU" and so on
	Software     bool
	// SubPixelBits is the precision of rasterising. Only [Renderer.Device] sets it.
	SubPixelBits int
}

func describe(info gpu.Info) Device {
	return Device{Name: info.Name, Driver: info.Driver, Type: info.Type.String(), Software: info.Type == gpu.CPU}
}

// Devices lists the machine's devices.
func Devices() ([]Device, error) {
	infos, err := gpu.List()
	devices := make([]Device, len(infos))
	for i, info := range infos {
		devices[i] = describe(info)
	}
	return devices, err
}

// A Renderer picks in one scene. Close it when done.
type Renderer struct {
	scene  *scene.Scene
	stage  *stage.Stage
	gpu    *gpu.Device
	runner *runner.Runner
	hover  hoverCache
	// warming says that the renderer is there to compile pipelines, so the host must settle nothing.
	warming bool
}

// New makes a renderer for a scene. It compiles the passes of a click that needs the device, and leaves geometry
// to be indexed and uploaded as queries reach it, or by [Renderer.Prepare].
func New(s *scene.Scene, opts Options) (*Renderer, error) {
	if s == nil || s.Root() == nil {
		return nil, errors.New("the scene is nil, or was not made by scene.New")
	}
	dev, err := opts.open()
	if err != nil {
		return nil, err
	}
	return newOn(s, dev, opts.forRunner())
}

func (o *Options) open() (*gpu.Device, error) {
	switch {
	case o.Host == nil:
		return gpu.Open(gpu.Options{Device: o.Device, Validate: o.Validate})
	case o.Device != "" || o.Validate != nil:
		return nil, errors.New("the engine has chosen the device of Options.Host: leave Device and Validate unset")
	}
	return gpu.Adopt(gpu.Host(*o.Host))
}

func (o *Options) forRunner() runner.Options {
	return runner.Options{Budget: o.MaxDeviceMemory, PipelineCache: o.PipelineCache, Timestamps: o.Timestamps}
}

func newOn(s *scene.Scene, dev *gpu.Device, opts runner.Options) (*Renderer, error) {
	run, err := runner.New(stage.Of(s), dev, opts)
	if err != nil {
		return nil, err
	}
	return wrap(s, dev, run), nil
}

func wrap(s *scene.Scene, dev *gpu.Device, run *runner.Runner) *Renderer {
	st := stage.Of(s)
	return &Renderer{scene: s, stage: st, gpu: dev, runner: run, hover: hoverCache{stage: st}}
}

// Device describes the device in use.
func (r *Renderer) Device() Device {
	d := describe(r.gpu.Info)
	d.SubPixelBits = r.gpu.Limits.SubPixelBits
	return d
}

// DeviceMemory returns the bytes of Vulkan memory that the renderer holds. That of removed
// meshes is given back by the next query.
func (r *Renderer) DeviceMemory() int64 { return int64(r.gpu.Allocated()) }

// Close waits for what the renderer submitted, ends pending queries with [ErrClosed], and frees
// everything. Command buffers given to [Renderer.Frame] must have finished, or never be submitted.
// A second Close does nothing, nor does that of a nil renderer.
func (r *Renderer) Close() error {
	if r != nil {
		r.runner.Close()
		r.hover.clear()
	}
	return nil
}
