import assert from "node:assert/strict";
import { test } from "node:test";
import { kubectlApply, read } from "fieldlens";
import { configMap, crd, custom, KEYED_LIST } from "../package/support.mjs";
import { cli, inNamespace, report, stored } from "./harness.mjs";

const fast = configMap({ mode: "fast" });
const safe = configMap({ mode: "safe" });
const role = { apiVersion: "rbac.authorization.k8s.io/v1", kind: "ClusterRole", metadata: { name: "demo" } };
const labels = { app: "demo" };
const deployment = {
  apiVersion: "apps/v1",
  kind: "Deployment",
  metadata: { name: "demo" },
  spec: {
    selector: { matchLabels: labels },
    template: { metadata: { labels }, spec: { containers: [{ name: "a", image: "a" }] } },
  },
};
const scale = { apiVersion: "autoscaling/v1", kind: "Scale", metadata: { name: "demo" }, spec: { replicas: 1 } };
const [inA, inB] = [stored(inNamespace("a", fast)), stored(inNamespace("b", safe))];
const box = crd("Box", { jobs: KEYED_LIST });
const boxOf = (name) => custom("Box", { jobs: [{ name }] });
const liveBox = stored(boxOf("first"), { schema: box });
const bare = box.spec.versions[0].schema.openAPIV3Schema;
const clientSide = kubectlApply({ config: fast }).object;
const HELM = "--field-manager helm";

// Each case: options, the live objects, the configs, each config's verdict and namespace, and the exit code.
const CASES = {
  "a new object": ["", [], [fast], ["created default"], 0],
  "the same config again": [HELM, [stored(fast)], [fast], ["unchanged default"], 0],
  "a change": [HELM, [stored(fast)], [safe], ["configured default"], 0],
  "a conflict": ["", [stored(fast)], [safe], ["refused default"], 1],
  "a forced conflict": ["--force-conflicts", [stored(fast)], [safe], ["configured default"], 0],
  "a switch turned off": ["--force-conflicts=false", [stored(fast)], [safe], ["refused default"], 1],
  "client-side apply": ["--server-side=false", [stored(fast)], [safe], ["configured default"], 0],
  "kubectl taking over from client-side apply": ["", [clientSide], [safe], ["configured default"], 0],
  "a raw apply after client-side apply": ["--raw --field-manager flux", [clientSide], [safe], ["refused default"], 1],
  "one name in two kinds": [
    HELM,
    [stored(deployment)],
    [fast, deployment],
    ["created default", "unchanged default"],
    0,
  ],
  "one name in two namespaces": [
    HELM,
    [inA, inB],
    [inNamespace("b", fast), inNamespace("a", fast), inNamespace("c", fast)],
    ["configured b", "unchanged a", "created c"],
    0,
  ],
  "the namespace of the dump": [HELM, [inA], [fast, configMap({}, "new")], ["unchanged a", "created a"], 0],
  "a chosen namespace": [`${HELM} -n b`, [inA, inB], [fast], ["configured b"], 0],
  "a namespace on a cluster-scoped object": [HELM, [stored(role)], [inNamespace("a", role)], ["unchanged "], 0],
  "an object twice in the chart": ["", [], [fast, safe], ["created default", "configured default"], 0],
  "an object twice in the dump": [HELM, [inA, inA], [fast], ["unchanged a"], 0],
  "a Scale": [`${HELM} --subresource scale`, [stored(fast), stored(deployment)], [scale], ["configured default"], 0],
  "a CRD in the chart, after its object": ["", [liveBox], [boxOf("b"), box], ["configured default", "created "], 0],
  "a CRD in the dump": ["", [liveBox, stored(box)], [boxOf("b")], ["configured default"], 0],
  "a CRD of another kind": ["", [], [crd("Jar", {}), boxOf("b")], ["created ", "created default"], 0],
  "a bare schema beside built-in kinds": [
    "--schema bare.json",
    [liveBox],
    [boxOf("b"), fast],
    ["configured default", "created default"],
    0,
  ],
  "a version that is not served": [
    "",
    [],
    [{ ...deployment, apiVersion: "apps/v9" }, fast],
    ["unusable ", "created default"],
    2,
  ],
};
for (const [name, [options, live, configs, verdicts, exit]] of Object.entries(CASES)) {
  test(name, () => {
    const files = { "live.json": live, "chart.json": configs, "bare.json": [bare] };
    const { stdout, stderr, status } = cli(`apply --live live.json -f chart.json -o json ${options}`, files);
    const isAllNew = verdicts.every((verdict) => verdict.startsWith("created"));
    assert.match(stderr, isAllNew ? /^warning: --live has .* no twin/ : /^$/);
    assert.deepEqual(
      JSON.parse(stdout).objects.map(({ verdict, namespace }) => `${verdict} ${namespace}`),
      verdicts,
    );
    assert.equal(status, exit);
  });
}

