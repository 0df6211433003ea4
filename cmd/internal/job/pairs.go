package job

import (
	"fmt"
	"math"
	"strings"

	"github.com/vkpick/vkpick/renderer"
)

// setPairs leaves paths where the region has sets, for Resolve.
func setPairs(q *query, in input) error {
	members, err := in.pairs()
	if err != nil {
		return err
	}
	q.Region = renderer.Region{Shape: renderer.ShapeNearestPair}
	for _, m := range members {
		switch m.key {
		case "a":
			q.Region.A, err = readPaths(m.value)
		case "b":
			q.Region.B, err = readPaths(m.value)
		default:
			q.Region.Shape = renderer.ShapePairs
			q.Region.Radius, err = notNegative(m.value)
		}
		if err != nil {
			return fmt.Errorf("is wrong: %w", named(m.key, err))
		}
	}
	return nil
}

func (v value) pairs() ([]member, error) {
	members, err := v.members([]string{"a", "b", "within"})
	if err == nil {
		err = require(members, "a", "b")
	}
	if err != nil {
		return nil, fmt.Errorf("is wrong: %w", err)
	}
	return members, nil
}

// pairs reads A,B or A,B,within. A name may have commas, but only a path starts with a slash.
func (a argument) pairs() ([]member, error) {
	first, second, ok := strings.Cut(string(a), ",/")
	if !ok || strings.Contains(second, ",/") {
		return nil, a.want("two paths and perhaps a distance, such as /hvac,/beams+/slabs,0.05")
	}
	var members []member
	if i := strings.LastIndex(second, ","); i >= 0 {
		if _, err := argument(second[i+1:]).number(); err == nil {
			members = append(members, member{"within", value(strings.TrimSpace(second[i+1:]))})
			second = second[:i]
		}
	}
	return append(members, member{"a", listOfPaths(first)}, member{"b", listOfPaths("/" + second)}), nil
}

// readTolerance keeps 0 apart from the default, which a Query spells as 0.
func readTolerance(in input) (float64, error) {
	n, err := notNegative(in)
	return max(n, math.SmallestNonzeroFloat64), err
}
