// Files that clients read in their own ways, and what each client stores. `against-tools.mjs` asks the real ones.

const head = (name) => `apiVersion: v1\nkind: ConfigMap\nmetadata: {name: ${name}}\n`;
const map = (name, value = "x") => `${head(name)}data:\n  key: ${value}`;
const [A, B] = [`${map("a")}\n`, `${map("b")}\n`];
const BOTH = { a: "x", b: "x" };
const BOM = "\ufeff";

/**
 * Each client's `key` in each ConfigMap, where it does not store `all`. It is `null` where the client refuses the file or
 * loses a part of it. The engine is given what Helm has rendered, and the real Helm gets the text as a template: `asTemplate`
 * is for where rendering changes it.
 */
export const FILES = {
  "no final line break": { text: map("a", "|\n    x=1"), all: { a: "x=1\n" } },
  "no final line break in a folded string": { text: map("a", ">\n    x\n    y"), all: { a: "x y\n" } },
  "no final line break, and none wanted": { text: map("a", "|-\n    x=1"), all: { a: "x=1" } },
  "no final line break after CRLF": { text: map("a", "|\n    x=1").replaceAll("\n", "\r\n"), all: { a: "x=1\n" } },
  "empty lines that a last string keeps": {
    text: `${map("a", "|+\n    x\n\n")}\n---\n${map("b", "|+\n    x\n\n")}`,
    all: { a: "x\n\n\n", b: "x\n\n" },
    helm3: { a: "x\n", b: "x\n" },
    asTemplate: { helm4: { a: "x\n", b: "x\n\n\n" } },
  },
  "spaces that end a last string": {
    text: `${map("a", "|\n    x  ")}\n---\n${B}`,
    all: { a: "x  \n", b: "x" },
    helm3: { a: "x\n", b: "x" },
    asTemplate: { helm4: { a: "x\n", b: "x" } },
  },
  "a null document": { text: `${A}---\nnull\n---\n${B}`, all: BOTH },
  "a document that is a tilde": { text: `~\n---\n${A}`, all: { a: "x" } },
  "a comment right after a separator": { text: `${A}---# next\n${B}`, all: BOTH },
  "a byte order mark after a separator": { text: `${BOM}---\n${A}---\n${BOM}${B}`, all: null, kubectl: BOTH },
  "a byte order mark after the first separator": { text: `---\n${BOM}${A}`, all: null },
  "an object on the line of its separator": {
    text: `${A}--- {apiVersion: v1, kind: ConfigMap, metadata: {name: b}, data: {key: x}}\n`,
    all: BOTH,
    kubectl: null,
  },
  "a directive": { text: `%YAML 1.1\n---\n${A}`, all: null },
  "an object after the end of a document": { text: `${A}...\n${B}`, all: null },
  "the end of a document, and then a separator": { text: `${A}...\n---\n${B}`, all: BOTH },
  "a List whose items are null": {
    text: `${A}---\napiVersion: v1\nkind: List\nitems:\n`,
    all: null,
    code: "not-an-object",
  },
  "a named List whose items are null": {
    text: `${A}---\napiVersion: v1\nkind: List\nmetadata: {name: a}\nitems:\n`,
    all: null,
    code: "not-an-object",
  },
  "a List in a List whose items are null": {
    text: "apiVersion: v1\nkind: List\nitems:\n- {apiVersion: v1, kind: List, items: null}\n",
    all: null,
    code: "not-an-object",
  },
  "an object that is no list and has items": {
    text: `${A}items: [{key: a, path: a}]\n`,
    all: null,
    code: "not-an-object",
  },
  "a typed list that has a name": {
    text: `apiVersion: v1\nkind: ConfigMapList\nmetadata: {name: both}\nitems:\n- ${A.trimEnd().replaceAll("\n", "\n  ")}\n`,
    all: null,
    code: "not-an-object",
  },
  "a List that has a name": {
    text: `apiVersion: v1\nkind: List\nmetadata: {name: both}\nitems:\n- ${A.trimEnd().replaceAll("\n", "\n  ")}\n`,
    all: { a: "x" },
  },
};

export const CLIENTS = ["kubectl", "helm3", "helm4"];

export const expected = (file, client) => (client in file ? file[client] : file.all);

export const valuesOf = (objects) =>
  Object.fromEntries(
    objects.filter(({ kind }) => kind === "ConfigMap").map((one) => [one.metadata.name, one.data.key]),
  );

const object = (kind, name, annotations) => ({ apiVersion: "v1", kind, metadata: { name, annotations } });
const HOOK = { "helm.sh/hook": "pre-install" };

/** Helm sorts documents, and finds hooks among them, before it unpacks a List. So a List goes last and whole. */
export const LISTED = {
  text: [
    {
      apiVersion: "v1",
      kind: "List",
      items: [object("ConfigMap", "c"), object("ConfigMap", "d", HOOK), object("ServiceAccount", "e")],
    },
    object("ConfigMap", "b"),
    object("ServiceAccount", "a"),
  ]
    .map((document) => `---\n${JSON.stringify(document)}\n`)
    .join(""),
  order: ["a", "b", "c", "d", "e"],
};