test("a CRD in the chart outranks --schema, which outranks one in the dump", () => {
  const sized = (size) => [crd("Box", { size: { type: "integer", default: size } })];
  const files = { live: sized(1), schema: sized(2), crd: sized(3), object: [custom("Box", {})] };
  const size = (options) => report(`apply -f object --live live ${options}`, files).objects[0].object.spec.size;
  assert.deepEqual(["", "--schema schema", "--schema schema -f crd"].map(size), [1, 2, 3]);
});

test("the report has a diff for each changed object, and a summary", () => {
  const files = { live: [stored(fast), stored(configMap({}, "same"))], chart: [safe, configMap({}, "same")] };
  const expected = `ConfigMap default/demo: configured
@@ -1,6 +1,6 @@
 apiVersion: v1
 data:
-  mode: fast
+  mode: safe
 kind: ConfigMap
 metadata:
   name: demo

Answered as Kubernetes 1.34.
2 objects: 1 configured, 1 unchanged. 0 errors, 0 warnings, 0 notes.
`;
  assert.equal(cli(`apply --live live -f chart ${HELM}`, files).output, expected);
});

test("the lack of a schema is said once for each kind", () => {
  const chart = [custom("Box", {}, "a"), custom("Box", {}, "b"), custom("Jar", {})];
  assert.equal(cli("apply -f chart", { chart }).stdout.match(/no-schema/g).length, 2);
});

test("a change too large to search is still shown whole", () => {
  const lines = (word) => configMap(Object.fromEntries(Array.from({ length: 1500 }, (_, n) => [`k${n}`, word])));
  const [{ diff }] = report(`apply --live live -f chart ${HELM}`, {
    live: [stored(lines("a"))],
    chart: [lines("b")],
  }).objects;
  assert.match(diff, /^@@ -3,1500 \+3,1500 @@\n(- {2}k\d+: a\n){1500}(\+ {2}k\d+: b\n){1500}$/);
});

test("-o yaml prints only the resulting objects, and can be the next --live", () => {
  const { stdout, stderr } = cli("apply -f - -o=yaml", {}, { input: JSON.stringify([fast, role]) });
  assert.deepEqual(
    read(stdout).objects.map(({ kind }) => kind),
    ["ConfigMap", "ClusterRole"],
  );
  assert.match(stderr, /^Answered as .*\n2 objects: 2 created/);
  assert.equal(report("apply --live live -f chart", { live: stdout, chart: [fast, role] }).summary.unchanged, 2);
});

test("a folder stands for its YAML and JSON files, and with -R for those below", () => {
  const files = {
    "d/b.yml": [configMap({}, "b")],
    "d/a.json": [configMap({}, "a")],
    "d/NOTES.txt": "{",
    "d/e/c.yaml": [configMap({}, "c")],
  };
  const found = (options) => report(`apply -f d ${options}`, files).objects.map(({ file }) => file);
  assert.deepEqual(found(""), ["d/a.json", "d/b.yml"]);
  assert.deepEqual(found("-R"), ["d/a.json", "d/b.yml", "d/e/c.yaml"]);
});

const HEAD = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: demo}\n";
const YAML = `${HEAD}data:\n  mode: safe\n  script: |\n    run\n`;
const OTHER = JSON.stringify(configMap({ "😀": "" }, "other")).replace("😀", "k");
const item = (text) => `- ${text.trimEnd().replaceAll("\n", "\n  ")}\n`;

