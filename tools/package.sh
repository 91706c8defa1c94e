#!/usr/bin/env bash
# Builds the npm package into pkg/.
set -euo pipefail
cd "$(dirname "$0")/.."
# shellcheck source=tools/env.sh
. tools/env.sh

# Each build keeps only one core busy.
tools/wasm.sh node &
tools/wasm.sh bindings
wait $!
mkdir -p pkg
cp target/bindgen/bindings_bg.wasm pkg/fieldlens.wasm
cp target/bindgen/node_bg.wasm pkg/fieldlens-node.wasm
bundle() { esbuild --bundle --target=es2022 --log-level=warning "$@"; }
# Each module has its own glue.
for_node() { bundle "$@" --platform=node --alias:#wasm=./target/bindgen/node.js --inject:www/package/node-globals.ts; }
# For bundlers that build for Node. The entry points share one copy of the wasm.
inlined() { for_node "$@" --format=esm --alias:#binary=./binary.js --external:./binary.js; }
node www/package/inline-binary.mjs pkg/fieldlens-node.wasm >pkg/binary.js
commonjs() {
  for_node "$@" --format=cjs --define:import.meta.url=moduleUrl \
    --banner:js='"use strict"; const moduleUrl = require("node:url").pathToFileURL(__filename);'
}
bundle www/package/browser.ts --alias:#wasm=./target/bindgen/bindings.js --format=esm --outfile=pkg/browser.js
for_node www/package/node.ts --format=esm --outfile=pkg/node.js
commonjs www/package/node.ts --outfile=pkg/node.cjs
inlined www/package/node.ts --outfile=pkg/node-inlined.js
# `fieldlens/cluster` imports the engine, so that a program has only one.
bundle www/package/cluster/browser.ts --alias:#engine=./browser.js --external:./browser.js --format=esm --outfile=pkg/cluster.js
cluster=(www/package/cluster/node.ts --platform=node --alias:#engine=fieldlens --external:fieldlens)
bundle "${cluster[@]}" --format=esm --outfile=pkg/cluster-node.js
bundle "${cluster[@]}" --format=cjs --outfile=pkg/cluster-node.cjs
bundle www/embed/package.ts --format=esm --outfile=pkg/embed.js
commonjs www/embed/package.ts --outfile=pkg/embed.cjs
for_node www/cli/main.ts --format=esm --outfile=pkg/cli.js \
  --footer:js="/*! This file includes jsdiff."$'\n\n'"$(cat node_modules/diff/LICENSE) */"

# The dev servers of Vite 5 to 7 move a dependency's scripts away from the files that they name, but leave .jsx in place.
echo 'export * from "./browser.js";' >pkg/browser.jsx
echo 'export * from "./cluster.js";' >pkg/cluster.jsx
bundle www/embed/development.ts --format=esm --outfile=pkg/embed.jsx

rm -rf pkg/types pkg/types-cjs
tsc --project www/package/tsconfig.json
cp www/embed/embed.d.ts pkg/types/
cp -r pkg/types pkg/types-cjs
echo '{ "type": "commonjs" }' >pkg/types-cjs/package.json
