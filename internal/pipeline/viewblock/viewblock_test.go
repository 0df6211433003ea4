package viewblock_test

import (
	"testing"

	"github.com/vkpick/vkpick/internal/dev/steptest"
	"github.com/vkpick/vkpick/internal/device/script"
	"github.com/vkpick/vkpick/internal/model/spatial"
	"github.com/vkpick/vkpick/internal/pipeline/viewblock"
)

func TestTheGridCountsCellsInsideAndOutside(t *testing.T) {
	a := steptest.Aperture(t)
	// A triangle over half of the view has a diagonal of cells across it, and touches those beside that.
	a.Region.SetLasso([]spatial.Point{{}, {X: 64}, {Y: 64}}, a.Lens.Viewport())
	words, cells := viewblock.AppendGrid(nil, &a, 1000)
	side := int(cells)
	total := words[(side+1)*(side+1)-1]
	if inside, outside, half := int(total&0xffff), int(total>>16), side*side/2; min(inside, outside) < half-4*side || max(inside, outside) > half {
		t.Errorf("of %d cells, %d are inside and %d outside", side*side, inside, outside)
	}
}

func TestALooseApertureSettlesNothingAsInside(t *testing.T) {
	a := steptest.Aperture(t)
	a.Region.SetDisc(spatial.Point{X: 30, Y: 30}, 9, a.Lens.Viewport())
	middle, rim := spatial.Rect{X0: 29, Y0: 29, X1: 31, Y1: 31}, spatial.Rect{X0: 39.5, Y0: 30, X1: 41, Y1: 31}
	if a.Locate(middle) != spatial.Inside || a.Locate(rim) != spatial.Outside {
		t.Errorf("exactly: %d and %d", a.Locate(middle), a.Locate(rim))
	}
	if a.Loose = true; a.Locate(middle) != spatial.Across || a.Locate(rim) != spatial.Across {
		t.Errorf("loosely: %d and %d", a.Locate(middle), a.Locate(rim))
	}
	if n := len(viewblock.AppendView(nil, &a, steptest.View)); n != script.ViewWords {
		t.Errorf("the view has %d words", n)
	}
}
