package gpu

import (
	"strings"
	"testing"

	"github.com/vkpick/vkpick/vk"
)

func TestChoiceOfDeviceKeepsTheLoadersOrder(t *testing.T) {
	all := []*physical{
		{Info: Info{Name: "Soft", Type: CPU}},
		{Info: Info{Name: "Built-in card", Type: Integrated}},
		{Info: Info{Name: "Card 4090", Type: Discrete}},
	}
	for want, outcome := range map[string]string{
		"": "Built-in card,Card 4090,Soft,", "CARD": "Built-in card,Card 4090,", "4090": "Card 4090,", "0": "Soft,",
		"3":  `no Vulkan device matches "3": choose from 0 "Soft", 1 "Built-in card", 2 "Card 4090"`,
		"-1": `no Vulkan device matches "-1": choose from 0 "Soft", 1 "Built-in card", 2 "Card 4090"`,
	} {
		var got strings.Builder
		chosen, err := choose(all, want)
		if err != nil {
			got.WriteString(err.Error())
		}
		for _, p := range chosen {
			got.WriteString(p.Name + ",")
		}
		if got.String() != outcome {
			t.Errorf("%q: got %q, want %q", want, &got, outcome)
		}
	}
}

func TestADeviceOfVulkan10IsNotUsable(t *testing.T) {
	old := physical{Info: Info{Name: "Old card"}}
	if err := old.usable(nil); err == nil || !strings.HasPrefix(err.Error(), "Old card has only Vulkan 1.0") {
		t.Errorf("got %v", err)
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
