package runner_test

import (
	"context"
	"errors"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/internal/dev/gputest"
	"github.com/vkpick/vkpick/internal/dev/steptest"
	"github.com/vkpick/vkpick/internal/device/gpu"
	"github.com/vkpick/vkpick/internal/device/script"
	"github.com/vkpick/vkpick/internal/model/pick"
	"github.com/vkpick/vkpick/internal/model/stage"
	"github.com/vkpick/vkpick/internal/pipeline/plan"
	"github.com/vkpick/vkpick/internal/pipeline/runner"
	"github.com/vkpick/vkpick/scene"
)

func TestMain(m *testing.M) { steptest.Main(m) }

// A rig is a runner on a scene of one square, which covers 8 by 8 pixels.
type rig struct {
	*runner.Runner
	t   *testing.T
	gpu *gpu.Device
}

const squarePixels = 64

func newRig(t *testing.T) rig {
	t.Helper()
	device, pipelines := steptest.Device(t, gputest.Discrete)
	g, s := rig{t: t, gpu: device}, scene.New()
	mesh, err := scene.NewMesh(steptest.Sheet(1, 8, 16, 10))
	g.is(err, nil)
	_, err = s.Add(scene.Spec{Mesh: mesh})
	g.is(err, nil)
	g.Runner, err = runner.New(stage.Of(s), device, runner.Options{Pipelines: pipelines})
	g.is(err, nil)
	t.Cleanup(g.Close)
	return g
}

func (g rig) is(got, want error) {
	g.t.Helper()
	if !errors.Is(got, want) {
		g.t.Fatalf("the error is %v, want %v", got, want)
	}
}

// wholeView asks for a rectangle over all of the view.
func (g rig) wholeView(q *plan.Request) {
	region := pick.Region{Shape: pick.Rect, Opposite: mgl64.Vec3{steptest.Side, steptest.Side}}
	q.Start(&pick.Query{Region: region}, steptest.Aperture(g.t).Lens, g.Precision())
}

func (g rig) checkAnswer(j *runner.Job) {
	if spans := j.Answer.Spans; len(spans) != 1 || spans[0].Pixels != squarePixels {
		g.t.Errorf("the answer is %+v, want the square's %d pixels", spans, squarePixels)
	}
}

// start starts a query, in a frame unless that is nil. The counter says how often it has been answered.
func (g rig) start(frame *runner.Frame) (task *runner.Task, answers *int) {
	g.t.Helper()
	task, answers = g.NewTask(frame), new(int)
	task.Answered = func(j *runner.Job) {
		g.checkAnswer(j)
		*answers++
	}
	g.is(task.Start(g.t.Context(), g.wholeView), nil)
	return task, answers
}

// An engineFrame is a frame with one query, in a command buffer of its own.
type engineFrame struct {
	*runner.Frame
	task     *runner.Task
	commands *gpu.Commands
}

func (g rig) newCommands() *gpu.Commands {
	commands, err := g.gpu.NewCommands()
	g.is(err, nil)
	g.t.Cleanup(commands.Destroy)
	return commands
}

// record starts a frame. Any number serves as its fence, which the runner must never give to Vulkan.
func (g rig) record(commands *gpu.Commands, fence uint64) engineFrame {
	g.t.Helper()
	recorder, err := commands.Begin()
	g.is(err, nil)
	frame := g.NewFrame(uintptr(recorder.Cmd), fence)
	task, _ := g.start(frame)
	return engineFrame{frame, task, commands}
}

func (g rig) run(f engineFrame) {
	g.t.Helper()
	g.is(f.commands.Submit(), nil)
	_, err := f.commands.Wait(gpu.Forever)
	g.is(err, nil)
}

// runFenced records a frame, runs it and collects its query.
func (g rig) runFenced(commands *gpu.Commands, fence uint64) engineFrame {
	g.t.Helper()
	f := g.record(commands, fence)
	g.is(f.task.Poll(), runner.ErrPending)
	g.run(f)
	g.is(f.task.Poll(), nil)
	return f
}

func (f engineFrame) over() bool { return f.Err() != nil }

