// Package gltf reads glTF 2.0, as JSON or in its binary container.
package gltf
