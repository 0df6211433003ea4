package script

import "github.com/vkpick/vkpick/vk"

// CompileBlend is Compile for a program that blends over a canvas.
func (d *Device) CompileBlend(p Program, canvas vk.Format) error {
	_, err := d.pipeline(variant{Program: p, canvas: canvas})
	return err
}
