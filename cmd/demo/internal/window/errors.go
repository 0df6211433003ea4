package window

import "errors"

// ErrNoDisplay says that there is nowhere to open a window.
var ErrNoDisplay = errors.New("there is no display")
