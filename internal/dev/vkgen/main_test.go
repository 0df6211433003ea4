package main

import (
	"bytes"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
)

var installed = sync.OnceValues(func() (*registry, error) {
	if sdk := os.Getenv("VULKAN_SDK"); sdk != "" {
		return readRegistry(filepath.Join(sdk, "share/vulkan/registry/vk.xml"))
	}
	return readRegistry(systemRegistry)
})

func registryOf(t *testing.T) *registry {
	reg, err := installed()
	if err != nil {
		t.Fatal(err)
	}
	return reg
}

func committed(t *testing.T, name string) []byte {
	text, err := os.ReadFile(filepath.Join("../../../vk", name))
	if err != nil {
		t.Fatal(err)
	}
	return text
}

// Another version of vk.xml has other values and names for the same things, so then only the commands are compared. The
// layout test checks the rest against its header.
func TestGeneratedFilesAreCurrent(t *testing.T) {
	reg := registryOf(t)
	files, err := generate(reg, string(committed(t, "api.txt")))
	if err != nil {
		t.Fatal(err)
	}
	commands := regexp.MustCompile(`Name: "vk\w+"`)
	for name, want := range files {
		got := committed(t, name)
		same := slices.EqualFunc(commands.FindAll(got, -1), commands.FindAll(want, -1), bytes.Equal)
		if bytes.HasPrefix(got, []byte(banner(reg))) {
			same = bytes.Equal(got, want)
		}
		if !same {
			t.Errorf("vk/%s is stale: run go generate ./vk", name)
		}
	}
}

func TestRefusesWhatItCannotBind(t *testing.T) {
	for name, want := range map[string]string{
		"vkCmdSetLineWidth":              "lineWidth is a float",
		"vkGetDeviceProcAddr":            "neither void nor VkResult",
		"vkNoSuchCommand":                "no command",
		"VK_NO_SUCH_CONSTANT":            "no constant",
		"VkPerformanceCounterResultKHR":  "not a struct",
		"VkPhysicalDeviceProperties2KHR": "use VkPhysicalDeviceProperties2",
	} {
		if _, err := generate(registryOf(t), name); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", name, err, want)
		}
	}
}

func TestConstantNames(t *testing.T) {
	for c, want := range map[string]string{
		"VK_FORMAT_R8G8B8A8_UNORM":      "FormatR8G8B8A8Unorm",
		"VK_FORMAT_X8_D24_UNORM_PACK32": "FormatX8D24UnormPack32",
		"VK_IMAGE_TYPE_2D":              "ImageType2D",
		"VK_SUBOPTIMAL_KHR":             "SuboptimalKHR",
	} {
		if got := constName(c); got != want {
			t.Errorf("%s became %s", c, got)
		}
	}
}
