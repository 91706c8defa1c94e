#!/usr/bin/env bash
# Runs run.mjs beside a real server that is set up for it: see UNCACHED in sequences.mjs.
set -euo pipefail
here=$(dirname "$0")
export KUBE_NAMESPACES=1
export KUBE_APISERVER_FLAGS="${KUBE_APISERVER_FLAGS:-} --watch-cache-sizes=secrets#0,pods#0,deployments.apps#0"
exec "$here/../../../tools/cluster.sh" node "$here/run.mjs" "$@"
