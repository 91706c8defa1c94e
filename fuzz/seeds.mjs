// Writes a first corpus for each target, from examples/ and from the recordings named on the command line.
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { randomRule } from "../tests/differential/custom/expressions.mjs";
import { Random } from "../tests/differential/generate/random.mjs";
import { readRecording } from "../tests/differential/recording.mjs";

/** Large inputs run slowly, and a change to one is less likely to matter. */
const MAX_BYTES = 9000;
const MAX_SEEDS = 400;

const seeds = {
  reader: new Set(),
  fields_v1: new Set(),
  quantity: new Set(),
  cel: new Set(),
  schema: new Set(),
  request: new Set(),
  http: new Set(),
  protobuf: new Set(),
};
function add(target, seed) {
  const text = typeof seed === "string" ? seed : JSON.stringify(seed);
  if (text.length <= MAX_BYTES) seeds[target].add(text);
}

function addExamples() {
  const folder = new URL("../examples/", import.meta.url);
  const text = readdirSync(folder).map((name) => readFileSync(new URL(name, folder), "utf8"));
  for (const file of text) add("reader", file.slice(-1500));
  for (const [, block] of text.join("").matchAll(/: \|\n((?: {4}.*\n)+)/g)) add("reader", block);
  const object = "a: &x {b: [1, 0x1f, 1e3, no, ~]}\nc:\n  <<: *x\n  ? d\n  : !!binary YQ==\ne: >-\n  f\n\n  'g'\n";
  const pastes = [
    `\ufeff${object.replaceAll("\n", "\r\n")}`,
    `$ kubectl apply -f - <<EOF\n${object}EOF\n`,
    `Try:\n\`\`\`yaml\n${object}\`\`\`\n`,
    `%YAML 1.1\n---\n# Source: a\n---\n${object}...\n`,
    '{"kind":"List","items":[{"a":"\\ud83d\\ude00","a":-0.0}]} {"b":1e400}',
    'a: {{ .Values.a }}\n\tb: "\\x41\\\n  \\N"\nc: |2+\n   d\n',
    "Name:         a\nNamespace:    b\nLabels:       <none>\n",
    "NAME   READY   AGE\na      1/1     2d\n",
  ];
  for (const paste of pastes) add("reader", paste);
}

/** A CRD's first version in each format that can hold it. */
function formatsOf(definition) {
  const { group, names, versions } = definition.spec;
  const bare = versions[0].schema.openAPIV3Schema;
  const kinds = [{ group, kind: names.kind, version: versions[0].name }];
  const published = (prefix) => ({
    a: { ...bare.properties?.spec, allOf: [{ $ref: `${prefix}a` }] },
    root: { ...bare, properties: { spec: { $ref: `${prefix}a` } }, "x-kubernetes-group-version-kind": kinds },
  });
  const clientConfig = { url: "https://convert.example.com", caBundle: "Cg==" };
  return [
    definition,
    { ...definition, spec: { ...definition.spec, conversion: { strategy: "Webhook", webhook: { clientConfig } } } },
    bare,
    { swagger: "2.0", definitions: published("#/definitions/") },
    { openapi: "3.0.0", components: { schemas: published("#/components/schemas/") } },
    { types: [{ name: "a", ...mergeType(bare) }] },
  ];
}

function mergeType(schema) {
  if (schema.items) {
    const elementRelationship = /set|map/.test(schema["x-kubernetes-list-type"]) ? "associative" : "atomic";
    const keys = schema["x-kubernetes-list-map-keys"];
    return { list: { elementType: mergeType(schema.items), elementRelationship, keys } };
  }
  if (schema.type !== "object") return { scalar: "untyped" };
  const fields = Object.entries(schema.properties ?? {}).map(([name, field]) => ({ name, type: mergeType(field) }));
  return { map: { fields, elementType: { namedType: "a" } } };
}

function methodOf({ op, patchType, serverSide }) {
  if (op === "kubectl-apply") return serverSide ? "kubectlServerSideApply" : "kubectlApply";
  return { patch: `${patchType}Patch`, "kubectl-replace": "kubectlReplace" }[op] ?? op;
}

function addCase({ schemas, steps }) {
  const formats = schemas.map(formatsOf);
  for (const format of formats.flat()) add("schema", format);
  for (const [turn, step] of steps.entries()) {
    const { body, live, manager, force, subresource, fieldValidation } = step;
    const schema = formats[step.schema]?.[turn % 2 ? 0 : turn / 2];
    add("request", { method: methodOf(step), body, live, schema, manager, force, subresource, fieldValidation });
    for (const { fieldsV1 } of live?.metadata.managedFields ?? []) {
      if (JSON.stringify(fieldsV1 ?? "").length < 600) add("fields_v1", fieldsV1 ?? {});
    }
  }
}

function addHttp() {
  const [{ pairs }, ...played] = readRecording(
    new URL("../tests/differential/http/recorded.jsonl.gz", import.meta.url),
  );
  for (const { path, protobuf } of pairs)
    seeds.protobuf.add(Buffer.concat([Buffer.from(`${path}\n`), Buffer.from(protobuf, "base64")]));
  const text = ({ method = "GET", path, type = "", accept = "", body = "" }) =>
    [method, path, type, accept, typeof body === "object" ? JSON.stringify(body) : body]
      .join("\n")
      .replace(/s\d+-\w+(-[ab])?/g, "default");
  for (const { sequence } of played) {
    const all = [...sequence.watches, ...sequence.steps].map(text);
    for (let at = 0; at < all.length; at += 5) add("http", all.slice(at, at + 5).join("\0"));
  }
}

addExamples();
addHttp();
for (let n = 0; n < MAX_SEEDS; n++) add("cel", randomRule(new Random(n)));
for (const quantity of ["1500m 1.5Gi", "-0.5e3 +1E", "1e-10 8Ei", ".5Ki 100n"]) add("quantity", quantity);
for (const file of process.argv.slice(2)) for (const recorded of readRecording(file)) addCase(recorded);
for (const [target, texts] of Object.entries(seeds)) {
  const folder = new URL(`corpus/${target}/`, import.meta.url);
  const stride = Math.ceil(texts.size / MAX_SEEDS);
  mkdirSync(folder, { recursive: true });
  for (const [index, text] of [...texts].entries()) {
    if (index % stride === 0) writeFileSync(new URL(`seed-${index}`, folder), text);
  }
}
