// Package renderer answers what is under a cursor, rectangle or lasso in a scene, on Vulkan.
//
// [New] makes a [Renderer] on a device of its own, or on one that an engine lends. A [Query] can
// then be run in three ways:
//
//   - [Renderer.Pick] and [Renderer.Select] block until the answer is there.
//   - [Renderer.Submit] returns at once with a [Pending] query, to poll or wait for.
//   - [Frame.Record] writes the query into the engine's own command buffer.
//
// An answer belongs to the scene and the view as they were at that call, whatever is edited
// before it is collected.
//
// A [World] answers what needs no view and no Vulkan: rays, volumes and nearest points.
//
// Every method may be called from any goroutine, and queries run side by side. Several renderers
// may share a process, a device or a scene.
package renderer
