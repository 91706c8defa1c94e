// What may reach a terminal or a log, and what may not.

import assert from "node:assert/strict";
import { spawn as start } from "node:child_process";
import { once } from "node:events";
import { text } from "node:stream/consumers";
import { test } from "node:test";
import { kubectlApply, read } from "fieldlens";
import { configMap, custom, scratch, spawn } from "../package/support.mjs";
import { CLI, cli, report, stored } from "./harness.mjs";

const base64 = (text) => Buffer.from(text).toString("base64");
const secret = (members) => ({ apiVersion: "v1", kind: "Secret", metadata: { name: "db" }, ...members });
const holding = (password) => secret({ data: { password: base64(password), user: base64("hunter-user") } });
const yaml = (rest) => `apiVersion: v1\nkind: Secret\nmetadata: {name: db}\n${rest}\n`;
const HEAD = "apiVersion: v1\nkind: Secret\nmetadata:\n  name: db\n";
const old = [stored(holding("hunter-old"))];
const fresh = [holding("hunter-new")];
/** Every value here starts with "hunter", or is this number. */
const LEAK = new RegExp(`hunter|${base64("hunter")}|73519`);

const long = (age) => `${"q".repeat(70)}hunter-${age}${"z".repeat(70)}`;

// Each case: the command, and its files.
const APPLY = "apply --live live -f chart";
const SECRETS = {
  "a long value that a ConfigMap has too, and that changes in its middle": [
    `${APPLY} --field-manager helm`,
    {
      live: [stored(configMap({ url: `db://${long("old")}@host` })), stored(holding(long("old")))],
      chart: [configMap({ url: `db://${long("new")}@host` }), holding(long("new"))],
    },
  ],
  "a new Secret": [APPLY, { live: "", chart: fresh }],
  "a change": [`${APPLY} --field-manager helm`, { live: old, chart: fresh }],
  "a conflict": [APPLY, { live: old, chart: fresh }],
  "stringData over data": [APPLY, { live: old, chart: yaml("stringData:\n  password: hunter-new") }],
  "the last-applied annotation": [
    `${APPLY} --client-side`,
    { live: [kubectlApply({ config: holding("hunter-old") }).object], chart: fresh },
  ],
  "a number for a string": [APPLY, { live: old, chart: yaml("stringData:\n  pin: 73519") }],
  "a number, on the client": [`${APPLY} --client-side`, { live: old, chart: yaml("stringData:\n  pin: 73519") }],
  "a string for the whole map": [APPLY, { live: "", chart: yaml("stringData: hunter-new") }],
  "a value that is not base64": [APPLY, { live: "", chart: yaml("data: {password: hunter-new!}") }],
  "a misspelt field": [APPLY, { live: "", chart: yaml("stringdata: {password: hunter-new}") }],
  "a repeated key": [APPLY, { live: "", chart: yaml("stringData:\n  a: hunter-old\n  a: hunter-new") }],
  "an immutable Secret": [
    `${APPLY} --field-manager helm`,
    { live: [stored({ ...holding("hunter-old"), immutable: true })], chart: [{ ...fresh[0], immutable: true }] },
  ],
  "a live value that is not base64": [APPLY, { live: yaml("data: {password: hunter-old!}"), chart: fresh }],
  "a wrong apiVersion": [APPLY, { live: "", chart: "{apiVersion: core/v1, kind: Secret, data: {a: hunter-new}}" }],
  "a syntax error": [APPLY, { live: "", chart: yaml("stringData:\n  password: hunter: new") }],
  "a password that starts with a star": [APPLY, { live: "", chart: yaml("stringData:\n  password: *hunter") }],
  "stringData under the metadata": [APPLY, { live: "", chart: `${HEAD}  stringData: {a: hunter-new}\n` }],
  "stringData under the labels": [APPLY, { live: "", chart: `${HEAD}  labels:\n    stringData: {a: hunter-new}\n` }],
  "a value that has run into its key": [APPLY, { live: "", chart: yaml("stringData: {a:hunter-new}") }],
  "no separator before the next object": [
    APPLY,
    { live: "", chart: `${yaml(`data: {a: ${base64("hunter-new")}}`)}kind: ConfigMap\n` },
  ],
  "a list that is cut off": [
    APPLY,
    { live: '{"kind":"SecretList","items":[{"stringData":{"a":"hunter-old"},"ty', chart: fresh },
  ],
  "a copy in another object": [APPLY, { live: "", chart: [...fresh, configMap({ url: "db://me:hunter-new@db" })] }],
  "a Secret inside another object": [
    APPLY,
    { live: "", chart: [custom("Template", { objects: [secret({ stringData: { a: "hunter-new" } })] })] },
  ],
  rehearse: ["rehearse --tool kubectl --verbose --live live -f chart", { live: old, chart: fresh }],
  blame: ["blame live", { live: [kubectlApply({ config: holding("hunter-old") }).object] }],
  replay: [
    "replay file",
    {
      file: [
        { version: 1, live: old[0], steps: [{ op: "patch", type: "merge", patch: { stringData: { a: "hunter" } } }] },
      ],
    },
  ],
};
for (const [name, [words, files]] of Object.entries(SECRETS)) {
  test(`a Secret's values show only when asked for: ${name}`, () => {
    for (const format of ["", "-o json", "-o yaml"]) assert.doesNotMatch(cli(`${words} ${format}`, files).output, LEAK);
    assert.match(cli(`${words} --show-secrets`, files).output, LEAK);
  });
}

