#!/usr/bin/env bash
# Adds a Kubernetes release, or takes a newer patch of one: builds its server, and puts its types, APIs and gates into
# the engine's table. Usage: tools/release.sh VERSION, as in: tools/release.sh 1.37.2
set -euo pipefail
cd "$(dirname "$0")/.."
# shellcheck source=tools/env.sh
. tools/env.sh

[[ ${1:-} =~ ^1\.[0-9]+\.[0-9]+$ ]] || { echo "Give a version, as in: make release VERSION=1.37.2" >&2 && exit 2; }
export KUBERNETES=${1%.*}
versions=$(grep -v "^$KUBERNETES\." tools/server/versions && echo "$1")
sort --version-sort <<<"$versions" >tools/server/versions
newest=$(tail -n 1 tools/server/versions | cut -d . -f 2)
sed -i "s/^const NEWEST_MINOR: u32 = .*/const NEWEST_MINOR: u32 = $newest;/" core/src/release/mod.rs

tools/server.sh "$1" table
table=$FIELDLENS_TOOLS/kubernetes-$KUBERNETES/bin/table defaults=$(mktemp)
trap 'rm "$defaults"' EXIT
tools/cluster.sh "$table" defaults "$defaults"
export KUBE_APISERVER_FLAGS="--runtime-config=api/all=true --feature-gates=AllAlpha=true,AllBeta=true"
tools/cluster.sh "$table" merge "$defaults" core/src/release/builtin.table
tools/cluster.sh "$table" wire core/src/http/go/wire.table
