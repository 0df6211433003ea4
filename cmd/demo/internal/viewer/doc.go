// Package viewer is what the demo does with a mouse and a keyboard. It takes events, asks
// questions for a renderer to answer, and holds what there is to show. It has no window or device.
package viewer
