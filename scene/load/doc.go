// Package load reads glTF 2.0, OBJ, STL, PLY, SPZ and LAS files into a scene, keeping their names, their
// hierarchy and their own numbers for faces, vertices, points and splats.
//
// The format is told from the content. A damaged file gives an error of one line that names the
// file, the place and the cause, and is safe to print. Nothing is fetched from a network, and
// nothing is read outside the model's folder unless [Options.AllowOutside] is set.
//
// docs/formats.md lists what is read of each format.
package load
