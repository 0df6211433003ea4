// Package stl reads STL, as text or binary, and welds its corners into vertices.
package stl
