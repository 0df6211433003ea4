package main

import (
	"encoding/json"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/cmd/internal/cli"
	"github.com/vkpick/vkpick/internal/dev/gputest"
	"github.com/vkpick/vkpick/internal/dev/reference"
	"github.com/vkpick/vkpick/internal/dev/scenes"
	"github.com/vkpick/vkpick/renderer"
	"github.com/vkpick/vkpick/scene"
)

func bench(args string) (code int, stdout, stderr string) {
	if gputest.Validating() {
		args += " -validate"
	}
	var out, notes strings.Builder
	code = run(strings.Fields("-budget 1ms -check 1ms "+args), &out, &notes)
	return code, out.String(), notes.String()
}

func succeed(t *testing.T, args string) string {
	t.Helper()
	code, stdout, stderr := bench(args)
	if code != 0 || stderr != "" {
		t.Fatalf("bench %s: exit %d: %s", args, code, stderr)
	}
	return stdout
}

// A line is what scripts read of -json.
type line struct {
	Tool, Scene, Case, Device string
	N, Drawn, Tested          int
	Reused                    float64
	OnHost                    float64 `json:"on_host"`
	P50                       float64 `json:"p50_us"`
	P99                       float64 `json:"p99_us"`
	OverFloor                 float64 `json:"over_floor"`
	DeviceBytes               int     `json:"device_bytes"`
}

func lines(t *testing.T, args string) (all []line) {
	t.Helper()
	for text := range strings.Lines(succeed(t, "-json "+args)) {
		var l line
		if err := json.Unmarshal([]byte(text), &l); err != nil {
			t.Fatal(err)
		}
		all = append(all, l)
	}
	return all
}

func TestEveryCaseRuns(t *testing.T) {
	var ran []string
	for _, l := range lines(t, "-size 96x64 -scene forest-9 -calls 50 -case "+strings.Join(caseNames(), ",")) {
		ran = append(ran, l.Case)
		ownRenderer := !slices.Contains([]string{"floor", "naive", "ray", "rays", "image", "first-pick", "outline", "lent"}, l.Case)
		clicks := slices.Contains([]string{"point", "move", "network"}, l.Case)
		for what, ok := range map[string]bool{
			"names":         l.Tool == "vkpick" && l.Device != "" && l.Scene == map[bool]string{false: "forest-9", true: "network-50"}[l.Case == "network"],
			"times":         l.N > 0 && l.P50 > 0 && l.P99 >= l.P50,
			"floor":         l.OverFloor > 0 == (l.Case == "aperture"),
			"memory":        l.DeviceBytes > 0 == (ownRenderer && !clicks),
			"way":           l.OnHost == 1 == (clicks || l.Case == "hover" || l.Case == "batch"),
			"reuse":         l.Reused > 0 == (l.Case == "drag"),
			"work recorded": !strings.Contains(l.Case, "512") || l.Drawn+l.Tested > 0,
		} {
			if !ok {
				t.Errorf("wrong %s in %+v", what, l)
			}
		}
	}
	if !slices.Equal(ran, caseNames()) {
		t.Errorf("ran %v", ran)
	}
}

