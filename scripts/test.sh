#!/bin/sh
# Runs every test on lavapipe, the library's device tests again on SwiftShader, and
# those about goroutines under the race detector. With VKPICK_TEST_LONG set, the
# commands are tested on SwiftShader too, and there are more random scenes.
set -eu
cd "$(dirname "$0")/.."
. scripts/common.sh

# Go's test cache cannot see which driver the loader takes, hence -count=1.
# Vetting is left to make lint.
# Older loaders know only the second variable.
test_on() {
	driver=$1
	shift
	echo "== ${driver:-the default driver}: go test $*"
	env ${driver:+"VK_DRIVER_FILES=$driver" "VK_ICD_FILENAMES=$driver" VKPICK_DEVICE=} go test -count=1 -vet=off -timeout 40m "$@"
}

lavapipe=
for manifest in /usr/share/vulkan/icd.d/lvp_icd.json "/usr/share/vulkan/icd.d/lvp_icd.$(uname -m).json"; do
	if [ -f "$manifest" ]; then lavapipe=$manifest; fi
done
[ -n "$lavapipe" ] || [ -z "${CI:-}" ] || die "lavapipe is missing: install mesa-vulkan-drivers"

# Compile once what both drivers' runs need, or each would compile it beside the other.
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
go list -export -deps -test ./... >/dev/null
scripts/lib.sh build "$scratch"

# SwiftShader spends its time compiling shaders on one core, so it runs beside the rest.
# On each driver the longest package, renderer, starts first, or it would be left to run alone at the end.
swiftshader=/usr/lib/chromium/vk_swiftshader_icd.json
if [ ! -f $swiftshader ] && [ -n "${CI:-}" ] && is_debian; then
	die "SwiftShader is missing: install chromium-common"
fi
on_swiftshader() {
	if [ ! -f $swiftshader ]; then
		echo "== SwiftShader, from Debian's chromium-common, is not here: testing on one driver only"
		return
	fi
	packages=$(gpu_packages ./...)
	[ -n "${VKPICK_TEST_LONG:-}" ] || packages=$(echo "$packages" | grep -v /cmd/)
	# shellcheck disable=SC2086 # one argument for each package
	test_on $swiftshader ./renderer $packages
}
log=$scratch/log
on_swiftshader >"$log" 2>&1 &
second=$!

status=0
test_on "$lavapipe" ./renderer ./... || status=1
test_on "$lavapipe" -race -run 'Concurrent|Goroutine' ./renderer/... ./pickpass ./scene/... ./internal/device/gpu ./vk || status=1
wait $second || status=1
cat "$log"
exit $status
