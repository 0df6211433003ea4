// Package overlay turns a viewer's state into what is drawn over the scene: text and panels as flat shapes, and the
// ruler and section as segments in the world. It uses no device.
package overlay
