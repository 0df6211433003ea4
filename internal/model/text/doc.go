// Package text turns text files, however they were saved, into UTF-8 with Unix line ends, and
// makes text from them safe to print.
package text
