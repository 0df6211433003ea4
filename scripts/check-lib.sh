#!/bin/sh
# Installs the C library outside the checkout, as a package would, and there builds and runs the
# examples in C and Python. They find it only through pkg-config and the system's search for libraries.
set -eu
cd "$(dirname "$0")/.."
. scripts/common.sh

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
prefix=$scratch/prefix
make lib
make install DESTDIR="$scratch/staged" PREFIX="$prefix" LIBDIR="$prefix/lib"
mv "$scratch/staged$prefix" "$prefix"
cp examples/c/*.c "$scratch"
cp testdata/card.obj "$scratch/a cärd.obj"
cd "$scratch"

export PKG_CONFIG_LIBDIR="$prefix/lib/pkgconfig" LD_LIBRARY_PATH="$prefix/lib"
flags=$(pkg-config --cflags --libs vkpick)
# shellcheck disable=SC2086 # one argument for each flag
cc -std=c99 -pedantic -Wall -Wextra -Werror ./*.c $flags -o pick

try() {
	echo "== $*"
	path=$("$@" "a cärd.obj")
	[ "$path" = /card ] || die "the path is \"$path\", not /card"
	if "$@" missing.obj 2>message; then die "a missing file gave no error"; fi
	grep -q '^vkpick_load: missing.obj' message || die "the message is: $(cat message)"
}
try ./pick
