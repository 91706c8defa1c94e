#!/usr/bin/env bash
# Builds a wasm module into target/bindgen/NAME.js and NAME_bg.wasm. Usage: tools/wasm.sh bindings|node|worker
# `node` is the crate web/bindings compiled for Node. The other two are compiled for size alone, since browsers fetch them.
# With QUICK=1 the wasm is barely optimised, and builds in a fraction of the time.
set -euo pipefail
cd "$(dirname "$0")/.."
# shellcheck source=tools/env.sh
. tools/env.sh

name=$1 out=target/bindgen
case $name in
node) crate=bindings profile=fast level=-O1 flags=() ;;
bindings) crate=bindings profile=small level=-O3 flags=(--no-default-features) ;;
worker) crate=worker profile=small level=-O3 flags=() ;;
esac
[ -z "${QUICK:-}" ] || profile=quick flags=()
# shellcheck source=tools/small.sh
[ "$profile" != small ] || . tools/small.sh
cargo build --quiet --locked --package "fieldlens-$crate" --target wasm32-unknown-unknown --profile "$profile" ${flags[@]+"${flags[@]}"}
built=${CARGO_TARGET_DIR:-target}/wasm32-unknown-unknown/$profile/fieldlens_$crate.wasm
cmp -s "$built" "$out/$name.input" && exit

wasm-bindgen "$built" --target web --out-dir "$out" --out-name "$name" --omit-default-module-path \
  --experimental-reset-state-function
if [ "$profile" != quick ] && command -v wasm-opt >/dev/null; then
  # The stack lies first in memory and is never full, which is what --low-memory-unused needs.
  # Sorted by name, functions compress better.
  esbuild tools/rank-functions.ts --format=cjs --log-level=warning | node - "$out/${name}_bg.wasm"
  wasm-opt --one-caller-inline-max-function-size 0 --always-inline-max-function-size 0 \
    --flexible-inline-max-function-size 0 "$level" --reorder-functions-by-name \
    --low-memory-unused --zero-filled-memory --strip-debug --strip-producers \
    --enable-bulk-memory --enable-nontrapping-float-to-int --enable-sign-ext --enable-reference-types \
    --enable-simd --enable-multivalue "$out/${name}_bg.wasm" -o "$out/${name}_bg.wasm"
fi
cp "$built" "$out/$name.input"
