#!/usr/bin/env bash
# A pipeline written against the command line of 0.1.0. It may grow, and changes only with a corrected result.
# Run it in an empty folder: pipeline.sh PATH/TO/cli.js
set -uo pipefail
CLI=$1
HAS=$(cd "$(dirname "$0")" && pwd)/has.mjs

fail() {
  echo "pipeline.sh:${BASH_LINENO[-2]}: $1" >&2
  head -c 2000 out err >&2
  touch failed
}

# fieldlens CODE ARG...: runs the command line into `out` and `err`, and checks its exit code.
fieldlens() {
  "$CLI" "${@:2}" >out 2>err
  local code=$?
  [[ $code == "$1" ]] || fail "fieldlens ${*:2} exited with $code, not $1"
}

# says FILE REGEX..., and hides REGEX for both files.
says() { for regex in "${@:2}"; do grep -Eq -- "$regex" "$1" || fail "$1 lacks $regex"; done; }
hides() { ! grep -Eq -- "$1" out err || fail "the output has $1"; }

# json PATTERN: `out` is one line of JSON that matches a pattern of has.mjs. One process checks them all, at the end.
json() {
  [[ $(wc -l <out) -eq 1 ]] || fail "the report is not one line"
  cp out "report-${BASH_LINENO[0]}"
  echo "check(${BASH_LINENO[0]}, $1);" >>checks
}

# config_map NAME MODE [NAMESPACE]: seven lines, with the mode on the last.
config_map() {
  printf -- '---\napiVersion: v1\nkind: ConfigMap\nmetadata:\n  {name: %s%s}\ndata:\n  mode: %s\n' "$1" "${3:+, namespace: $3}" "$2"
}

# crd SCHEMA: a CRD whose spec has the one property `size`, on line 14.
crd() {
  cat <<END
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: boxes.example.com}
spec:
  group: example.com
  scope: Namespaced
  names: {kind: Box, plural: boxes}
  versions:
  - name: v1
    served: true
    storage: true
    schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, properties: {
      size: $1 }}}}}
END
}

cat >live.yaml <<'END'
apiVersion: v1
kind: ConfigMap
metadata:
  name: web
  namespace: prod
  managedFields:
  - {manager: editor, operation: Update, apiVersion: v1, time: "2025-01-01T00:00:00Z", fieldsType: FieldsV1, fieldsV1: {f:data: {f:mode: {}}}}
data:
  mode: safe
END
{ config_map new fast; config_map web fast; } >chart.yaml
EDITOR_ENTRY='{manager: "editor", operation: "Update", apiVersion: "v1", time: "2025-01-01T00:00:00Z"}'

## apply: the whole report. The namespace is that of the dump.

fieldlens 1 apply --live live.yaml -f chart.yaml --field-manager helm -o json
json '{
  version: 1,
  summary: {created: 1, configured: 0, unchanged: 0, refused: 1, unusable: 0, errors: 1, warnings: 0, notes: 0},
  objects: [
    {
      apiVersion: "v1", kind: "ConfigMap", namespace: "prod", name: "new", file: "chart.yaml", line: 2, column: 1,
      verdict: "created", object: {data: {mode: "fast"}, metadata: {managedFields: [{manager: "helm"}]}},
      diff: /^\+  mode: fast$/m, changes: including({effect: "added", reason: "written"}), findings: [],
    },
    {
      apiVersion: "v1", kind: "ConfigMap", namespace: "prod", name: "web", file: "chart.yaml", line: 9, column: 1,
      verdict: "refused", diff: "",
      status: {code: 409, reason: "Conflict", message: /"editor"/, details: {causes: [{field: ".data.mode"}]}},
      changes: [{
        path: ".data.mode", effect: "taken-over", reason: "forced", message: String, before: "safe", after: "fast",
        ownersBefore: ['"$EDITOR_ENTRY"'], ownersAfter: [{manager: "helm"}],
      }],
      findings: [{
        code: "conflict", severity: "error", message: String, path: ".data.mode", current: "safe", wanted: "fast",
        input: "config", file: "chart.yaml", line: 14, column: 3, endLine: 14, endColumn: 13, owners: ['"$EDITOR_ENTRY"'],
        related: [{message: String, file: "live.yaml", line: 9, column: 3, endLine: 9, endColumn: 13}],
        fixes: including(
          {title: String, request: {force: true}},
          {request: {config: (text) => /name: web.*mode: safe/s.test(text) && !text.includes("name: new")}},
        ),
      }],
    },
  ],
}'

