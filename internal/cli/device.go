package cli

import (
	"fmt"
	"sync/atomic"

	"github.com/vkpick/vkpick/internal/text"
	"github.com/vkpick/vkpick/renderer"
)

// DeviceFlags holds -device, -devices and -validate.
type DeviceFlags struct {
	// Name is the device that was asked for, as renderer.Options takes it.
	Name string
	// List asks for Print in place of the command's work.
	List bool

	command  *Command
	validate bool
	messages atomic.Int64
}

// DeviceFlags adds the flags that choose a device.
func (c *Command) DeviceFlags() *DeviceFlags {
	d := &DeviceFlags{command: c}
	c.Flags.StringVar(&d.Name, "device", "", "use the device with this number, or this in its `name` (default: $VKPICK_DEVICE, or the best GPU)")
	c.Flags.BoolVar(&d.List, "devices", false, "list the Vulkan devices")
	c.Flags.BoolVar(&d.validate, "validate", false, "turn on the Vulkan validation layer, and fail if it reports anything")
	return d
}

// Options returns the options of a renderer on the chosen device.
func (d *DeviceFlags) Options() renderer.Options {
	options := renderer.Options{Device: d.Name}
	if d.validate {
		options.Validate = func(message string) {
			d.messages.Add(1)
			d.command.Notef("validation: %s", message)
		}
	}
	return options
}

// Verdict returns an error if the validation layer has reported anything. Close renderers first.
func (d *DeviceFlags) Verdict() error {
	if n := d.messages.Load(); n > 0 {
		return fmt.Errorf("the validation layer gave %s", Count(int(n), "message"))
	}
	return nil
}

// Print lists the devices, by the numbers that -device takes.
func (d *DeviceFlags) Print() error {
	devices, err := renderer.Devices()
	for i, device := range devices {
		fmt.Fprintf(d.command.Stdout, "%d  %s\n", i, Describe(device))
	}
	return err
}

// Describe names a device, its driver and its kind.
func Describe(d renderer.Device) string {
	kind := d.Type
	if d.Software {
		kind = "a software driver, not a GPU"
	}
	return text.Printable(fmt.Sprintf("%s; %s; %s", d.Name, d.Driver, kind))
}
