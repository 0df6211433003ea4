// Package world answers the queries that have no view: rays, volumes and nearest points. It walks the
// stage's hierarchies on the host, in float64, and needs no device.
//
// Its records have the world as their eye space.
package world
