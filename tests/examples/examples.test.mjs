// The verdicts here are the real server's wherever against-server.mjs can play the example.
import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { test } from "node:test";
import { replay } from "fieldlens";
import { EXAMPLES, FOLDER } from "./examples.mjs";

const containers = ({ spec }) => spec.template.spec.containers;
const deployment = ({ items }) => items.find(({ kind }) => kind === "Deployment");
const names = (items) => items.map(({ name }) => name);
const dataKeys = ({ data }) => Object.keys(data);
const types = ({ status }) => status.conditions.map(({ type }) => type).sort();

/**
 * Each step's verdict; the finding on the step that the example opens on; and where the point is in an accepted object,
 * what to look at and what each of the last steps leaves there.
 */
const EXPECTED = {
  "autoscaler-owns-replicas": ["ok ok ok 409", "conflict"],
  "helm-3-to-helm-4": ["ok ok ok ok 409", "conflict"],
  "kubectl-to-flux": ["ok ok ok", "pods-restart", (list) => containers(deployment(list))[0].env, [undefined]],
  "helm-to-argo-cd": [
    "ok ok",
    "object-left-behind",
    (list) => [list.items.length, names(containers(deployment(list))[0].env)],
    [[2, ["LEGACY_LOGIN"]]],
  ],
  "apply-with-no-schema": ["ok ok 409", "no-schema"],
  "flowschema-status-forced": ["ok ok 409 ok", "fields-taken", types, [["Dangling", "Reviewed"]]],
  "set-of-structs": ["ok 500 ok", "set-of-objects", ({ metadata }) => metadata.managedFields, [undefined]],
  "set-of-structs-fixed": ["ok 500 ok ok ok", null, ({ status }) => names(status.usedBy), [["web-0", "web-1"]]],
  "replace-races-another-write": ["ok ok 409 ok", "stale-resource-version"],
  "lagging-cache": ["ok ok 409 ok", "lagging-cache"],
  "broken-conversion-webhook": ["ok", null],
  "hand-merge-drops-requests": [
    "ok ok ok",
    "fields-taken",
    (app) => containers(app)[1].resources.requests?.cpu,
    [undefined, "10m"],
  ],
  "atomic-selector": ["ok ok 409", "conflict"],
  "quantity-spelling": ["ok 409", "conflict"],
  "shared-conditions": ["ok ok 409 ok ok", "conflict", types, [["BackedUp", "Ready"]]],
  "conflict-with-itself": ["ok 409", "conflict"],
  "hotfix-blocks-release": ["ok ok 409", "conflict"],
  "client-side-to-server-side": ["ok ok ok ok", "field-kept", dataKeys, [["legacy-login", "search"], ["search"]]],
  "one-name-two-configs": ["ok ok ok", null, ({ metadata }) => metadata.labels?.team, ["storefront", undefined]],
  "string-data-never-pruned": ["ok ok", "field-kept", dataKeys, [["password", "smtp-password"]]],
  "recreate-strategy": ["ok 422 ok ok", "union-conflict"],
  "field-from-a-newer-release": ["ok", "not-applied", ({ spec }) => spec.behavior.scaleUp.tolerance, [undefined]],
  "duplicate-env": ["ok 500", "duplicate-key"],
  "removing-duplicate-env": [
    "ok ok ok",
    "not-applied",
    (app) => names(containers(app)[0].env),
    [["REGION"], ["REGION", "LOG_LEVEL"]],
  ],
  "tcp-and-udp-on-one-port": ["ok ok ok", "not-applied", ({ spec }) => spec.ports.length, [1, 2]],
  "merge-patch-replaces-list": ["ok ok", null, (app) => names(containers(app)), [["search", "logs"], ["search"]]],
};

test("the index, the folder and this test list the same examples", () => {
  const ids = EXAMPLES.map(({ id }) => id).sort();
  const files = readdirSync(FOLDER).filter((name) => name.endsWith(".yaml"));
  assert.deepEqual(files.map((name) => name.slice(0, -".yaml".length)).sort(), ids);
  assert.deepEqual(Object.keys(EXPECTED).sort(), ids);
});

for (const { id, title, text, scenario } of EXAMPLES) {
  test(id, () => {
    const [verdicts, finding, look, seen] = EXPECTED[id];
    assert.equal(scenario.title, title);
    assert.ok(scenario.lesson && scenario.kubernetes && scenario.steps.every(({ note }) => note));
    const outcomes = replay(text, { explain: true });
    assert.equal(outcomes.map(({ ok, status }) => (ok ? "ok" : status.code)).join(" "), verdicts);
    const codes = outcomes[(scenario.open ?? outcomes.length) - 1].findings.map(({ code }) => code);
    if (finding) assert.ok(codes.includes(finding), codes.join());
    if (look)
      assert.deepEqual(
        outcomes.slice(-seen.length).map(({ object }) => look(object)),
        seen,
      );
  });
}

test("replay takes a parsed scenario, gives text, and repeats itself", () => {
  const [{ text, scenario }] = EXAMPLES;
  const outcomes = replay(text, { format: "yaml" });
  assert.match(outcomes[2].text, /^ {2}replicas: 7$/m);
  assert.equal(outcomes[3].findings, undefined);
  assert.deepEqual(replay(scenario, { format: "yaml" }), outcomes);
});

test("replay throws for a faulty file, with its line", () => {
  assert.throws(() => replay("version: 1\nstepz: []"), { name: "InputError", input: "scenario", line: 2 });
});
