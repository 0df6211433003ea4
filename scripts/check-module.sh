#!/bin/sh
# Builds and runs examples/basic as a program outside the checkout, without cgo. It takes the last
# commit of this module once from a git URL, and once as a module zip from a proxy in a folder.
set -eu
cd "$(dirname "$0")/.."
. scripts/common.sh

module=$(go list -m)
language=$(go list -m -f '{{.GoVersion}}')
checkout=$PWD
commit=$(git rev-parse HEAD)
version=v0.0.1
# The other modules come from this machine's cache, which can serve as a proxy.
go mod download
others=file://$(go env GOMODCACHE)/cache/download

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
# An empty module cache must not mean fetching the toolchain again.
PATH=$(go env GOROOT)/bin:$PATH
export GOTOOLCHAIN=local CGO_ENABLED=0 GOWORK=off GOFLAGS='-modcacherw -trimpath' GOSUMDB=off

# Each way has a module cache of its own, so that the other cannot answer for it.
pick_from() {
	echo "== $module from $1"
	mkdir "$scratch/$1"
	cd "$scratch/$1"
	export GOMODCACHE="$scratch/$1-cache"
	git -C "$checkout" show "$commit:examples/basic/main.go" >main.go
	printf 'module user\n\ngo %s\n\nrequire %s %s\n' "$language" "$module" "$version" >go.mod
	go build -mod=mod -o user .
	./user >output.txt
	git -C "$checkout" show "$commit:examples/basic/output.txt" | diff - output.txt || die "the picks are wrong"
}

from_git() {
	git init -q --bare "$scratch/origin.git"
	git -C "$scratch/origin.git" fetch -q --update-shallow "$checkout" "$commit:refs/tags/$version"
	git -C "$scratch/origin.git" update-ref HEAD "$commit"
	export GIT_CONFIG_COUNT=1 GIT_CONFIG_KEY_0="url.file://$scratch/origin.git.insteadOf" GIT_CONFIG_VALUE_0="https://$module"
	export GIT_ALLOW_PROTOCOL=file GOPROXY="$others" GONOPROXY="$module"
	pick_from git
}

from_zip() {
	versions=$scratch/proxy/$module/@v
	mkdir -p "$versions"
	echo "$version" >"$versions/list"
	echo "{\"Version\":\"$version\"}" >"$versions/$version.info"
	git show "$commit:go.mod" >"$versions/$version.mod"
	# A module zip leaves out every folder that is a module of its own.
	nested=$(git ls-tree -r --name-only "$commit" | sed -n 's|^\(.*\)/go\.mod$|:(exclude)\1|p')
	git archive --format=zip --prefix="$module@$version/" -o "$versions/$version.zip" "$commit" -- . $nested
	export GOPROXY="file://$scratch/proxy,$others" GONOPROXY=none
	pick_from zip
}

(from_git)
(from_zip)
