// Package ply reads the Stanford polygon format, as text or in either byte order.
package ply
