#!/bin/sh
# Runs the GPU tests beside this script, then the benchmark with these arguments, or with
# none, its report.
#   VKPICK_DEVICE=NAME            chooses the device
#   VKPICK_TEST_NO_VALIDATION=1   for a machine without the validation layer
set -eu
here=$(cd "$(dirname "$0")" && pwd)

status=0
for binary in $(cd "$here" && find tests -name '*.test' -o -name '*.test.exe' | sort); do
	echo "== $binary"
	(cd "$here/${binary%/*}" && "$here/$binary") || status=1
done
[ $# -gt 0 ] || set -- -report
"$here/bench" "$@" || status=1
exit $status
