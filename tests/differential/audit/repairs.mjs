#!/usr/bin/env node
// Makes each fault that an audit can repair on a real server, runs the repair through a shell, and audits again.
// Usage: tools/cluster.sh node tests/differential/audit/repairs.mjs
import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { audit } from "fieldlens";
import { deployment, inContainer } from "../../audit/support.mjs";
import { CLI } from "../../cli/harness.mjs";
import { crd, custom } from "../../package/support.mjs";
import { RELEASE } from "../release.mjs";
import { run } from "../releases/command.mjs";
import { kubectl, succeed } from "./kubectl.mjs";

const [plain, probed] = [deployment(), deployment({ livenessProbe: { httpGet: { port: 80 } } })];
const container = (live) => live.spec.template.spec.containers[0];

// A step is a function of the object's `{ kind, name }`.
const sends =
  (words, object) =>
  ({ name }) =>
    kubectl(
      `${words} -f -`,
      JSON.stringify({ ...object, metadata: { ...object.metadata, name, namespace: "default" } }),
    );
const applies = (manager, object) => sends(`apply --server-side --field-manager=${manager}`, object);
const patches =
  (body, ...flags) =>
  ({ kind, name }) =>
    kubectl(["patch", `${kind}/${name}`, "-p", JSON.stringify(body), ...flags]);
const inOwners = (operation) =>
  patches([{ ...operation, path: `/metadata/managedFields/${operation.path}` }], "--type=json");
const hotfix = patches(inContainer({ image: "web:2" }));
const debug = patches(inContainer({ env: [{ name: "DEBUG", value: "1" }] }));
const scale = ({ name }) => kubectl(`scale deployment/${name} --replicas=4`);

/** Installs a CRD, and waits until the server has taken it up. */
const installs = (definition) => async () => {
  await kubectl("apply -f -", JSON.stringify(definition));
  await kubectl(`wait --for=condition=Established crd/${definition.metadata.name}`);
  await sleep(1500);
};
const LIST = { type: "array", items: { type: "object", required: ["name"], properties: { name: { type: "string" } } } };
const KEYED = { ...LIST, "x-kubernetes-list-type": "map", "x-kubernetes-list-map-keys": ["name"] };
const pool = (...names) => custom("Pool", { members: names.map((name) => ({ name })) });

/** A CRD that stores v1, and also has v2 if there is a type for its `size`. */
function versioned(kind, type) {
  const [definition, other] = ["integer", type].map((type) => crd(kind, { size: { type } }));
  if (type) definition.spec.versions.push({ ...other.spec.versions[0], name: "v2", storage: false });
  return definition;
}
const stranded = (kind, code, type) => ({
  kind,
  code,
  steps: [
    installs(versioned(kind, "integer")),
    applies("old", { ...custom(kind, { size: 1 }), apiVersion: "example.com/v2" }),
    installs(versioned(kind, type)),
  ],
  fails: true,
  next: applies("ci", custom(kind, { size: 1 })),
  holds: (live) => live.metadata.managedFields.length === 2,
});

/**
 * `next` is the deploy after the repair, and `holds` what must then be true. Before the repair, `next` may be one that `fails`.
 * The findings `beside` the repaired one are passed over.
 */
