// Package overlay turns a viewer's state into what is drawn over the scene: text and panels as
// flat shapes, and elements as marks in the world. It uses no device.
package overlay
