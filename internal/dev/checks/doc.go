// Package checks has no code. Its tests hold the repository to what it says of itself: the exported
// API to its record in api.txt, and the manual to code that compiles and links that lead somewhere.
package checks
