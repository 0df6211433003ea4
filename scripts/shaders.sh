#!/bin/sh
# shaders.sh build|check [DIRECTORY...]
#
# build compiles each NAME.STAGE to NAME.STAGE.spv, and records in the directory's
# spirv.sum the compiler, and the hashes of sources, includes and outputs.
# check fails if a hash is off. With the recorded compiler it also compares bytes;
# another compiler may rightly give other bytes.
set -eu
cd "$(dirname "$0")/.."
. scripts/common.sh
export LC_ALL=C

mode=${1:-}
[ "$mode" = build ] || [ "$mode" = check ] || die "usage: $0 build|check [DIRECTORY...]"
shift
[ $# -gt 0 ] || set -- shaders cmd examples internal

scratch=$(mktemp)
trap 'rm -f "$scratch"' EXIT
version=$(glslc --version)
compiler="# $(echo "$version" | sed -n 1,3p | paste -sd ';' -)"

sha256() { if has sha256sum; then sha256sum "$@"; else shasum -a 256 "$@"; fi; }
compile() { glslc -O --target-env=vulkan1.1 -I shaders "$@"; }
stale() { die "$1: run 'make shaders'"; }

# The optimiser drops `precise` from the copies that it makes of a loop's body. A GPU may then fuse their
# operations, and round a vertex one way in one triangle and another way in the next.
keeps_precise() {
	compile -O0 -o - "$1" | spirv-opt --merge-return --inline-entry-points-exhaustive -o - - | spirv-dis --raw-id | awk '
		$1 == "OpDecorate" && $3 == "NoContraction" { precise[$2] = 1 }
		$1 == "OpLoopMerge" && $4 == "Unroll" && end == "" { end = $2 }
		$1 == end { end = "" }
		end != "" && $1 in precise { lost = 1 }
		$1 == "OpEntryPoint" { read = 1 }
		END { exit lost || !read }' || die "$1: an [[unroll]] loop has precise arithmetic: write its turns out"
}

sources_in() {
	for file in "$1"/*.vert "$1"/*.frag "$1"/*.comp; do
		if [ -f "$file" ]; then echo "$file"; fi
	done
}

sums_of() {
	for source in $(sources_in "$1"); do
		compile -M "$source" | cut -d: -f2 | tr ' ' '\n'
		echo "$source.spv"
	done | sort -u | while read -r file; do
		if [ -f "$file" ]; then sha256 "$file"; fi
	done
}

build() {
	for source in $(sources_in "$1"); do
		keeps_precise "$source"
		compile -o "$scratch" "$source"
		spirv-val --target-env vulkan1.1 "$scratch" || die "$source: the SPIR-V is not valid"
		cmp -s "$scratch" "$source.spv" || { cat "$scratch" >"$source.spv" && echo "$source.spv"; }
	done
	{ echo "$compiler" && sums_of "$1"; } >"$1/spirv.sum"
}

check() {
	[ -f "$1/spirv.sum" ] || stale "$1/spirv.sum is missing"
	sums_of "$1" >"$scratch"
	sed 1d "$1/spirv.sum" | diff - "$scratch" >&2 || stale "the SPIR-V in $1 is stale"
	for source in $(sources_in "$1"); do
		keeps_precise "$source"
		spirv-val --target-env vulkan1.1 "$source.spv" || stale "$source.spv is not valid"
		compile -o "$scratch" "$source"
		if [ "$(sed -n 1p "$1/spirv.sum")" = "$compiler" ]; then
			cmp -s "$scratch" "$source.spv" || stale "$source.spv is not what its source compiles to"
		fi
	done
}

for root; do
	[ -d "$root" ] || continue
	for output in $(find "$root" -name '*.spv'); do
		[ -f "${output%.spv}" ] || die "$output has no source: delete it"
	done
	for directory in $(find "${root%/}" -type d); do
		if [ -n "$(sources_in "$directory")" ]; then "$mode" "$directory"; fi
	done
done
