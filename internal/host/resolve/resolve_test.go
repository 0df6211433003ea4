package resolve_test

import (
	"fmt"
	"image"
	"slices"
	"testing"

	"github.com/vkpick/vkpick/internal/dev/steptest"
	"github.com/vkpick/vkpick/internal/host/resolve"
	"github.com/vkpick/vkpick/internal/model/geom"
	"github.com/vkpick/vkpick/internal/model/pick"
	"github.com/vkpick/vkpick/internal/model/spatial"
	"github.com/vkpick/vkpick/internal/model/stage"
)

// squares returns a record of one square face for each distance, each an object of its own.
func squares(t *testing.T, lens *spatial.Lens, distances ...float32) (records []stage.Record) {
	t.Helper()
	for i, z := range distances {
		sheet := steptest.Sheet(1, 10, 20, z)
		part, err := geom.NewPart(geom.Source{Shape: geom.Polygons, Positions: sheet.Positions, Indices: []uint32{0, 2, 3, 1}, Corners: []uint32{4}})
		if err != nil {
			t.Fatal(err)
		}
		records = append(records, stage.Record{Piece: stage.Piece{Set: part.Drawn, Kind: geom.Face}, Ref: stage.NewRef(nil, i), ToEye: lens.ToEye})
	}
	return records
}

func TestRulesNarrowWhatThePassesFound(t *testing.T) {
	a := steptest.Aperture(t)
	for want, rules := range map[string]resolve.Rules{
		"[0:7 1:2 2:5] false": {ByPrimitive: true},
		"[0:7 2:5] false":     {Window: true},
		"[2:5 0:7] true":      {Limit: 2, Rank: geom.ByDepth},
	} {
		rules.Aperture, rules.Filter = &a, &stage.Filter{}
		s := resolve.InRegion(&rules, &resolve.Answer{
			Records: squares(t, a.Lens, 20, 30, 10),
			Spans: []resolve.Span{
				{Record: 2, Count: 1, Pixels: 5}, {Record: 0, First: 1, Count: 1, Pixels: 3}, {Record: 1, Count: 1, Pixels: 2}, {Record: 0, Count: 1, Pixels: 4},
			},
			Leaving: []resolve.Span{{Record: 1, First: 1, Count: 1}},
		})
		var hits []string
		s.Each(func(item *resolve.Item) bool {
			hits = append(hits, fmt.Sprint(item.Record.Ref.Instance(), ":", item.Pixels))
			return true
		})
		if got := fmt.Sprint(hits, s.Truncated); got != want || s.Len != len(hits) {
			t.Errorf("got %s with a Len of %d, want %s", got, s.Len, want)
		}
	}
}

func TestASpotIsClampedToItsPrimitiveUnlessThatIsFarAway(t *testing.T) {
	a := steptest.Aperture(t)
	answer := resolve.Answer{Records: squares(t, a.Lens, 7), Spots: []resolve.Spot{{Record: -1}, {X: 20, Y: 20}, {Position: 1, X: 20, Y: 20}, {X: 25, Y: 25}}}
	var nearest []spatial.Vec
	resolve.AtPoints(resolve.NewLocator(&a, geom.TargetDrawn, resolve.Naming{}), &answer, slices.Repeat([]image.Point{{20, 20}}, 4)).Each(func(item *resolve.Item) bool {
		nearest = append(nearest, a.Lens.ToWorld.Point(item.Eye()))
		return item.Point > 0
	})
	if len(nearest) != 2 || !slices.Contains(nearest, spatial.Vec{20, 20, 7}) {
		t.Error(nearest)
	}
}

func TestExtendJoinsOnlyWhatFollows(t *testing.T) {
	spans := resolve.Extend(resolve.Extend(resolve.Extend(resolve.Extend(nil, 0, 0, 2), 0, 2, 3), 1, 5, 1), 1, 9, 0)
	if !slices.Equal(spans, []resolve.Span{{Count: 5}, {Record: 1, First: 5, Count: 1}}) {
		t.Error(spans)
	}
}

func TestResolvingPlacesNothingOnceItIsStopped(t *testing.T) {
	a, stop := steptest.Aperture(t), make(chan struct{})
	rules := resolve.Rules{Aperture: &a, Filter: &stage.Filter{}, Stop: stop, Limit: 9}
	answer := resolve.Answer{Records: squares(t, a.Lens, 20), Spans: []resolve.Span{{Count: 2}}}
	toFace := resolve.Snapping{Kinds: []pick.Snap{pick.SnapFace}}
	hits := func() [2]int {
		return [2]int{resolve.InRegion(&rules, &answer).Len, resolve.Snap(&rules, &toFace, &answer, image.Pt(15, 15), 3).Len}
	}
	before := hits()
	close(stop)
	if after := hits(); before != [2]int{1, 1} || after != [2]int{} {
		t.Errorf("a region and a snap have %v hits, and then %v", before, after)
	}
}
