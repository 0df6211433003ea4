#!/bin/sh
# Builds dist/, which runs on a machine that has a Vulkan driver but no Go.
# GOOS and GOARCH choose the machine.
set -eu
cd "$(dirname "$0")/.."
. scripts/common.sh
export CGO_ENABLED=0

rm -rf dist
mkdir dist
go build -trimpath -o dist/ ./cmd/bench ./cmd/pick

module=$(go list -m)
packages=$(gpu_packages ./internal/... ./pickpass/... ./renderer/...)
for package in $packages; do
	directory=${package#"$module"/}
	mkdir -p "dist/tests/$directory"
	go test -c -trimpath -o "dist/tests/$directory/" "$package"
	if [ -d "$directory/testdata" ]; then cp -R "$directory/testdata" "dist/tests/$directory/"; fi
done
cp scripts/dist-run.sh dist/run.sh
cp LICENSE dist/
echo "dist/ is ready: copy it anywhere and run dist/run.sh"
