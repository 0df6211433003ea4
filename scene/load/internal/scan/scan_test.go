package scan

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"github.com/vkpick/vkpick/scene/load/internal/draft"
)

func over(text string) *Scanner {
	s := New(strings.NewReader(text), &draft.Limits{LineBytes: 1 << 20})
	s.Next()
	return s
}

func TestNumbersAreRoundedAsStrconvRoundsThem(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var fields []string
	for range 20000 {
		x := random.NormFloat64() * math.Pow(10, float64(random.IntN(60)-30))
		fields = append(fields, strconv.FormatFloat(x, "eEfg"[random.IntN(4)], random.IntN(22)-1, 64))
	}
	s := over(strings.Join(fields, " "))
	for _, field := range fields {
		want, _ := strconv.ParseFloat(field, 64)
		if got, err := s.Number(); got != want || err != nil {
			t.Fatalf("%s gives %v, %v", field, got, err)
		}
	}
}

func TestSpellingsOfNumbers(t *testing.T) {
	for field, want := range map[string]float64{
		"+2.": 2, ".5": 0.5, "2.e1": 20, "1E+002": 100, "1.5D-1": 0.15, "−3": -3, "1,5": 1.5, "-0,25e1": -2.5, "1.5,": 1.5, "7#x": 7,
	} {
		if got, err := over(field).Number(); got != want || err != nil {
			t.Errorf("%s gives %v, %v", field, got, err)
		}
	}
	for _, field := range []string{"3.1+e2", "1e", "-", ".", "1.2.3", "1,234.5", "1.234,5", "1,2,3", "5mm", "nano", "1.#"} {
		if got, err := over(field).Number(); !math.IsNaN(got) || !strings.Contains(fmt.Sprint(err), field) {
			t.Errorf("%s gives %v, %v", field, got, err)
		}
	}
}

func TestWhatCLibrariesPrintForNoNumberIsNotFinite(t *testing.T) {
	for _, field := range []string{"nan", "-nan", "-nan(ind)", "NaNQ", "+Infinity", "-inf", "1e999", "1.#QNAN", "-1.#IND00", "1.#INF00e+000", "1.#J", "-∞"} {
		if got, err := over(field).Number(); math.Abs(got) <= math.MaxFloat64 || err != nil {
			t.Errorf("%s gives %v, %v", field, got, err)
		}
	}
}

func TestACommaIsInDoubtUntilTheFileSettlesIt(t *testing.T) {
	for line, doubtful := range map[string]bool{
		"1,250 2 3": true, "1,250 2.5 0,5": true, "1,250 0,500 3": false, "1,250 2,5 3": false, "1250,125 2 3": false,
	} {
		s := over(line)
		if _, err := s.Position(); err != nil || (s.AmbiguousComma() != nil) != doubtful {
			t.Errorf("%s: %v, %v", line, err, s.AmbiguousComma())
		}
	}
}
