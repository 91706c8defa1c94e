// Helm's findings and fixes, and what it takes from its inputs. Its rules are held to real Helm in tests/differential.
import assert from "node:assert/strict";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { patch, rehearse } from "fieldlens";
import { routeDefinition } from "../differential/releases/generate/definition.mjs";
import { toYaml } from "../differential/releases/yaml.mjs";

const configMap = (name, data = { mode: "safe" }, annotations = {}) => ({
  apiVersion: "v1",
  kind: "ConfigMap",
  metadata: { name, annotations },
  data,
});
const hook = (data, policy) =>
  configMap("hook", data, { "helm.sh/hook": "pre-upgrade,pre-install", "helm.sh/hook-delete-policy": policy });
const route = { apiVersion: "shop.example.com/v1", kind: "Route", metadata: { name: "web" }, spec: { host: "a.test" } };

const rendered = (objects, folder = "templates") =>
  objects.map((object) => `---\n# Source: shop/${folder}/file.yaml\n${toYaml(object)}`).join("");
const base64 = (data) => Buffer.from(data).toString("base64");

function record(objects, { version = 1, status = "deployed", method } = {}) {
  const release = { name: "shop", version, info: { status }, manifest: rendered(objects), apply_method: method };
  return {
    apiVersion: "v1",
    kind: "Secret",
    type: "helm.sh/release.v1",
    metadata: { name: `sh.helm.release.v1.shop.v${version}`, namespace: "prod", labels: { status } },
    data: { release: base64(base64(gzipSync(JSON.stringify(release)))) },
  };
}

const requestOf = (tool, objects, live, options) => ({
  tool,
  release: "shop",
  namespace: "prod",
  manifests: rendered(objects),
  live,
  explain: true,
  ...options,
});
const installed = (tool, objects) => rehearse(requestOf(tool, objects, [])).objects.map(({ object }) => object);
const released = (tool, objects) => [
  ...installed(tool, objects),
  record(objects, { method: tool === "helm4" ? "ssa" : undefined }),
];
const edited = (live, change) => patch({ live, type: "merge", patch: change, manager: "kubectl-edit" }).object;
const foreign = (object) => ({ ...object, metadata: { ...object.metadata, namespace: "prod" } });
const effects = ({ objects }) => objects.map(({ name, effect }) => `${name} ${effect}`);
const findingsOf = (result) => [...result.objects.flatMap(({ findings }) => findings), ...result.findings];

const [settings, other] = [configMap("settings"), configMap("other")];
const drifted = [edited(installed("helm3", [route])[0], { spec: { host: "b.test" } }), record([route])];
const job = {
  apiVersion: "batch/v1",
  kind: "Job",
  metadata: { name: "migrate", annotations: { "helm.sh/hook": "post-install" } },
  spec: { template: { spec: { restartPolicy: "Never", containers: [{ name: "app", image: "app:1" }] } } },
};
const oldBudget = { apiVersion: "policy/v1beta1", kind: "PodDisruptionBudget", metadata: { name: "web" } };

