#!/usr/bin/env bash
# Trunk's pre_build hook: stages the playground's scripts, its worker's engine and the examples.
set -euo pipefail
cd "$(dirname "$0")/.."
work=target/playground
mkdir -p "$work"

# Stages a file under a name that follows its content, so that a cache never mixes two releases, and prints the name.
stage() {
  local name=${1##*/} sum
  sum=$(cksum <"$1")
  name=${name%.*}-$(printf %x "${sum%% *}").${name##*.}
  cp "$1" "$TRUNK_STAGING_DIR/$name"
  echo "./$name"
}

esbuild www/playground/main.ts www/playground/worker.ts --bundle --minify --format=esm --target=es2022 \
  --log-level=warning --outdir="$work"
printf 'src="%s" data-worker="%s" data-engine="%s"' \
  "$(stage "$work/main.js")" "$(stage "$work/worker.js")" "$(stage target/bindgen/worker_bg.wasm)" >"$work/assets"
esbuild www/embed/site.ts --bundle --minify --format=esm --target=es2022 --log-level=warning \
  --outfile="$TRUNK_STAGING_DIR/embed.js"
cp -R examples "$TRUNK_STAGING_DIR/"