// Each case: a chart, and what the conflict must point at in it.
const PLACES = {
  "a later document": [`# Source: a\n${OTHER}\n---\n# Source: b\n${YAML}---\n`, "mode: safe"],
  "a List": [`kind: List\nitems:\n${item(OTHER)}${item(YAML)}`, "mode: safe"],
  "CRLF and a byte order mark": [`\ufeff${YAML.replaceAll("\n", "\r\n")}`, "mode: safe"],
  "an indented Markdown fence": [`Do this:\n\n\`\`\`yaml\n${YAML.replace(/^(?=.)/gm, "  ")}\`\`\`\n`, "mode: safe"],
  "JSON on one line": [`{"kind":"List","x":"😀","items":[${OTHER},${JSON.stringify(safe)}]}`, '"mode":"safe"'],
  "indented JSON": [JSON.stringify({ kind: "List", items: [JSON.parse(OTHER), safe] }, null, 4), '"mode": "safe"'],
  "an anchor in another item, which leaves only the object's place": [
    `kind: List\nx: &data {mode: safe}\nitems:\n${item(`${HEAD}data: *data`)}`,
    "apiVersion: v1",
  ],
};
for (const [name, [chart, expected]] of Object.entries(PLACES)) {
  test(`a finding points into ${name}`, () => {
    const { objects } = report("apply --live live -f chart", { live: [stored(fast)], chart });
    const [{ code, file, line, column, related }] = objects.at(-1).findings;
    assert.deepEqual([code, file, related[0].file], ["conflict", "chart", "live"]);
    const text = chart.split("\n")[line - 1];
    assert.equal(text.slice(column - 1, column - 1 + expected.length), expected);
  });
}

test("an object cut out of its file is the same object, to the last line break", () => {
  const texts = ["|\n    a\n", "|+\n    a\n\n\n", "|-\n    a\n", ">\n    a\n    b\n # c\n", "a\n    b\n", "|\n    a"];
  const chart = texts.map((text, n) => `${HEAD.replace("demo", `n${n}`)}data:\n  k: ${text}`).join("---\n");
  const { objects } = report("apply --raw --field-manager me -f chart", { chart });
  const values = objects.map(({ object }) => object.data.k);
  assert.deepEqual(values, ["a\n", "a\n\n\n", "a", "a b\n", "a b", "a"]);
});

test("a finding shows its line, and the option that carries out a fix", () => {
  const { stdout } = cli("apply --live live -f chart", { live: [stored(fast)], chart: `---\n${YAML}` });
  assert.ok(stdout.includes("  --> chart:6:3\n     6 |   mode: safe\n       |   ^^^^^^^^^^\n"), stdout);
  assert.match(stdout, /fix: Force.* \(--force-conflicts\)\n/);
  assert.match(stdout, /^server: Apply failed with 1 conflict: conflict with "helm": .data.mode$/m);
});

test("a repeated key is reported, though kubectl would drop it in silence", () => {
  const [{ findings }] = report("apply -f chart", { chart: `${OTHER}\n---\n${YAML}  mode: fast\n` }).objects.slice(1);
  assert.deepEqual(
    findings.map(({ code, line }) => [code, line]),
    [["repeated-key", 10]],
  );
});

test("ten thousand objects are each paired with their own twin", () => {
  const live = stored(fast, { format: "yaml" });
  const all = (make) => Array.from({ length: 10_000 }, (_, n) => make(n).replace("name: demo", `name: n${n}`));
  const files = {
    live: `kind: List\nitems:\n${all(() => item(live))
      .reverse()
      .join("")}`,
    chart: all((n) => `${HEAD}data: {mode: ${n % 100 ? "fast" : "safe"}}\n`).join("---\n"),
  };
  const { stdout } = cli(`apply --live live -f chart ${HELM}`, files);
  assert.match(stdout, /^10000 objects: 100 configured, 9900 unchanged\./m);
  assert.match(stdout, /^ConfigMap default\/n9900: configured$/m);
});

test("a write that takes the last finalizer of an object that is being deleted deletes it", () => {
  const held = { ...configMap({}), metadata: { name: "demo", finalizers: ["example.com/hold"] } };
  const live = stored(held);
  live.metadata.deletionTimestamp = "2025-06-02T00:00:00Z";
  const { summary, objects } = report("apply --live live -f chart --field-manager helm", {
    live: [live],
    chart: [configMap({})],
  });
  assert.deepEqual([objects[0].verdict, summary.deleted, summary.unchanged], ["deleted", 1, 0]);
});
