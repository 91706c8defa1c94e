// Random valid CRDs, and the slips that their authors make, which mostly lie in how keywords go together.
import { customSubject } from "../custom/subject.mjs";
import { any, expand, flag, one, opt, some } from "../generate/template.mjs";
import { isMap, places, put } from "../json.mjs";

const words = (text) => text.trim().split(/\s+/);
const [text, whole] = [{ type: "string" }, { type: "integer" }];
const base64 = (plain) => Buffer.from(plain).toString("base64");
const pem = (label, body) => base64(`-----BEGIN ${label}-----\n${body}\n-----END ${label}-----\n`);

const PATTERN_PIECES =
  words(String.raw`a b é . ^ $ | ( ( ) ) (a) (?: (?i) (?i: (?-) (?x) (?=a) (?!a) (?<=a) (?<n>a) (?P<n>a)
  (?P<>a) (?P=n) * + ? *? {2} {2,} {,2} {3,2} {40} {1001} {0} {01} { [ [ ] ] [^ [a-z] [z-a] [a-\d] [\w-.] [\b] - [[:alpha:]]
  [[:word] [[:nope:]] \ \d \b \z \Z \1 \12 \0 \8 \x4 \x41 \x{41} \x{110000} \x{} \u0041 \e \_ \/ \é \C \Q \E \pL \pX \p{Greek}
  \p{^Lu} \p{Alpha} \p{letter} \p{ASCII} \p{L`);
const pattern = (random) => Array.from({ length: random.int(1, 4) }, () => random.pick(PATTERN_PIECES)).join("");

const type = one(...words("string integer number boolean array object object null String int"), undefined);
const objectMeta = one({}, { name: "a" }, { name: "a/b" }, { labels: { a: "b c" } }, { namespace: "A" }, { bogus: 1 });
const value = one(
  ...[
    "a",
    "",
    "On",
    "Bad kind",
    "a/b/c",
    0,
    1,
    -1,
    2.5,
    3000000000,
    true,
    null,
    [],
    ["a"],
    [1, 1],
    [{}],
    [{ name: "a" }],
  ],
  ...[{}, {}, { bogus: 1 }, { a: null }, { a: "a", b: 1 }, { k1: { bogus: 1 } }],
  any({ apiVersion: one("v1", "", "a/b/c"), kind: one("Inner", "in ner"), metadata: objectMeta }, 0.8),
);

const restrictions = {
  enum: one(["a"], [1, 2], [null], [{}], []),
  format: one(
    ...words("date-time datetime uuid int32 int64 float double made-up k8s-short-name k8s-long-name password"),
  ),
  pattern,
  required: one(["a"], ["absent"], []),
  minimum: one(0, 2, 0.5),
  maximum: one(0, -1),
  multipleOf: one(2, 0, -1),
  maxLength: one(0, -1),
  minItems: 1,
  minProperties: 1,
  maxProperties: 0,
  uniqueItems: flag,
};

const markers = {
  type,
  title: "a",
  description: "a",
  example: value,
  externalDocs: { url: "https://example.com" },
  nullable: true,
  default: value,
  additionalProperties: one(true, false, "true", text, {}, { ...text, default: 1 }),
  "x-kubernetes-preserve-unknown-fields": one(true, true, false),
  "x-kubernetes-embedded-resource": true,
  "x-kubernetes-int-or-string": true,
  "x-kubernetes-list-type": one("atomic", "set", "map", "Map", ""),
  "x-kubernetes-list-map-keys": one(["name"], ["name", "name"], ["a"], ["id", "absent"], []),
  "x-kubernetes-map-type": one("atomic", "granular", "Atomic", ""),
};

const oneOf = (fields) => one(...Object.entries(fields).map(([key, template]) => ({ [key]: template })));
const leafBranch = one(oneOf(restrictions), oneOf(markers), { "x-kubernetes-validations": [{ rule: "true" }] });
const inner = { properties: oneOf({ a: leafBranch, spec: leafBranch, metadata: {}, absent: {} }), items: leafBranch };
const branch = one(leafBranch, oneOf(inner), { properties: { spec: oneOf(inner) } }, { not: oneOf(inner) });
const branches = one([branch], [branch, branch], [whole, text], [text, whole], [{ anyOf: [whole, text] }], []);
const member = one(text, text, { type: "object" }, {}, { ...text, default: value }, { ...text, "...": leafBranch });

