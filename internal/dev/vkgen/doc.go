// Vkgen writes the generated files of package vk into the current directory,
// from the list in api.txt and the Khronos registry. Run it by `go generate ./vk`.
package main
