//go:build !cgo

package main

import (
	"fmt"

	"github.com/vkpick/vkpick/cmd/demo/internal/window"
)

func (c *command) live([]string) error {
	return fmt.Errorf("%w for a demo built without cgo", window.ErrNoDisplay)
}