const metadataSchema = {
  type: one("object", "object", "object", "string", undefined),
  "...": opt(one(oneOf(markers), oneOf(restrictions), { default: objectMeta }), 0.4),
  properties: opt(
    any({ name: member, generateName: text, labels: { type: "object", additionalProperties: member } }, 0.5),
    0.7,
  ),
};

const structure = {
  allOf: branches,
  anyOf: branches,
  oneOf: branches,
  not: branch,
  items: one(text, {}, [text], [], { type: "object" }, { type: "array", items: text, "x-kubernetes-list-type": "set" }),
  properties: one({}, { a: member }),
  "...unsupported": oneOf({
    id: "a",
    $schema: "https://example.com/schema",
    $ref: one("#/definitions/a", ""),
    definitions: { a: member },
    patternProperties: { "^a": text },
    dependencies: one({ a: ["b"] }, { a: member }, {}),
    additionalItems: one(true, false, text),
  }),
};

/** Every schema in a version's, but for those under junctors, which `branch` covers. */
function nodesOf(schema) {
  if (!isMap(schema)) return [];
  const children = [...Object.values(schema.properties ?? {}), schema.items, schema.additionalProperties];
  return [schema, ...children.flatMap(nodesOf)];
}

function slipInSchema(root, random) {
  const nodes = nodesOf(root);
  const how = random.weighted({ marker: 6, restriction: 3, pattern: 2, structure: 4, default: 4, meta: 3, removal: 3 });
  const suits = {
    meta: (node) => node === root || node["x-kubernetes-embedded-resource"],
    restriction: (node) => "default" in node,
    marker: (node) => node.type === "array",
  }[how];
  const preferred = suits && random.chance(how === "meta" ? 0.9 : 0.4) ? nodes.filter(suits) : [];
  const node = random.pick(preferred) ?? (random.chance(0.15) ? root : random.pick(nodes));
  if (how === "removal") {
    const { path } = random.pick(places(node).filter((place) => place.path.length < 4)) ?? { path: ["type"] };
    put(node, path, undefined);
    return `without ${path.join(".")}`;
  }
  const template = {
    marker: oneOf(markers),
    restriction: oneOf(restrictions),
    pattern: { pattern },
    structure: oneOf(structure),
    default: { default: value },
    meta: oneOf({ metadata: metadataSchema, "...": { metadata: metadataSchema }, kind: member, apiVersion: member }),
  }[how];
  const change = structuredClone(expand(template, random.at("change")));
  if (how === "meta") node.properties = { ...node.properties, ...change };
  else Object.assign(node, change);
  return JSON.stringify(change);
}

const jsonPath = one(
  ...words(`.spec.replicas .spec.a .spec.b .spec.c .status.replicas .status.a .spec .spec. . spec.a .spec.a.k1 .spec.a[0]
    .spec['a'] .metadata.name .absent .spec..a .spec.'a' $.spec.a .spec]`),
  "",
);
const label = one(...words("a a A 1a a.b a_b v1 v2 v1beta1 gadgets Gadget GadgetList"), "", "a".repeat(64));

const partsOfVersion = oneOf({
  name: label,
  storage: flag,
  served: flag,
  schema: one({}, null),
  selectableFields: some({ jsonPath }, { jsonPath }, { jsonPath: ".spec.replicas" }, { jsonPath: ".spec.replicas" }),
  subresources: any(
    {
      status: {},
      scale: {
        specReplicasPath: one(jsonPath, ".spec.a"),
        statusReplicasPath: jsonPath,
        labelSelectorPath: opt(jsonPath),
      },
    },
    0.7,
  ),
  additionalPrinterColumns: [
    any({ name: "A", type: one("string", "date", "object"), format: one("int32", "name", ""), jsonPath }, 0.85),
  ],
  "...": { deprecated: opt(true, 0.8), deprecationWarning: one("old", "", "a".repeat(257), "a\nb", "é\u00a0") },
});

