// Names that a release has promised. released.json only ever grows. The Rust API's are in core/tests/engine/surface.rs.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import * as fieldlens from "fieldlens";
import { cli } from "../cli/harness.mjs";
import { ROOT } from "../package/support.mjs";

const read = (...path) => readFileSync(join(ROOT, ...path), "utf8");
const released = JSON.parse(read("tests/surface/released.json"));

function assertAll(names, isThere, where) {
  const missing = (Array.isArray(names) ? names : names.split(" ")).filter((name) => name && !isThere(name));
  assert.deepEqual(missing, [], `gone from ${where}`);
}

test("the package has its exports", () => {
  assertAll(released.exports, (name) => Object.keys(fieldlens).includes(name), "the package");
});

function declarationOf(type) {
  const declarations = read("pkg/types/types.d.ts").split(/^export /m);
  const declaration = declarations.find((text) => new RegExp(`^(interface|type) ${type}\\b`).test(text));
  assert.ok(declaration, `${type} is gone`);
  return declaration;
}

test("the package's types have their members", () => {
  for (const [type, members] of Object.entries(released.types)) {
    const declaration = declarationOf(type);
    assertAll(members, (name) => new RegExp(`\\b${name}\\??:`).test(declaration), type);
  }
});

test("the package's types have their fixed words", () => {
  for (const [type, words] of Object.entries(released.words)) {
    assertAll(words, (word) => declarationOf(type).includes(`"${word}"`), type);
  }
});

test("the command line has its flags", () => {
  for (const [command, flags] of Object.entries(released.cli)) {
    const words = cli(`${command} --help`).stdout.split(/[\s,=[]+/);
    assertAll(flags, (flag) => words.includes(flag), command);
  }
});

test("the embed has its attributes", async () => {
  const defined = new Map();
  Object.assign(globalThis, {
    HTMLElement: class {},
    CSSStyleSheet: class {
      replaceSync() {}
    },
    customElements: { get: (name) => defined.get(name), define: (name, element) => defined.set(name, element) },
  });
  await import("fieldlens/embed");
  const attributes = defined.get("fieldlens-playground").observedAttributes;
  assertAll(released.attributes, (name) => attributes.includes(name), "the element");
});

test("each finding code has a case that produces it", () => {
  const cases = read("core/tests/findings/cases.yaml");
  assertAll(released.findings, (code) => cases.includes(`- title: ${code}\n`), "the findings");
});

function sourceOf(...folders) {
  const files = folders.flatMap((folder) =>
    readdirSync(join(ROOT, folder), { recursive: true }).map((file) => join(folder, file)),
  );
  return files
    .flatMap((file) => (/(?<!tests)\.(rs|ts)$/.test(file) && !file.includes("/tests/") ? read(file) : []))
    .join("");
}

const manual = ["findings", "input", "javascript", "scenarios"].map((page) => read(`docs/${page}.md`)).join("");

for (const [list, folders] of Object.entries({
  errors: ["core/src", "www/package"],
  causes: ["core/src/explain"],
  reasons: ["core/src/explain"],
})) {
  test(`the engine and the manual have each of the ${list}`, () => {
    const source = sourceOf(...folders);
    assertAll(released[list], (word) => source.includes(`"${word}"`), "the engine");
    assertAll(released[list], (word) => manual.includes(`\`${word}\``), "the manual");
  });
}
