#!/usr/bin/env bash
# Builds the fuzz targets, seeds their corpora, and runs each in turn.
# Usage: fuzz/run.sh [SECONDS [TARGET...]]
set -euo pipefail
cd "$(dirname "$0")/.."
# shellcheck source=tools/env.sh
. tools/env.sh

if ! command -v cargo-fuzz >/dev/null || ! command -v "${CXX:-c++}" >/dev/null; then
  echo "fuzz: this needs a C++ compiler, to build libFuzzer, and: cargo install --locked cargo-fuzz" >&2
  exit 1
fi
seconds=${1:-600}
targets=("${@:2}")
[ $# -gt 1 ] || targets=(quantity cel fields_v1 reader schema request http protobuf)

# The engine has no unsafe code for a sanitizer to check, and without one a stable toolchain will do.
cargo fuzz build --sanitizer none --codegen-units 16
[ -d fuzz/corpus ] || node fuzz/seeds.mjs tests/differential/fixtures/*.jsonl.gz
for target in "${targets[@]}"; do
  cargo fuzz run --sanitizer none --codegen-units 16 "$target" -- \
    -max_total_time="$seconds" -timeout=10 -rss_limit_mb=1024 -print_final_stats=1
done
