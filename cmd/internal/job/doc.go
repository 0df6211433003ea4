// Package job reads what the pick and bench commands are asked: a view and its queries, from a
// JSON file or from flags. docs/pick.md describes both forms.
//
// Reading is strict and needs no Vulkan, so a mistake is named before any work is done.
package job
