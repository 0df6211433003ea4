#!/bin/sh
# platforms.sh [windows|arm64|amd|metal|vkngwrapper]...
#
# Tries the platforms that can be imitated on Debian or Ubuntu for amd64. By default it tries all.
set -eu
cd "$(dirname "$0")/.."
. scripts/common.sh

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
icd=/usr/share/vulkan/icd.d
scripts/install-packages.sh driver
for manifest in $icd/lvp_icd.json $icd/lvp_icd.x86_64.json; do
	if [ -f $manifest ]; then export VK_DRIVER_FILES=$manifest VK_ICD_FILENAMES=$manifest; fi
done

# Neither emulator has a validation layer, and CI's rule against testing without one is for those that do.
short_tests() {
	env -u CI CGO_ENABLED=0 VKPICK_TEST_NO_VALIDATION=1 "$@" -count=1 ./renderer ./pickpass -run \
		'TheFourSelections|SnappingTakes|FencedFrame|PipelineCache|RectCounts|AtFinds'
}

# The last digits of a real may differ, as arm64 fuses multiplications with additions.
rounded() { tr -d '\r' | tr '[]{},:' '\n' | awk '/^-?[0-9]/ { $0 = sprintf("%.6f", $0 + 100) } NF'; }

# Runs pick with a command, and wants the answers that it gives natively.
same_answers() {
	model=cmd/demo/testdata/cards.obj
	cat >"$scratch/job.json" <<-END
		{"viewport": [200, 150], "camera": {"eye": [0.3, 0.2, 6], "target": [0, 0, 0]}, "queries": [
		{"at": [100, 75]}, {"at": [100, 75], "through": true}, {"rect": [0, 0, 200, 150], "granularity": "primitive"},
		{"circle": [100, 75, 70], "through": true, "target": "edge", "granularity": "primitive"}]}
	END
	go run ./cmd/pick -job - $model <"$scratch/job.json" | rounded >"$scratch/native"
	grep -q '"path"' "$scratch/native" || die "the job hits nothing"
	"$@" -job - $model <"$scratch/job.json" | rounded | diff "$scratch/native" - || die "the answers differ"
}

windows() {
	scripts/install-packages.sh wine
	export WINEPREFIX="$scratch/wine" WINEDEBUG=-all WINEDLLOVERRIDES='mscoree=;mshtml='
	# Go needs this function, which Wine 8 lacks.
	printf 'LIBRARY bcryptprimitives.dll\nEXPORTS\nProcessPrng=advapi32.SystemFunction036\n' >"$scratch/prng.def"
	xvfb-run -a sh -c 'wineboot -i && wineserver -w' >/dev/null 2>&1
	library=$WINEPREFIX/drive_c/windows/system32/bcryptprimitives.dll
	[ -f "$library" ] || x86_64-w64-mingw32-ld --shared -e 0 -o "$library" "$scratch/prng.def"
	short_tests GOOS=windows xvfb-run -a go test -exec wine
	wineserver -w
	CGO_ENABLED=0 GOOS=windows go build -o "$scratch/" ./cmd/pick
	same_answers xvfb-run -a wine "$scratch/pick.exe"
	wineserver -w
	windows_dll
}

# The DLL must export what the header declares, and serve the example and the test of bad arguments.
windows_dll() {
	mingw=x86_64-w64-mingw32
	GOOS=windows CC=$mingw-gcc scripts/lib.sh build "$scratch"
	$mingw-objdump -p "$scratch/vkpick.dll" | sed -n 's/^\t\[ *[0-9]*\] .*\b\(vkpick_[a-z_]*\)$/\1/p' | sort >"$scratch/exported"
	sed -n 's/^[a-z].*[ *]\(vkpick_[a-z_]*\)(.*/\1/p' capi/vkpick.h | sort | diff - "$scratch/exported" || die "the DLL's exports differ"
	$mingw-gcc -Icapi examples/c/*.c "$scratch/vkpick.lib" -o "$scratch/example.exe"
	$mingw-gcc -Icapi capi/testdata/faults.c "$scratch/vkpick.lib" -o "$scratch/faults.exe"
	xvfb-run -a sh -c 'wine "$1/faults.exe" && wine "$1/example.exe" testdata/card.obj' - "$scratch" >"$scratch/path"
	wineserver -w
	[ "$(tr -d '\r' <"$scratch/path")" = /card ] || die "the example in C printed: $(cat "$scratch/path")"
}

# Unpacks arm64's lavapipe with all that it needs, and leaves the system's own packages alone.
unpack_arm64() {
	mkdir -p "$scratch/apt/lists/partial" "$scratch/apt/archives/partial"
	: >"$scratch/apt/status"
	set -- -qq -o APT::Architecture=arm64 -o APT::Architectures=arm64 -o APT::Sandbox::User="$(id -un)" -o Debug::NoLocking=1 \
		-o Dir::State="$scratch/apt" -o Dir::State::status="$scratch/apt/status" -o Dir::Cache="$scratch/apt"
	apt-get "$@" update
	apt-get "$@" install --download-only --no-install-recommends mesa-vulkan-drivers libvulkan1
	for package in "$scratch"/apt/archives/*.deb; do dpkg-deb -x "$package" "$scratch/arm64"; done
}

arm64() {
	scripts/install-packages.sh qemu
	unpack_arm64
	manifest=$(echo "$scratch/arm64$icd"/lvp_icd*.json)
	set -- QEMU_LD_PREFIX="$scratch/arm64" VK_DRIVER_FILES="$manifest" VK_ICD_FILENAMES="$manifest"
	short_tests "$@" GOARCH=arm64 go test -exec qemu-aarch64
	CGO_ENABLED=0 GOARCH=arm64 go build -o "$scratch/" ./cmd/pick
	same_answers env "$@" qemu-aarch64 "$scratch/pick"
}

# Mesa's Radeon driver compiles for a GPU that is not there. Nothing can run on it.
amd() {
	manifest=$(echo $icd/radeon_icd*.json)
	RADV_FORCE_FAMILY=navi21 VK_DRIVER_FILES=$manifest VK_ICD_FILENAMES=$manifest VKPICK_DEVICE='' \
		go test -count=1 ./internal/device/script -run TestEachShaderCompiles -every-variant
}

metal() {
	scripts/install-packages.sh metal
	for shader in $(git ls-files '*.spv'); do
		# Metal has no 64-bit atomics, so these are never chosen there.
		case $shader in *64.comp.spv) continue ;; esac
		spirv-cross --msl --msl-version 20100 --output "$scratch/shader.metal" "$shader" || die "$shader does not convert to Metal"
	done
}

vkngwrapper() {
	scripts/install-packages.sh window headers
	GOTOOLCHAIN=auto go -C examples/vkngwrapper run . | diff examples/vkngwrapper/output.txt -
}

[ $# -gt 0 ] || set -- windows arm64 amd metal vkngwrapper
for platform; do
	case $platform in
	windows | arm64 | amd | metal | vkngwrapper)
		echo "== $platform"
		("$platform")
		;;
	*) die "unknown platform: $platform" ;;
	esac
done
