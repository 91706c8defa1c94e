#!/usr/bin/env bash
# Builds commands of tools/server against one Kubernetes release's Go modules, into .tools/kubernetes-MINOR/bin.
# Usage: tools/server.sh VERSION COMMAND..., as in: tools/server.sh 1.37.2 kube-apiserver kubectl
set -euo pipefail
cd "$(dirname "$0")/.."
tools/setup.sh go
# shellcheck source=tools/env.sh
. tools/env.sh

version=$1 minor=${1%.*}
shift
prefix=$FIELDLENS_TOOLS/kubernetes-$minor
mkdir -p "$prefix/bin" "$prefix/module"
cp -r tools/server/. "$prefix/module"
cd "$prefix/module"

if ! grep -qs "k8s.io/kubernetes v$version\$" go.mod; then
  rm -f go.mod go.sum
  go mod init fieldlens/server 2>/dev/null
  # Upstream points its sibling modules at folders of its own repository. Each is also published, as v0.MINOR.PATCH.
  siblings=$(sed -n "s|^\s*\(\S*\) => \./staging.*|-replace=\1=\1@v0.${version#1.}|p" \
    "$(go list -m -f '{{.GoMod}}' "k8s.io/kubernetes@v$version")")
  # shellcheck disable=SC2086
  go mod edit -require="k8s.io/kubernetes@v$version" $siblings
fi

# The server takes its release, and so its gates and APIs, from these.
linker='-s -w'
for variable in "gitVersion=v$version" gitMajor=1 "gitMinor=${minor#1.}"; do
  linker+=" -X k8s.io/component-base/version.$variable -X k8s.io/client-go/pkg/version.$variable"
done
# Unoptimised, it builds in about half the time and is still fast enough to test against.
CGO_ENABLED=0 GOGC=400 go build -mod=mod -gcflags='all=-N -l -dwarf=false' -gcflags='std=-dwarf=false' \
  -ldflags="$linker" -o "$prefix/bin/" "${@/#/./}"
