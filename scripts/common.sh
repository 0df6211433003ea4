# Functions for the scripts beside this one, which source it from the repository's root.
# shellcheck shell=sh

die() {
	echo "$*" >&2
	exit 1
}

has() { command -v "$1" >/dev/null 2>&1; }

is_debian() { grep -qx 'ID=debian' /etc/os-release 2>/dev/null; }

# Prints those of the given packages whose tests link the device code.
gpu_packages() {
	listing=$(go list -test -f '{{.ImportPath}} {{join .Deps " "}} ' "$@") || return
	echo "$listing" | sed -n '\|/internal/device/gpu |s|^\([^ ]*\)\.test .*|\1|p'
}
