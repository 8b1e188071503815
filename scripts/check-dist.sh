#!/bin/sh
# Builds the release of HEAD in two clean clones, and compares the bytes. Then runs
# this machine's archive away from the checkout, and an install from a clone.
# Arguments are the targets. Run it through "make dist-check".
set -eu
source=file://$(git rev-parse --show-toplevel)
commit=$(git rev-parse HEAD)
host=$(go env GOHOSTOS)-$(go env GOHOSTARCH)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

build() {
  git clone --quiet --no-checkout "$source" "$1"
  git -C "$1" checkout --quiet "$commit"
  make -s -C "$1" dist DIST=dist TARGETS="$2"
}
build first "$*"
# With one build cache, the second build would only repeat the first one's work.
(
  umask 077
  export TZ=Asia/Kathmandu GOCACHE="${SECOND_GOCACHE:-$work/cache}"
  build another/place "$*"
)
diff -r first/dist another/place/dist
(cd first/dist && if command -v sha256sum >/dev/null; then sha256sum -c SHA256SUMS; else shasum -a 256 -c SHA256SUMS; fi)
cat first/dist/SHA256SUMS

make -s -C first replay-page DIST=alone
cmp first/alone/replay.html first/dist/replay.html

GOBIN=$work/installed make -s -C first install
mv first/dist release
rm -rf first another
mkdir unpacked
tar -xzf release/exhibit-*-"$host".tar.gz -C unpacked --strip-components 1

for dir in unpacked installed; do
  (
    export HOME="$work/$dir/home" XDG_CONFIG_HOME='' XDG_CACHE_HOME=''
    cd "$dir"
    ./exhibit demo -o site >/dev/null
    ./exhibit verify site
    cmp site/verify.html ../release/verify.html
    ./exhibit version | grep "verify.html SHA-256 $(grep ' verify.html$' ../release/SHA256SUMS | cut -c1-64)"
    ./exhibit completion bash | cmp - ../unpacked/completions/exhibit.bash
  )
done
echo "The two builds are the same, and the release runs."
