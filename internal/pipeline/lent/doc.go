// Package lent reads primitives and instances from the engine's buffers, on the device.
//
// The other passes never see those buffers. Before each batch is culled, an Unpacker lays out the runs that the batch
// needs as ordinary slices and rows, in working memory. For buffers that the engine tracks, the device also sorts the
// items along a Morton curve and bounds each leaf of that order, so that later queries unpack only the leaves that they
// reach. At the end of a query, what it has found is fetched for the host.
package lent
