// Package checks has only tests. They check that the exported API matches api.txt, that the manual's code compiles, and
// that its links lead somewhere.
package checks
