#!/usr/bin/env bash
# Builds the npm package into pkg/.
set -euo pipefail
cd "$(dirname "$0")/.."
# shellcheck source=tools/env.sh
. tools/env.sh

tools/wasm.sh bindings
mkdir -p pkg
cp target/bindgen/bindings_bg.wasm pkg/fieldlens.wasm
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
