// Package scan streams the lines, fields and numbers of a text model.
package scan
