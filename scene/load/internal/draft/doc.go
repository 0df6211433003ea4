// Package draft is what the readers of all formats share: their input, and the description of a
// model that they return for package load to put in a scene.
package draft
