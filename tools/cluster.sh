#!/usr/bin/env bash
# Runs a command beside a throw-away kube-apiserver on loopback, with no admission plugins and no controllers.
# Usage: tools/cluster.sh COMMAND...
# The command gets KUBECONFIG, KUBE_SERVER, KUBE_TOKEN and KUBE_CA. KUBE_APISERVER_FLAGS adds flags to the server.
# KUBERNETES=1.37 picks a release other than 1.34, and KUBE_ADMISSION=1 leaves the default admission plugins on.
set -euo pipefail
here=$PWD
cd "$(dirname "$0")/.."
tools/setup.sh kube
# shellcheck source=tools/env.sh
. tools/env.sh
cd "$here"

state=$(mktemp -d)
started=()
# shellcheck disable=SC2329
finish() {
  for pid in ${started[@]+"${started[@]}"}; do kill -KILL "$pid" 2>/dev/null && wait "$pid" 2>/dev/null || true; done
  rm -rf "$state"
}
trap finish EXIT
trap 'exit 130' INT TERM

read -r etcd_port peer_port api_port KUBE_TOKEN < <(node -e '
  const { generateKeyPairSync, randomUUID } = require("node:crypto");
  const { privateKey } = generateKeyPairSync("ec", { namedCurve: "P-256" });
  require("node:fs").writeFileSync(process.argv[1], privateKey.export({ type: "sec1", format: "pem" }));
  const servers = [0, 1, 2].map(() => require("node:net").createServer().listen(0, "127.0.0.1"));
  Promise.all(servers.map((server) => require("node:events").once(server, "listening"))).then(() => {
    console.log(servers.map((server) => server.address().port).join(" "), randomUUID());
    for (const server of servers) server.close();
  });' "$state/account.key")
echo "$KUBE_TOKEN,admin,admin,system:masters" >"$state/tokens.csv"

etcd --data-dir "$state/etcd" --unsafe-no-fsync --log-level error \
  --listen-client-urls "http://127.0.0.1:$etcd_port" --advertise-client-urls "http://127.0.0.1:$etcd_port" \
  --listen-peer-urls "http://127.0.0.1:$peer_port" --initial-advertise-peer-urls "http://127.0.0.1:$peer_port" \
  --initial-cluster "default=http://127.0.0.1:$peer_port" >"$state/etcd.log" 2>&1 &
started+=($!)

plugins=LimitRanger,ServiceAccount,TaintNodesByCondition,PodSecurity,Priority,DefaultTolerationSeconds
plugins+=,DefaultStorageClass,StorageObjectInUseProtection,PersistentVolumeClaimResize,RuntimeClass,CertificateApproval
plugins+=,CertificateSigning,ClusterTrustBundleAttest,CertificateSubjectRestriction,DefaultIngressClass,PodTopologyLabels
# With KUBE_NAMESPACES=1, an object needs its Namespace.
[ -n "${KUBE_NAMESPACES:-}" ] || plugins+=,NamespaceLifecycle
plugins+=,MutatingAdmissionPolicy,MutatingAdmissionWebhook,ValidatingAdmissionPolicy,ValidatingAdmissionWebhook,ResourceQuota
[ -z "${KUBE_ADMISSION:-}" ] || plugins=
# shellcheck disable=SC2086
kube-apiserver --etcd-servers "http://127.0.0.1:$etcd_port" --cert-dir "$state/certs" --secure-port "$api_port" \
  --bind-address 127.0.0.1 --advertise-address 127.0.0.1 --endpoint-reconciler-type none \
  --token-auth-file "$state/tokens.csv" --authorization-mode AlwaysAllow --service-cluster-ip-range 10.96.0.0/16 \
  --service-account-key-file "$state/account.key" --service-account-signing-key-file "$state/account.key" \
  --service-account-issuer https://fieldlens.invalid --disable-admission-plugins "$plugins" --allow-privileged \
  --enable-priority-and-fairness=false ${KUBE_APISERVER_FLAGS:-} >"$state/apiserver.log" 2>&1 &
started+=($!)

export KUBE_TOKEN KUBE_SERVER=https://127.0.0.1:$api_port KUBE_CA=$state/certs/apiserver.crt
export KUBECONFIG=$state/kubeconfig KUBECACHEDIR=$state/cache
cat >"$KUBECONFIG" <<CONFIG
apiVersion: v1
kind: Config
current-context: local
clusters: [{name: local, cluster: {server: "$KUBE_SERVER", certificate-authority: "$KUBE_CA"}}]
users: [{name: local, user: {token: "$KUBE_TOKEN"}}]
contexts: [{name: local, context: {cluster: local, user: local}}]
CONFIG

deadline=$((SECONDS + 180))
# KUBE_NO_WAIT=1 is for a command that times the start.
until [ -n "${KUBE_NO_WAIT:-}" ] || kubectl get --raw /readyz >/dev/null 2>&1; do
  if [ "$SECONDS" -ge "$deadline" ] || ! kill -0 "${started[@]}" 2>/dev/null; then
    echo "cluster: kube-apiserver did not become ready" >&2
    tail -n 20 "$state"/*.log >&2
    exit 1
  fi
  sleep 0.5
done
"$@"
