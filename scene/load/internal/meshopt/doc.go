// Package meshopt decodes the buffer views of glTF's KHR_meshopt_compression and
// EXT_meshopt_compression extensions.
package meshopt
