package draw

import (
	"cmp"
	"slices"

	"github.com/vkpick/vkpick/internal/device/gpu"
)

// resources owns Vulkan objects, and remembers the first failure in making or filling one.
type resources struct {
	*gpu.Device
	err  error
	undo []func()
}

func (k *resources) note(err error) { k.err = cmp.Or(k.err, k.Check(err)) }

// own returns a function that takes the outcome of a creation, and gives the object to k.
func own[T any](k *resources, destroy func(T)) func(T, error) T {
	return func(object T, err error) (none T) {
		k.note(err)
		if err != nil {
			return none
		}
		k.undo = append(k.undo, func() { destroy(object) })
		return object
	}
}

func (k *resources) destroy() {
	for _, undo := range slices.Backward(k.undo) {
		undo()
	}
	k.undo = nil
}
