// What a pipeline needs of every command: report formats, exit codes, and a repository as the input.

import assert from "node:assert/strict";
import { realpathSync } from "node:fs";
import { createRequire } from "node:module";
import { basename, join } from "node:path";
import { test } from "node:test";
import Ajv from "ajv";
import { create } from "fieldlens";
import { configMap, crd, scratch, spawn } from "../package/support.mjs";
import { CLI, cli, inNamespace, report, stored } from "./harness.mjs";

const require = createRequire(import.meta.url);
const ajv = new Ajv({ schemaId: "auto", format: "full", logger: false });
ajv.addMetaSchema(require("ajv/lib/refs/json-schema-draft-04.json"));
const isSarif = ajv.compile(require("@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json"));

function sarif(words, files, options) {
  const { stdout, stderr, status } = cli(`${words} -o sarif`, files, options);
  const log = JSON.parse(stdout || assert.fail(stderr));
  assert.ok(isSarif(log), JSON.stringify(isSarif.errors));
  return { ...log.runs[0], status };
}

const [fast, safe] = [configMap({ mode: "fast" }), configMap({ mode: "safe" })];
const set = crd("Jar", { refs: { type: "array", "x-kubernetes-list-type": "set", items: { type: "object" } } });
const step = (manager, config) => ({ op: "apply", manager, config });
const FILES = {
  live: [stored(fast)],
  "app/chart.yaml": "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: demo}\ndata:\n  mode: safe\n",
  edited: [create({ manager: "kubectl-edit", object: fast }).object],
  same: [fast],
  other: [configMap({}, "other")],
  set: [set],
  scenario: [{ version: 1, steps: [step("a", fast), step("b", safe)] }],
};
const APPLY = "apply --live live -f app";

/** For each command: a run, the code of one of its findings, and its exit code. */
const COMMANDS = [
  [APPLY, "conflict", 1],
  ["rehearse --tool kubectl --server-side --live live -f app", "conflict", 1],
  ["blame same", "managed-fields-missing", 0],
  ["audit --live edited -f app", "changed-by-hand", 0],
  ["lint set", "set-of-objects", 1],
  ["replay scenario", "conflict", 1],
];
for (const [words, code, status] of COMMANDS) {
  test(`${words.split(" ")[0]} reports in each format, with one exit code`, () => {
    const run = sarif(words, FILES);
    const { ruleIndex } = run.results.find(({ ruleId }) => ruleId === code);
    assert.deepEqual([run.tool.driver.rules[ruleIndex].id, run.status], [code, status]);
    assert.ok(run.results.every(({ locations }) => locations[0].physicalLocation.artifactLocation.uri));
    const github = cli(`${words} -o github --fail-on never`, FILES);
    assert.match(github.stdout, new RegExp(`^::(error|warning) file=.*title=fieldlens ${code}::`, "m"));
    const markdown = cli(`${words} -o markdown --fail-on warning`, FILES);
    assert.match(markdown.stdout, new RegExp(`^### fieldlens \\w+: failed\n.*\\*\\* \`${code}\` in `, "s"));
    assert.deepEqual([github.status, markdown.status], [0, 1]);
  });
}

test("SARIF and annotations point at the field", () => {
  assert.deepEqual(sarif(APPLY, FILES).results[0].locations[0].physicalLocation, {
    artifactLocation: { uri: "app/chart.yaml" },
    region: { startLine: 5, startColumn: 3, endLine: 5, endColumn: 13 },
  });
  const place = "::error file=app/chart.yaml,line=5,endLine=5,col=3,endColumn=12,";
  assert.ok(cli(`${APPLY} -o github`, FILES).stdout.startsWith(place));
});

test("bad input still gives a report that a pipeline can read", () => {
  const { results, invocations, status } = sarif("apply", {}, { input: "a: b: c" });
  assert.deepEqual([results[0].ruleId, invocations[0].executionSuccessful, status], ["syntax-error", false, 2]);
});