const CASES = {
  "drop-stale": {
    code: "stale-owner",
    steps: [sends("create --field-manager=helm", probed), applies("argocd-controller", probed)],
    next: applies("argocd-controller", plain),
    holds: (live) => !container(live).livenessProbe,
  },
  "hand-over-stale": {
    code: "stale-owner",
    steps: [sends("create --field-manager=helm", probed), applies("ci", plain)],
    next: applies("ci", plain),
    holds: (live) => !container(live).livenessProbe,
  },
  "caught-up": {
    code: "stale-owner",
    steps: [applies("ci", plain), hotfix, applies("ci", deployment({ image: "web:2" }))],
    fails: true,
    next: applies("ci", deployment({ image: "web:3" })),
    holds: (live) => container(live).image === "web:3",
  },
  "two-appliers": {
    code: "two-deployers",
    steps: [applies("kustomize-controller", probed), applies("argocd-controller", plain)],
    next: applies("argocd-controller", plain),
    holds: (live) => !container(live).livenessProbe,
  },
  "two-updaters": {
    code: "two-deployers",
    steps: [sends("create --field-manager=helm", probed), sends("apply", deployment({ image: "web:2" }))],
    holds: (live) => container(live).livenessProbe,
  },
  "give-up-hotfix": {
    code: "changed-by-hand",
    steps: [applies("ci", plain), hotfix],
    fails: true,
    next: applies("ci", plain),
    holds: (live) => container(live).image === "web:1",
  },
  "give-up-scale": {
    code: "changed-by-hand",
    steps: [applies("ci", deployment({}, { replicas: 2 })), scale],
    fails: true,
    next: applies("ci", deployment({}, { replicas: 2 })),
    holds: (live) => live.spec.replicas === 2,
  },
  "remove-addition": {
    code: "changed-by-hand",
    steps: [sends("apply", plain), debug],
    holds: (live) => !container(live).env,
  },
  unowned: {
    code: "unowned-field",
    steps: [applies("ci", plain), debug, inOwners({ op: "remove", path: "1" })],
    next: applies("ci", plain),
    holds: (live) => !container(live).env,
  },
  "owners-lost": {
    kind: "Pool",
    code: "owners-lost",
    steps: [
      installs(crd("Pool", { members: LIST })),
      applies("ci", pool("a", "b")),
      installs(crd("Pool", { members: KEYED })),
    ],
    next: applies("ci", pool("a")),
    holds: (live) => live.spec.members.length === 1,
  },
  "owners-lost-twice": {
    kind: "Team",
    code: "owners-lost",
    beside: ["stored-object-invalid"],
    steps: [
      installs(crd("Team", { members: LIST })),
      applies("ci", { ...pool("a", "a", "b"), kind: "Team" }),
      installs(crd("Team", { members: KEYED })),
      (target) => assert.rejects(applies("ci", { ...pool("a", "a", "b"), kind: "Team" })(target), /duplicate entries/),
    ],
    next: applies("ci", { ...pool("b"), kind: "Team" }),
    holds: (live) => live.spec.members.length === 1,
  },
  "removed-version": stranded("Jar", "owner-in-removed-version"),
  "version-misfit": stranded("Tin", "owner-version-misfit", "string"),
};

const read = async ({ kind, name }) => JSON.parse(await kubectl(`get ${kind}/${name} -o json --show-managed-fields`));
const shell = (command) => run("sh", [], { input: command });
const entries = ({ metadata }) => metadata.managedFields.map(({ time, ...entry }) => JSON.stringify(entry)).sort();

async function cures(name, { kind = "Deployment", code, beside = [], steps, fails, next, holds }) {
  const target = { kind: kind === "Deployment" ? kind : `${kind}.v1.example.com`, name };
  for (const step of steps) await step(target);
  const definitions = kind === "Deployment" ? [] : [await kubectl("get crds -o json --show-managed-fields")];
  const findings = async () =>
    audit({ ...RELEASE, live: [...definitions, await read(target)] }).findings.filter(
      ({ object, code }) => object?.name === name && !beside.includes(code),
    );
  if (fails) await assert.rejects(next(target), "the deploy goes through without the repair");
  const before = await findings();
  assert.deepEqual(
    before.map(({ code }) => code),
    [code],
  );
  const [{ command, request }] = before[0].fixes;
  await succeed(shell(command));
  assert.deepEqual(entries(await read(target)), entries(request.live));
  assert.deepEqual(await findings(), []);
  assert.ok(!(await shell(command)).ok, "the command runs twice");
  await next?.(target);
  assert.ok(holds(await read(target)), "the deploy does not end as the fix says");
}

/** Several repairs of one object are one patch, and an object that has been written since is passed over. */
async function scriptCures() {
  await kubectl("delete deployments --all");
  const steps = [
    sends("create --field-manager=helm", probed),
    hotfix,
    applies("argocd-controller", deployment({ image: "web:2" })),
  ];
  for (const name of ["first", "second"]) for (const step of steps) await step({ kind: "Deployment", name });
  const audited = async (format) =>
    succeed(run(process.execPath, [CLI, "audit", "--from-cluster", "--kind=deployments", "-o", format]));
  const names = async () => JSON.parse(await audited("json")).findings.map(({ object }) => object.name);
  assert.deepEqual(await names(), ["first", "first", "second", "second"]);
  const script = await audited("script");
  await kubectl("rollout restart deployment/first");
  assert.ok(!(await shell(script)).ok, "the script hides that a patch has failed");
  assert.deepEqual(await names(), ["first", "first"]);
  await succeed(shell(await audited("script")));
  assert.deepEqual(await names(), []);
}

for (const [name, scenario] of Object.entries(CASES)) {
  await cures(name, scenario).catch((error) => {
    throw new Error(`${name}: ${error.message}`);
  });
}
await scriptCures();
console.log(
  `${Object.keys(CASES).length} kinds of repair and the script cure their findings, and are refused once stale.`,
);
