// Package interact is what an editor does with picks: it keeps a [Selection], makes events of a
// [Pointer]'s moves and buttons, and turns a drag into a step in the world under a [Constraint].
//
// It uses no Vulkan and no window system. The caller feeds it input, and answers its questions with
// any picker. Each value belongs to one goroutine at a time. docs/editor.md puts them together.
package interact
