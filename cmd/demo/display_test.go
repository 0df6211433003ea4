//go:build cgo && linux

package main

import (
	"bufio"
	"context"
	"encoding/binary"
	"fmt"
	"image"
	"image/color"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"
)

// A display is an X server of the test's own, with no window manager.
type display struct {
	*testing.T
	name   string
	screen string // the file of its pixels
}

func startDisplay(t *testing.T) *display {
	for _, tool := range []string{"Xvfb", "xdotool"} {
		if _, err := exec.LookPath(tool); err != nil && os.Getenv("CI") != "" {
			t.Fatal(err)
		} else if err != nil {
			t.Skip(err)
		}
	}
	folder := t.TempDir()
	server := exec.Command("Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset", "-screen", "0", "1024x768x24", "-fbdir", folder)
	number := lines(t, server)
	t.Cleanup(func() {
		check(t, server.Process.Signal(syscall.SIGTERM))
		_ = server.Wait() // its status says only that it was stopped
	})
	return &display{t, ":" + next(t, number), filepath.Join(folder, "Xvfb_screen0")}
}

// lines starts a program that ends with the test binary, and passes on its output.
func lines(t *testing.T, cmd *exec.Cmd) <-chan string {
	pipe, err := cmd.StdoutPipe()
	check(t, err)
	cmd.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGTERM}
	check(t, cmd.Start())
	out := make(chan string, 256)
	go func() {
		defer close(out)
		for scanner := bufio.NewScanner(pipe); scanner.Scan(); {
			out <- scanner.Text()
		}
	}()
	return out
}

// next returns a line, or "" at the end.
func next(t *testing.T, lines <-chan string) string {
	t.Helper()
	select {
	case line := <-lines:
		return line
	case <-time.After(testTimeout):
		t.Fatal("gave up waiting for a line of output")
		return ""
	}
}

func (d *display) xdotool(format string, args ...any) string {
	d.Helper()
	ctx, cancel := context.WithTimeout(d.Context(), testTimeout)
	defer cancel()
	cmd := exec.CommandContext(ctx, "xdotool", strings.Fields(fmt.Sprintf(format, args...))...)
	cmd.Env = append(os.Environ(), "DISPLAY="+d.name)
	out, err := cmd.CombinedOutput()
	if err != nil {
		d.Fatalf("%v: %v: %s", cmd, err, out)
	}
	return strings.TrimSpace(string(out))
}

// colourAt reads the screen's file, which is in the XWD format.
func (d *display) colourAt(p image.Point) color.Color {
	const headerBytes, rowBytes, colours = 0, 12, 19 // fields of the header
	file, err := os.ReadFile(d.screen)
	check(d, err)
	field := func(i int) int { return int(binary.BigEndian.Uint32(file[4*i:])) }
	pixel := file[field(headerBytes)+12*field(colours)+p.Y*field(rowBytes)+4*p.X:]
	return color.RGBA{pixel[2], pixel[1], pixel[0], 255}
}
