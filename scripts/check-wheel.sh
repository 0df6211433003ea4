#!/bin/sh
# check-wheel.sh [test|bench] [ARGUMENT...]
#
# Installs the wheel of bin/ in a new environment outside the checkout, with no network.
# test runs pytest there with the arguments, then flake8 and mypy. bench times it against Go.
# PYTHON lends the environment numpy and those three tools. If it has trimesh or Open3D, they are tried too.
set -eu
cd "$(dirname "$0")/.."
. scripts/common.sh
: "${PYTHON:=/usr/bin/python3}"
checkout=$PWD
action=${1:-test}
[ $# -eq 0 ] || shift

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
unset PYTHONPATH LD_LIBRARY_PATH
export PYTHONNOUSERSITE=1 PYTHONDONTWRITEBYTECODE=1
python=$scratch/environment/bin/python
"$PYTHON" -m venv --without-pip --system-site-packages "$scratch/environment"
"$python" -m pip install --quiet --no-index --ignore-installed --no-deps bin/vkpick-*.whl

case $action in
test)
	# The package's source stays behind, so the tests can import only what was installed.
	mkdir "$scratch/python"
	cp -R python/tests python/bench python/setup.cfg "$scratch/python"
	cp -R --parents capi/vkpick.h docs/python.md docs/images examples/python "$scratch"
	cd "$scratch/python"
	"$python" -m pytest --quiet "$@"
	"$python" -m flake8 "$checkout/python" ../examples
	"$python" -m mypy -p vkpick
	"$python" -m mypy tests bench ../examples
	;;
bench) VKPICK_PYTHON=$python go test -run '^$' -bench . -benchtime 15s ./python/bench "$@" ;;
*) die "usage: $0 [test|bench] [ARGUMENT...]" ;;
esac
