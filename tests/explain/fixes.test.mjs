// A fix works, its title says all that it does, and its command can be run.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import { create, kubectlApply, rehearse } from "fieldlens";
import * as it from "./support.mjs";

const { applied, codes, configMap, deployment, explained, fixOf, objectOf, only, patched, thing, things, titles } = it;
const env = (...pairs) => ({ env: pairs.map(([name, value]) => ({ name, value })) });

test("an override that repeats a variable gets fixes that work", () => {
  const { object: live } = kubectlApply({ config: deployment(env(["A", "off"], ["B", "1"], ["C", "1"])) });
  const config = deployment(env(["A", "off"], ["B", "1"], ["C", "2"], ["A", "on"]));
  const finding = only(kubectlApply({ config, live, explain: true }), "invalid-patch");
  assert.match(finding.message, /env\[name="A"\] more than once/);
  const values = finding.fixes.map(({ request }) => {
    const { object } = kubectlApply({ config, live, ...request });
    return object.spec.template.spec.containers[0].env.filter(({ name }) => name === "A").map(({ value }) => value);
  });
  assert.deepEqual(titles(finding), ['Keep only the last env[name="A"]', 'Keep only the first env[name="A"]']);
  assert.deepEqual(values, [["on"], ["off"]]);
});

test("force names the other fields that it overwrites", () => {
  const live = applied("hotfix", deployment({ image: "web:debug" }, { replicas: 5 }));
  const { findings } = explained("ci", deployment({}, { replicas: 2 }), live);
  assert.deepEqual(
    findings.filter(({ code }) => code === "conflict").map((finding) => fixOf(finding, "Force").title),
    [
      'Force · becomes 2 · also overwrites containers[name="web"].image',
      'Force · becomes "web:1" · also overwrites spec.replicas',
    ],
  );
});

test("force says that an empty placeholder deletes the bundle", () => {
  const hooks = (caBundle) => ({
    apiVersion: "admissionregistration.k8s.io/v1",
    kind: "ValidatingWebhookConfiguration",
    metadata: { name: "checks" },
    webhooks: [
      {
        name: "check.example.com",
        admissionReviewVersions: ["v1"],
        sideEffects: "None",
        clientConfig: { service: { namespace: "prod", name: "checks" }, caBundle },
      },
    ],
  });
  const live = patched("injector", applied("helm", hooks("")), hooks(btoa("bundle")), { type: "strategic" });
  const finding = only(explained("helm", hooks(""), live), "conflict");
  assert.deepEqual(finding.causes, ["empty-value"]);
  assert.equal(fixOf(finding, "Force").title, "Force · deletes the live value");
  assert.equal(applied("helm", hooks(""), { live, force: true }).webhooks[0].clientConfig.caBundle, undefined);
});

test("a repair that swaps a value for its source says both, and that Pods restart", () => {
  const live = applied("old", deployment(env(["A", "1"])));
  const config = deployment({ env: [{ name: "A", valueFrom: { secretKeyRef: { name: "s", key: "a" } } }] });
  assert.deepEqual(titles(only(explained("new", config, live), "union-conflict")), [
    'Remove value from the live object, and set valueFrom there as in the config · "kubectl-patch" then shares that, so a later apply cannot remove it, and needs force to change it · restarts its Pods',
  ]);
});

test("a repair of the owners names what the next apply then removes", () => {
  const { object: live } = create({ manager: "helm", object: configMap({ a: "1", b: "2" }) });
  const fix = fixOf(only(explained("helm", configMap({ a: "3" }), live), "conflict"), "Fold");
  assert.match(fix.title, / · the apply then overwrites data\.a · also removes data\.b$/);
  assert.deepEqual(applied("helm", configMap({ a: "3" }), fix.request).data, { a: "3" });
});

test("a repair names what the server then drops or fills in", () => {
  const live = patched("kubectl-patch", applied("ci", it.service()), { spec: { type: "NodePort" } });
  const [{ title, request }] = only(explained("ci", it.service(), live), "field-kept").fixes;
  assert.match(title, /^Remove type .* · its default takes its place · also removes spec\.externalTrafficPolicy$/);
  assert.deepEqual([request.live.spec.type, request.live.spec.externalTrafficPolicy], ["ClusterIP", undefined]);
});

test("leaving out a refused value says what becomes of the live one", () => {
  const outcome = explained("ci", deployment({}, { replicas: -1 }), applied("ci", deployment({}, { replicas: 5 })));
  assert.deepEqual(titles(only(outcome, "invalid-value")), ["Leave it out · the live value is then reset"]);
});

test("a fix that lays bare another error says so", () => {
  const outcome = explained("ci", configMap({ a: 2 }), applied("helm", configMap({ a: "1" })));
  assert.deepEqual(titles(only(outcome, "wrong-type")), ["Put it in quotes · another error then shows (conflict)"]);
});

