// An explanation goes down to the leaf, also inside an atomic list or a long text.
import assert from "node:assert/strict";
import { test } from "node:test";
import { lint, rehearse } from "fieldlens";
import * as it from "./support.mjs";

const { applied, codes, configMap, deployment, explained, fixOf, objectOf, only, patched, thing, things } = it;
const string = { type: "string" };
const workers = things({
  workers: {
    type: "array",
    items: objectOf({ name: string, image: string, resources: objectOf({ cpu: string }) }),
  },
});
const routes = things({
  rules: { type: "array", items: objectOf({ to: string, weight: { type: "integer", default: 1 } }) },
});

test("two images that share their first 60 characters show both tags", () => {
  const image = (tag) => ({ image: `registry.example.com/${"platform/".repeat(8)}web:${tag}` });
  const outcome = explained("ci", deployment(image("2.0.1")), applied("helm", deployment(image("1.9.7"))));
  for (const { message } of [only(outcome, "conflict"), outcome.changes.find(({ path }) => /image$/.test(path))]) {
    assert.match(message, /web:1\.9\.7".*web:2\.0\.1"/);
  }
});

test("a change deep in a text shows its line", () => {
  const lines = Array.from({ length: 40 }, (_, index) => `option_${index + 1} = é😀`);
  const text = (all) => configMap({ "app.conf": `${all.join("\n")}\n` });
  const live = applied("helm", text(lines));
  const message = (all) => only(explained("ci", text(all), live), "conflict").message;
  assert.match(
    message(lines.with(22, "option_23 = on")),
    /"option_23 = é😀" \(line 23\).*"option_23 = on" \(line 23\)/,
  );
  assert.match(message([...lines, "last"]), /no line 41.*"last" \(line 41\)/);
  const unended = explained("helm", configMap({ "app.conf": lines.join("\n") }), live);
  assert.match(unended.changes[0].message, /"option_40 = é😀\\n" \(line 40\) to …"option_40 = é😀" \(line 40\)/);
});

test("no part of a Secret's long value is shown", () => {
  const secret = (end) => ({
    ...configMap({ key: btoa(`${"a".repeat(90)}${end}`) }),
    kind: "Secret",
  });
  const { findings, changes } = explained("ci", secret("new"), applied("helm", secret("old")));
  for (const { message } of [...findings, ...changes]) assert.doesNotMatch(message, /YWFh|b2xk|bmV3/);
});

test("a quantity that a controller respells inside an atomic list is named", () => {
  const config = (image, cpu) => thing({ workers: [{ name: "main", image, resources: { cpu } }] });
  const schema = workers;
  const live = patched("operator", applied("ci", config("a:1", "1500m"), { schema }), config("a:1", "1.5"), { schema });
  const same = only(explained("ci", config("a:1", "1500m"), live, { schema }), "conflict");
  assert.deepEqual(same.causes, ["atomic", "respelled"]);
  assert.match(same.message, /workers\[name="main"\]\.resources\.cpu is stored as "1\.5" and written as "1500m"/);
  assert.doesNotMatch(same.message, /Forcing would/);

  const newer = only(explained("ci", config("a:2", "1500m"), live, { schema }), "conflict");
  assert.match(newer.message, /Forcing would change workers\[name="main"\]\.image from "a:1" to "a:2"\./);
  assert.equal(fixOf(newer, "Force").title, 'Force · changes workers[name="main"].image');
});

test("an item that forcing does delete is named, and so is a new order", () => {
  const config = (...names) => thing({ workers: names.map((name) => ({ name })) });
  const live = applied("helm", config("a", "b"), { schema: workers });
  const message = (...names) => only(explained("ci", config(...names), live, { schema: workers }), "conflict").message;
  assert.match(message("a", "c"), /Forcing would delete workers\[name="b"\] and add workers\[name="c"\]\./);
  assert.match(message("b", "a"), /Forcing would reorder workers\./);
});

test("a conflict over defaults inside a list names them", () => {
  const [config, schema] = [thing({ rules: [{ to: "web" }] }), routes];
  const finding = only(explained("ci", config, applied("helm", config, { schema }), { schema }), "conflict");
  assert.deepEqual(finding.causes, ["default"]);
  assert.match(finding.message, /rules\[0\]\.weight: 1/);
});

test("defaults inside an atomic list keep Argo CD out of sync, and no other tool", () => {
  const [config, schema] = [thing({ rules: [{ to: "web" }] }), routes];
  const again = (manager, body = config) => explained(manager, body, applied(manager, config, { schema }), { schema });
  const finding = only(again("argocd-controller"), "defaults-in-atomic");
  assert.match(finding.message, /rules\[0\]\.weight: 1.*out of sync/);
  const { config: spelled } = fixOf(finding, "Write the defaults").request;
  assert.deepEqual(spelled.spec.rules, [{ to: "web", weight: 1 }]);
  assert.deepEqual(codes(again("argocd-controller", spelled)), []);
  for (const manager of ["helm", "kustomize-controller", "kubectl"]) assert.deepEqual(codes(again(manager)), []);

  const { objects } = rehearse({ tool: "argocd", release: "shop", manifests: config, live: schema, explain: true });
  only(objects[0], "defaults-in-atomic");
});

test("a change that an immutable field refuses shows both values", () => {
  const live = applied("helm", deployment());
  const config = deployment({}, { selector: { matchLabels: { app: "web", tier: "front" } } });
  config.spec.template.metadata.labels.tier = "front";
  const { message } = only(explained("helm", config, live), "immutable-field");
  assert.match(message, /adds selector\.matchLabels\.tier \("front"\).*--cascade=orphan/);
});

test("an item that the config gives as {} is pruned, and is not said to be left out", () => {
  const items = objectOf({ name: { ...string, default: "a" } });
  const keyed = { "x-kubernetes-list-type": "map", "x-kubernetes-list-map-keys": ["name"] };
  const schema = things({ jobs: { type: "array", items, ...keyed } });
  const config = thing({ jobs: [{ name: "b" }, {}] });
  const { object, changes } = explained("ci", config, applied("ci", config, { schema }), { schema });
  assert.deepEqual(object.spec.jobs, [{ name: "b" }]);
  assert.match(changes.find(({ effect }) => effect === "removed").message, /gives this item as \{\}/);
});

test("a rule that does not compile is said in one line, and only the server's status has the dump and the caret", () => {
  const definition = things(
    { min: { type: "integer" } },
    { "x-kubernetes-validations": [{ rule: "self.a < self.b" }] },
  );
  const outcome = explained("ci", definition);
  assert.match(outcome.status.message, /"Rule":.*\n \| self\.a < self\.b\n \| \.+\^/);
  for (const { message } of [only(outcome, "invalid-value"), ...lint(definition)]) {
    assert.match(
      message,
      /Invalid value: ("self.a < self.b": )?compilation failed: .*undefined field 'a'; .*undefined field 'b'\.?$/,
    );
  }
});