func TestLaterQueriesUploadNothingAndTakeNoMoreMemory(t *testing.T) {
	g := newRig(t)
	var uploaded []int
	var held []uint64
	for range 4 {
		g.is(g.Run(g.wholeView, func(j *runner.Job) {
			g.checkAnswer(j)
			uploaded = append(uploaded, j.Delivery.Bytes)
		}), nil)
		held = append(held, g.gpu.Allocated())
	}
	if uploaded[0] == 0 || uploaded[1] != 0 || held[3] != held[1] {
		t.Errorf("the queries uploaded %v bytes, and left %v held", uploaded, held)
	}
}

func TestATaskIsAnsweredOnceAndNotAfterItIsCancelled(t *testing.T) {
	g := newRig(t)
	cancelled, unwanted := g.start(nil)
	cancelled.End(runner.ErrCancelled)
	task, answers := g.start(nil)
	g.is(task.Wait(t.Context()), nil)
	task.End(runner.ErrCancelled)
	g.is(task.Poll(), nil)
	g.is(cancelled.Wait(t.Context()), runner.ErrCancelled)
	if *answers != 1 || *unwanted != 0 {
		t.Errorf("the task was answered %d times, and the cancelled one %d", *answers, *unwanted)
	}
}

func TestAContextEndsTheWaitAndCloseEndsTheTask(t *testing.T) {
	g := newRig(t)
	f := g.record(g.newCommands(), 0)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	g.is(f.task.Wait(ctx), context.Canceled)
	g.is(f.task.Poll(), runner.ErrPending)
	g.Close()
	g.is(f.task.Poll(), runner.ErrClosed)
	g.is(g.Run(g.wholeView, g.checkAnswer), runner.ErrClosed)
}

func TestAFrameWithoutAFenceEndsAsItIsTold(t *testing.T) {
	g := newRig(t)
	abandoned := g.record(g.newCommands(), 0)
	abandoned.Abandon()
	g.is(abandoned.task.Poll(), runner.ErrCancelled)

	early := g.record(g.newCommands(), 0)
	early.Done()
	g.is(early.task.Poll(), runner.ErrFrameRunning)

	f := g.record(g.newCommands(), 0) // which must upload what those two did not
	g.run(f)
	g.is(f.task.Poll(), runner.ErrPending)
	f.Done()
	g.is(f.task.Poll(), nil)
}

func TestAFencedFrameEndsOnlyWhenLaterWorkProvesThatItHasFinished(t *testing.T) {
	const fence = 1
	for name, prove := range map[string]func(rig, engineFrame){
		"its command buffer is recorded again": func(g rig, f engineFrame) { g.record(f.commands, 3) },
		"its fence has served another frame":   func(g rig, _ engineFrame) { g.runFenced(g.newCommands(), fence) },
		"a submission of our own has ended":    func(g rig, _ engineFrame) { g.is(g.Run(g.wholeView, g.checkAnswer), nil) },
		"eight frames have run since": func(g rig, f engineFrame) {
			for i := range uint64(7) {
				if f.over() {
					g.t.Errorf("it has ended after %d", i+1)
				}
				g.runFenced(g.newCommands(), 10+i)
			}
		},
	} {
		t.Run(name, func(t *testing.T) {
			g := newRig(t)
			f := g.runFenced(g.newCommands(), fence)
			g.runFenced(g.newCommands(), 2)
			if f.over() {
				t.Fatal("another frame in flight has ended it")
			}
			prove(g, f)
			if !f.over() {
				t.Error("it has not ended")
			}
		})
	}
}

func TestFetchWaitsForNothingAndMayBeCalledAgain(t *testing.T) {
	g := newRig(t)
	f := g.record(g.newCommands(), 0)
	g.is(f.task.Fetch(), script.ErrUnfinished)
	g.run(f)
	g.is(f.task.Fetch(), nil)
	if !f.over() {
		t.Error("its frame has not ended")
	}
	dropped := g.record(g.newCommands(), 0)
	dropped.task.Drop()
	g.is(dropped.task.Fetch(), runner.ErrCancelled)
}

func TestWaitReturnsWhenItsContextEndsThoughTheAnswerIsBeingRead(t *testing.T) {
	g := newRig(t)
	ctx, cancel := context.WithCancel(t.Context())
	task, returned := g.NewTask(nil), make(chan struct{})
	task.Answered = func(j *runner.Job) {
		cancel()
		<-returned
		g.checkAnswer(j)
	}
	g.is(task.Start(t.Context(), g.wholeView), nil)
	err := task.Wait(ctx)
	close(returned)
	g.is(err, context.Canceled)
	g.is(task.Wait(t.Context()), nil)
}
