#!/bin/sh
# lib.sh build|install [DIRECTORY]
#
# build puts the C library in a directory, bin by default, with files for pkg-config and CMake to find it there.
# GOOS and CC choose another system.
# install copies it from there to $LIBDIR, and the header to $PREFIX/include, both under $DESTDIR.
# It builds only if there is no library, as root often has no Go.
set -eu
cd "$(dirname "$0")/.."
. scripts/common.sh

mkdir -p "${2:-bin}"
out=$(cd "${2:-bin}" && pwd)
: "${PREFIX:=/usr/local}" "${LIBDIR:=$PREFIX/lib}" "${DESTDIR:=}"

# The version of the binary interface. It changes only if a program built against an earlier header would stop working.
version=1

# Programs are linked with $link, and then load $library. The linker's flags give it that name, and have it export only
# the header's functions.
case ${GOOS:-$(uname -s)} in
windows | MINGW* | MSYS*)
	library=vkpick.dll link=vkpick.lib
	linker="-static \"-Wl,--out-implib,$out/$link\""
	;;
darwin | Darwin)
	library=libvkpick.$version.dylib link=libvkpick.dylib
	linker="-Wl,-install_name,@rpath/$library -Wl,-exported_symbol,_vkpick_*"
	;;
*)
	library=libvkpick.so.$version link=libvkpick.so
	linker="-Wl,-soname,$library \"-Wl,--version-script=$PWD/capi/exports.map\""
	;;
esac

# pkg_config LIBDIR INCLUDEDIR
pkg_config() {
	cat <<-END
		libdir=$1
		includedir=$2

		Name: vkpick
		Description: Tells an engine what is under the cursor, on Vulkan
		Version: $version
		Libs: -L"\${libdir}" -lvkpick
		Cflags: -I"\${includedir}"
	END
}

# cmake_config DIRECTORY LIBDIR INCLUDEDIR
# It goes by its own place, so that the whole prefix can be moved.
cmake_config() {
	cat <<-END
		if(NOT TARGET vkpick::vkpick)
		  file(RELATIVE_PATH _vkpick_lib [==[$1]==] [==[$2]==])
		  file(RELATIVE_PATH _vkpick_include [==[$1]==] [==[$3]==])
		  get_filename_component(_vkpick_here "\${CMAKE_CURRENT_LIST_DIR}" REALPATH)
		  get_filename_component(_vkpick_lib "\${_vkpick_here}/\${_vkpick_lib}" ABSOLUTE)
		  get_filename_component(_vkpick_include "\${_vkpick_here}/\${_vkpick_include}" ABSOLUTE)
		  add_library(vkpick::vkpick SHARED IMPORTED)
		  set_target_properties(vkpick::vkpick PROPERTIES
		    IMPORTED_LOCATION "\${_vkpick_lib}/$library"
		    IMPORTED_IMPLIB "\${_vkpick_lib}/$link"
		    INTERFACE_INCLUDE_DIRECTORIES "\${_vkpick_include}")
		endif()
	END
}

cmake_version() {
	cat <<-END
		set(PACKAGE_VERSION $version)
		string(COMPARE EQUAL "\${PACKAGE_FIND_VERSION_MAJOR}" $version PACKAGE_VERSION_COMPATIBLE)
	END
}

build() {
	# Without invalidptr=0, Go ends the process if it sees a small number in a pointer, such as Rust
	# gives for an empty array.
	CGO_ENABLED=1 go build -buildmode=c-shared -o "$out/$library" \
		-ldflags "-s -X runtime.godebugDefault=invalidptr=0 -extldflags '$linker'" ./capi
	rm -f "$out/${library%.*}.h" # cgo's own header
	[ $library = vkpick.dll ] || ln -sf $library "$out/$link"
	pkg_config "$out" "$PWD/capi" >"$out/vkpick.pc"
	cmake_config "$out" "$out" "$PWD/capi" >"$out/vkpick-config.cmake"
	cmake_version >"$out/vkpick-config-version.cmake"
}

install_files() {
	[ -f "$out/$library" ] || build
	umask 022
	lib=$DESTDIR$LIBDIR
	install -d "$lib/pkgconfig" "$lib/cmake/vkpick" "$DESTDIR$PREFIX/include"
	install -m 644 capi/vkpick.h "$DESTDIR$PREFIX/include/"
	install "$out/$library" "$lib/"
	# The link also serves programs that were built when the library had no version, and load it by that name.
	if [ $library = vkpick.dll ]; then install -m 644 "$out/$link" "$lib/"; else ln -sf $library "$lib/$link"; fi
	pkg_config "$LIBDIR" "$PREFIX/include" >"$lib/pkgconfig/vkpick.pc"
	cmake_config "$LIBDIR/cmake/vkpick" "$LIBDIR" "$PREFIX/include" >"$lib/cmake/vkpick/vkpick-config.cmake"
	cmake_version >"$lib/cmake/vkpick/vkpick-config-version.cmake"
	# Linux finds a library in /usr/local/lib only through this cache.
	if [ -z "$DESTDIR" ] && [ "$(id -u)" -eq 0 ] && has ldconfig; then ldconfig; fi
}

case ${1:-} in
build) build ;;
install) install_files ;;
*) die "usage: $0 build|install [DIRECTORY]" ;;
esac
