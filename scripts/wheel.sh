#!/bin/sh
# Builds the Python package, with the C library in it, and leaves its wheel in bin/.
# PYTHON needs pip, setuptools and wheel. GOOS, GOARCH and CC choose another system.
set -eu
cd "$(dirname "$0")/.."
. scripts/common.sh
: "${PYTHON:=/usr/bin/python3}" "${MACOSX_DEPLOYMENT_TARGET:=12.0}"
export MACOSX_DEPLOYMENT_TARGET

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cp -R python/vkpick python/pyproject.toml python/setup.cfg LICENSE "$scratch"
scripts/lib.sh build "$scratch/c"

# The library needs only libc, so it runs wherever glibc is as new as the newest symbol that it takes from there.
linux_tag() {
	glibc=$(readelf --version-info "$scratch/c/libvkpick.so" | grep -o 'GLIBC_2\.[0-9]*' | cut -d. -f2 | sort -n | tail -1)
	if [ -n "$glibc" ]; then echo "manylinux_2_$glibc"; else echo linux; fi
}

system=$(go env GOOS)/$(go env GOARCH)
case $system in
linux/amd64) library=libvkpick.so platform=$(linux_tag)_x86_64 ;;
linux/arm64) library=libvkpick.so platform=$(linux_tag)_aarch64 ;;
darwin/amd64) library=libvkpick.dylib platform=macosx_${MACOSX_DEPLOYMENT_TARGET%%.*}_0_x86_64 ;;
darwin/arm64) library=libvkpick.dylib platform=macosx_${MACOSX_DEPLOYMENT_TARGET%%.*}_0_arm64 ;;
windows/amd64) library=vkpick.dll platform=win_amd64 ;;
*) die "there is no wheel for $system" ;;
esac
cp -L "$scratch/c/$library" "$scratch/vkpick" # a wheel holds no links
printf '\n[bdist_wheel]\nplat_name = %s\n' "$platform" >>"$scratch/setup.cfg"

mkdir -p bin
rm -f bin/vkpick-*.whl
"$PYTHON" -m pip wheel --quiet --no-index --no-deps --no-build-isolation --wheel-dir bin "$scratch"
ls bin/vkpick-*.whl