test("a masked diff still says which key changes", () => {
  const [{ diff }] = report(`${APPLY} --field-manager helm`, { live: old, chart: fresh }).objects;
  assert.ok(diff.includes("-  password: '*** (before)'\n+  password: '*** (after)'\n   user: '***'\n"), diff);
});

test("an excerpt leaves out a Secret on the same line", () => {
  const chart = JSON.stringify([fresh[0], { data: { mode: 1 }, ...configMap({ mode: 1 }) }]);
  const { output } = cli("apply -f chart", { chart });
  assert.match(output, /\| .*"mode":1/);
  assert.doesNotMatch(output, LEAK);
});

const NASTY = "\x1b]0;title\x07\x9b2J\r\b\u202e";
const CONTROLS = /(?![\n\t])[\p{Cc}\u202e]/u;

test("no control character in the data reaches the output", () => {
  const object = (value) => ({ apiVersion: "example.com/v1", kind: "Box", metadata: { name: "demo" }, [NASTY]: value });
  const live = stored(object("a"));
  live.metadata.managedFields[0].manager = NASTY;
  const files = {
    live: [live],
    [`chart${NASTY}`]: [object(NASTY), { ...configMap({}, NASTY), kind: NASTY }],
    raw: `a: ${NASTY}`,
    scenario: [{ version: 1, title: NASTY, steps: [{ op: "create", note: NASTY, object: object(NASTY) }] }],
  };
  const apply = `apply --live live -f chart${NASTY} --raw --field-manager a`;
  for (const words of [apply, `${apply} --force-conflicts`, "blame live", "blame raw", "replay scenario", NASTY]) {
    for (const format of ["", "-o json"]) {
      const { output } = cli(`${words} ${format}`, files);
      assert.doesNotMatch(output, CONTROLS);
      assert.match(output, /title/);
    }
  }
  assert.equal(report("replay scenario", files).scenarios[0].steps[0].object[NASTY], NASTY);
  assert.equal(read(cli("replay scenario -o yaml", files).stdout).objects[0][NASTY], NASTY);
});

test("a reader that leaves early gets no complaint, and the exit code stands", async () => {
  const objects = Array.from({ length: 300 }, (_, n) => configMap({ a: "x".repeat(2000) }, `n${n}`));
  const child = start(CLI, ["apply"]);
  child.stdin.end(JSON.stringify([...objects, configMap({ a: 1 })]));
  child.stdout.once("data", () => child.stdout.destroy());
  const [stderr, [status]] = await Promise.all([text(child.stderr), once(child, "close")]);
  assert.deepEqual([stderr, status], ["", 1]);
});

/** `script` gives the command a terminal. Its options differ between Linux and the BSDs. */
function onTerminal(words, env) {
  const command = `"${CLI}" ${words}`;
  const options =
    process.platform === "linux" ? ["-qec", command, "/dev/null"] : ["-q", "/dev/null", "sh", "-c", command];
  const folder = scratch({ chart: JSON.stringify(configMap({ mode: "fast" })) });
  const settings = { env: { TERM: "xterm", NO_COLOR: undefined, ...env }, stdio: ["ignore", "pipe", "pipe"] };
  return spawn(folder, ["script", ...options], settings).stdout;
}

test("a terminal gets colour and progress, NO_COLOR no colour, and a pipe neither", () => {
  const GREEN = "\x1b[32m+  mode: fast\x1b[0m";
  const shown = onTerminal("apply -f chart");
  assert.ok(shown.includes(GREEN) && shown.includes("\rReading chart"), shown);
  const plain = onTerminal("apply -f chart", { NO_COLOR: "1" });
  assert.ok(plain.includes("+  mode: fast") && !plain.replaceAll("\x1b[K", "").includes("\x1b"), plain);
  assert.doesNotMatch(cli("apply -f chart", { chart: [configMap({})] }).output, CONTROLS);
});

test("with no input on a terminal, the command does not wait", () => {
  assert.match(onTerminal("blame"), /There is no input/);
});
