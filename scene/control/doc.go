// Package control drives the components of a vector with expressions of time and variables.
//
// An [Expr] is parsed from text or built from parts. A [Link] assigns expressions to the
// components of a vector. Both are immutable, and may be shared by goroutines and scenes.
// Package scene uses links to turn spot lights and the normals of polygons.
package control
