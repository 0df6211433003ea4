// Package pickpass reduces an image of IDs that an engine drew with its own shaders: to the ID
// nearest a pixel, or to the distinct IDs of a region with their pixel counts.
//
// It records compute passes into the engine's command buffer, and only their answer is read back.
// It never submits or waits, and knows nothing of scenes. Package renderer runs the same
// reductions on IDs that it draws itself.
//
// Every method may be called from any goroutine.
package pickpass