func TestAModelWithItsJob(t *testing.T) {
	t.Chdir(t.TempDir())
	for name, text := range map[string]string{
		"sail.obj":  "v -1 -1 0\nv 1 -1 0\nv 0 1 0\nf 1 2 3\n",
		"job.json":  `{"viewport":[32,32],"camera":{"eye":[0,0,4],"target":[0,0,0]},"queries":[{"at":[0,0]},{"at":[16,16]}]}`,
		"away.json": `{"viewport":[32,32],"camera":{"eye":[0,0,4],"target":[0,0,9]},"queries":[{"at":[16,16]}]}`,
	} {
		if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	got := lines(t, "sail.obj -job job.json -case move,point")
	if len(got) != 2 || got[0].Scene != "sail" || got[0].Case != "point" || got[1].Case != "move" {
		t.Errorf("got %+v", got)
	}
	if code, _, stderr := bench("sail.obj -job away.json -case first-pick"); code != 1 || !strings.Contains(stderr, "none of the points hits") {
		t.Errorf("a job that sees nothing: exit %d: %s", code, stderr)
	}
}

func TestTableAndChart(t *testing.T) {
	t.Chdir(t.TempDir())
	table := succeed(t, "-size 64x48 -scene cloud-100,cloud-1k -case rectfull -svg chart.svg")
	for _, want := range []string{"Device: ", "cloud-1k: 1,000 points in 1 object, at 64x48", "\n  rectfull ", " a point\n", "all right"} {
		if !strings.Contains(table, want) {
			t.Errorf("no %q in\n%s", want, table)
		}
	}
	data, err := os.ReadFile("chart.svg")
	if err != nil {
		t.Fatal(err)
	}
	var chart struct {
		Labels []string `xml:"g>text"`
		Paths  []struct {
			Steps string `xml:"d,attr"`
			Style string `xml:"style,attr"`
		} `xml:"g>path"`
	}
	if err := xml.Unmarshal(data, &chart); err != nil {
		t.Fatalf("%v in\n%s", err, data)
	}
	for _, want := range []string{"cloud", "rectfull", "100", "1k"} {
		if !slices.Contains(chart.Labels, want) {
			t.Errorf("no label %q among %q", want, chart.Labels)
		}
	}
	var dots []float64 // the x of each dot in the colour of rectfull
	for _, path := range chart.Paths {
		var x float64
		if _, err := fmt.Sscanf(path.Steps, "M%g,", &x); err == nil && path.Style == "fill:#C2410C" {
			dots = append(dots, x)
		}
	}
	if len(dots) != 2 || !(0 < dots[0] && dots[0] < dots[1] && dots[1] < panelWidth) {
		t.Errorf("dots at %v in\n%s", dots, data)
	}
}

func TestBenchstatFormat(t *testing.T) {
	got := succeed(t, "-size 64x48 -scene Scan-100 -case RectFull -benchstat -count 3")
	row := regexp.MustCompile(`(?m)^BenchmarkPick/scene=scan-100/case=rectfull-\d+\t\d+\t[\d.]+ ns/op(\t[\d.]+ \S+)+$`)
	if len(row.FindAllString(got, -1)) != 3 {
		t.Errorf("got\n%s", got)
	}
}

func TestWrongUsage(t *testing.T) {
	for args, want := range map[string]string{
		"-case pint": `unknown case "pint"`, "-scene scan": "size", "-json -benchstat": "conflicts", "-job a.json": "needs the model", "-budget 0s": "-budget",
	} {
		if code, stdout, stderr := bench(args); code != 2 || stdout != "" || !strings.Contains(stderr, want) {
			t.Errorf("%s: exit %d, output %q, message %q", args, code, stdout, stderr)
		}
	}
}

func openSubject(t *testing.T) *subject {
	t.Helper()
	c := &command{Command: cli.New("bench", "", io.Discard, io.Discard), viewport: scene.Viewport{Width: 96, Height: 64}}
	c.devices = c.DeviceFlags()
	if err := c.Flags.Set("validate", map[bool]string{true: "true", false: "false"}[gputest.Validating()]); err != nil {
		t.Fatal(err)
	}
	s, err := c.open(generated("scan", scenes.Recipe{Family: "scan", Size: 200}))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := errors.Join(s.renderer.Close(), c.devices.Verdict()); err != nil {
			t.Error(err)
		}
	})
	return s
}

