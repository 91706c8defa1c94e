// Files as each client reads them, fragments from bug reports, and what is said of faulty ones.

import assert from "node:assert/strict";
import { test } from "node:test";
import { annotate, apply, create, kubectlApply, lint, owners, read, redact, rehearse } from "fieldlens";
import { cli, inNamespace, report, stored } from "../cli/harness.mjs";
import { CLIENTS, expected, FILES, LISTED, valuesOf } from "../differential/files/cases.mjs";
import { configMap, crd, custom } from "./support.mjs";

const HEAD = "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: demo\n";
const names = ({ objects }) => objects.map(({ name }) => name);

for (const [name, file] of Object.entries(FILES)) {
  test(`each client reads ${name} as its tool does`, () => {
    for (const tool of CLIENTS) {
      const deploy = () => rehearse({ tool, release: "web", manifests: file.text }).objects.map(({ object }) => object);
      if (expected(file, tool)) assert.deepEqual(valuesOf(deploy()), expected(file, tool), tool);
      else assert.throws(deploy, (error) => error.code === (file.code ?? "syntax-error") && error.line > 0, tool);
    }
  });
}

test("kubectl ends a last line, and a bare request does not", () => {
  const config = FILES["no final line break"].text;
  assert.equal(apply({ manager: "me", config }).object.data.key, "x=1");
  const live = stored(configMap({ key: "x=1\n" }, "a"));
  assert.equal(kubectlApply({ live, config, serverSide: true }).object.data.key, "x=1\n");
  assert.equal(report("apply -f new --live live", { new: config, live: [live] }).objects[0].object.data.key, "x=1\n");
});

test("Helm takes a List last, and its items as they stand", () => {
  for (const tool of ["helm3", "helm4"]) {
    assert.deepEqual(names(rehearse({ tool, release: "web", manifests: LISTED.text })), LISTED.order);
  }
});

test("kubectl refuses an object of another namespace than -n, and goes on", () => {
  const role = { apiVersion: "rbac.authorization.k8s.io/v1", kind: "ClusterRole", metadata: { name: "c" } };
  const files = { all: [inNamespace("dev", configMap({}, "a")), configMap({}, "b"), inNamespace("dev", role)] };
  for (const command of ["apply", "apply --client-side", "rehearse --tool kubectl"]) {
    const [first, ...others] = report(`${command} -n prod all`, files).objects;
    assert.match(first.status.message, /object "dev" does not match the namespace "prod". .* '--namespace=dev'/);
    assert.equal(first.findings[0].code, "wrong-identity");
    assert.deepEqual(
      others.map(({ status }) => status),
      [undefined, undefined],
    );
    assert.equal(cli(`${command} all`, files).status, 0);
  }
  for (const command of ["apply --raw --field-manager me", "rehearse --tool helm4 --release web"]) {
    assert.equal(cli(`${command} -n prod all`, files).status, 0);
  }
});

test("--validate needs no value, and -f takes a list", () => {
  const files = { a: [configMap({}, "a")], b: `${HEAD}data: {twice: x, twice: z}`, "c,d": [configMap({}, "c")] };
  const raw = "apply --raw --field-manager me";
  assert.equal(cli(`${raw} b`, files).status, 0);
  for (const words of ["--validate b", "--validate -f b", "b --validate"]) {
    assert.equal(cli(`${raw} ${words}`, files).status, 1);
  }
  assert.deepEqual(names(report('apply -f a,b,"c,d"', files)), ["a", "demo", "c"]);
  assert.deepEqual(names(report("apply -f c,d", files)), ["c"]);
});

test("whatever a terminal must not get is printed so that it reads back", () => {
  const codes = [0x1b, 0x7f, 0x9b, 0x61c, 0x200e, 0x200f, 0x2028, 0x2029, 0x202a, 0x202e, 0x2066, 0x2069];
  const texts = codes.flatMap((code) =>
    ["a%!", "a\n%b\n", "%"].map((text) => text.replace("%", String.fromCodePoint(code))),
  );
  const object = custom("Note", { texts, keys: Object.fromEntries(texts.map((text) => [text, 1])) });
  const live = create({ manager: "me", object }).object;
  for (const words of ["apply --client-side live -o yaml", "blame live"]) {
    const { stdout } = cli(words, { live: [live] });
    assert.deepEqual(read(stdout).objects[0].spec, object.spec, words);
  }
});