/** These go only into dry runs, so the server never calls them. */
const clientConfig = {
  "...": one(
    {
      url: one(
        ...words("https://127.0.0.1:1/a https://127.0.0.1:1/a http://127.0.0.1:1 https:// https://127.0.0.1:1?a"),
        "",
      ),
    },
    {
      service: any(
        { name: "absent", namespace: "absent", path: one("/a", "a", "/a//b", "/A"), port: one(443, 0) },
        0.85,
      ),
    },
    {},
    { url: "https://127.0.0.1:1", service: { name: "absent", namespace: "absent" } },
  ),
  caBundle: opt(one("Cg==", "", pem("CERTIFICATE", "YWJj"), pem("PUBLIC KEY", "YWJj"), pem("CERTIFICATE", "!"))),
};

const partsOfSpec = {
  conversion: {
    strategy: one("Webhook", "Webhook", "Webhook", "None", "webhook", ""),
    webhook: opt(any({ clientConfig, conversionReviewVersions: some("v1", "v1", "v1beta1", "v2", "V1") }, 0.85), 0.9),
  },
  scope: one("Cluster", "Namespaced", "namespaced", ""),
  preserveUnknownFields: true,
};

const approval = one(
  ...words("https://example.com/1 unapproved unapproved,sorry approved /a example.com https://"),
  "",
);

/** Edits the CRD in place, and says how. */
function slipIn({ metadata, spec }, random) {
  const how = random.weighted({ schema: 14, version: 4, spec: 3, names: 1, group: 0.7, crowd: 0.2 });
  const assign = (target, template) => {
    const change = expand(template, random.at("change"));
    Object.assign(target, change);
    return JSON.stringify(change);
  };
  if (how === "spec") return assign(spec, one(oneOf(partsOfSpec), { conversion: partsOfSpec.conversion }));
  if (how === "names") {
    const names = {
      plural: label,
      singular: label,
      kind: label,
      listKind: label,
      shortNames: [label],
      categories: [label],
    };
    return assign(spec.names, oneOf(names));
  }
  if (how === "group") {
    metadata.annotations = expand({ "api-approved.kubernetes.io": opt(approval, 0.8) }, random.at("approval"));
    return assign(spec, { group: one("a.k8s.io", "kubernetes.io", "ak8s.io", "nodot", "A.b", "") });
  }
  // The server names a part that all versions share otherwise than one version's own.
  const versions = random.chance(0.5) ? spec.versions : [random.pick(spec.versions)];
  const slips = versions.map((version) => {
    const root = version.schema?.openAPIV3Schema;
    if (how === "version" || !root) return assign(version, partsOfVersion);
    if (how === "schema") return slipInSchema(root, random.at("schema"));
    const names = words("a b c d e f g h i");
    root.properties = { ...root.properties, ...Object.fromEntries(names.map((name) => [name, text])) };
    return assign(version, { selectableFields: names.map((name) => ({ jsonPath: `.${name}` })) });
  });
  return slips[0];
}

/** As `Slips.make`, or undefined to leave this turn to it. */
export function definitionSlip(definition, { isStatus, isUpdate }, random) {
  if (isStatus || random.chance(0.2)) return undefined;
  const body = JSON.parse(JSON.stringify(definition));
  const slip = slipIn(body, random).slice(0, 160);
  const { names, group } = body.spec;
  if (!isUpdate && random.chance(0.9)) body.metadata.name = `${names.plural}.${group}`;
  return { body: JSON.parse(JSON.stringify(body)), slip };
}

/** A valid CRD with a random schema, whose `name` is its plural and its group. */
export function randomDefinition(name, random) {
  const [plural, first] = name.split(".");
  const { definition } = customSubject({ name: first, namespace: "any", random });
  return { ...definition, metadata: { name }, spec: { ...definition.spec, names: { plural, kind: "Gadget" } } };
}
