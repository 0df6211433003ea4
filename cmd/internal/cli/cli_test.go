package cli

import (
	"bytes"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

func TestFlagsMayStandAnywhere(t *testing.T) {
	for args, want := range map[string][]string{
		"-n 3 a b": {"a", "b"}, "a -n 3 b": {"a", "b"}, "a b --n=3": {"a", "b"}, "a -n 3 -- -b -n": {"a", "-b", "-n"}, "-n 3": nil,
	} {
		c := New("tool", "", io.Discard, io.Discard)
		n := c.Flags.Int("n", 0, "")
		var got []string
		code := c.Run(strings.Fields(args), func(files []string) error { got = files; return nil })
		if code != ExitOK || *n != 3 || !slices.Equal(got, want) {
			t.Errorf("%s: exit %d, n %d, files %q", args, code, *n, got)
		}
	}
}

func TestExitCodesAndMessages(t *testing.T) {
	for _, c := range []struct {
		arg            string
		err            error
		code           int
		stdout, stderr string
	}{
		{"-h", nil, ExitOK, "Usage.\n\nFlags:\n", ""},
		{"-x", nil, ExitUsage, "", "tool: flag provided but not defined: -x (-h lists the flags)\n"},
		{"a", Usagef("no"), ExitUsage, "", "tool: no (-h lists the flags)\n"},
		{"a", errors.New("\x1b[2J\nb"), ExitFailure, "", `tool: \x1b[2J\nb` + "\n"},
	} {
		var stdout, stderr strings.Builder
		code := New("tool", "Usage.", &stdout, &stderr).Run([]string{c.arg}, func([]string) error { return c.err })
		if code != c.code || stdout.String() != c.stdout || stderr.String() != c.stderr {
			t.Errorf("%+v: got %d, %q, %q", c, code, &stdout, &stderr)
		}
	}
}

func TestCount(t *testing.T) {
	for n, want := range map[int]string{0: "0 hits", 1: "1 hit", 999: "999 hits", 12_003_040: "12,003,040 hits"} {
		if got := Count(n, "hit"); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

// A screen passes on each write.
type screen chan string

func (s screen) Write(p []byte) (int, error) {
	s <- string(p)
	return len(p), nil
}

func TestProgressShowsOnlyAfterItsDelay(t *testing.T) {
	var quick bytes.Buffer
	startProgress(&quick, "quick", time.Hour).Stop()
	if quick.Len() != 0 {
		t.Errorf("quick work printed %q", &quick)
	}
	writes := make(screen, 100)
	p := startProgress(writes, "slow\x1b", 0)
	p.Set(1, 2)
	for text := ""; !strings.Contains(text, "50%") || !strings.Contains(text, `slow\x1b`); {
		select {
		case text = <-writes:
		case <-time.After(time.Minute):
			t.Fatal("no bar was drawn")
		}
	}
	p.Stop()
	p.Stop()
	close(writes)
	last := "not cleared"
	for last = range writes { //nolint:revive // only the last write matters
	}
	if strings.TrimSpace(last) != "" {
		t.Errorf("the screen ends with %q", last)
	}
}

func TestOutputsReplaceOnlyTheirOwnKind(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, name := range []string{"model.glb", "old.PNG", "input.png"} {
		if err := os.WriteFile(name, []byte("kept"), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	for path, allowed := range map[string]bool{
		"": true, "new.png": true, "new": true, "old.PNG": true, "model.glb": false, "./input.png": false, ".": false, filepath.Join("no", "a.png"): false,
	} {
		if err := CheckOutput(path, ".png", []string{"input.png"}); (err == nil) != allowed {
			t.Errorf("%q: %v", path, err)
		}
	}
	err := WriteFile("old.PNG", func(io.Writer) error { return io.ErrShortWrite })
	if data, _ := os.ReadFile("old.PNG"); !errors.Is(err, io.ErrShortWrite) || string(data) != "kept" {
		t.Errorf("a failed write gave %v and left %q", err, data)
	}
}

func TestALimitNamesTheFlagThatRaisesIt(t *testing.T) {
	path := filepath.Join(t.TempDir(), "two.gltf")
	if err := os.WriteFile(path, []byte(`{"asset":{"version":"2.0"},"scenes":[{"nodes":[0,1]}],"nodes":[{},{}]}`), 0o600); err != nil {
		t.Fatal(err)
	}
	for limit, want := range map[string]int{"0": ExitUsage, "1": ExitFailure, "2": ExitOK} {
		var stderr strings.Builder
		c := New("tool", "", io.Discard, &stderr)
		loader := c.Loader()
		code := c.Run([]string{"-max-nodes", limit}, func([]string) error { _, err := loader.Load(path); return err })
		if code != want || strings.Contains(stderr.String(), "-max-nodes") != (want != ExitOK) {
			t.Errorf("-max-nodes %s: exit %d, %s", limit, code, &stderr)
		}
	}
}
