// Package metadata reads the property tables of EXT_structural_metadata, and gives their rows as JSON.
package metadata
