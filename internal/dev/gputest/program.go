package gputest

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"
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

// oldLayer says that the new setting has been tried in vain.
var oldLayer atomic.Bool

var (
	synchronizationOn = regexp.MustCompile(`Current (Validation )?Enable[sd]:(?is:.*synchronization)`)
	complaint         = regexp.MustCompile(`Validation (Error|Warning|Performance)`)
)

// RunProgram runs a program that uses Vulkan, in an empty folder, and returns what it printed. It fails t if
// the program does, or if the validation layer complains. The first program may be run twice.
func RunProgram(t testing.TB, binary string, args ...string) string {
	t.Helper()
	out, log := runProgram(t, binary, args)
	if !Validating() {
		return out
	}
	if !synchronizationOn.MatchString(log) && !oldLayer.Swap(true) {
		out, log = runProgram(t, binary, args)
	}
	if !synchronizationOn.MatchString(log) || complaint.MatchString(log) {
		t.Errorf("want synchronization validation on, and no complaint:\n%s", log)
	}
	return out
}

func runProgram(t testing.TB, binary string, args []string) (out, log string) {
	t.Helper()
	setting := newSetting
	if oldLayer.Load() {
		setting = oldSetting
	}
	var stdout, stderr strings.Builder
	cmd := exec.Command(binary, args...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = t.TempDir(), &stdout, &stderr
	if Validating() {
		settings := filepath.Join(cmd.Dir, "vk_layer_settings.txt")
		if err := os.WriteFile(settings, []byte(layerSettings+setting), 0o644); err != nil {
			t.Fatal(err)
		}
		cmd.Env = append(cmd.Environ(), "VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation", "VK_LAYER_SETTINGS_PATH="+settings)
	}
	if err := cmd.Run(); err != nil {
		t.Fatalf("%v\n%s%s", err, &stdout, &stderr)
	}
	text, err := os.ReadFile(filepath.Join(cmd.Dir, "validation.log"))
	if err != nil && Validating() {
		t.Fatal(err)
	}
	return stdout.String(), string(text)
}
