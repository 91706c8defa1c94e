#!/usr/bin/env bash
# Builds the crate in web/NAME into target/bindgen/NAME.js and NAME_bg.wasm. Usage: tools/wasm.sh bindings|worker
# With QUICK=1 the wasm is barely optimised, and builds in a fraction of the time.
set -euo pipefail
cd "$(dirname "$0")/.."
# shellcheck source=tools/env.sh
. tools/env.sh

name=$1 profile=small out=target/bindgen
[ -z "${QUICK:-}" ] || profile=quick
cargo build --quiet --locked --package "fieldlens-$name" --target wasm32-unknown-unknown --profile "$profile"
built=${CARGO_TARGET_DIR:-target}/wasm32-unknown-unknown/$profile/fieldlens_$name.wasm
cmp -s "$built" "$out/$name.input" && exit

wasm-bindgen "$built" --target web --out-dir "$out" --out-name "$name" --omit-default-module-path \
  --experimental-reset-state-function
if [ "$profile" = small ] && command -v wasm-opt >/dev/null; then
  # Small functions start sooner, since each is compiled when first called. Sorted by name, they compress better.
  # The stack lies first in memory and is never full, which is what --low-memory-unused needs.
  wasm-opt --one-caller-inline-max-function-size 0 -O3 --reorder-functions-by-name \
    --low-memory-unused --zero-filled-memory --strip-debug --strip-producers \
    --enable-bulk-memory --enable-nontrapping-float-to-int --enable-sign-ext --enable-reference-types \
    --enable-simd --enable-multivalue "$out/${name}_bg.wasm" -o "$out/${name}_bg.wasm"
fi
cp "$built" "$out/$name.input"