fieldlens 1 apply --live=live.yaml chart.yaml --server-side
says out '^ConfigMap prod/new: created' '^ConfigMap prod/web: refused \(409 Conflict\)' '^error\[conflict\]' '--> chart.yaml:14:3'
says out '^2 objects: 1 created, 1 refused\. 1 error, 0 warnings, 0 notes\.'
hides $'\e|managedFields:|uid:|resourceVersion:|creationTimestamp:'

fieldlens 0 apply --live live.yaml --filename chart.yaml --force-conflicts --show-managed-fields
says out '^ConfigMap prod/web: configured' '^@@ ' '^-  mode: safe' '^\+  mode: fast' '^\+ +manager: kubectl$'

## apply: one run's objects are the next one's dump. Pairing is by kind, namespace and name, and in order.

cat >web.yaml <<'END'
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  selector: {matchLabels: {app: web}}
  template: {metadata: {labels: {app: web}}, spec: {containers: [{name: web, image: "web:1"}]}}
END
# 0.1.0 took an object outside --namespace, which is wrong of kubectl's apply. A bare request still does.
config_map web fast a | fieldlens 1 apply --namespace b
{ config_map web fast a; config_map web safe; cat web.yaml; } |
  fieldlens 0 apply --namespace b --output yaml --raw --field-manager kubectl
says err '^3 objects: 3 created'
cp out dump.yaml

{ config_map web fast a; config_map web fast; config_map web slow; config_map web fast c; cat web.yaml; } |
  fieldlens 0 apply --live dump.yaml -f - -n b -o=json --raw --field-manager kubectl
json '{summary: {created: 1, configured: 2, unchanged: 2}, objects: [
  {namespace: "a", verdict: "unchanged", diff: "", object: {data: {mode: "fast"}}, file: String},
  {namespace: "b", verdict: "configured", diff: /^-  mode: safe\n\+  mode: fast$/m},
  {namespace: "b", verdict: "configured", diff: /^-  mode: fast\n\+  mode: slow$/m},
  {namespace: "c", verdict: "created"},
  {namespace: "b", verdict: "unchanged", apiVersion: "apps/v1", kind: "Deployment"},
]}'

fieldlens 2 apply --live dump.yaml -f chart.yaml
says err '--namespace'

echo '{apiVersion: autoscaling/v1, kind: Scale, metadata: {name: web}, spec: {replicas: 7}}' >scale.yaml
fieldlens 0 apply --live - -f scale.yaml -n b --subresource scale --field-manager hpa --force-conflicts -ojson <dump.yaml
json '{objects: [{kind: "Deployment", namespace: "b", verdict: "configured", object: {spec: {replicas: 7}}}]}'

{ cat web.yaml; echo 'status: {replicas: 1}'; } | fieldlens 0 apply --live dump.yaml --subresource=status --raw --field-manager me -o json
json '{objects: [{object: {status: {replicas: 1}, metadata: {managedFields: including({manager: "me", subresource: "status"})}}}]}'

## apply: clients and validation

fieldlens 0 apply --live live.yaml -f chart.yaml --client-side -o yaml
says out 'manager: kubectl-client-side-apply' 'last-applied-configuration'
cp out client-side.yaml
config_map web slow | fieldlens 1 apply --live client-side.yaml --raw --field-manager flux -o json
json '{objects: [{findings: including({causes: including("client-side-apply"), fixes: including({command: /^kubectl patch /})})}]}'

{ config_map web fast; echo 'dta: {}'; } >misspelt.yaml
fieldlens 1 apply misspelt.yaml --server-side=false --validate strict
fieldlens 0 apply misspelt.yaml --client-side --validate=warn -o json
json '{summary: {warnings: 1}, objects: [{namespace: "default", findings: [{code: "undeclared-field", line: 8}]}]}'
fieldlens 0 apply misspelt.yaml --client-side --validate ignore --force-conflicts=false

