// Package draw is the demo's own Vulkan renderer. It shades a scene and does no picking.
//
// Meshes are drawn into layers of colour, IDs and depth: the scene and, for the
// harbour, its mirror image and the beam's shadow map. A layer is kept until what it shows changes,
// and a heavy one is built up over several frames. Each frame then composes the layers on the
// canvas, has the library draw its highlights there, and adds the overlay.
//
// One frame is in flight at a time: its commands must have finished before the next is recorded.
package draw
