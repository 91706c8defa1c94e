#!/usr/bin/env bash
# Trunk's pre_build hook: stages the playground's scripts and styles, its worker's engine and the examples.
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

bundle() { esbuild --bundle --minify --format=esm --target=es2022 --log-level=warning "$@"; }

bundle www/playground/main.ts www/playground/worker.ts --outdir="$work"
bundle www/playground/editor.ts --outdir="$work" \
  --footer:js="/*! This file includes jsdiff and CodeMirror."$'\n\n'"$(cat node_modules/{diff,@codemirror/view}/LICENSE) */"
esbuild --bundle --minify --log-level=warning www/playground/styles/index.css --outfile="$work/styles.css"
printf 'src="%s" data-editor="%s" data-worker="%s" data-engine="%s"' "$(stage "$work/main.js")" \
  "$(stage "$work/editor.js")" "$(stage "$work/worker.js")" "$(stage target/bindgen/worker_bg.wasm)" >"$work/assets"
bundle www/embed/site.ts --outfile="$TRUNK_STAGING_DIR/embed.js"
cp -R examples "$TRUNK_STAGING_DIR/"