const ENTRY = {
  apiVersion: "apps/v1",
  fieldsType: "FieldsV1",
  fieldsV1: { "f:spec": { "f:ports": { 'k:{"port":80}': { "f:name": {} } } } },
  manager: "scaler",
  operation: "Update",
};
const LINES = Object.entries(ENTRY).map(([key, value]) => `${key}: ${JSON.stringify(value)}`);
const item = (margin) => `${margin}- ${LINES.join(`\n${margin}  `)}\n`;

const FRAGMENTS = {
  "the member": `  managedFields:\n${item("  ")}`,
  "the member without its first indentation": `managedFields:\n${item("  ")}`,
  metadata: `metadata:\n  name: web\n  managedFields:\n${item("  ")}`,
  "the list": item("    "),
  "an entry without its first indentation": item("  ").trimStart(),
  "an entry without its dash": LINES.join("\n"),
  "a fence": `I see this:\n\n\`\`\`yaml\n${item("")}\`\`\`\n`,
  "a member in JSON": `"managedFields": [${JSON.stringify(ENTRY)}],\n`,
  "an entry in JSON": `${JSON.stringify(ENTRY, null, 2)},\n`,
  "a parsed list": [ENTRY],
};

for (const [name, live] of Object.entries(FRAGMENTS)) {
  test(`managedFields show their owners when pasted as ${name}`, () => {
    const fields = owners({ live }).map(({ path, owners }) => [path, owners[0].manager]);
    assert.deepEqual(fields, [[".spec.ports[port=80].name", "scaler"]]);
    assert.match(annotate({ live }), /name: … +# scaler/);
    assert.equal(redact(live).values, 0);
    assert.throws(() => apply({ manager: "me", live, config: configMap({}) }), { code: "missing-identity" });
  });
}

test("blame shows the owners in a fragment, and no write takes it for a dump", () => {
  const files = { live: FRAGMENTS["the member"], new: [configMap({})] };
  const { status, stdout, stderr } = cli("blame live", files);
  assert.deepEqual([status, stderr], [0, ""]);
  assert.match(stdout, /name: … +# scaler/);
  assert.match(cli("apply new --live live", files).stderr, /missing-identity.*a write needs all of it/);
});

test("a closing fence may be indented, and a fence in a string is text", () => {
  const data = (body) => read(`Look:\n\n\`\`\`yaml\n${HEAD}data:\n${body}`).objects[0].data;
  assert.deepEqual(data("  mode: fast\n  ```\n\nAny idea?\n"), { mode: "fast" });
  assert.deepEqual(data("  text: |\n    a\n    ```\n"), { text: "a\n" });
  assert.deepEqual(data("  text: |\n    ```\n    a\n    ```\n```\n"), { text: "```\na\n```\n" });
});

test("Helm's log lines are passed over", () => {
  const manifest = `---\n# Source: web/templates/a.yaml\n${HEAD}`;
  const release = `NAME: web\nNAMESPACE: prod\nSTATUS: pending-install\nDESCRIPTION: Dry run complete\nHOOKS:\nMANIFEST:\n`;
  for (const log of [
    'install.go:200: [debug] Original chart version: ""\ninstall.go:217: [debug] CHART PATH: /web\n\n',
    'install.go:225: 2025-06-01 00:00:00.1 +0000 UTC m=+0.1 [debug] Original chart version: ""\n',
    "coalesce.go:286: warning: cannot overwrite table with non table for web.a (map[b:c])\n",
    'level=WARN msg="a flag is deprecated: use another"\n',
    'W0601 00:00:00.000000     123 warnings.go:70] unknown field "a"\n',
  ]) {
    for (const text of [log + manifest, `${log}${release}${manifest}\n`]) {
      assert.deepEqual(names(rehearse({ tool: "helm4", release: "web", manifests: text })), ["demo"], text);
    }
  }
});

test("an unclosed quote is reported where it opens", () => {
  for (const quote of ['"', "'"]) {
    for (const later of [`  c: ${quote}three${quote}\n`, `  c: x # it${quote}s so\n`, ""]) {
      const text = `${HEAD}data:\n  script: |\n    echo: ${quote}\n  a: ${quote}one\n  b: two\n${later}  d: four\n`;
      assert.throws(() => read(text), { line: 8, column: 6, message: /never closed/ }, text);
    }
  }
  assert.throws(() => read(`${HEAD}data:\n  a: "one\n    two"\n  b: c: d\n`), { line: 8 });
});

test("a config that lacks its apiVersion or kind is told so", () => {
  const live = stored(configMap({}));
  for (const key of ["apiVersion", "kind"]) {
    const config = { ...configMap({}), [key]: undefined };
    for (const send of [apply, kubectlApply]) {
      const { findings } = send({ manager: "me", live, config, explain: true });
      assert.match(findings[0].message, new RegExp(`There is no \`${key}\``));
      assert.throws(() => send({ manager: "me", config }), { code: "missing-identity", message: new RegExp(key) });
    }
    assert.match(cli("apply new --live live", { new: [config], live: [live] }).output, new RegExp(`\`${key}\``));
  }
});

test("lint refuses a keyword of the wrong type, in a CRD and in a bare schema", () => {
  for (const wrong of [{ properties: [{ a: { type: "string" } }] }, { required: "a" }]) {
    const properties = { inner: { type: "object", ...wrong } };
    for (const schema of [crd("Box", properties), { type: "object", properties }]) {
      const [{ code, severity, path }] = lint(schema);
      assert.deepEqual([code, severity], ["invalid-definition", "error"]);
      assert.ok(path.endsWith(`inner.${Object.keys(wrong)[0]}`), path);
    }
  }
  assert.equal(lint("type: object\nproperties:\n- a: {type: string}\n")[0].line, 2);
});

test("a chart with no CRD lints clean, and what is neither chart nor schema does not", () => {
  assert.deepEqual(lint(HEAD), []);
  assert.equal(report("lint chart", { chart: HEAD }).summary.schemas, 0);
  assert.throws(() => lint("replicas: 3"), { code: "not-a-schema" });
  assert.equal(cli("lint values", { values: "replicas: 3" }).status, 2);
});

test("the deepest result can be the next write's live object", () => {
  const nested = (levels) => (levels === 0 ? 1 : { a: nested(levels - 1) });
  const config = custom("Deep", nested(255));
  for (const format of ["object", "json", "yaml"]) {
    const { object, text } = apply({ manager: "me", config, format });
    assert.equal(apply({ manager: "me", config, live: object ?? text }).effect, "unchanged");
  }
  assert.throws(() => read(custom("Deep", nested(256))), { code: "too-deep" });
  assert.throws(() => read(JSON.stringify({ fieldsV1: nested(300) })), { code: "too-deep" });
});

test("an indented separator gives no Secret's value away", () => {
  const secret = "apiVersion: v1\nkind: Secret\nmetadata:\n  name: db\n";
  const secrets = [
    `${secret}stringData:\n  pw: hunter2hunter\n`,
    `${secret}stringData:\n  pw: "hunter2hunter"\n`,
    `${secret}stringData:\n  pw: |\n    hunter2hunter\n`,
    `${secret}data:\n  pw: ${btoa("hunter2hunter")}\n`,
    `apiVersion: v1\ndata:\n  pw: ${btoa("hunter2hunter")}\nkind: Secret\nmetadata:\n  name: db\n`,
  ];
  const others = [`${HEAD}data:\n  a: b\n`, `${HEAD}data:\n  a: |\n    b\n`];
  const copy = `${HEAD}data:\n  url: db://me:hunter2hunter@db\n`.replace("demo", "copy");
  const leak = new RegExp(`hunter2|${btoa("hunter2hunter").slice(0, 12)}`);
  const texts = [];
  for (const margin of [" ", "  ", "    ", "      ", "\t"]) {
    for (const [first, second] of secrets.flatMap((one) =>
      others.flatMap((other) => [
        [one, other],
        [other, one],
      ]),
    )) {
      const moved = second.replace(/^(?=.)/gm, margin);
      texts.push(`${first}${margin}---\n${second}`, `${first}${margin}---\n${moved}`, `${first}${margin}---\n`);
    }
  }
  for (const text of texts.filter((text) => text.includes("Secret"))) {
    assert.doesNotMatch(redact([text, copy]).inputs.join(""), leak, text);
  }
  for (const text of [texts[13], texts[24], texts[62], texts[121]]) {
    assert.doesNotMatch(cli("apply text copy", { text, copy }).output, leak, text);
  }
});