test("a fix that deletes a workload says that its Pods go", () => {
  const request = { tool: "flux", release: "shop", explain: true };
  const live = rehearse({ ...request, manifests: deployment() }).objects[0].object;
  const manifests = JSON.stringify(deployment()).replaceAll('"app"', '"role"');
  const finding = only(rehearse({ ...request, manifests, live }).objects[0], "immutable-field");
  assert.match(finding.message, /--cascade=orphan/);
  assert.match(fixOf(finding, "Delete it").title, /Its Pods go too$/);
});

test("an error that follows from another is folded into it", () => {
  const mounting = (source) =>
    deployment({ volumeMounts: [{ name: "data", mountPath: "/d" }] }, {}, { volumes: [{ name: "data", ...source }] });
  const live = applied("helm", mounting({ persistentVolumeClaim: { claimName: "data" } }));
  const swapped = explained("ci", mounting({ emptyDir: {} }), live);
  assert.equal(swapped.status.details.causes.length, 2);
  assert.deepEqual(
    swapped.findings.filter(({ severity }) => severity === "error").map(({ code }) => code),
    ["union-conflict"],
  );
  assert.match(swapped.findings[0].message, /volumeMounts\[0\]\.name follows from this/);
  assert.deepEqual(codes(explained("ci", mounting({ persistentVolumeClaim: {} }))), ["missing-field"]);
  assert.deepEqual(codes(explained("ci", deployment({ image: "" }, { replicas: -1 }))).length, 2);
});

test("a conversion webhook that outlives its strategy is one error", () => {
  const plain = things({});
  const webhook = { conversionReviewVersions: ["v1"], clientConfig: { service: { namespace: "a", name: "b" } } };
  const first = applied("ci", { ...plain, spec: { ...plain.spec, conversion: { strategy: "Webhook", webhook } } });
  const live = patched("injector", first, {
    spec: { conversion: { webhook: { clientConfig: { caBundle: "YQ==" } } } },
  });
  const errors = explained("ci", plain, live).findings.filter(({ severity }) => severity === "error");
  assert.deepEqual(errors.map(titles), [["Remove conversion from the live object"]]);
  assert.match(errors[0].message, /"injector"/);
});

test("a rule that a controller's field breaks names that controller, also for a patch", () => {
  const rules = { "x-kubernetes-validations": [{ rule: "!(has(self.a) && has(self.b))" }] };
  const schema = things({ a: { type: "string" }, b: { type: "string" }, c: objectOf({}) }, rules);
  const first = kubectlApply({ config: thing({ c: {} }), schema }).object;
  const live = patched("operator", first, { spec: { a: "x" } }, { schema });
  const outcome = kubectlApply({ config: thing({ b: "x", c: {} }), live, schema, explain: true });
  assert.match(only(outcome, "broken-rule").message, /a is not in the config, and stays: it is owned by "operator"/);
});

test("after kubectl scale, a conflict blames the subresource", () => {
  const config = deployment({}, { replicas: 2 });
  const live = patched("kubectl", applied("kubectl", config), { spec: { replicas: 5 } }, { subresource: "scale" });
  const finding = only(explained("kubectl", config, live), "conflict");
  assert.deepEqual(finding.causes, ["scale", "own-subresource"]);
  const forced = only(explained("kubectl", config, live, { force: true }), "fields-taken");
  assert.match(forced.message, /owned through the scale subresource/);
});

/** The arguments and the input that a command gives kubectl. */
function received(command) {
  const input = `kubectl() { printf '%s\\n' "$@"; case "$*" in *stdin*) cat;; esac; }\n${command}\n`;
  return execFileSync("sh", { input, encoding: "utf8" }).trimEnd().split("\n");
}

function foldCommand(object, change, edit = () => {}) {
  const { object: live } = create({ manager: "ci", object, namespace: "prod" });
  edit(live);
  return received(fixOf(only(explained("ci", { ...object, ...change }, live), "conflict"), "Fold").command);
}

test("without a CRD, a command names the kind and guesses no plural", () => {
  const object = { ...thing({ a: "1" }), kind: "Elasticsearch" };
  assert.equal(foldCommand(object, { spec: { a: "2" } })[1], "Elasticsearch.v1.example.com/demo");
  assert.match(only(explained("ci", object), "no-schema").message, /`kubectl get crd PLURAL\.example\.com /);
});

test("a command tests no resourceVersion that the paste lacks, but the entry that it removes", () => {
  const words = foldCommand(
    configMap({ a: "1" }),
    { data: { a: "2" } },
    (live) => delete live.metadata.resourceVersion,
  );
  const tests = JSON.parse(words.at(-1)).filter(({ op }) => op === "test");
  assert.ok(tests.every(({ path }) => path.startsWith("/metadata/managedFields/0/")));
  assert.ok(tests.some(({ value }) => value === "ci"));
});

test("a large patch is piped in", () => {
  const data = Object.fromEntries(Array.from({ length: 200 }, (_, index) => [`${"k".repeat(200)}${index}`, ""]));
  const words = foldCommand(configMap({ ...data, a: "1" }), { data: { a: "2" } });
  assert.equal(words.at(-2), "--patch-file=/dev/stdin");
  assert.equal(JSON.parse(words.at(-1)).length, 3);
});
