//go:build !cgo

package main

import "fmt"

func (c *command) live([]string) error {
	return fmt.Errorf("%w for a demo built without cgo", errNoDisplay)
}
