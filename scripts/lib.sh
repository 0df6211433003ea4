#!/bin/sh
# lib.sh build|install [DIRECTORY]
#
# build puts the C library in a directory, bin by default, with a pkg-config file for using it there.
# GOOS and CC choose another system.
# install copies it from there to $LIBDIR, and the header to $PREFIX/include, both under $DESTDIR.
# It builds only if there is no library, as root often has no Go.
set -eu
cd "$(dirname "$0")/.."
. scripts/common.sh

mkdir -p "${2:-bin}"
out=$(cd "${2:-bin}" && pwd)
: "${PREFIX:=/usr/local}" "${LIBDIR:=$PREFIX/lib}" "${DESTDIR:=}"

# The linker's flags give the library its name, and have it export only the header's.
case ${GOOS:-$(uname -s)} in
windows | MINGW* | MSYS*) library=vkpick.dll linker="-static \"-Wl,--out-implib,$out/vkpick.lib\"" ;;
darwin | Darwin) library=libvkpick.dylib linker="-Wl,-install_name,@rpath/$library -Wl,-exported_symbol,_vkpick_*" ;;
*) library=libvkpick.so linker="-Wl,-soname,$library \"-Wl,--version-script=$PWD/capi/exports.map\"" ;;
esac

# pkg_config LIBDIR INCLUDEDIR
pkg_config() {
	cat <<-END
		libdir=$1
		includedir=$2

		Name: vkpick
		Description: Tells an engine what is under the cursor, on Vulkan
		Version: 1
		Libs: -L"\${libdir}" -lvkpick
		Cflags: -I"\${includedir}"
	END
}

build() {
	# Without invalidptr=0, Go ends the process if it sees a small number in a pointer, such as Rust
	# gives for an empty array.
	CGO_ENABLED=1 go build -buildmode=c-shared -o "$out/$library" \
		-ldflags "-s -X runtime.godebugDefault=invalidptr=0 -extldflags '$linker'" ./capi
	rm -f "$out/${library%.*}.h" # cgo's own header
	pkg_config "$out" "$PWD/capi" >"$out/vkpick.pc"
}

install_files() {
	[ -f "$out/$library" ] || build
	install -d "$DESTDIR$LIBDIR/pkgconfig" "$DESTDIR$PREFIX/include"
	install -m 644 capi/vkpick.h "$DESTDIR$PREFIX/include/"
	install "$out/$library" "$DESTDIR$LIBDIR/"
	if [ $library = vkpick.dll ]; then install -m 644 "$out/vkpick.lib" "$DESTDIR$LIBDIR/"; fi
	pkg_config "$LIBDIR" "$PREFIX/include" >"$DESTDIR$LIBDIR/pkgconfig/vkpick.pc"
	chmod 644 "$DESTDIR$LIBDIR/pkgconfig/vkpick.pc"
	# Linux finds a library in /usr/local/lib only through this cache.
	if [ -z "$DESTDIR" ] && [ "$(id -u)" -eq 0 ] && has ldconfig; then ldconfig; fi
}

case ${1:-} in
build) build ;;
install) install_files ;;
*) die "usage: $0 build|install [DIRECTORY]" ;;
esac
