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
	"testing/fstest"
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
	used, err := usesOfModule("../../..")
	if err != nil {
		t.Fatal(err)
	}
	files, err := generate(reg, string(committed(t, "commands.txt")), used)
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

// generateFor binds a list of commands for a program that is one expression.
func generateFor(t *testing.T, list, expression string) (map[string][]byte, error) {
	used, err := usesOf(fstest.MapFS{"a/a.go": {Data: []byte("package a; var _ = " + expression)}})
	if err != nil {
		t.Fatal(err)
	}
	return generate(registryOf(t), list, used)
}

func TestOnlyWhatIsUsedIsGenerated(t *testing.T) {
	files, err := generateFor(t, "vkCreateImage", "d.CreateImage(vk.FormatR32Uint, vk.KHRSurfaceExtensionName, vk.Viewport{})")
	if err != nil {
		t.Fatal(err)
	}
	text := string(files["enums_gen.go"]) + string(files["types_gen.go"])
	for name, want := range map[string]bool{
		"FormatR32Uint": true, "KHRSurfaceExtensionName": true, "Viewport": true, "ImageCreateInfo": true,
		"FormatR32Sint": false, "KHRSwapchainExtensionName": false, "Rect2D": false, "WholeSize": false,
	} {
		if strings.Contains(text, name) != want {
			t.Errorf("%s is generated: %t", name, !want)
		}
	}
}

func TestRefusesWhatItCannotBind(t *testing.T) {
	for _, c := range []struct{ list, expression, want string }{
		{"vkCmdSetLineWidth", "d.CmdSetLineWidth", "lineWidth is a float"},
		{"vkGetDeviceProcAddr", "d.GetDeviceProcAddr", "neither void nor VkResult"},
		{"vkNoSuchCommand", "d.NoSuchCommand", "no command"},
		{"vkCmdDraw", "d.CmdDispatch", "nothing calls it"},
		{"", "vk.PerformanceCounterResultKHR{}", "not a struct"},
		{"", "vk.PhysicalDeviceProperties2KHR{}", "use VkPhysicalDeviceProperties2"},
	} {
		if _, err := generateFor(t, c.list, c.expression); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s %s: got %v, want %q", c.list, c.expression, err, c.want)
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
