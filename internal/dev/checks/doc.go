// Package checks has only tests. They check that the manual's code compiles and its links lead somewhere, and that
// programs written from the last release's manual still compile.
package checks