const EXITS = {
  [`${APPLY} --force-conflicts --fail-on note`]: 1,
  [`${APPLY} --force-conflicts --detailed-exitcode`]: 3,
  [`${APPLY} --detailed-exitcode`]: 1,
  "apply --live live -f same --field-manager helm --detailed-exitcode": 0,
  "rehearse --tool kubectl --live live -f other --detailed-exitcode": 3,
  [`${APPLY} --ignore field-kept,conflict`]: 0,
  [`${APPLY} --ignore conflict:.data`]: 0,
  [`${APPLY} --ignore conflict:.data.mo --ignore field-kept:.data --ignore *:other/**`]: 1,
  [`${APPLY} --ignore *:app/*.yaml`]: 0,
  [`${APPLY} --ignore conflict:ConfigMap/*/demo`]: 0,
  [`${APPLY} --fail-on sometimes`]: 2,
  [`${APPLY} --exclude app`]: 2,
};
for (const [words, status] of Object.entries(EXITS)) {
  test(`${words} exits with ${status}`, () => assert.equal(cli(words, FILES).status, status));
}

const REHEARSE = "rehearse --tool kubectl --server-side --live live -f app";
const FORCED = `${REHEARSE} --force-conflicts --fail-on warning`;

test("in a rehearsal, what sums up ignored findings goes with them", () => {
  const files = { ...FILES, bad: [configMap({}, "Bad_Name")] };
  const exits = {
    [`${REHEARSE} --ignore conflict:.data.mode`]: 0,
    [`${REHEARSE} --ignore object-refused`]: 1,
    [`${REHEARSE} -f bad --ignore conflict`]: 1,
    [`${FORCED} --ignore fields-taken:.data.mode`]: 0,
    [`${FORCED} --ignore *:app`]: 0,
    [`${FORCED} --ignore fields-taken:ConfigMap/*/demo`]: 0,
    [`${FORCED} --ignore fields-taken:ConfigMap/*/other`]: 1,
  };
  for (const [words, status] of Object.entries(exits)) assert.equal(cli(words, files).status, status, words);
});

test("a finding about several fields is ignored only if all of them are", () => {
  const files = { live: [stored(configMap({ a: "1", b: "1" }))], "app/a.json": [configMap({ a: "2", b: "2" })] };
  for (const words of [FORCED, `${APPLY} --force-conflicts --fail-on note`]) {
    const statusOf = (...paths) => cli(`${words} --ignore *:${paths.join(" --ignore *:")}`, files).status;
    assert.deepEqual([statusOf(".data.a"), statusOf(".data.a", ".data.b"), statusOf(".data")], [1, 0, 0], words);
  }
  assert.doesNotMatch(JSON.stringify(report(FORCED, files)), /covers/);
});

test("a pattern does not match the folders around the working one", () => {
  const folder = realpathSync(scratch({ "app/a.json": JSON.stringify(configMap({}, "Bad_Name")) }));
  const statusOf = (where) => spawn(folder, [CLI, "apply", join(folder, "app"), "--ignore", `*:${where}`]).status;
  assert.deepEqual([basename(folder), "app", join(folder, "app")].map(statusOf), [1, 0, 0]);
});

test("what is ignored is in no format, and --quiet prints only what fails", () => {
  const { summary, objects } = report(`${APPLY} --ignore conflict`, FILES);
  assert.deepEqual([summary.errors, objects[0].findings], [0, []]);
  assert.equal(cli(`${APPLY} --force-conflicts --quiet`, FILES).output, "");
  const { stdout } = cli(`${APPLY} -f other -q`, FILES);
  assert.match(stdout, /^ConfigMap default\/demo:\nerror\[conflict\]/);
  assert.doesNotMatch(stdout, /other:|Answered/);
});

const REPOSITORY = {
  "repo/a.yaml": [fast],
  "repo/b/broken.yaml": "kind: Secret\nstringData:\n  password: hunter-new\n  a: b: c\n",
  "repo/b/binary.yaml": Buffer.from([97, 58, 32, 0xff]),
  "repo/b/kustomization.yaml": "resources: [broken.yaml]\n",
  "repo/chart/Chart.yaml": "apiVersion: v2\nname: shop\nversion: 1.0.0\n",
  "repo/chart/values.yaml": "replicas: 1\n",
  "repo/flux/kustomization.yaml": [configMap({ url: "db://me:hunter-new@db" }, "misnamed")],
  "repo/crd.json": [crd("Box", {})],
};
for (const command of ["apply", "rehearse -v --tool kubectl", "blame", "audit", "lint"]) {
  test(`${command} goes on past the files of a repository that it cannot use`, () => {
    const { stdout, status } = cli(`${command} -R repo -o json --fail-on never`, REPOSITORY);
    const { findings, objects, summary, ok } = JSON.parse(stdout);
    assert.deepEqual(
      findings.filter(({ severity }) => severity === "error").map(({ code, file }) => `${code} ${file}`),
      ["bad-encoding repo/b/binary.yaml", "syntax-error repo/b/broken.yaml"],
    );
    assert.deepEqual([objects?.length ?? summary.objects ?? summary.schemas + 2, ok ?? false, status], [3, false, 2]);
    assert.doesNotMatch(stdout, /hunter/);
  });
}

