// Package draco decodes version 2.2 of the Draco bitstream, which glTF's
// KHR_draco_mesh_compression extension holds.
//
// A stream has a header, the mesh's connectivity, and its attributes. Connectivity is either
// sequential, a plain list of indices, or Edgebreaker, one symbol for each triangle. An attribute
// is usually quantised to integers, and each is stored as the correction to a prediction from
// those before it. Symbols and corrections are entropy coded with rANS.
//
// A vertex is where triangles meet. An attribute may have several values at one vertex, on the
// sides of its seams. A point is what glTF calls a vertex: it has one value of every attribute.
//
// Where the specification and Draco's own tools differ, as in the numbers that points get, this
// package agrees with the tools, since exporters store their results beside the stream.
package draco
