package cli

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"sync/atomic"
	"unicode"

	"github.com/vkpick/vkpick/internal/model/text"
	"github.com/vkpick/vkpick/renderer"
)

// DeviceFlags holds -device, -devices, -validate and -max-device-memory.
type DeviceFlags struct {
	// Name is the device that was asked for, as renderer.Options takes it.
	Name string
	// List asks for Print in place of the command's work.
	List bool

	command  *Command
	validate bool
	memory   int64
	messages atomic.Int64
}

// DeviceFlags adds the flags that choose a device.
func (c *Command) DeviceFlags() *DeviceFlags {
	d := &DeviceFlags{command: c}
	c.Flags.StringVar(&d.Name, "device", "",
		"use the device with this number, or this in its `name` (default: $VKPICK_DEVICE, or the first GPU)")
	c.Flags.BoolVar(&d.List, "devices", false, "list the Vulkan devices")
	c.Flags.BoolVar(&d.validate, "validate", false, "turn on the Vulkan validation layer, and fail if it reports anything")
	const help = "hold at most this `size` on the device, such as 512MiB (default: three quarters of what is free)"
	c.Flags.Func("max-device-memory", help, func(s string) (err error) {
		d.memory, err = parseSize(s)
		return err
	})
	return d
}

// parseSize reads a number of bytes, which may have a unit.
func parseSize(s string) (int64, error) {
	number := strings.TrimRightFunc(s, unicode.IsLetter)
	unit, known := map[string]float64{
		"": 1, "b": 1, "kb": 1e3, "mb": 1e6, "gb": 1e9,
		"k": 1 << 10, "m": 1 << 20, "g": 1 << 30, "kib": 1 << 10, "mib": 1 << 20, "gib": 1 << 30,
	}[strings.ToLower(s[len(number):])]
	n, err := strconv.ParseFloat(strings.TrimSpace(number), 64)
	if err != nil || !known || n*unit < 1 || n*unit > 1<<60 {
		return 0, errors.New("must be a number of bytes, or a size such as 24MiB or 1.5GiB")
	}
	return int64(n * unit), nil
}

// Options returns the options of a renderer on the chosen device.
func (d *DeviceFlags) Options() renderer.Options {
	options := renderer.Options{Device: d.Name, MaxDeviceMemory: d.memory}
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
