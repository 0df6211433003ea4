// Vkgen writes the generated files of package vk from the Khronos registry. It binds the commands that
// vk/commands.txt lists, and the types and constants that the module's code names. Run it by `go generate ./vk`.
package main
