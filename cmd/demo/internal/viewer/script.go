package viewer

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/vkpick/vkpick/interact"
)

// ParseScript returns the events of steps such as "click:640,360 u shift+drag:10,10,90,60".
// docs/demo.md lists them.
func ParseScript(script string) (events []Event, err error) {
	for step := range strings.FieldsSeq(script) {
		more, err := parseStep(step)
		if err != nil {
			return nil, fmt.Errorf("step %q: %w", step, err)
		}
		events = append(events, more...)
	}
	return events, nil
}

// dragButtons holds the button that each kind of drag presses.
var dragButtons = map[string]interact.Button{"drag": interact.Left, "orbit": interact.Right, "pan": interact.Middle}

func parseStep(step string) ([]Event, error) {
	if keys := []rune(step); len(keys) == 1 && Key(keys[0]).binding() != nil {
		return []Event{Key(keys[0])}, nil
	}
	var press Press
	step, press.Shift = strings.CutPrefix(strings.ToLower(step), "shift+")
	step, press.Ctrl = strings.CutPrefix(step, "ctrl+")
	verb, list, _ := strings.Cut(step, ":")
	n, ok := parseNumbers(list)
	button, drags := dragButtons[verb]
	press.Button = button
	switch {
	case ok && verb == "zoom" && len(n) == 1:
		return []Event{Scroll(n[0])}, nil
	case ok && verb == "hover" && len(n) == 2:
		return []Event{Move{n[0], n[1]}}, nil
	case ok && verb == "click" && len(n) == 2, ok && drags && len(n) >= 4 && len(n)%2 == 0:
		events := []Event{Move{n[0], n[1]}, press}
		for i := 2; i < len(n); i += 2 {
			events = append(events, Move{n[i], n[i+1]})
		}
		return append(events, Release(button)), nil
	}
	return nil, errBadStep
}

var errBadStep = errors.New("want a key, hover:x,y, click:x,y, zoom:n, or drag, orbit or pan with :x,y,x,y")

func parseNumbers(list string) (numbers []float64, ok bool) {
	for field := range strings.SplitSeq(list, ",") {
		n, err := strconv.ParseFloat(field, 64)
		if err != nil || math.IsNaN(n) || math.IsInf(n, 0) {
			return nil, false
		}
		numbers = append(numbers, n)
	}
	return numbers, true
}
