// Package script is a query's work for the device as a plain list of commands, which the steps
// write and a Slot records.
//
// A step names its shader, its buffers and its push constants. Pipelines, descriptor sets,
// attachments, memory and barriers are this package's business. Whatever can fail happens before the
// first command is recorded, so an engine's command buffer never holds half a query. Nothing here
// submits or waits. Calls on a Device, and Slot.Record, must not overlap.
package script
