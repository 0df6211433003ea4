#!/bin/sh
# Installs the missing system packages of the groups given as arguments.
# Without apt, it only says what each group needs.
set -eu
cd "$(dirname "$0")/.."
. scripts/common.sh

packages=
advice=
need() {
	advice="$advice
  - $1"
	shift
	packages="$packages $*"
}

for group; do
	case $group in
	driver) need "a Vulkan 1.1 loader and driver (MoltenVK on macOS)" libvulkan1 mesa-vulkan-drivers ;;
	window)
		need "a C compiler and, on Linux, the X11 and OpenGL development files" gcc libc6-dev \
			libx11-dev libx11-xcb1 libxcursor-dev libxrandr-dev libxinerama-dev libxi-dev libxxf86vm-dev libgl1-mesa-dev
		;;
	c) need "a C compiler" gcc libc6-dev ;;
	c-users) need "a C++ compiler, pkg-config and CMake" g++ pkg-config cmake ;;
	wheel) need "Python 3 with pip, setuptools and wheel" python3 python3-pip python3-setuptools python3-wheel ;;
	python-checks)
		need "Python's venv, NumPy, Pillow, pytest, flake8 and mypy" \
			python3-venv python3-numpy python3-pil python3-pytest python3-flake8 python3-mypy
		;;
	headers) need "the Vulkan headers" libvulkan-dev ;;
	test)
		need "the Vulkan headers, vk.xml and validation layer (the Vulkan SDK has them)" libvulkan-dev vulkan-validationlayers
		need "on Linux, Xvfb, xauth and xdotool" xvfb xauth xdotool
		need "draco_encoder, draco_decoder and draco_transcoder" draco
		# Debian alone packages SwiftShader, as a part of Chromium.
		if is_debian; then need SwiftShader chromium-common; fi
		;;
	shaders) need "glslc and spirv-val (the Vulkan SDK has them)" glslc spirv-tools ;;
	wine) need "Wine, MinGW, Xvfb and xauth" wine wine64 gcc-mingw-w64-x86-64-win32 xvfb xauth ;;
	qemu) need "qemu's user-mode emulators" qemu-user ;;
	metal) need SPIRV-Cross spirv-cross ;;
	xz) need xz xz-utils ;;
	corpus) need "NumPy, a C compiler and Embree" python3-numpy gcc libc6-dev libembree-dev ;;
	*) die "unknown group of packages: $group" ;;
	esac
done

if ! has apt-get || ! has dpkg-query; then
	echo "This system has no apt. If the next step fails, install:$advice" >&2
	exit 0
fi

missing=
for package in $packages; do
	dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null | grep -qx installed || missing="$missing $package"
done
[ -n "$missing" ] || exit 0

echo "Installing system packages:$missing" >&2
sudo=
if [ "$(id -u)" -ne 0 ]; then
	has sudo || die "sudo is missing. As root, run: apt-get update && apt-get install$missing"
	sudo=sudo
fi
# One broken third-party source fails the update, yet leaves the rest usable.
$sudo apt-get -qq update || echo "apt-get update failed: trying the lists at hand" >&2
# shellcheck disable=SC2086 # one argument for each package
$sudo env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300 install --no-install-recommends $missing
