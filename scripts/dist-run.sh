#!/bin/sh
# Runs the device tests beside this script, and then the benchmark with these arguments. With none,
# it writes its report to report.md. VKPICK_DEVICE=NAME chooses the device.
set -eu
here=$(cd "$(dirname "$0")" && pwd)

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
tar -xf "$here/tests.tar.xz" -C "$scratch"

# A machine that is not a developer's seldom has the validation layer.
trial='-scene scan-100 -case point -budget 1ms -check 0'
# shellcheck disable=SC2086 # several arguments
"$here/bench" $trial >/dev/null
# shellcheck disable=SC2086
if "$here/bench" -validate $trial 2>&1 | grep -q 'no Vulkan validation layer found'; then
	echo "The validation layer is not installed, so the tests run without it."
	export VKPICK_TEST_NO_VALIDATION=1
fi

# Runs each test binary that is named in its own folder, and fails if any does.
run_tests() {
	failed=0
	for binary; do
		if output=$(cd "$scratch/${binary%/*}" && "$scratch/$binary" 2>&1); then
			echo "ok   ${binary%/*}"
		else
			printf '%s\nFAIL %s\n' "$output" "${binary%/*}"
			failed=1
		fi
	done
	return $failed
}

tests_in() { (cd "$scratch" && find "$@" -name '*.test' -o -name '*.test.exe' | sort); }

# The renderer's tests take the longest, so they run beside the rest.
status=0
# shellcheck disable=SC2046 # one argument for each binary
run_tests $(tests_in renderer) &
# shellcheck disable=SC2046
run_tests $(tests_in internal pickpass) || status=1
wait $! || status=1

if [ $# -eq 0 ]; then
	echo "Timing the device, for report.md"
	set -- -report report.md
fi
"$here/bench" "$@" || status=1
exit $status