test("--exclude leaves files unread", () => {
  assert.equal(cli("apply -R repo --exclude b/b*.yaml", REPOSITORY).status, 0);
  assert.equal(report("apply -R repo --exclude repo/b --exclude *.json", REPOSITORY).objects.length, 2);
});

test("a schema or a scenario that cannot be used does not stop the others", () => {
  const files = { ...FILES, hollow: [{ ...crd("Box", {}), spec: {} }] };
  const { summary, findings } = report("lint hollow set", files);
  assert.deepEqual([summary.schemas, findings.map(({ code }) => code)], [2, ["invalid-schema", "set-of-objects"]]);
  const { stdout, status } = cli("replay same scenario -o json", files);
  assert.deepEqual([JSON.parse(stdout).scenarios.length, status], [1, 2]);
});

test("two different definitions of one object are a finding, and two equal ones are not", () => {
  const files = {
    a: [fast],
    b: [inNamespace("prod", fast), inNamespace("test", safe)],
    c: [inNamespace("prod", safe)],
  };
  for (const command of ["apply", "rehearse --tool kubectl"]) {
    const twice = report(`${command} -n prod a b c`, files).findings.filter(({ code }) => code === "defined-twice");
    assert.deepEqual(
      twice.map(({ file, related }) => [file, related[0].file]),
      [["c", "a"]],
    );
    assert.match(twice[0].message, /^ConfigMap prod\/demo .* differ in \.data\.mode\./);
  }
});

test("a user's text stays text", () => {
  const nasty = "x\n::error::y ``` @all [a](b) {0} <img>";
  const name = "a,b:c#d`.yaml";
  const files = { live: [stored(fast, { manager: nasty.replace("\n", "") })], [name]: [safe, configMap({}, nasty)] };
  const words = `apply --live live -f ${name}`;

  const [{ message, locations }] = sarif(words, files).results;
  assert.ok(message.text.includes("\\[a\\](b) {{0}}"), message.text);
  assert.equal(decodeURIComponent(locations[0].physicalLocation.artifactLocation.uri), name);

  const lines = cli(`${words} -o github`, files).stdout.trim().split("\n").slice(0, -1);
  assert.deepEqual(
    lines.map((line) => line.split(",")[0]),
    Array(2).fill("::error file=a%2Cb%3Ac#d`.yaml"),
  );

  const { stdout } = cli(`${words} -o markdown`, files);
  const prose = stdout.replace(/^(`{3,})\w+\n.*?^\1$/gms, "").replace(/(?<!`)(`+)(?!`).*?(?<!`)\1(?!`)/g, "");
  assert.match(stdout, /@all/);
  assert.doesNotMatch(prose, /@all|<img|`/);
});

test("no format shows a Secret's value", () => {
  const secret = (password) => ({ ...fast, kind: "Secret", data: { password: btoa(password) } });
  const files = { live: [stored(secret("hunter-old"))], chart: [secret("hunter-new"), secret("hunter-two")] };
  for (const flags of ["-o sarif", "-o github", "-o markdown", "-o markdown --force-conflicts", "-q"]) {
    const { output } = cli(`apply --live live -f chart ${flags}`, files);
    assert.match(output, /password/);
    assert.doesNotMatch(output, new RegExp(`hunter|${btoa("hunter")}`));
  }
});

test("Markdown fits into a comment", () => {
  const chart = Array.from({ length: 30 }, (_, n) => configMap({ text: "word ".repeat(1000) }, `n${n}`));
  const { stdout } = cli("apply -f chart -o markdown", { chart });
  assert.ok(stdout.length < 65_536);
  assert.match(stdout, /… and \d+ more diffs\.\n$/);
});