## apply: schemas, folders, and an unusable object beside a usable one

mkdir -p crds/more chart/more
crd '{type: integer, default: 1}' >dumped-crd.yaml
crd '{type: integer, default: 2}' >crds/more/box.yml
crd '{type: integer, default: 3}' >chart/more/crd.yaml
echo '{"apiVersion": "example.com/v1", "kind": "Box", "metadata": {"name": "a"}, "spec": {}}' >chart/box.json
fieldlens 0 apply -f chart --live live.yaml --live dumped-crd.yaml -o json
json '{objects: [{file: "chart/box.json", object: {spec: {size: 1}}}]}'
says err '^warning: .*--live'
fieldlens 0 apply -f chart/box.json --live dumped-crd.yaml --schema crds --recursive -o json
json '{objects: [{object: {spec: {size: 2}}}]}'
fieldlens 0 apply -f chart --schema crds -R -o json
json '{objects: [{object: {spec: {size: 3}}}, {kind: "CustomResourceDefinition", namespace: "", file: "chart/more/crd.yaml"}]}'

sed s,apps/v1,apps/v9, web.yaml >future.yaml
fieldlens 2 apply -f future.yaml -f chart/box.json -o json
json '{summary: {unusable: 1, created: 1, errors: 1, warnings: 1}, objects: [
  {
    apiVersion: "apps/v9", kind: "Deployment", name: "web", verdict: "unusable", diff: "", changes: [],
    findings: [{code: "version-not-in-schema", severity: "error", message: String, file: "future.yaml", line: 2, fixes: []}],
  },
  {verdict: "created", findings: [{code: "no-schema", severity: "warning"}]},
]}'

## Secrets

secret() { echo "{apiVersion: v1, kind: Secret, metadata: {name: db, labels: {app: web}, annotations: {hint: $1}}, data: {key: $1}}"; }
OLD=b2xkLXBhc3N3b3Jk NEW=bmV3LXBhc3N3b3Jk
VALUES="$OLD|$NEW|old-password|new-password"
secret $NEW >secret.yaml
secret $OLD | fieldlens 0 apply --field-manager helm --show-secrets -o yaml
says out "key: $OLD"
cp out live-secret.yaml

fieldlens 0 apply --live live-secret.yaml secret.yaml --field-manager helm -o json
hides "$VALUES"
json '{objects: [{
  verdict: "configured", object: {data: {key: "***"}, metadata: {name: "db", labels: {app: "web"}, annotations: {hint: "***"}}},
  diff: /^-  key: .?\*\*\* \(before\).?\n\+  key: .?\*\*\* \(after\)/m,
  changes: including({path: ".data.key", before: "***", after: "***"}),
}]}'
fieldlens 1 apply --live live-secret.yaml secret.yaml -o json
hides "$VALUES"
json '{objects: [{status: {message: /conflicts with "helm"/}, findings: including(
  {path: ".data.key", current: "***", wanted: "***", file: "secret.yaml", line: 1, fixes: including({request: {force: true}})},
)}]}'
fieldlens 1 apply --live live-secret.yaml secret.yaml
hides "$VALUES"

## blame

fieldlens 0 blame <live.yaml
says out '^  mode: safe  # editor \(update\)$'
fieldlens 0 blame -f live.yaml --filename chart/box.json --schema crds -R --output json
json '{version: 1, findings: [], objects: [
  {
    apiVersion: "v1", kind: "ConfigMap", namespace: "prod", name: "web", file: "live.yaml", line: 1, column: 1,
    fields: [{path: ".data.mode", owners: ['"$EDITOR_ENTRY"']}],
  },
  {kind: "Box", fields: []},
]}'
fieldlens 2 blame future.yaml chart --recursive -o json
json '{objects: including({kind: "Box"}), findings: including(
  {code: "managed-fields-missing", severity: "warning"}, {code: "version-not-in-schema", severity: "error", file: "future.yaml"},
)}'
fieldlens 0 blame live-secret.yaml -o yaml
says out '^  key: .?\*\*\*.? +# helm$'
hides "$VALUES"
fieldlens 0 blame live-secret.yaml --show-secrets
says out "^  key: $OLD +# helm$"

