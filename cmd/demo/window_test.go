//go:build cgo && linux

package main

import (
	"fmt"
	"image"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/cmd/demo/internal/viewer"
	"github.com/vkpick/vkpick/scene"
)

// A running is the demo in a window at the top left of a display.
type running struct {
	*display
	cmd    *exec.Cmd
	out    <-chan string
	errors strings.Builder
	window string
}

func demoProcess(t *testing.T, display string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(t.Context(), os.Args[0], validated(args...)...)
	// Mesa complains without a runtime folder.
	cmd.Env = append(os.Environ(), asDemo+"=1", "DISPLAY="+display, "XDG_RUNTIME_DIR="+t.TempDir())
	return cmd
}

func openWindow(t *testing.T, args ...string) *running {
	r := &running{display: startDisplay(t)}
	r.cmd = demoProcess(t, r.name, args...)
	r.cmd.Stderr = &r.errors
	r.out = lines(t, r.cmd)
	t.Cleanup(func() {
		if r.cmd.ProcessState == nil {
			t.Logf("the demo ended with %v, and said:\n%s", r.cmd.Wait(), &r.errors)
		}
	})
	r.window = r.xdotool("search --sync --onlyvisible --name vkpick")
	r.xdotool("windowmove %[1]s 0 0 windowfocus --sync %[1]s", r.window)
	return r
}

func (r *running) click(at image.Point) { r.xdotool("mousemove %d %d click 1", at.X, at.Y) }

func (r *running) drag(from, to image.Point) {
	r.xdotool("mousemove %d %d mousedown 1 mousemove %d %d mouseup 1", from.X, from.Y, to.X, to.Y)
}

// prints waits for some lines, in any order.
func (r *running) prints(want ...string) {
	r.Helper()
	var got []string
	for range want {
		got = append(got, next(r.T, r.out))
	}
	if slices.Sort(got); !slices.Equal(got, slices.Sorted(slices.Values(want))) {
		r.Fatalf("the demo printed %q, want %q", got, want)
	}
}

func (r *running) showsSelected(at image.Point) {
	r.Helper()
	waitFor(r.T, fmt.Sprint("the selection's colour at ", at), func() bool { return warmth(r.colourAt(at)) > 25 })
}

// idles waits until the demo has used no processor time for a quarter of a second.
func (r *running) idles() {
	ticks, since := "", time.Now()
	waitFor(r.T, "the demo to idle", func() bool {
		const userTime, systemTime = 11, 12 // fields after the program's name
		stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", r.cmd.Process.Pid))
		check(r, err)
		fields := strings.Fields(string(stat[strings.LastIndex(string(stat), ")")+1:]))
		if now := fields[userTime] + " " + fields[systemTime]; now != ticks {
			ticks, since = now, time.Now()
		}
		return time.Since(since) > time.Second/4
	})
}

func (r *running) quits() {
	r.Helper()
	r.xdotool("key Escape")
	r.prints("")
	if err := r.cmd.Wait(); err != nil || r.errors.Len() > 0 {
		r.Errorf("the demo ended with %v, and said:\n%s", err, &r.errors)
	}
}

func TestWindowClicksDragsResizesAndQuits(t *testing.T) {
	r, l := openWindow(t, cards, "-size", "400x300", "-do", "h"), locate(t, loadCards(t), 400, 300)
	r.click(l.pixel(left))
	r.prints("/left")
	r.showsSelected(l.pixel(left))
	r.click(l.pixel(left))
	r.prints("/behind")

	r.xdotool("keydown shift")
	r.click(l.pixel(right))
	r.xdotool("keyup shift keydown ctrl click 1 keyup ctrl")
	r.prints("/right")
	r.prints("removed /right")

	// The rectangle holds the left card, and half of the right one.
	from, to := image.Pt(2, 2), image.Pt(l.pixel(right).X, 297)
	r.drag(from, to)
	r.prints("/left")
	r.xdotool("key t")
	r.drag(to, from)
	r.prints("/left", "/right", "/behind")

	r.xdotool("key t b bracketright")
	r.drag(l.pixel(left), l.pixel(right))
	r.prints("/left", "/right")
	r.xdotool("key b m")
	r.click(l.pixel(left.Add(mgl64.Vec3{0.95, 0.95, 0})))
	r.click(l.pixel(right.Add(mgl64.Vec3{-0.95, 0.95, 0})))
	r.prints("distance 2 (x 2, y 0, z 0)")
	r.xdotool("key m")

	r.xdotool("windowsize --sync %s 800 500", r.window)
	l.Post(viewer.Resize(scene.Viewport{Width: 800, Height: 500}))
	l.Questions()
	r.click(l.pixel(right))
	r.prints("/right")
	r.showsSelected(l.pixel(right))

	r.idles()
	r.xdotool("windowunmap --sync %[1]s windowmap --sync %[1]s windowfocus --sync %[1]s", r.window)
	r.showsSelected(l.pixel(right))
	r.quits()
}

func TestWindowPicksInTheMovingHarbourAtDoubleScale(t *testing.T) {
	harbour, err := viewer.Harbour()
	check(t, err)
	r, l := openWindow(t, "-size", "480x270", "-scale", "2"), locate(t, harbour, 480, 270)
	r.click(l.pixel(mgl64.Vec3{-27, 12, 2}))
	r.prints("/harbour/lighthouse/tower")
	r.xdotool("key u")
	r.prints("/harbour/lighthouse")
	r.xdotool("key p")
	r.idles()
	r.quits()
}

func TestWithoutADisplay(t *testing.T) {
	cmd := demoProcess(t, "")
	out, _ := cmd.CombinedOutput()
	if want := "demo: there is no display: -screenshot FILE draws without a window\n"; string(out) != want || cmd.ProcessState.ExitCode() != 1 {
		t.Errorf("got %q and %v, want %q and status 1", out, cmd.ProcessState, want)
	}

	path := t.TempDir() + "/fallback.png"
	out, err := demoProcess(t, "", "-fallback", path, "-samples", "1").Output()
	check(t, err)
	if !strings.Contains(string(out), "/harbour/lighthouse/beam\n/harbour/lighthouse/tower\n") {
		t.Errorf("the tour printed %q, want the beam and the tower", out)
	}
	if size := readPNG(t, path).Bounds().Size(); size != image.Pt(1280, 720) {
		t.Errorf("the picture is %v", size)
	}
}
