package renderer_test

import (
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/vkpick/vkpick/internal/dev/scenes"
	"github.com/vkpick/vkpick/renderer"
	"github.com/vkpick/vkpick/scene"
)

// residentScene names the scene that a process of its own is to measure.
const residentScene = "VKPICK_TEST_RESIDENT_SCENE"

// residentBytes reads a line of the process's status, such as VmRSS.
func residentBytes(field string) float64 {
	_, rest, _ := strings.Cut(string(sure(os.ReadFile("/proc/self/status"))), field+":")
	var kibibytes float64
	sure(fmt.Sscan(rest, &kibibytes))
	return 1024 * kibibytes
}

// BenchmarkResident builds a scene from arrays that it then drops, clicks, and rests. The resident memory that this
// has added must be little more than what is in use.
func BenchmarkResident(b *testing.B) {
	const bound = 1.25
	if name := os.Getenv(residentScene); name != "" {
		measureResident(name)
		return
	}
	for _, name := range []string{"scan-4m", "cloud-5m", "forest-1m"} {
		b.Run(name, func(b *testing.B) {
			var resident, peak, inUse float64
			for b.Loop() {
				cmd := exec.Command(os.Args[0], "-test.run=^$", "-test.bench=^BenchmarkResident$", "-test.benchtime=1x")
				cmd.Env = append(os.Environ(), residentScene+"="+name)
				_, figures, _ := strings.Cut(string(sure(cmd.Output())), "figures:")
				sure(fmt.Sscan(figures, &resident, &peak, &inUse))
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(resident/1e6, "resident-MB")
			b.ReportMetric(peak/1e6, "peak-MB")
			b.ReportMetric(resident/inUse, "ratio")
			if resident > bound*inUse {
				b.Errorf("%.0f MB are resident, for %.0f MB in use", resident/1e6, inUse/1e6)
			}
		})
	}
}

// measureResident prints how much a scene adds to the resident memory, to its peak, and to the heap that is in use.
func measureResident(name string) {
	const rest = 4 * time.Second
	s := scene.New()
	r := sure(renderer.New(s, renderer.Options{}))
	defer func() { succeed(r.Close()) }()
	before := residentBytes("VmRSS")
	succeed(sure(scenes.ParseRecipe(name)).Blueprint().Build(s))
	view := sure(scene.Camera{}.Framing(sure(s.Bounds()), fullHD).View(fullHD))
	sure(r.Select(view, renderer.At(960, 540)))
	time.Sleep(rest)
	fmt.Println("figures:", residentBytes("VmRSS")-before, residentBytes("VmHWM")-before, liveHeap())
}
