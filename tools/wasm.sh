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
node) crate=bindings profile=fast flags=() ;;
bindings) crate=bindings profile=small flags=(--no-default-features --features cluster,fieldlens/small) ;;
worker) crate=worker profile=small flags=(--features fieldlens/small) ;;
esac
[ -z "${QUICK:-}" ] || profile=quick flags=()
# shellcheck source=tools/small.sh
[ "$profile" != small ] || . tools/small.sh
# Node's engine is not fetched, so it may inline more than .cargo/config.toml allows. Yet more, or unrolled loops, would
# slow its first call.
[ "$profile" != fast ] || export CARGO_TARGET_WASM32_UNKNOWN_UNKNOWN_RUSTFLAGS="-Cllvm-args=-inline-max-stacksize=64 \
  -Cllvm-args=-inline-threshold=100 -Cllvm-args=-unroll-threshold=0"
# A panic's place names a source file, which must not give away this machine's folders.
cargo fetch --quiet --locked
for folder in "${CARGO_HOME:-$HOME/.cargo}"/registry/src/* "$(rustc --print sysroot)"; do
  flags+=(--config "target.wasm32-unknown-unknown.rustflags=['--remap-path-prefix=$folder=']")
done
cargo build --quiet --locked --package "fieldlens-$crate" --target wasm32-unknown-unknown --profile "$profile" "${flags[@]}"
built=${CARGO_TARGET_DIR:-target}/wasm32-unknown-unknown/$profile/fieldlens_$crate.wasm
cmp -s "$built" "$out/$name.input" && exit

wasm-bindgen "$built" --target web --out-dir "$out" --out-name "$name" --omit-default-module-path \
  --experimental-reset-state-function
[ "$profile" = quick ] || tools/shrink.sh "$out/${name}_bg.wasm" "$profile"
cp "$built" "$out/$name.input"
