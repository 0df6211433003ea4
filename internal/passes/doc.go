// Package passes records the ID pass, the through pass and their reductions into a command
// buffer that it is given, and reads their answers. It never submits or waits.
//
// A Device holds what queries share: pipelines, and geometry in pages. A Slot holds what one
// query needs while it is in flight. Calls on a Device, and Slot.Record, must not overlap.
package passes
