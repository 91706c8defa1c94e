#!/usr/bin/env bash
# Builds the npm package into pkg/. With QUICK=1 the wasm is barely optimised, and builds in a fraction of the time.
set -euo pipefail
cd "$(dirname "$0")/.."
# shellcheck source=tools/env.sh
. tools/env.sh

profile=release
[ -z "${QUICK:-}" ] || profile=quick
cargo build --quiet --locked --package fieldlens-bindings --target wasm32-unknown-unknown --profile "$profile"
built=${CARGO_TARGET_DIR:-target}/wasm32-unknown-unknown/$profile/fieldlens_bindings.wasm

glue=target/bindgen
if ! cmp -s "$built" "$glue/input.wasm"; then
  wasm-bindgen "$built" --target web --out-dir "$glue" --out-name fieldlens --omit-default-module-path \
    --experimental-reset-state-function
  if [ "$profile" = release ] && command -v wasm-opt >/dev/null; then
    wasm-opt -O3 --enable-bulk-memory --enable-nontrapping-float-to-int --enable-sign-ext --enable-reference-types \
      --enable-multivalue "$glue/fieldlens_bg.wasm" -o "$glue/fieldlens_bg.wasm"
  fi
  cp "$built" "$glue/input.wasm"
fi

mkdir -p pkg
cp "$glue/fieldlens_bg.wasm" pkg/fieldlens.wasm
bundle() { esbuild --bundle --target=es2022 --log-level=warning "$@"; }
commonjs() {
  bundle "$@" --format=cjs --platform=node --define:import.meta.url=moduleUrl \
    --banner:js='"use strict"; const moduleUrl = require("node:url").pathToFileURL(__filename);'
}
bundle www/package/browser.ts --format=esm --outfile=pkg/browser.js
bundle www/package/node.ts --format=esm --platform=node --outfile=pkg/node.js
commonjs www/package/node.ts --outfile=pkg/node.cjs
bundle www/embed/package.ts --format=esm --outfile=pkg/embed.js
commonjs www/embed/package.ts --outfile=pkg/embed.cjs
bundle www/cli/main.ts --format=esm --platform=node --outfile=pkg/cli.js \
  --footer:js="/*! This file includes jsdiff."$'\n\n'"$(cat node_modules/diff/LICENSE) */"

rm -rf pkg/types pkg/types-cjs
tsc --project www/package/tsconfig.json
cp www/embed/embed.d.ts pkg/types/
cp -r pkg/types pkg/types-cjs
echo '{ "type": "commonjs" }' >pkg/types-cjs/package.json