## lint

crd '{type: array, x-kubernetes-list-type: set, items: {type: object}}' >set.yaml
fieldlens 1 lint -f chart.yaml --filename set.yaml -f crds -R -o json
# The two files define one CRD differently, which 0.1.0 passed in silence.
json '{version: 1, summary: {schemas: 2, errors: 1, warnings: 1, notes: 0}, findings: [{code: "defined-twice"}, {
  code: "set-of-objects", severity: "error", message: String, path: ".spec.size",
  input: "schema", file: "set.yaml", line: 14, column: 27, endLine: 14, endColumn: 54,
  fixes: including({title: String, request: {schema: /x-kubernetes-list-type: "?atomic/}}),
}]}'
fieldlens 1 lint --output yaml <set.yaml
says out '^version: 1$' 'code: set-of-objects$'
fieldlens 0 lint crds --recursive

## replay

mkdir -p scenarios/more
cat >scenarios/more/keys.yaml <<END
version: 1
title: Two keys
steps:
- {op: apply, manager: helm, note: The first., config: $(secret $OLD)}
- {op: apply, manager: helm, config: $(secret $OLD)}
- {op: apply, manager: helm, config: $(secret $NEW)}
- {op: apply, manager: argo, config: $(secret $OLD)}
END
fieldlens 1 replay -f scenarios -R -o json
hides "$VALUES"
json '{version: 1, summary: {created: 1, unchanged: 1, configured: 1, refused: 1, unusable: 0, errors: 2, warnings: 0, notes: 0}, scenarios: [{
  file: "scenarios/more/keys.yaml", title: "Two keys", steps: [
    {op: "apply", manager: "helm", note: "The first.", verdict: "created", object: {data: {key: "***"}}, diff: /^\+kind: Secret$/m},
    {note: "", verdict: "unchanged", diff: "", changes: [], findings: []},
    {verdict: "configured", changes: including({path: ".data.key", effect: "changed"})},
    {manager: "argo", verdict: "refused", status: {code: 409}, findings: including({code: "conflict", path: ".data.key"})},
  ],
}]}'
fieldlens 1 replay --filename scenarios --recursive --show-secrets --show-managed-fields
says out '^Step 1, apply by helm: created' '^Step 4, apply by argo: refused \(409 Conflict\)' "^\+  key: $NEW" '^\+ +manager: helm$'
head -n 4 scenarios/more/keys.yaml | fieldlens 0 replay --output yaml
says out '^kind: Secret$'
hides "$VALUES"

## playground

for flag in --port -p; do
  : >out
  "$CLI" playground $flag 0 >out 2>err &
  server=$!
  until address=$(grep -Eo 'http://127\.0\.0\.1:[0-9]+/' out) || ! kill -0 $server 2>/dev/null; do sleep 0.05; done
  node -e 'fetch(process.argv[1]).then(({ ok }) => process.exit(ok ? 0 : 1))' "$address" || fail "no page at $address"
  kill $server && wait $server
done

## Help, and bad usage or input

fieldlens 0 --version
says out '^fieldlens [0-9]'
fieldlens 0 apply --help
says out '--field-manager'
fieldlens 2 apply chart.yaml --no-such-flag
fieldlens 2 apply </dev/null
echo 'a: b: c' >broken.yaml
fieldlens 2 blame broken.yaml
says err 'syntax-error' 'broken.yaml:1:5'

node --input-type=module - "$HAS" <<END || exit 1
import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
const { has, including } = await import(pathToFileURL(process.argv[2]));
function check(line, pattern) {
  try {
    has(JSON.parse(readFileSync("report-" + line, "utf8")), pattern, "report");
  } catch (error) {
    console.error("pipeline.sh:" + line + ": " + error.message);
    process.exitCode = 1;
  }
}
$(cat checks)
END
[[ ! -e failed ]]
