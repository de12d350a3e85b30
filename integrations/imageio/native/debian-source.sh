#!/usr/bin/env bash
# debian-source.sh SUITE FOLDER/NAME_VERSION.orig.tar.gz downloads that archive from the machine's Debian mirror.
# It gives apt a state of its own, so it needs no root and changes nothing on the machine.
set -euo pipefail
suite=$1
archive=$2
file=${archive##*/}
name=${file%%_*}
version=${file#*_}
version=${version%.orig.*}

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
mkdir -p lists/partial

# shellcheck disable=SC2016 # apt expands the field.
mirror=$(apt-get indextargets --no-release-info --format '$(REPO_URI)' | grep -E '/debian/?$' | sed -n 1p)
echo "deb-src [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror $suite main" >sources.list
apt=(-qq -o Dir::Etc::SourceList="$work/sources.list" -o Dir::Etc::SourceParts=- -o Dir::State::Lists="$work/lists"
    -o Dir::Cache="$work" -o APT::Sandbox::User="$(id -un)")
apt-get "${apt[@]}" update
revision=$(apt-cache "${apt[@]}" showsrc --only-source "$name" | sed -En "s/^Version: (([0-9]+:)?$version-.*)/\1/p" | sed -n 1p)
[[ -n $revision ]] || { echo "Debian $suite no longer has $name $version." >&2 && exit 1; }
apt-get "${apt[@]}" source --download-only --only-source "$name=$revision" >/dev/null
mv "$file" "$archive"
