package pick_test

import (
	"container/list"
	"errors"
	"image"
	"reflect"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/internal/model/pick"
)

// regionOf returns a valid region of any shape.
func regionOf(shape pick.Shape) pick.Region {
	return pick.Region{Shape: shape, Image: image.Black, Direction: mgl64.Vec3{0, 0, 1}, Planes: []mgl64.Vec4{{0, 0, 1, 0}}}
}

var someSet = &struct {
	pick.Stamp
	*list.List // for its Len
}{pick.NewStamp(nil), list.New()}

// setField gives a field a valid value that is not zero.
func setField(field reflect.Value) {
	switch field.Kind() {
	case reflect.Bool:
		field.SetBool(true)
	case reflect.Slice:
		field.Set(reflect.MakeSlice(field.Type(), 1, 1))
		setField(field.Index(0))
	case reflect.Interface:
		field.Set(reflect.ValueOf(someSet))
	case reflect.Array:
		setField(field.Index(0))
	default:
		field.Set(reflect.ValueOf(1).Convert(field.Type()))
	}
}

func TestEachSettingGoesWithItsShapes(t *testing.T) {
	const unpaired = "At Batch Rect Circle Lasso Ray Rays Nearest Box Sphere Convex Stroke Bitmap NearestEach"
	const all = unpaired + " Pairs NearestPair"
	takers := map[string]string{
		"Radius":      "At Batch Ray Rays",
		"Rank":        "At Batch Rect Circle Lasso Stroke Bitmap",
		"Snap":        "At",
		"Limit":       "At Rect Circle Lasso Ray Rays Nearest Box Sphere Convex Stroke Bitmap NearestEach Pairs NearestPair",
		"Through":     "At Rect Circle Lasso Ray Rays Box Sphere Convex Stroke Bitmap",
		"Any":         "Ray Rays",
		"Window":      "Rect Circle Lasso Box Sphere Convex Stroke Bitmap",
		"Subpixel":    "Rect Circle Lasso Stroke Bitmap",
		"MinDistance": "At Batch Rect Circle Lasso Ray Rays Stroke Bitmap",
		"MaxDistance": "At Batch Rect Circle Lasso Ray Rays Nearest Stroke Bitmap NearestEach NearestPair",
		"Tolerance":   "Pairs NearestPair",
		"Target":      unpaired,
		"ByPrimitive": unpaired,
		"ByFeatureID": unpaired,
	}
	for _, field := range reflect.VisibleFields(reflect.TypeFor[pick.Query]()) {
		if field.Type.Kind() == reflect.Struct {
			continue
		}
		var got []string
		for shape := pick.At; (pick.InView | pick.InWorld).Has(shape); shape++ {
			q := pick.Query{Region: regionOf(shape)}
			setField(reflect.ValueOf(&q).Elem().FieldByIndex(field.Index))
			err := pick.Check(&q, pick.InView|pick.InWorld)
			if err == nil {
				got = append(got, shape.String())
			} else if !errors.Is(err, pick.ErrInvalid) || !strings.Contains(err.Error(), field.Name+" does not go with "+shape.String()) {
				t.Errorf("%s with %v: %v", field.Name, shape, err)
			}
		}
		want, restricted := takers[field.Name]
		if !restricted {
			want = all
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s goes with %v, want %s", field.Name, got, want)
		}
	}
}

func TestUnknownShapesAreRefused(t *testing.T) {
	for _, shape := range []pick.Shape{0, 99, 32 + pick.At, 255} {
		err := pick.Check(&pick.Query{Region: regionOf(shape)}, pick.InView)
		if err == nil || !strings.Contains(err.Error(), "has no region") {
			t.Errorf("%v: %v", shape, err)
		}
	}
}

func TestAFaultIsSpelledInOtherNames(t *testing.T) {
	fault, _ := errors.AsType[*pick.Fault](pick.Check(&pick.Query{Region: regionOf(pick.Box), Radius: 1}, pick.InWorld))
	flags := map[string]string{"Radius": "-radius", "Box": "-box", "At": "-at", "Ray": "-ray"}
	const want = "-radius does not go with -box: it is for -at, -ray"
	if got := fault.Spell(func(name string) string { return flags[name] }); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestSameFilterSeesEveryField(t *testing.T) {
	for field := range reflect.TypeFor[pick.Filter]().Fields() {
		var changed, again pick.Filter
		setField(reflect.ValueOf(&changed).Elem().FieldByIndex(field.Index))
		setField(reflect.ValueOf(&again).Elem().FieldByIndex(field.Index))
		if pick.SameFilter(&changed, new(pick.Filter)) || !pick.SameFilter(&changed, &again) {
			t.Errorf("SameFilter is wrong about %s", field.Name)
		}
	}
}

func TestAQueryPrintsWhatIsSet(t *testing.T) {
	q := pick.Query{Region: pick.Region{Shape: pick.Lasso, Points: make([]mgl64.Vec2, 1000)}, Through: true}
	q.Mask = 5
	want := "Shape=Lasso Points=[" + strings.Repeat("[0 0] ", 11) + "[0 0]]... Mask=5 Through=true"
	if got := q.String(); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
