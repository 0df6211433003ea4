// Package examples has no code. Its folders are the programs of docs/integration.md,
// and each has what it prints in output.txt.
package examples
