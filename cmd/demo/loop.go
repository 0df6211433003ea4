//go:build cgo

package main

import (
	"time"

	"github.com/vkpick/vkpick/cmd/demo/internal/window"
	"github.com/vkpick/vkpick/internal/device/gpu"
	"github.com/vkpick/vkpick/renderer"
)

const (
	// shortestFrame paces a moving scene where presenting does not wait for the screen.
	shortestFrame = time.Second / 120
	// longestStep keeps the harbour from leaping after a stall.
	longestStep = time.Second / 2
	// loadingTick is how often a progress bar is drawn.
	loadingTick = time.Second / 10
)

// A loop runs an engine in a window, and sleeps when nothing changes.
type loop struct {
	*engine
	window    *window.Window
	swapchain *window.Swapchain
	opener    *opener

	title   string
	last    time.Time // when the last frame began
	unshown bool      // the window lacks what the canvas has
}

func (l *loop) run() error {
	l.window.Listen(window.Listener{Event: l.viewer.Post, Drop: l.opener.open, Expose: func() { l.unshown = true }})
	l.retitle()
	l.window.Show()
	l.last = time.Now()
	for !l.viewer.Quit && !l.window.Closed() {
		if l.window.Minimised() {
			l.window.Wait(gpu.Forever)
			continue
		}
		if err := l.turn(); err != nil {
			return err
		}
		l.window.Wait(l.waitTime())
	}
	return nil
}

// waitTime is how long the next frame can wait for an event.
func (l *loop) waitTime() time.Duration {
	switch {
	case l.viewer.Quit || l.window.Closed() || l.viewer.HasQuestions() && !l.viewer.Moving() || l.stale() || l.unshown:
		return 0
	case l.viewer.Moving():
		return shortestFrame - time.Since(l.last)
	case l.opener.busy():
		return loadingTick
	}
	return gpu.Forever
}

func (l *loop) turn() (err error) {
	// The last frame's canvas may be replaced in this one.
	if err := l.swapchain.Wait(); err != nil {
		return err
	}
	l.opener.poll()
	l.retitle()
	if err := l.frame(l.record, func() { l.window.Wait(0) }); err != nil || !l.unshown {
		return err
	}
	shown, err := l.swapchain.Present(l.painter.Canvas())
	l.unshown = !shown
	return err
}

// record moves time on only after the picks, so that they find what the user was looking at.
func (l *loop) record(r *gpu.Recorder, frame *renderer.Frame) error {
	step := min(time.Since(l.last), longestStep)
	l.last = time.Now()
	if l.viewer.Moving() {
		if err := l.viewer.SetTime(l.viewer.Time + step.Seconds()); err != nil {
			return err
		}
	}
	if !l.stale() && !l.opener.busy() {
		return nil
	}
	l.unshown = true
	return l.paint(r, frame)
}

func (l *loop) retitle() {
	if title := l.viewer.Model.Name + " - vkpick"; title != l.title {
		l.title = title
		l.window.SetTitle(title)
	}
}
