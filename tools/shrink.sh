#!/usr/bin/env bash
# Optimises a wasm file in place, where binaryen is installed. Usage: tools/shrink.sh FILE fast|small
set -euo pipefail
command -v wasm-opt >/dev/null || exit 0
file=$1 profile=$2

# The stack lies first in memory and is never full, which is what --low-memory-unused needs.
optimise() {
  wasm-opt --one-caller-inline-max-function-size 0 --always-inline-max-function-size 0 \
    --flexible-inline-max-function-size 0 --low-memory-unused --zero-filled-memory "$@" --strip-debug --strip-producers \
    --enable-bulk-memory --enable-nontrapping-float-to-int --enable-sign-ext --enable-reference-types \
    --enable-simd --enable-multivalue "$file" -o "$file"
}

if [ "$profile" = fast ]; then
  optimise -O1
else
  # Repeated code compresses better than the locals that would save it.
  # Zeros in the data compress better than the segments that would skip them.
  optimise --skip-pass=local-cse --skip-pass=memory-packing -O3 --gufa -O3 --code-folding
  # This tool runs on the machine itself, so the settings of tools/small.sh are not for it.
  (
    unset "${!CARGO_UNSTABLE_@}" CARGO_PROFILE_SMALL_PANIC RUSTC_BOOTSTRAP
    cargo run --quiet --locked --package fieldlens-arrange --profile tool -- "$file"
  )
fi
