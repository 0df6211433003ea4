// Package scenes makes the scenes that the commands show and measure without a file: the
// harbour, a display-list network, and four families that come at any size.
//
// Each is the same on every run. Library code never imports this package.
package scenes
