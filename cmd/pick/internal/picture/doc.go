// Package picture draws what a picker sees: a false colour for each object, a shade for each
// primitive, the queries' regions, and what they selected.
//
// It takes the IDs and the selection's outlines from the public API.
package picture
