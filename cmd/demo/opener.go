package main

import (
	"context"
	"fmt"
	"path/filepath"
	"sync"
	"sync/atomic"

	"github.com/vkpick/vkpick/cmd/demo/internal/viewer"
	"github.com/vkpick/vkpick/cmd/internal/cli"
	"github.com/vkpick/vkpick/scene/load"
)

// readShare is how much of the progress bar reading a file takes, in hundredths. Preparing takes the rest.
const readShare = 70

// An opener loads dropped files while the engine goes on drawing.
type opener struct {
	engine *engine
	loader *cli.Loader
	notef  func(format string, args ...any)

	done     chan opened // nil unless a file is loading
	progress atomic.Int64
	cancel   context.CancelFunc

	// Reading cannot be stopped, so close abandons it. This keeps it off the device from then on.
	onDevice sync.Mutex
}

type opened struct {
	content  *content
	warnings []string
	err      error
}

func (o *opener) busy() bool { return o.done != nil }

func (o *opener) open(path string) {
	e := o.engine
	if o.busy() {
		e.viewer.Fail(fmt.Errorf("%s is still loading: drop %s again after it", e.overlay.Loading, filepath.Base(path)))
		return
	}
	o.done = make(chan opened, 1)
	e.overlay.Loading = filepath.Base(path)
	e.overlay.Loaded = 0
	o.progress.Store(0)
	ctx, cancel := context.WithCancel(context.Background())
	o.cancel = cancel
	go o.load(ctx, path, o.done)
}

func (o *opener) load(ctx context.Context, path string, done chan<- opened) {
	options := o.loader.Options
	options.Progress = func(read, total int64) { o.progress.Store(readShare * read / max(total, 1)) }
	file, err := load.File(path, options)
	var model *viewer.Model
	if err == nil {
		model, err = viewer.FileModel(path, file)
	}
	o.onDevice.Lock()
	defer o.onDevice.Unlock()
	if err != nil || ctx.Err() != nil {
		done <- opened{err: err}
		return
	}
	prepared := func(done, total int64) { o.progress.Store(readShare + (100-readShare)*done/total) }
	c, err := o.engine.newContent(ctx, model, prepared)
	done <- opened{c, file.Warnings, err}
}

// poll shows the progress, the new model or the error. Call it between frames.
func (o *opener) poll() {
	e := o.engine
	select {
	case result := <-o.done:
		o.done = nil
		e.overlay.Loading = ""
		o.loader.Warn(result.warnings)
		if result.err == nil {
			result.err = e.show(result.content)
		}
		if result.err != nil {
			o.notef("%v", result.err)
			e.viewer.Fail(result.err)
		}
	default:
		e.overlay.Loaded = float64(o.progress.Load()) / 100
	}
}

func (o *opener) close() {
	if o.cancel != nil {
		o.cancel()
	}
	o.onDevice.Lock()
	defer o.onDevice.Unlock()
	select {
	case result := <-o.done:
		result.content.close()
	default:
	}
}