/** A code, whether the deploy succeeds, words of the message, the start of each fix's title, and the request. */
const CASES = [
  [
    "not-adopted",
    false,
    "exists and is new to the release",
    ["Adopt it", "Give the live object"],
    requestOf("helm3", [settings], [foreign(settings)]),
  ],
  [
    "not-adopted",
    false,
    "exists and is new",
    ["Adopt it and take its fields", "Adopt it (", "Give the live object"],
    requestOf("helm4", [settings], [edited(foreign(configMap("settings", { mode: "fast" })), {})]),
  ],
  [
    "object-pruned",
    true,
    "deletes ConfigMap prod/other",
    ["Keep it"],
    requestOf("helm3", [settings], released("helm3", [settings, other])),
  ],
  [
    "release-blocked",
    false,
    "another operation",
    [],
    requestOf("helm3", [settings], [record([], { status: "pending-install" })]),
  ],
  [
    "release-blocked",
    false,
    "has no deployed releases",
    [],
    requestOf("helm3", [settings], [record([], { status: "uninstalling" })]),
  ],
  ["release-blocked", false, "policy/v1beta1", [], requestOf("helm3", [settings], [record([oldBudget])])],
  [
    "release-partial",
    false,
    "stays: ConfigMap prod/settings",
    [],
    requestOf("helm4", [settings, configMap("Bad")], []),
  ],
  [
    "invalid-option",
    false,
    "forceConflicts enabled",
    ["Add --server-side=true"],
    requestOf("helm4", [settings], released("helm3", [settings]), { forceConflicts: true }),
  ],
  [
    "invalid-option",
    false,
    "force replace together",
    ["Add --server-side=false"],
    requestOf("helm4", [settings], released("helm4", [settings]), { replace: true }),
  ],
  ["drift-kept", true, ".spec.host", ["Apply it", "Replace it whole"], requestOf("helm4", [route], drifted)],
  ["drift-kept", true, ".spec.host", ["Replace it whole (with --force,"], requestOf("helm3", [route], drifted)],
  [
    "already-exists",
    false,
    "The hook",
    ["Add before-hook-creation"],
    requestOf("helm3", [hook({}, "hook-failed")], installed("helm3", [hook({}, "hook-failed")])),
  ],
  [
    "conflict",
    false,
    "never forces a hook",
    ["Add before-hook-creation"],
    requestOf("helm4", [hook({ run: "2" }, "hook-failed")], installed("helm3", [hook({ run: "1" }, "hook-failed")])),
  ],
  [
    "not-applied",
    true,
    'to "shop", whatever',
    [],
    requestOf("helm3", [configMap("a", {}, { "meta.helm.sh/release-name": "x" })], []),
  ],
  [
    "crd-not-upgraded",
    true,
    "is not in the dump",
    [],
    requestOf("helm3", [], [record([])], { manifests: rendered([routeDefinition()], "charts/sub/crds") }),
  ],
  ["last-release-unknown", true, "cannot be known", [], requestOf("helm3", [settings], installed("helm3", [settings]))],
  [
    "last-release-unknown",
    true,
    "have been server-side",
    [],
    requestOf("helm4", [settings], installed("helm4", [settings]), { previous: rendered([settings]) }),
  ],
  [
    "release-name-guessed",
    true,
    '"shop"',
    [],
    requestOf("helm3", [settings], released("helm3", [settings]), { release: undefined }),
  ],
  ["stays-client-side", true, "--server-side=true", [], requestOf("helm4", [settings], released("helm3", [settings]))],
  ["hook-not-run", true, "Job prod/migrate", [], requestOf("helm3", [job], [])],
];

for (const [code, ok, words, titles, request] of CASES) {
  test(`${code}: ${words}`, () => {
    const result = rehearse(request);
    const finding = findingsOf(result).find((one) => one.code === code);
    assert.equal(result.ok, ok);
    assert.ok(finding?.message.includes(words), JSON.stringify(findingsOf(result)));
    assert.deepEqual(
      finding.fixes.map(({ title }, n) => title.slice(0, titles[n]?.length)),
      titles,
    );
    for (const { title, request: amendment } of finding.fixes) {
      const again = rehearse({ ...request, ...amendment });
      assert.ok(!findingsOf(again).some((one) => one.code === code), title);
    }
  });
}

test("Helm's dry run names the release and its namespace, and has hooks", () => {
  const header =
    'Release "shop" has been upgraded. Happy Helming!\nNAME: shop\nNAMESPACE: prod\nSTATUS: pending-upgrade\n';
  const values = "USER-SUPPLIED VALUES:\nNAME: other\n\n";
  const notes = `NOTES:\n${rendered([configMap("in-notes")])}`;
  const manifests = `${header}${values}HOOKS:\n${rendered([hook({})])}MANIFEST:\n${rendered([settings])}\n${notes}`;
  const result = rehearse({ tool: "helm3", manifests, live: released("helm3", [settings, other]) });
  assert.deepEqual(effects(result), ["hook created", "settings unchanged", "other deleted"]);
});

test("previous manifests stand in for the release's Secrets, less their hooks and crds/", () => {
  const previous = rendered([routeDefinition()], "crds") + rendered([settings, other, hook({})]);
  const live = [routeDefinition(), ...installed("helm3", [settings, other, hook({})])];
  assert.deepEqual(effects(rehearse(requestOf("helm3", [settings], live, { previous }))), [
    "settings unchanged",
    "other deleted",
  ]);
});

