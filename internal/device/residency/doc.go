// Package residency keeps the scene on the device: geometry in chunks, and objects in blocks.
//
// Both are immutable extents of pages. They go up when a query first reaches them, and an edit
// replaces only the blocks that it touches. What is replaced is freed once no query in flight can
// read it, so a query sees the scene as it was, whenever its commands run.
//
// Calls on a Store must not overlap, and need the stage between Read and Done.
package residency
