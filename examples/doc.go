// Package examples has no code. Its folders in Go are the programs of docs/integration.md, and each
// has what it prints in output.txt. Those in C and Python use the library of docs/c.md.
package examples
