// Package gpu opens or borrows a Vulkan 1.1 device, with no optional feature,
// and provides its memory, submission and the boilerplate of pipelines.
//
// A Device is safe for concurrent use. A Recorder, a Ranges and the recording
// of a Commands belong to one goroutine at a time.
//
// Every constructor undoes its steps when it fails. Every Destroy does nothing
// on nil or a second time, and must wait until the device has finished with the
// object: destroy a Commands, which waits, before the things that it uses.
package gpu
