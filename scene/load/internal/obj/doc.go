// Package obj reads Wavefront OBJ, and the colours in its material libraries.
package obj
