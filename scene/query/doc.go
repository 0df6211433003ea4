// Package query gathers the results of queries, and filters, groups and sorts them.
//
// A [Builder] takes single results between calls to Begin and End, and keeps those that its
// [Filter] lets through. Its checks tell a search what it need not look at. A renderer's Build
// gives hits to a builder; so may any code of the user's. docs/results.md has the rules.
package query
