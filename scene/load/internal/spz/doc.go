// Package spz reads Niantic's compressed format for Gaussian splats, in versions 1 to 4.
package spz
