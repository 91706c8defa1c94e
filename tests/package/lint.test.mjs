// A fix of `lint` has the caller's own inputs, changed in one place.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import * as forNode from "fieldlens";
import * as forBrowsers from "../../pkg/browser.js";
import { cli, report } from "../cli/harness.mjs";
import { definitionOf } from "../definition.mjs";

await forBrowsers.init(readFileSync(new URL("../../pkg/fieldlens.wasm", import.meta.url)));

const definition = (kind, listType) => `# ${"It’s 😀 über ".repeat(9)}
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: ${kind.toLowerCase()}s.example.com}
spec:
  group: example.com
  scope: Namespaced
  names: {kind: ${kind}, plural: ${kind.toLowerCase()}s}
  versions:
  - name: v1
    served: true
    storage: true
    schema:
      openAPIV3Schema:
        type: object
        properties:
          refs: # 😀😀😀😀
            x-kubernetes-list-type: ${listType} # 😀😀😀😀
            type: array
            items: {type: object, x-kubernetes-map-type: atomic}
# ${"日本語 😀 ".repeat(9)}
`;
const mendedSchemas = (findings) => findings.flatMap(({ fixes }) => fixes.map(({ request }) => request.schema));

for (const [name, { lint, loadSchema }] of Object.entries({ Node: forNode, browsers: forBrowsers })) {
  test(`a fix keeps the rest of a text, however it was given, in the engine for ${name}`, () => {
    for (const saved of [(text) => text, (text) => `\ufeff${text.replaceAll("\n", "\r\n")}`]) {
      const [faulty, mended] = ["set", "atomic"].map((listType) => saved(definition("Box", listType)));
      for (const given of [faulty, [faulty], loadSchema(faulty)])
        assert.deepEqual(mendedSchemas(lint(given)), [mended]);
    }
    const bytes = Buffer.from(`\ufeff${definition("Box", "set")}`, "utf16le");
    assert.deepEqual(mendedSchemas(lint(bytes)), [definition("Box", "atomic")]);
  });

  test(`a fix keeps the other inputs, texts and objects alike, in the engine for ${name}`, () => {
    const object = definitionOf("Jar", { size: { type: "integer" } });
    assert.deepEqual(mendedSchemas(lint([definition("Box", "set"), object, definition("Tin", "set")])), [
      [definition("Box", "atomic"), object, definition("Tin", "set")],
      [definition("Box", "set"), object, definition("Tin", "atomic")],
    ]);
  });
}

test("the command gives the mended schema in JSON and YAML, and only the fix's title in prose", () => {
  const alone = (listType) => definition("Box", listType).replace(/^#.*\n/gm, "");
  const [files, mended] = [{ crd: alone("set") }, [alone("atomic")]];
  assert.deepEqual(mendedSchemas(report("lint crd", files).findings), mended);
  assert.deepEqual(mendedSchemas(forNode.read(cli("lint crd -o yaml", files).stdout).objects[0].findings), mended);
  assert.match(cli("lint crd", files).stdout, /fix: Make the list atomic in the schema\n/);
});
