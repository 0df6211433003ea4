//go:build cgo

package main

// void go_started(void);
import "C"

func init() { C.go_started() }
