// Package examples has no code. Its folders are the programs of docs/integration.md, one for each
// depth of integration, and each has what it prints in output.txt.
package examples
