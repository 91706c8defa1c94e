# shellcheck shell=bash
# Makes Cargo's profile `small` smaller by an eighth: the standard library is compiled with it, for size and without
# the code that words a panic. tools/setup.sh has also simplified its `collect` and its reading of floats.
# Source this after tools/env.sh.
# Cargo has these settings only as unstable ones, so they are used with the pinned compiler alone.
if [ -z "${QUICK:-}" ] && [ -d "$FIELDLENS_TOOLS/rust/lib/rustlib/src" ]; then
  export RUSTC_BOOTSTRAP=1
  export CARGO_UNSTABLE_BUILD_STD=std,panic_abort CARGO_UNSTABLE_BUILD_STD_FEATURES=optimize_for_size
  export CARGO_UNSTABLE_PANIC_IMMEDIATE_ABORT=true CARGO_PROFILE_SMALL_PANIC=immediate-abort
  # Each of these keeps code regular, which compresses better: a copy stays one instruction, and an address is worked out
  # where it is used.
  export CARGO_TARGET_WASM32_UNKNOWN_UNKNOWN_RUSTFLAGS="-Cllvm-args=-max-store-memcpy=1 -Cllvm-args=-max-store-memmove=1 \
    -Cllvm-args=-disable-lsr -Cllvm-args=-disable-machine-licm -Cllvm-args=-disable-licm-promotion \
    -Cllvm-args=-disable-machine-cse"
fi
