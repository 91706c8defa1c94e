import assert from "node:assert/strict";
import { test } from "node:test";
import { read } from "fieldlens";
import { configMap, crd, custom, KEYED_LIST } from "../package/support.mjs";
import { cli, inNamespace, report, stored } from "./harness.mjs";

const fast = configMap({ mode: "fast" });
const box = crd("Box", { jobs: KEYED_LIST });
const liveBox = stored(custom("Box", { jobs: [{ name: "a" }] }), { schema: box, manager: "argo" });

test("blame annotates a whole List from standard input, as YAML that reads back", () => {
  const items = [stored(fast), liveBox, stored(box)];
  const { stdout, stderr, status } = cli("blame", {}, { input: JSON.stringify({ kind: "List", items }) });
  assert.deepEqual([stderr, status], ["", 0]);
  assert.match(stdout, /^ {2}mode: fast +# helm$/m);
  assert.match(stdout, /^ {2}- name: a +# argo$/m);
  for (const item of items) delete item.metadata.managedFields;
  assert.deepEqual(read(stdout).objects, items);
});

test("blame -o json lists each path's owners", () => {
  const [{ name, file, line, fields }] = report("blame live", { live: `\n${JSON.stringify(stored(fast))}` }).objects;
  assert.deepEqual([name, file, line], ["demo", "live", 2]);
  assert.deepEqual(
    fields.map(({ path, owners }) => [path, owners[0].manager]),
    [[".data.mode", "helm"]],
  );
});

test("blame says when managedFields or a schema is missing", () => {
  assert.match(cli("blame live", { live: [fast] }).stderr, /managed-fields-missing.*--show-managed-fields/);
  const live = [stored(custom("Box", { jobs: [{ name: "a" }] }), { schema: box })];
  assert.match(cli("blame live", { live }).stderr, /no-schema.*--schema/);
  assert.equal(cli("blame live --schema crd", { live, crd: [box] }).stderr, "");
});

test("lint points at the fault in its own file, and passes over other objects", () => {
  const bad = crd("Jar", { refs: { type: "array", "x-kubernetes-list-type": "set", items: { type: "object" } } });
  const text = `${JSON.stringify(fast)}\n${JSON.stringify(bad, null, 2)}`;
  const files = { "crds/a.json": [box], "crds/b.json": text };
  const { summary, findings } = report("lint crds", files);
  assert.deepEqual([summary.schemas, findings[0].code, findings[0].file], [2, "set-of-objects", "crds/b.json"]);
  assert.match(text.split("\n")[findings[0].line - 1], /"x-kubernetes-list-type": "set"/);
  assert.deepEqual(read(cli("lint crds -o yaml", files).stdout).objects[0].findings, findings);
  assert.deepEqual([cli("lint crds", files).status, cli("lint crds/a.json", files).status], [1, 0]);
});

test("replay shows each step, and exits with 1 if one is refused", () => {
  const step = (manager, mode) => ({ op: "apply", manager, note: `Wants ${mode}.`, config: configMap({ mode }) });
  const steps = [{ schema: box }, step("helm", "fast"), step("helm", "safe"), step("argo", "slow")];
  const files = { all: [{ version: 1, title: "Two", steps }], some: [{ version: 1, steps: steps.slice(0, 3) }] };
  const { stdout, status } = cli("replay all", files);
  assert.match(
    stdout,
    /^Step 3, apply by helm: configured\n# Wants safe.\n@@.*\n.*\n.*\n- {2}mode: fast\n\+ {2}mode: safe$/m,
  );
  assert.deepEqual([status, cli("replay some", files).status], [1, 0]);
  const verdicts = report("replay all", files).scenarios[0].steps.map(({ verdict }) => verdict);
  assert.deepEqual(verdicts, ["unchanged", "created", "configured", "refused"]);
  assert.deepEqual(
    read(cli("replay all -o yaml", files).stdout).objects.map(({ data }) => data.mode),
    ["fast", "safe"],
  );
});

test("help and the version go to standard output", () => {
  const CASES = {
    "--help": /^ {2}blame /m,
    "apply -h": /--field-manager/,
    "help lint": /fieldlens lint/,
    "--version": /^fieldlens \d/,
  };
  for (const [words, expected] of Object.entries(CASES)) {
    const { stdout, status } = cli(words);
    assert.match(stdout, expected);
    assert.equal(status, 0);
  }
});

const FILES = {
  good: [fast],
  empty: "# nothing\n",
  broken: "kind: ConfigMap\ndata: a: b\n",
  template: "kind: ConfigMap\nmetadata:\n  name: {{ .Release.Name }}\n",
  binary: Buffer.from([97, 58, 32, 0xff]),
  nameless: "apiVersion: v1\nkind: ConfigMap\n",
  twice: [stored(fast), stored(configMap({}))],
  spread: [stored(inNamespace("a", fast)), stored(inNamespace("b", fast))],
  "folder/below/a.yaml": [fast],
  scenario: "version: 1\nsteps:\n- op: apply\n  manager: a\n  config: 'a: b: c'\n",
};
const FAULTS = {
  "": /^Usage: fieldlens COMMAND/m,
  constructor: /no command "constructor"/,
  "apply -f good --forse": /no option --forse.*--force-conflicts/,
  "apply -f": /--filename.*missing/,
  "apply -f good -o wide": /-o must be yaml or json/,
  "apply -f good --subresource log": /status or scale/,
  "apply -f good --client-side --force-conflicts": /does not go with/,
  "apply -f good --raw": /needs --field-manager/,
  "apply -f - --live -": /Standard input can be only one/,
  "apply -f absent": /no such file.*\n {2}--> absent/,
  "apply -f folder": /Add -R/,
  "apply -f empty": /no object in empty/,
  "apply -f broken": /syntax-error.*\n {2}--> broken:2:8\n +2 \| data: a: b/,
  "apply -f template": /unrendered-template.*\n {2}--> template:3:/,
  "apply -f binary": /bad-encoding.*\n {2}--> binary/,
  "apply -f good --live nameless": /missing-identity.*\n {2}--> nameless:1:1/,
  "apply -f good --live twice": /twice:1:1.*\n {2}--> twice:2:1/,
  "apply -f good --live spread": /"a" and "b".*--namespace/,
  "apply -f good --schema good": /wrong-input/,
  "blame nameless --schema empty": /no object in empty/,
  "replay good": /--> good:1:/,
  "replay scenario": /In step 1: .*line 1 of that config/,
  "playground --port 70000": /--port must be/,
};
for (const [words, expected] of Object.entries(FAULTS)) {
  test(`fieldlens ${words} exits with 2, and says why`, () => {
    const { stdout, stderr, status } = cli(words, FILES, { input: JSON.stringify(fast) });
    assert.match(stderr, expected);
    assert.deepEqual([stdout, status], ["", 2]);
  });
}
