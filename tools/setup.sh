#!/usr/bin/env bash
# Installs what is missing of the named needs into .tools/, or says exactly what to install.
# Usage: tools/setup.sh [rust] [bindgen] [trunk] [crates] [npm] [consumers] [next] [browser] [firefox] [kube] [kubectl] [helm] [go] [kubeconform]
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
cd "$root"
# shellcheck source=tools/env.sh
. tools/env.sh

RUST_VERSION=1.96.0
# The newest that conda-forge has. The other releases of tools/server/versions are built.
KUBERNETES_VERSION=1.34.3
HELM_VERSIONS=(3.19.0 4.2.0)
KUBECONFORM_VERSION=0.7.0

has() { command -v "$1" >/dev/null 2>&1; }
say() { echo "setup: $*" >&2; }
stop() { say "$*"; exit 1; }

# conda NAME PACKAGE...: a conda-forge environment in .tools/NAME. Fails where there is no micromamba.
conda() {
  has micromamba || return 1
  local prefix=$FIELDLENS_TOOLS/$1
  shift
  say "installing $* from conda-forge"
  micromamba create --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge "$@" >&2 || {
    rm -rf "$prefix"
    return 1
  }
  hash -r
}

has_wasm_target() { has rustc && [ -d "$(rustc --print sysroot 2>/dev/null)/lib/rustlib/wasm32-unknown-unknown" ]; }

# Only tools/small.sh compiles this source. As it comes, a Vec sizes itself from each type of iterator, in code that
# differs for each and adds 20 KB to what browsers fetch. A plain loop gives the same Vec.
collect_by_pushing() {
  local file=$FIELDLENS_TOOLS/rust/lib/rustlib/src/rust/library/alloc/src/vec/mod.rs
  ! grep -q 'as SpecFromIter<T, I::IntoIter>>' "$file" || sed -i.orig \
    -e 's/<Self as SpecFromIter<T, I::IntoIter>>.*/let mut all = Vec::new(); for item in iter { all.push(item) } all/' \
    -e 's/<Self as SpecExtend<T, I::IntoIter>>.*/for item in iter { self.push(item) }/' "$file"
}

# The library reads a float by a table of 10 KB, and by long arithmetic where that is not sure to round well. The
# arithmetic alone gives the same float.
parse_floats_without_table() {
  local file=$FIELDLENS_TOOLS/rust/lib/rustlib/src/rust/library/core/src/num/imp/dec2flt/mod.rs
  local by_table='let mut fp = compute_float::<F>(num.exponent, num.mantissa);'
  grep -qF "$by_table" "$file" || return 0
  sed -i.orig "s/$by_table/let mut fp = BiasedFp::zero_pow2(-1);/" "$file"
  # Cargo does not see a change to the library.
  rm -rf "${CARGO_TARGET_DIR:-target}/wasm32-unknown-unknown/small"
}

need_rust() {
  # The size budgets are met with this compiler and its library's source: see tools/small.sh.
  if [ -d "$FIELDLENS_TOOLS/rust/lib/rustlib/src" ] ||
    conda rust "rust=$RUST_VERSION" "rust-std-wasm32-unknown-unknown=$RUST_VERSION" "rust-src=$RUST_VERSION"; then
    collect_by_pushing
    parse_floats_without_table
    return
  fi
  has_wasm_target && return
  # rustup comes last because it hangs where it has no network.
  has rustup && rustup target add wasm32-unknown-unknown && return
  stop "install Rust (https://rustup.rs), then run: rustup target add wasm32-unknown-unknown"
}

# crate NAME ARGUMENT...: builds a command from its crate. Unoptimised, it builds in a fraction of the time
# and is fast enough.
crate() {
  say "building $1, which takes a few minutes once"
  env -u CARGO_TARGET_DIR CARGO_PROFILE_RELEASE_OPT_LEVEL=0 cargo install --quiet --force --root "$FIELDLENS_TOOLS/cargo" "$@"
  hash -r
}

need_bindgen() {
  local version
  version=$(sed -n 's/^wasm-bindgen = "=\(.*\)"/\1/p' Cargo.toml)
  [ "$(wasm-bindgen --version 2>/dev/null)" = "wasm-bindgen $version" ] ||
    crate wasm-bindgen-cli --version "$version" --no-default-features --bin wasm-bindgen
  has wasm-opt || conda binaryen binaryen=121 ||
    say "wasm-opt is missing, so the wasm will be larger and slower: install binaryen to get it"
}

