// Package scene describes what can be picked and how it is seen.
//
// A [Scene] is a hierarchy of named [Node] values. A node may show a [Mesh], once or as many
// instances, and may have several parents; each way of reaching it from the root is one
// occurrence, named by a [Path]. A [View] is a camera with its viewport. A node may also be of the
// user's own type, a [Custom], or a spot [Light]; control links turn lights and normals.
//
// Edits cost what they touch, and one that fails leaves the scene as it was. Every method may
// be called from any goroutine. An edit excludes other calls on its scene while it runs, but
// never waits for the GPU. Meshes, views and paths are immutable.
package scene