test("a CRD in templates/crds is an object of the release", () => {
  const manifests = rendered([routeDefinition()], "templates/crds");
  assert.deepEqual(effects(rehearse(requestOf("helm3", [], [record([])], { manifests }))), [
    "routes.shop.example.com created",
  ]);
});

test("what Helm cannot be run with is an error", () => {
  const damaged = (release) => [{ ...record([]), data: { release } }];
  const hidden = `${rendered([settings])}---\n# Source: shop/templates/token.yaml\n# HIDDEN: The Secret output has been suppressed\n`;
  const errors = [
    ["helm3", { serverSide: true }, "bad-option", /Helm 3 has no server-side apply/],
    ["helm4", { serverSide: false, forceConflicts: true }, "bad-option", /does not go with/],
    ["helm4", { replace: true, forceConflicts: true }, "bad-option", /is no apply/],
    ["helm4", { prune: false }, "bad-option", /always deletes/],
    ["helm4", { release: "Shop" }, "bad-option", /cannot be a Helm release/],
    ["helm4", { manifests: hidden }, "bad-option", /--hide-secret/],
    ["helm4", { live: damaged(base64("not base64")) }, "invalid-record", /revision 1, and its release is not base64/],
    ["helm4", { live: damaged(base64(base64(gzipSync("{}").subarray(0, 11)))) }, "invalid-record", /damaged/],
    ["helm4", { live: damaged(base64(base64("{}"))) }, "invalid-record", /has no status/],
  ];
  for (const [tool, options, code, message] of errors) {
    assert.throws(() => rehearse(requestOf(tool, [settings], [], options)), { code, message });
  }
});

const fixTitles = (answer, code) =>
  [...answer.findings, ...answer.objects.flatMap(({ findings }) => findings)]
    .filter((finding) => finding.code === code)
    .flatMap(({ fixes }) => fixes.map(({ title }) => title));
const claim = (metadata, spec) => ({
  apiVersion: "v1",
  kind: "PersistentVolumeClaim",
  metadata: { name: "data", ...metadata },
  spec: { accessModes: ["ReadWriteOnce"], resources: { requests: { storage: "1Gi" } }, ...spec },
});

test("keeping a Namespace is not said to keep what has left the chart with it", () => {
  const old = [{ apiVersion: "v1", kind: "Namespace", metadata: { name: "db" } }, claim({ namespace: "db" })];
  const answer = rehearse(requestOf("helm4", [configMap("a")], released("helm4", old)));
  assert.match(fixTitles(answer, "object-pruned")[0], /Helm still deletes PersistentVolumeClaim db\/data/);
});

test("a policy that deletes the old hook says what is lost", () => {
  const annotations = { "helm.sh/hook": "pre-install,pre-upgrade", "helm.sh/hook-delete-policy": "hook-failed" };
  const live = [...installed("helm3", [claim({ annotations })]), ...released("helm3", [configMap("a")])];
  const answer = rehearse(requestOf("helm3", [claim({ annotations }), configMap("a")], live));
  assert.match(fixTitles(answer, "already-exists")[0], /deletes the one that exists · Its volume and the data/);
});

test("a flag's fix names the other objects that it gets refused", () => {
  const objects = [route, claim()];
  const [ofClaim, ofRoute, secret] = released("helm3", objects);
  const live = [
    edited(ofClaim, { spec: { volumeName: "pv-1" } }),
    edited(ofRoute, { spec: { host: "b.test" } }),
    secret,
  ];
  const [title] = fixTitles(rehearse(requestOf("helm3", objects, live)), "drift-kept");
  assert.match(title, /--force.* · then refused: PersistentVolumeClaim prod\/data$/);
});

test("an adoption that ends in a conflict says so", () => {
  const live = edited(foreign(installed("kubectl", [configMap("a")])[0]), { data: { mode: "fast" } });
  const all = fixTitles(rehearse(requestOf("helm4", [configMap("a")], [live])), "not-adopted");
  assert.equal(all.length, 4);
  for (const title of all) assert.equal(/refused/.test(title), !title.includes("--force-conflicts"), title);
});
