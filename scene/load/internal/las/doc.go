// Package las reads the ASPRS format for laser scans, in versions 1.0 to 1.4, without compression.
package las
