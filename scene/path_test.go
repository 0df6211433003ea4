package scene_test

import (
	"errors"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/scene"
)

func FuzzLookupTakesBackAnyName(f *testing.F) {
	hostile := []string{"", "a", "a/b", "a[1]", "[0]", "a#0", "%2F", "/", "..", " ", "\x1b[2J", "\xff", "\u202e", "\ufffd", "名前", "a\nb", `"\`}
	for i, name := range hostile {
		f.Add(name, hostile[(i+1)%len(hostile)])
	}
	f.Fuzz(func(t *testing.T, a, b string) {
		s := scene.New()
		for _, outer := range []string{a, b, a, a + "[1]", a + "/" + b} {
			parent := must(s.Add(scene.Spec{Name: outer, Mesh: square}))
			must(parent.Add(scene.Spec{Name: b, Mesh: square, Instances: make([]mgl64.Mat4, 2)}))
		}
		for _, o := range must(s.AppendObjects(nil)) {
			text := o.Path.String()
			if found, err := s.Lookup(text); found != o.Path {
				t.Errorf("%q leads to %q, %v", text, found, err)
			}
			if !utf8.ValidString(text) || strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsGraphic(r) }) {
				t.Errorf("%q does not print", text)
			}
		}
	})
}

func TestLookupSaysWhatIsMissing(t *testing.T) {
	s, _, _, _ := truck(t)
	for _, text := range []string{"", "axle", "/axle[2]", "/axle/", "//", "/axle/wheel#0", "/axle/wheel#x", "/#-1"} {
		if _, err := s.Lookup(text); !errors.Is(err, scene.ErrNotFound) {
			t.Errorf("%q: %v", text, err)
		}
	}
	fails(t, errorOf(s.Lookup("/axle[1]/tyre")), `/axle[1] has no child "tyre"`)
	if root := must(s.Lookup("/")); root.Node() != s.Root() || root.String() != "/" {
		t.Error(root)
	}
}

func TestOldPathsOutliveARename(t *testing.T) {
	s, front, rear, _ := truck(t)
	old := must(s.Lookup("/axle/wheel"))
	succeeds(t, front.SetName("steering"), rear.SetName("axle"))
	now := shows(t, s, "/steering/wheel /axle[1]/wheel")[0].Path
	parent, _ := old.Parent()
	if old.Removed() || parent.Name() != "axle" || !parent.Contains(now) || rear.Paths()[0].Contains(now) {
		t.Error(old, now)
	}
	succeeds(t, old.SetHidden(true))
	shows(t, s, "/axle[1]/wheel")
}

func TestEnumsPrint(t *testing.T) {
	if got := scene.KindCell.String() + scene.TargetAny.String() + scene.Kind(40).String(); got != "cellanyKind(40)" {
		t.Error(got)
	}
}

func TestBoxUnionSkipsEmptyBoxes(t *testing.T) {
	empty, a, b := must(scene.New().Bounds()), scene.Box{Max: mgl64.Vec3{1, 1, 1}}, scene.Box{Min: mgl64.Vec3{-1, 0, 0}}
	if !empty.Empty() || empty.Union(a) != a || a.Union(empty) != a || a.Union(b) != (scene.Box{Min: b.Min, Max: a.Max}) {
		t.Error(empty, a.Union(b))
	}
}
