// Package pickpass records vkpick's passes into an engine's own command buffer.
//
// A [Pass] draws the IDs of a scene, and outlines and tints over the engine's picture of it. A [Reducer]
// reduces an image of IDs, from a Pass or from the engine's own shaders: to the ID nearest a pixel, or
// to the distinct IDs of a region with their pixel counts.
//
// A renderer.Renderer has the calls of a Pass too. Use those if there is one, so that the scene is on
// the device only once.
//
// Every method may be called from any goroutine.
package pickpass
