//go:build cgo && linux

package main

import (
	"path/filepath"
	"testing"

	"github.com/vkpick/vkpick/internal/dev/gputest"
)

func TestAnEngineInCLendsItsDeviceAndItsFrames(t *testing.T) {
	engine, err := filepath.Abs("../examples/engine")
	if err != nil {
		t.Fatal(err)
	}
	binary := program(t, c99, "testdata/frames.c", engine+"/engine.c", engine+"/device.c", "-I"+engine, "-lvulkan")
	gputest.RunProgram(t, binary, engine+"/flags.comp.spv", engine+"/flags.vert.spv", engine+"/flags.frag.spv")
}
