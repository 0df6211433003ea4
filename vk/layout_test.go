package vk

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"unsafe"
)

// fact is an integer expression in C, with the value that Go takes it to have.
type fact struct {
	c     string
	value uint64
}

func is[T ~int32 | ~uint32 | ~uint64](c string, value T) fact { return fact{c, uint64(value)} }

func sizeOf[T any](c string) fact {
	var v T
	return fact{fmt.Sprintf("sizeof(%s) * 100 + _Alignof(%[1]s)", c), uint64(unsafe.Sizeof(v)*100 + unsafe.Alignof(v))}
}

func member(c, name string, offset, size uintptr) fact {
	return fact{fmt.Sprintf("offsetof(%s, %s) * 10000 + sizeof(((%[1]s *)0)->%[2]s)", c, name), uint64(offset*10000 + size)}
}

func TestLayoutMatchesTheCHeader(t *testing.T) {
	facts := append([]fact{
		sizeOf[Bool32]("VkBool32"), sizeOf[DeviceSize]("VkDeviceSize"), sizeOf[SampleMask]("VkSampleMask"),
		sizeOf[ClearValue]("VkClearValue"), sizeOf[ClearColorValue]("VkClearColorValue"),
		{"VK_API_VERSION_1_1", APIVersion11},
	}, generatedFacts...)
	values := evaluate(t, facts)
	if len(values) != len(facts) {
		t.Fatalf("C printed %d values for %d facts", len(values), len(facts))
	}
	for i, f := range facts {
		if values[i] != fmt.Sprint(f.value) {
			t.Errorf("%s is %s in C and %d in Go", f.c, values[i], f.value)
		}
	}
}

func evaluate(t *testing.T, facts []fact) []string {
	var source strings.Builder
	source.WriteString("#include <stddef.h>\n#include <stdio.h>\n#include <vulkan/vulkan_core.h>\nint main(void) {\n")
	for _, f := range facts {
		fmt.Fprintf(&source, "printf(\"%%llu\\n\", (unsigned long long)(%s));\n", f.c)
	}
	source.WriteString("}\n")

	program := filepath.Join(t.TempDir(), "layout.exe")
	compile := exec.Command("gcc", "-o", program, "-x", "c", "-")
	if sdk := os.Getenv("VULKAN_SDK"); sdk != "" {
		compile.Args = append(compile.Args, "-I", filepath.Join(sdk, "include"))
	}
	compile.Stdin = strings.NewReader(source.String())
	if out, err := compile.CombinedOutput(); err != nil {
		t.Fatalf("%v: this test needs gcc, and libvulkan-dev or the Vulkan SDK\n%s", err, out)
	}
	out, err := exec.Command(program).Output()
	if err != nil {
		t.Fatal(err)
	}
	return strings.Fields(string(out))
}
