package control_test

import (
	"errors"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/scene/control"
)

func link(t *testing.T, indices [3]int, texts ...string) *control.Link {
	t.Helper()
	var expressions []control.Expr
	for _, text := range texts {
		e, err := control.Parse(text)
		if err != nil {
			t.Fatal(err)
		}
		expressions = append(expressions, e)
	}
	l, err := control.NewLink("under test", expressions, indices)
	if err != nil {
		t.Fatal(err)
	}
	return l
}

func gives(t *testing.T, f func(mgl64.Vec3, control.Env) (mgl64.Vec3, error), stored mgl64.Vec3, env control.Env, want mgl64.Vec3) {
	t.Helper()
	if got, err := f(stored, env); err != nil || !(got.Sub(want).Len() < 1e-6) {
		t.Errorf("stored %v in %v gives %v, %v; want %v", stored, env, got, err, want)
	}
}

func TestR1Lighthouse(t *testing.T) {
	l := link(t, [3]int{1, 2, 0}, "cos(t*pi/4)", "sin(t*pi/4)")
	for time, want := range map[float64]mgl64.Vec3{0: {1, 0, 0}, 1: {0.707107, 0.707107, 0}, 4: {-1, 0, 0}} {
		gives(t, l.Direction, mgl64.Vec3{1, 0, 0}, control.Env{Time: time}, want)
	}
}

func TestR2Indices(t *testing.T) {
	stored := mgl64.Vec3{0, 0, 1}
	gives(t, link(t, [3]int{1, 0, 2}, "0.6", "0.8").Direction, stored, control.Env{}, mgl64.Vec3{0.6, 0, 0.8})
	gives(t, link(t, [3]int{2, 2, 0}, "0.6", "0.8").Raw, stored, control.Env{}, mgl64.Vec3{0.8, 0.8, 1})
	two := []control.Expr{control.Literal(0.6), control.Literal(0.8)}
	for _, indices := range [][3]int{{3, 0, 0}, {}, {1, -1, 0}} {
		if _, err := control.NewLink("vane", two, indices); err == nil || !strings.Contains(err.Error(), `"vane"`) {
			t.Errorf("indices %v: %v", indices, err)
		}
	}
	if _, err := control.NewLink("vane", nil, [3]int{1}); err == nil {
		t.Error("a link without expressions was made")
	}
}

func TestR3SharedLinkStartsFromEachStoredVector(t *testing.T) {
	l := link(t, [3]int{1, 0, 0}, "0.6")
	for range 3 {
		gives(t, l.Direction, mgl64.Vec3{0, 0, 1}, control.Env{}, mgl64.Vec3{0.514496, 0, 0.857493})
		gives(t, l.Direction, mgl64.Vec3{0, 1, 0}, control.Env{}, mgl64.Vec3{0.514496, 0.857493, 0})
	}
}

func TestR5AndEveryBuiltIn(t *testing.T) {
	env := control.Env{Time: 3, Variables: map[string]float64{"größe_2": 5}}
	for text, want := range map[string]float64{
		"log(8,2)": 3, "modulo(-7,3)": -1, "if(true, 1, 1/0)": 1, "if(false, unbound, 2)": 2,
		"1+2*3": 7, "(1+2)*3": 9, "8-2-1": 5, "8/2/2": 2, "-2^2": -4, "2^3^2": 512, "2^-1": 0.5, "7%4": 3, "1.5e1 + .5": 15.5,
		"t*größe_2": 15, "sqrt(9)": 3, "abs(-2)": 2, "ln(exp(2))": 2, "min(1,2)": 1, "max(1,2)": 2, "hypot(3,4)": 5,
		"sin(pi/2)": 1, "cos(pi())": -1, "tan(pi/4)": 1, "asin(1)": math.Pi / 2, "acos(-1)": math.Pi, "atan(1)": math.Pi / 4, "atan2(1,0)": math.Pi / 2,
		"1<2": 1, "2<2": 0, "2<=2": 1, "3<=2": 0, "2>2": 0, "3>2": 1, "2>=2": 1, "1>=2": 0, "2==2": 1, "1==2": 0, "2!=2": 0, "1!=2": 1,
		"floor(-1.5)": -2, "ceil(1.2)": 2, "round(-2.5)": -3, "trunc(-1.7)": -1, "fract(-0.25)": 0.75, "sign(-3)": -1, "sign(0)": 0, "radians(90)": math.Pi / 2, "degrees(pi)": 180,
		"clamp(5,0,2)": 2, "clamp(-5,0,2)": 0, "mix(2,6,0.25)": 3, "step(1,1)": 1, "step(1,0)": 0, "smoothstep(0,4,1)": 0.15625, "smoothstep(0,1,9)": 1,
		"1&&0": 0, "2&&3": 1, "0||0": 0, "1||0&&0": 1, "xor(2,3)": 0, "xor(0,3)": 1, "!5": 0, "!0": 1, "1+1==2 && 3>2": 1,
	} {
		e, err := control.Parse(text)
		if got, evalErr := e.Eval(env); err != nil || evalErr != nil || !(math.Abs(got-want) < 1e-12) {
			t.Errorf("%s = %g, %v, %v; want %g", text, got, err, evalErr, want)
		}
	}
}

