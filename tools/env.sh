# shellcheck shell=bash
# Puts the tools that tools/setup.sh installed first on PATH. Source it from the repository's root: `. tools/env.sh`.
export FIELDLENS_TOOLS=${FIELDLENS_TOOLS:-$PWD/.tools}
for tool in go kubeconform kube ${KUBERNETES:+"kubernetes-$KUBERNETES"} trunk binaryen cargo rust; do PATH=$FIELDLENS_TOOLS/$tool/bin:$PATH; done
export PATH=$PWD/node_modules/.bin:$PATH
unset tool
