#!/bin/sh
# check-rounding.sh PEERS
#
# Builds pick with shaders that round as loosely as Vulkan lets a GPU, and checks its answers against an oracle's.
# PEERS is the folder of the kit that rewrites the shaders, makes the scenes and holds the oracle.
set -eu
cd "$(dirname "$0")/.."
. scripts/common.sh
[ $# -eq 1 ] || die "usage: $0 PEERS"
peers=$1

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# An overlay has the build embed the rewritten copies.
cp -R shaders "$scratch/"
"$peers/gpu_arithmetic.py" "$scratch"/shaders/*/*.spv >/dev/null
for shader in shaders/*/*.spv; do
	echo "\"$shader\": \"$scratch/$shader\""
done | paste -sd , - | sed 's/.*/{"Replace": {&}}/' >"$scratch/overlay.json"
CGO_ENABLED=0 go build -overlay "$scratch/overlay.json" -o "$scratch/" ./cmd/pick

for scene in wall clinic-room; do
	"$peers/scenes.py" "$scratch" $scene
	model=$scratch/$scene.glb
	job=$scratch/$scene.job.json
	"$scratch/pick" -job "$job" "$model" >"$scratch/answers.jsonl"
	"$peers/check.py" "$model" "$job" "$scratch/answers.jsonl"
done
