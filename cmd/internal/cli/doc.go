// Package cli holds what the commands share: flags in any order, exit codes, text that is safe
// for a terminal, progress bars, and the flags that load a model and choose a device.
package cli
