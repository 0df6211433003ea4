package gpu

import (
	"strings"
	"testing"

	"github.com/vkpick/vkpick/vk"
)

func TestChoiceOfDevice(t *testing.T) {
	var all []*physical
	for _, info := range []Info{{Name: "Soft", Type: CPU}, {Name: "Old card", Type: Discrete}, {Name: "Built-in card", Type: Integrated}, {Name: "Card 4090", Type: Discrete}} {
		p := &physical{Info: info, families: []vk.QueueFamilyProperties{{QueueFlags: vk.QueueGraphicsBit | vk.QueueComputeBit}}}
		if info.Name != "Old card" {
			p.properties.ApiVersion = vk.APIVersion11
		}
		all = append(all, p)
	}
	for want, outcome := range map[string]string{
		"": "Card 4090", "CARD": "Card 4090", "4090": "Card 4090", "built": "Built-in card", "0": "Soft",
		"1": "Old card has only Vulkan 1.0", "4": `no Vulkan device matches "4": choose from 0 "Soft", 1`, "-1": "no Vulkan device",
	} {
		var got string
		if p, err := choose(all, want, nil); err != nil {
			got = err.Error()
		} else {
			got = p.Name
		}
		if !strings.HasPrefix(got, outcome) {
			t.Errorf("%q: got %q, want %q", want, got, outcome)
		}
	}
}

func TestChoiceOfMemoryOnADiscreteGPU(t *testing.T) {
	var a allocator
	for i, flags := range []vk.MemoryPropertyFlags{
		0, local | vk.MemoryPropertyProtectedBit, local | visible | coherent, local, visible | coherent, visible | cached,
	} {
		a.properties.MemoryTypes[i].PropertyFlags = flags
		a.properties.MemoryTypeCount++
	}
	for n, want := range map[memoryNeed]uint32{privateMemory: 3, unifiedMemory: 2, uploadMemory: 4, readbackMemory: 5} {
		if got := a.typesFor(0b111111, n); got[0] != want {
			t.Errorf("%+v: types %d; want %d first", n, got, want)
		}
	}
	if got := a.typesFor(0b001011, uploadMemory); got != nil {
		t.Errorf("type %d is not both allowed and visible", got)
	}
}