func TestALibraryMayHaveItsOwnFloor(t *testing.T) {
	var l control.Library
	if err := l.Register("floor", 0, func([]float64) float64 { return 7 }); err != nil {
		t.Fatal(err)
	}
	e, err := l.Parse("floor() + step")
	if got, evalErr := e.Eval(control.Env{Variables: map[string]float64{"step": 1}}); err != nil || evalErr != nil || got != 8 {
		t.Error(got, err, evalErr)
	}
}

func TestBadTextIsNamed(t *testing.T) {
	for text, want := range map[string]string{
		"": "expected a number", "1 +": "expected a number", "(1": "expected )", "1 2": "after 2 bytes: expected an operator",
		"min(1 2)": "expected , or )", "min(1,": "expected a number", "min(1)": "min takes 2 arguments, not 1", "1+sine(1)": `no function "sine"`,
		"1e999": "too large", "\xff": "expected a number", strings.Repeat("(", 1<<17): "longer than", strings.Repeat("-", 40_000) + "1": "terms",
	} {
		if _, err := control.Parse(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.20q: %v; want %s", text, err, want)
		}
	}
}

func TestEvaluationFaultsNameTheTerm(t *testing.T) {
	for _, c := range []struct {
		text, says string
		is         error
	}{
		{"1 + wind", `expression 1: "wind"`, control.ErrUnbound},
		{"2 + 1/t", "divide(1, t) is +Inf", control.ErrNotFinite},
		{"sqrt(t-1)", "sqrt(subtract(t, 1)) is NaN", control.ErrNotFinite},
		{"log(8, t)", "log(8, t)", control.ErrNotFinite},
		{"t", `link "under test"`, control.ErrNoDirection},
	} {
		_, err := link(t, [3]int{1, 0, 0}, c.text).Direction(mgl64.Vec3{1, 0, 0}, control.Env{})
		if !errors.Is(err, c.is) || !strings.Contains(err.Error(), c.says) {
			t.Errorf("%s: %v", c.text, err)
		}
	}
}

func TestDirectionSurvivesExtremeLengths(t *testing.T) {
	for _, size := range []string{"1e300", "1e-320"} {
		gives(t, link(t, [3]int{1, 1, 0}, size).Direction, mgl64.Vec3{}, control.Env{}, mgl64.Vec3{0.707107, 0.707107, 0})
	}
	var none *control.Link
	gives(t, none.Direction, mgl64.Vec3{0, 2, 0}, control.Env{}, mgl64.Vec3{0, 1, 0})
	if _, err := none.Direction(mgl64.Vec3{math.NaN()}, control.Env{}); !errors.Is(err, control.ErrNotFinite) {
		t.Error(err)
	}
}

func TestRegisteredFunctions(t *testing.T) {
	var l control.Library
	twice := func(x []float64) float64 { return 2 * x[0] }
	if err := l.Register("twice", 1, twice); err != nil {
		t.Fatal(err)
	}
	e, _ := l.Parse("twice(t)+1")
	if got, err := e.Eval(control.Env{Time: 4}); got != 9 {
		t.Error(got, err)
	}
	for _, name := range []string{"twice", "sin", "", "2x", "a b"} {
		if l.Register(name, 1, twice) == nil {
			t.Errorf("%q was registered", name)
		}
	}
	if l.Register("nothing", 1, nil) == nil {
		t.Error("nil was registered")
	}
	_, err := control.NewLink("vane", []control.Expr{control.Call("sin", l.Call("twice"))}, [3]int{1})
	if err == nil || !strings.Contains(err.Error(), "expression 1: twice takes 1") {
		t.Error(err)
	}
}

func TestDoublingExpressionIsRefused(t *testing.T) {
	e := control.Time()
	for range 60 {
		e = control.Call("add", e, e)
	}
	if _, err := e.Eval(control.Env{}); err == nil || !strings.Contains(err.Error(), "terms") {
		t.Error(err)
	}
}

func TestReadsCoversOnlyIndexedExpressions(t *testing.T) {
	timed, variables := link(t, [3]int{1, 3, 1}, "b*a", "t*c", "a").Reads()
	if timed || !slices.Equal(variables, []string{"a", "b"}) {
		t.Error(timed, variables)
	}
}

func FuzzTextSurvivesPrinting(f *testing.F) {
	for _, text := range []string{"cos(t*pi/4)", "-a^-2 % 3", "if(!a||b<=1e3,1,2)"} {
		f.Add(text)
	}
	env := control.Env{Time: 2, Variables: map[string]float64{"a": 3, "b": -1}}
	f.Fuzz(func(t *testing.T, text string) {
		e, err := control.Parse(text)
		if err != nil || len(text) > 1000 {
			return
		}
		again, err := control.Parse(e.String())
		want, wantErr := e.Eval(env)
		if got, gotErr := again.Eval(env); err != nil || got != want || (gotErr == nil) != (wantErr == nil) {
			t.Errorf("%q = %g, but %s = %g, %v", text, want, e, got, err)
		}
	})
}