need_trunk() { has trunk || conda trunk "trunk=0.21" || crate trunk --version "^0.21" --locked; }

# Trunk runs Cargo offline.
need_crates() { cargo fetch --quiet --locked; }

need_npm() {
  has npm || stop "install Node.js 20 or later (https://nodejs.org)"
  # Without --ignore-scripts, npm would run this package's own `prepare`.
  [ node_modules/.package-lock.json -nt package-lock.json ] || npm ci --ignore-scripts --no-audit --no-fund >&2
}

# The bundlers, checkers and clients that the package is tested with.
need_consumers() { (cd tests/package/consumer && need_npm); }

need_next() { (cd tests/package/next && need_npm); }

# debian PACKAGE: installs it with apt. Fails where there is no apt, or no right to use it.
debian() {
  has apt-get && [ "$(id -u)" = 0 ] || return 1
  say "installing $1"
  apt-get update -qq >&2 && DEBIAN_FRONTEND=noninteractive apt-get install -y -qq "$@" >/dev/null
}

need_browser() {
  [ -n "${CHROMIUM:-}" ] && return
  for name in chromium{-headless-shell,,-browser} google-chrome{,-stable}; do has "$name" && return; done
  debian chromium-headless-shell || debian chromium ||
    stop "install Chromium or Chrome (Debian: sudo apt-get install chromium), or set CHROMIUM to its executable"
}

need_firefox() {
  [ -n "${FIREFOX:-}" ] || has firefox-esr || has firefox || debian firefox-esr --no-install-recommends ||
    say "Firefox is missing, so its smoke test will be skipped: install it, or set FIREFOX to its executable"
}

# etcd, and the server and kubectl of the release that KUBERNETES names.
need_kube() {
  local version
  version=$(grep "^${KUBERNETES:-${KUBERNETES_VERSION%.*}}\." tools/server/versions) ||
    stop "KUBERNETES must be a minor of tools/server/versions, such as 1.37"
  has_server() { has etcd && has kubectl && [ "$(kube-apiserver --version 2>/dev/null)" = "Kubernetes v$version" ]; }
  has_server && return
  [ -x "$FIELDLENS_TOOLS/kube/bin/etcd" ] ||
    conda kube "kubernetes-server=$KUBERNETES_VERSION" "kubernetes-client=$KUBERNETES_VERSION" etcd ||
    stop "install micromamba (https://mamba.readthedocs.io), or put etcd, and kube-apiserver and kubectl $version, on PATH"
  has_server && return
  say "building kube-apiserver and kubectl $version, which takes ten minutes or more once"
  tools/server.sh "$version" kube-apiserver kubectl
}

# The client alone, for the tests of the cluster in memory.
need_kubectl() {
  [ -x "$FIELDLENS_TOOLS/kube/bin/kubectl" ] || [ -x "$FIELDLENS_TOOLS/kubectl/bin/kubectl" ] ||
    conda kubectl "kubernetes-client=$KUBERNETES_VERSION" ||
    stop "install micromamba (https://mamba.readthedocs.io), or put kubectl $KUBERNETES_VERSION at .tools/kubectl/bin/kubectl"
}

# Both commands are named helm, so neither goes on PATH.
need_helm() {
  local version name
  for version in "${HELM_VERSIONS[@]}"; do
    name=helm${version%%.*}
    [ -x "$FIELDLENS_TOOLS/$name/bin/helm" ] || conda "$name" "kubernetes-helm=$version" ||
      stop "install micromamba (https://mamba.readthedocs.io), or put Helm $version at .tools/$name/bin/helm"
  done
}

need_go() { has go || conda go go || stop "install Go 1.26 or later (https://go.dev/dl)"; }

# What the benchmark holds the checking of manifests against.
need_kubeconform() {
  [ -x "$FIELDLENS_TOOLS/kubeconform/bin/kubeconform" ] && return
  need_go
  say "building kubeconform $KUBECONFORM_VERSION"
  GOBIN=$FIELDLENS_TOOLS/kubeconform/bin CGO_ENABLED=0 \
    go install "github.com/yannh/kubeconform/cmd/kubeconform@v$KUBECONFORM_VERSION"
}

for need in "$@"; do "need_$need"; done