func TestTheCheckCatchesWrongAnswers(t *testing.T) {
	s := openSubject(t)
	stale, err := reference.New(s.scene, reference.Options{SubPixelBits: s.renderer.Device().SubPixelBits})
	if err != nil {
		t.Fatal(err)
	}
	c := &checker{subject: s, reference: stale, deadline: now() + time.Hour}
	corner, err := s.renderer.Select(s.view, over(s.shared, renderer.Rect(0, 0, 1, 1)))
	if err != nil {
		t.Fatal(err)
	}
	if err := c.checkRect(over(s.shared, renderer.Rect(0, 0, 96, 64)), corner); !errors.Is(err, errWrong) {
		t.Errorf("a rectangle that lacks its hits: %v", err)
	}
	// The answer to a larger rectangle, and to one that sees through, each have hits too many.
	asked := over(s.shared, renderer.Rect(40, 20, 56, 44))
	asked.ByPrimitive = true
	larger, deeper := over(asked, renderer.Rect(30, 20, 66, 44)), asked
	deeper.Through = true
	for _, given := range []renderer.Query{asked, larger, deeper} {
		answer, err := s.renderer.Select(s.view, given)
		if err != nil {
			t.Fatal(err)
		}
		if err := c.checkRect(asked, answer); errors.Is(err, errWrong) != (given.Through || given.Region.Opposite != asked.Region.Opposite) {
			t.Errorf("the answer to %v, through %t: %v", given.Region.Opposite, given.Through, err)
		}
	}
	if err := s.scene.Root().Children()[0].SetTransform(mgl64.Translate3D(0.3, 0, 0)); err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"point", "hover", "batch", "rect512-prims", "through512-prims"} {
		trial, err := cases[slices.Index(caseNames(), name)].trial(s)
		if err == nil {
			err = c.checkTrial(trial, time.Hour)
		}
		if !errors.Is(err, errWrong) {
			t.Errorf("%s on a scene that has moved: %v", name, err)
		}
	}
}

func TestPointsAreDistinctAndMostlyHit(t *testing.T) {
	s := openSubject(t)
	distinct := map[mgl64.Vec2]bool{}
	for _, q := range s.points {
		distinct[q.Region.Point.Vec2()] = true
	}
	if finds, err := s.pointHits(); err != nil || len(distinct) != pointCount || len(finds) != pointCount*9/10 {
		t.Errorf("%d distinct points, %d hits: %v", len(distinct), len(finds), err)
	}
}

func TestCasesOfAGroupTakeTurns(t *testing.T) {
	var order []int
	var trials []*trial
	for id := range 2 {
		trials = append(trials, &trial{cycle: 3 * roundReadings, run: 1, step: func(int) error { order = append(order, id); return nil }})
	}
	if err := alternate(trials, 0); err != nil {
		t.Fatal(err)
	}
	if turns := len(slices.Compact(order)); turns < 6 || len(trials[1].readings) < 3*roundReadings {
		t.Errorf("%d turns and %d readings", turns, len(trials[1].readings))
	}
}

func TestMovesLeaveTheSceneAsItWas(t *testing.T) {
	s := openSubject(t)
	s.points = s.points[:7]
	node, version := s.scene.Root().Children()[0], s.scene.Version()
	trials, err := s.time([]string{"point", "move"}, time.Millisecond)
	if err == nil {
		err = s.profile(trials)
	}
	if err == nil {
		_, err = s.check(trials, time.Millisecond)
	}
	if err != nil || node.Transform() != mgl64.Ident4() || s.scene.Version() == version {
		t.Errorf("error %v, transform %v, version %d from %d", err, node.Transform(), s.scene.Version(), version)
	}
}

func TestTheReportIsOnePageOfAllThatWasFound(t *testing.T) {
	path := filepath.Join(t.TempDir(), "report.md")
	if printed := succeed(t, "-report "+path+" -scene scan-1k,scan-2k -case point,rect512 -size 96x64 -budget 1ms -check 10ms"); printed != "" {
		t.Errorf("it printed %s", printed)
	}
	page, _ := os.ReadFile(path)
	for _, want := range []string{"| driver |", "scan-1k: ", "all right", "| threshold | scan-2k |", "| Lanes 32 |", "| rect512 |", "data:image/svg+xml"} {
		if !strings.Contains(string(page), want) {
			t.Errorf("the page lacks %q:\n%.2000s", want, page)
		}
	}
	if got, want := literal("a|b <i>_c_"), `a\|b \<i\>\_c\_`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
