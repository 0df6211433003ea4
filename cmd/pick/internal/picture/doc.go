// Package picture draws what a picker sees: a false colour for each object, a shade for each
// primitive, the queries' regions, and what they selected.
//
// Every pixel is the answer to a pick through the public API.
package picture
