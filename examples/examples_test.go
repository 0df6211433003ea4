package examples_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/vkpick/vkpick/internal/gputest"
)

// The layer is turned on from outside, so the programs need no code for it. At the level "info" it
// says what it checks.
const layerSettings = `khronos_validation.report_flags = error,warn,perf,info
khronos_validation.debug_action = VK_DBG_LAYER_ACTION_LOG_MSG
khronos_validation.log_filename = validation.log
khronos_validation.`

// Recent layers warn of the old way to check synchronization, and old ones ignore the new.
const (
	newSetting = "validate_sync = true\n"
	oldSetting = "enables = VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT\n"
)

var (
	synchronizationOn = regexp.MustCompile(`Current (Validation )?Enable[sd]:(?is:.*synchronization)`)
	complaint         = regexp.MustCompile(`Validation (Error|Warning|Performance)`)
)

func TestProgramsPrintTheirOutputAndPassValidation(t *testing.T) {
	programs, _ := filepath.Glob("*/main.go")
	if len(programs) == 0 {
		t.Fatal("no programs")
	}
	for _, program := range programs {
		name := filepath.Dir(program)
		if _, err := os.Stat(filepath.Join(name, "go.mod")); err == nil {
			continue // it needs another toolchain, and "make platforms" runs it
		}
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			binary := filepath.Join(dir, "example.exe")
			if out, err := exec.Command("go", "build", "-o", binary, "./"+name).CombinedOutput(); err != nil {
				t.Fatalf("%v\n%s", err, out)
			}
			if diff := cmp.Diff(read(t, name, "output.txt"), run(t, binary, newSetting)); diff != "" {
				t.Errorf("output (-want +got):\n%s", diff)
			}
			if !gputest.Validating() {
				return
			}
			if !synchronizationOn.MatchString(read(t, dir, "validation.log")) {
				run(t, binary, oldSetting)
			}
			if log := read(t, dir, "validation.log"); !synchronizationOn.MatchString(log) || complaint.MatchString(log) {
				t.Errorf("want synchronization validation on, and no complaint:\n%s", log)
			}
		})
	}
}

func run(t *testing.T, binary, setting string) string {
	var stderr strings.Builder
	cmd := exec.Command(binary)
	cmd.Dir, cmd.Stderr = filepath.Dir(binary), &stderr
	if gputest.Validating() {
		settings := filepath.Join(cmd.Dir, "vk_layer_settings.txt")
		if err := os.WriteFile(settings, []byte(layerSettings+setting), 0o644); err != nil {
			t.Fatal(err)
		}
		cmd.Env = append(cmd.Environ(), "VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation", "VK_LAYER_SETTINGS_PATH="+settings)
	}
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%v\n%s%s", err, out, &stderr)
	}
	return string(out)
}

func read(t *testing.T, dir, name string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(dir, name))
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}
