package gpu

import (
	"errors"
	"fmt"
	"slices"
	"unsafe"

	"github.com/vkpick/vkpick/vk"
)

const validationLayer = "VK_LAYER_KHRONOS_validation"

// instance is a Vulkan instance that this package created.
type instance struct {
	loader    *vk.Loader
	table     *vk.InstanceTable
	listener  *listener
	messenger vk.DebugUtilsMessengerEXT
}

func newInstance(extensions []string, validate func(string)) (*instance, error) {
	loader, err := vk.Load(0)
	if err != nil {
		return nil, fmt.Errorf("%w (%w)", ErrNoDriver, err)
	}
	in := &instance{loader: loader}
	if validate != nil {
		in.listener = listen(validate)
	}
	if err := in.create(extensions); err != nil {
		in.destroy()
		if errors.Is(err, vk.ErrorIncompatibleDriver) {
			return nil, fmt.Errorf("%w (%w)", ErrNoDriver, err)
		}
		return nil, classify(err)
	}
	return in, nil
}

func (in *instance) create(wanted []string) error {
	offered, err := in.loader.EnumerateInstanceExtensionProperties(nil)
	if err != nil {
		return err
	}
	extensions, err := chooseExtensions(offered, wanted, vk.KHRPortabilityEnumerationExtensionName)
	if err != nil {
		return fmt.Errorf("the Vulkan instance %w", err)
	}
	info := &vk.InstanceCreateInfo{
		SType: vk.StructureTypeInstanceCreateInfo,
		PApplicationInfo: &vk.ApplicationInfo{
			SType: vk.StructureTypeApplicationInfo, PEngineName: vk.CString("vkpick"), ApiVersion: vk.APIVersion11,
		},
	}
	if slices.Contains(extensions, vk.KHRPortabilityEnumerationExtensionName) {
		info.Flags = vk.InstanceCreateEnumeratePortabilityBitKHR
	}
	if in.listener != nil {
		if err := in.addValidation(info); err != nil {
			return err
		}
		extensions = append(extensions, vk.EXTDebugUtilsExtensionName, vk.EXTValidationFeaturesExtensionName)
	}
	info.EnabledExtensionCount, info.PpEnabledExtensionNames = uint32(len(extensions)), vk.CStrings(extensions)
	handle, err := in.loader.CreateInstance(info)
	if err != nil {
		return err
	}
	in.table, err = in.loader.LoadInstance(handle)
	if err != nil || in.listener == nil {
		return err
	}
	messenger, err := in.table.CreateDebugUtilsMessengerEXT(in.listener.createInfo())
	if err == nil {
		in.messenger = messenger
	}
	return err
}

// addValidation turns the layer on, with synchronization validation. The chained
// messenger hears what is said while the instance is created and destroyed.
func (in *instance) addValidation(info *vk.InstanceCreateInfo) error {
	layers, err := in.loader.EnumerateInstanceLayerProperties()
	if err != nil {
		return err
	}
	validates := func(l vk.LayerProperties) bool { return vk.GoString(&l.LayerName[0]) == validationLayer }
	if !slices.ContainsFunc(layers, validates) {
		return ErrNoLayer
	}
	info.EnabledLayerCount, info.PpEnabledLayerNames = 1, vk.CStrings([]string{validationLayer})
	info.PNext = unsafe.Pointer(&vk.ValidationFeaturesEXT{
		SType:                         vk.StructureTypeValidationFeaturesEXT,
		PNext:                         unsafe.Pointer(in.listener.createInfo()),
		EnabledValidationFeatureCount: 1,
		PEnabledValidationFeatures:    new(vk.ValidationFeatureEnableSynchronizationValidationEXT),
	})
	return nil
}

func (in *instance) destroy() {
	if in.messenger != 0 {
		in.table.DestroyDebugUtilsMessengerEXT(in.messenger)
	}
	if in.table != nil {
		in.table.DestroyInstance()
	}
	if in.listener != nil {
		in.listener.stop()
	}
}

// chooseExtensions returns the wanted extensions, and the optional one if it is offered.
func chooseExtensions(offered []vk.ExtensionProperties, wanted []string, optional string) ([]string, error) {
	for _, name := range wanted {
		if !hasExtension(offered, name) {
			return nil, fmt.Errorf("lacks the extension %s: %w", name, vk.ErrorExtensionNotPresent)
		}
	}
	chosen := slices.Clone(wanted)
	if hasExtension(offered, optional) && !slices.Contains(chosen, optional) {
		chosen = append(chosen, optional)
	}
	return chosen, nil
}

func hasExtension(offered []vk.ExtensionProperties, name string) bool {
	return slices.ContainsFunc(offered, func(e vk.ExtensionProperties) bool {
		return vk.GoString(&e.ExtensionName[0]) == name
	})
}
