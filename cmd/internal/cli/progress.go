package cli

import (
	"io"
	"os"
	"sync/atomic"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"

	"github.com/vkpick/vkpick/internal/model/text"
)

const (
	progressDelay = time.Second // quicker work shows no bar
	progressTick  = 200 * time.Millisecond
	progressSteps = 1000
)

// A Progress is a bar that shows on a terminal once work has taken a second. Its own goroutine
// draws it, so reporting costs the work nothing.
type Progress struct {
	steps         atomic.Int64
	stop, stopped chan struct{}
}

// Progress starts a bar on Stderr. Call Stop before printing anything else.
func (c *Command) Progress(label string) *Progress {
	if !IsTerminal(c.Stderr) {
		return new(Progress)
	}
	return startProgress(c.Stderr, label, progressDelay)
}

// IsTerminal reports whether w is a terminal.
func IsTerminal(w io.Writer) bool {
	file, ok := w.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

func startProgress(w io.Writer, label string, delay time.Duration) *Progress {
	p := &Progress{stop: make(chan struct{}), stopped: make(chan struct{})}
	go func() {
		defer close(p.stopped)
		if !p.sleep(delay) {
			return
		}
		bar := progressbar.NewOptions(progressSteps,
			progressbar.OptionSetWriter(w), progressbar.OptionSetDescription(text.Printable(label)),
			progressbar.OptionSetWidth(24), progressbar.OptionSetPredictTime(false), progressbar.OptionSetElapsedTime(false))
		// A bar that cannot be drawn is no reason to stop the work.
		for running := true; running; running = p.sleep(progressTick) {
			_ = bar.Set64(p.steps.Load())
		}
		_ = bar.Clear()
	}()
	return p
}

// sleep waits, and reports whether the bar is still wanted.
func (p *Progress) sleep(d time.Duration) bool {
	select {
	case <-p.stop:
		return false
	case <-time.After(d):
		return true
	}
}

// Set says how much is done. Any goroutine may call it.
func (p *Progress) Set(done, total int64) {
	if total > 0 {
		// A full bar would count as finished, and stay on the screen.
		p.steps.Store(min(done*progressSteps/total, progressSteps-1))
	}
}

// Stop takes the bar off the screen. A second call does nothing.
func (p *Progress) Stop() {
	if p.stop != nil {
		close(p.stop)
		<-p.stopped
		p.stop = nil
	}
}
