// Package geom holds meshes in the form that picking reads: checked, triangulated and
// immutable, with their clusters, edges and vertices derived on first need.
package geom
