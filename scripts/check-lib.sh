#!/bin/sh
# Installs the C library outside the checkout, as a package would, and there builds and runs the example in C.
# It finds the library only through CMake, or through pkg-config and the system's search for libraries.
set -eu
cd "$(dirname "$0")/.."
. scripts/common.sh

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
prefix=$scratch/prefix
make lib
make install DESTDIR="$scratch/staged" PREFIX="$prefix" LIBDIR="$prefix/lib"
mv "$scratch/staged$prefix" "$prefix"
cp examples/c/* "$scratch"
cp testdata/card.obj "$scratch/a cärd.obj"
cd "$scratch"

try() {
	echo "== $*"
	path=$("$@" "a cärd.obj")
	[ "$path" = /card ] || die "the path is \"$path\", not /card"
	if "$@" missing.obj 2>message; then die "a missing file gave no error"; fi
	grep -q '^vkpick_load: missing.obj' message || die "the message is: $(cat message)"
}

cmake -S . -B build -DCMAKE_PREFIX_PATH="$prefix"
cmake --build build
try build/pick

export PKG_CONFIG_LIBDIR="$prefix/lib/pkgconfig" LD_LIBRARY_PATH="$prefix/lib"
flags=$(pkg-config --cflags --libs vkpick)
# shellcheck disable=SC2086 # one argument for each flag
cc -std=c99 -pedantic -Wall -Wextra -Werror pick.c $flags -o pick
try ./pick

[ "$(uname -s)" = Linux ] || exit 0
readelf -d pick | grep -q 'libvkpick\.so\.[0-9]' || die "the program does not ask for a version of the library"

# A program that was linked when the library had no version asks for it as libvkpick.so.
sed -n 's/^[a-z].*[ *]\(vkpick_[a-z_]*\)(.*/void \1(void) {}/p' "$prefix/include/vkpick.h" >names.c
cc -shared -fPIC -Wl,-soname,libvkpick.so names.c -o unversioned.so
cc -I"$prefix/include" pick.c unversioned.so -o old-pick
try ./old-pick
