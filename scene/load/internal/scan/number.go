package scan

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"regexp"
	"strconv"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/scene/load/internal/draft"
)

// ErrMissing means that a line has ended before a number.
var ErrMissing = errors.New("a number is missing")

// commas is the evidence on what a comma means in a file. 1,5 and 0,125 can only have a decimal
// comma, but 1,125 may have a thousands separator unless the rest of the file shows otherwise.
type commas struct {
	sawPoint, sawDecimalComma bool
	lastAmbiguous             bool // of the latest number with a comma
	ambiguity                 error
}

// AmbiguousComma returns an error if a coordinate has a comma that the file as a whole leaves ambiguous.
func (c *commas) AmbiguousComma() error {
	if c.sawDecimalComma && !c.sawPoint {
		return nil
	}
	return c.ambiguity
}

// Number reads the next field as a number. With an error it returns NaN.
func (s *Scanner) Number() (float64, error) {
	if !s.More() {
		if s.unterminated {
			return math.NaN(), s.Errorf("cut short: %w", ErrMissing)
		}
		return math.NaN(), s.Errorf("%w", ErrMissing)
	}
	if x, n, mark := decimal(s.rest); n > 0 && mark != ',' && (n == len(s.rest) || s.rest[n] <= ' ') {
		s.rest = s.rest[n:]
		s.sawPoint = s.sawPoint || mark == '.'
		return x, nil
	}
	return s.oddNumber(s.Field())
}

// Coordinate is Number for a value on which geometry depends.
func (s *Scanner) Coordinate() (float64, error) {
	s.lastAmbiguous = false
	x, err := s.Number()
	if s.lastAmbiguous && s.ambiguity == nil {
		written := bytes.Replace(fmt.Appendf(nil, "%.3f", x), []byte("."), []byte(","), 1)
		s.ambiguity = s.Errorf("the comma in %q may be a decimal comma or a thousands separator: "+
			"write numbers with a decimal point", written)
	}
	return x, err
}

// Position reads three coordinates, which may be NaN or infinite. With an error, one is NaN.
func (s *Scanner) Position() (p mgl64.Vec3, err error) {
	for axis := 0; axis < len(p) && err == nil; axis++ {
		p[axis], err = s.Coordinate()
	}
	return p, err
}

// nonNumber matches NaN and infinity as C libraries print them, such as -nan, nan(ind) and 1.#INF00.
var nonNumber = regexp.MustCompile(`^(?i)[-+]?(` + printedNaN + `|` + printedByWindows + `|∞),?$`)

const (
	printedNaN       = `[qs]?nan[qs]?(\(\w*\))?`
	printedByWindows = `1[.,]#(ind|inf|[qs]nan|io|qo|j|r)0*(e\+0+)?`
)

// oddNumber reads what is long, has a comma, or is spelt as Fortran or a word processor would.
func (s *Scanner) oddNumber(field []byte) (float64, error) {
	var room [48]byte
	plain := append(room[:0], bytes.TrimSuffix(field, []byte{','})...)
	if rest, ok := bytes.CutPrefix(plain, []byte("−")); ok {
		plain = append(append(room[:0], '-'), rest...)
	}
	comma := bytes.IndexByte(plain, ',')
	if comma >= 0 {
		plain[comma] = '.'
	}
	for i, c := range plain {
		if c|0x20 == 'd' {
			plain[i] = 'e'
		}
	}
	x, err := strconv.ParseFloat(string(plain), 64)
	switch {
	case errors.Is(err, strconv.ErrRange): // it is infinite
	case err != nil && nonNumber.Match(field):
		return math.NaN(), nil
	case err != nil && comma >= 0:
		const advice = "use a decimal point, spaces between numbers, and no other commas"
		return math.NaN(), s.Errorf("%s is not a number: %s", draft.Quote(field), advice)
	case err != nil:
		return math.NaN(), s.Errorf("%s is not a number", draft.Quote(field))
	case comma >= 0:
		s.lastAmbiguous = mayBeThousands(plain[:comma], plain[comma+1:])
		s.sawDecimalComma = s.sawDecimalComma || !s.lastAmbiguous
	default:
		s.sawPoint = s.sawPoint || bytes.IndexByte(plain, '.') >= 0
	}
	return x, nil
}

func mayBeThousands(before, after []byte) bool {
	before = bytes.TrimLeft(before, "+-")
	return len(before) >= 1 && len(before) <= 3 && before[0] != '0' && len(after) == 3 && !bytes.ContainsAny(after, "eE")
}

// exactPowers are the powers of ten that a float64 holds exactly.
var exactPowers = [...]float64{
	1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11,
	1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22,
}

// decimal reads the number that starts b, if one exact multiplication or division gives it, and
// returns its length or 0. The mark is the byte after the whole part.
func decimal(b []byte) (x float64, n int, mark byte) {
	const maxDigits = 19 // that a uint64 holds
	negative, start := sign(b, 0)
	mantissa, n := digits(b, start, 0)
	count, exponent := n-start, 0
	if n < len(b) {
		mark = b[n]
	}
	if mark == '.' {
		point := n + 1
		mantissa, n = digits(b, point, mantissa)
		count += n - point
		exponent = point - n
	}
	if n < len(b) && b[n]|0x20 == 'e' {
		down, from := sign(b, n+1)
		power, end := digits(b, from, 0)
		if end == from || end > from+4 {
			return 0, 0, mark
		}
		n = end
		if down {
			exponent -= int(power)
		} else {
			exponent += int(power)
		}
	}
	if count == 0 || count > maxDigits || mantissa > 1<<53 || max(exponent, -exponent) >= len(exactPowers) {
		return 0, 0, mark
	}
	x = float64(int64(mantissa))
	if exponent < 0 {
		x /= exactPowers[-exponent]
	} else {
		x *= exactPowers[exponent]
	}
	if negative {
		x = -x
	}
	return x, n, mark
}

func sign(b []byte, at int) (negative bool, next int) {
	if at < len(b) && (b[at] == '-' || b[at] == '+') {
		return b[at] == '-', at + 1
	}
	return false, at
}

// digits appends the digits at b[at:] to n.
func digits(b []byte, at int, n uint64) (_ uint64, next int) {
	for ; at < len(b) && b[at]-'0' <= 9; at++ {
		n = n*10 + uint64(b[at]-'0')
	}
	return n, at
}

// Integer reads the whole number that starts a field, and returns what follows it.
func Integer(field []byte) (n int64, rest []byte, ok bool) {
	const maxDigits = 18 // that an int64 holds
	negative, start := sign(field, 0)
	u, end := digits(field, start, 0)
	n = int64(u)
	if negative {
		n = -n
	}
	return n, field[end:], end > start && end-start <= maxDigits
}
