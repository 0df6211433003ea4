#!/bin/sh
# Builds dist/, which runs on a machine that has a Vulkan driver but no Go.
# GOOS and GOARCH choose the machine.
set -eu
cd "$(dirname "$0")/.."
. scripts/common.sh
export CGO_ENABLED=0
most_mib=40

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
rm -rf dist
mkdir dist
go build -trimpath -ldflags='-s -w' -o dist/ ./cmd/bench ./cmd/pick
xz dist/pick* # run.sh does not need it

module=$(go list -m)
packages=$(gpu_packages ./internal/... ./pickpass/... ./renderer/...)
for package in $packages; do
	directory=${package#"$module"/}
	mkdir -p "$scratch/$directory"
	go test -c -vet=off -trimpath -ldflags='-s -w' -o "$scratch/$directory/" "$package"
	if [ -d "$directory/testdata" ]; then cp -R "$directory/testdata" "$scratch/$directory/"; fi
done
# The tests are mostly the same code, which a window longer than any of them finds again.
tar -cf - -C "$scratch" . | xz --threads=1 --lzma2=preset=4,dict=64MiB >dist/tests.tar.xz

cp scripts/dist-run.sh dist/run.sh
cp LICENSE dist/
kib=$(($(cat dist/* | wc -c) / 1024))
[ $kib -le $((most_mib * 1024)) ] || die "dist/ holds $kib KiB, and may hold $most_mib MiB"
echo "dist/ is ready, and holds $((kib / 1024)) MiB: copy it anywhere and run dist/run.sh"
