// A program written against the types of 0.1.0. It is compiled and never run. What is here does not change.

import "fieldlens/embed";
import {
  annotate,
  apply,
  type Change,
  type Comparison,
  compare,
  create,
  type Difference,
  extract,
  type Finding,
  type Fix,
  type Format,
  type Input,
  InputError,
  type InputName,
  type Inspection,
  init,
  type Json,
  type JsonObject,
  type KubernetesObject,
  kubectlApply,
  kubectlReplace,
  lint,
  loadSchema,
  type Method,
  type Outcome,
  type OwnedField,
  type Owner,
  owners,
  type PatchType,
  type Place,
  patch,
  type Request,
  read,
  replay,
  type Schema,
  type Status,
  update,
} from "fieldlens";

/** Compiles if the value is a `T`. An `any` would pass for everything, so it is refused. */
declare function is<T>(): <V extends T>(value: V, ...notAny: 0 extends 1 & V ? [never] : []) => void;
type Maybe<T> = T | undefined;

// Values and inputs

interface Manifest {
  apiVersion: string;
  kind: string;
}
declare const manifest: Manifest;
declare class Model {
  metadata?: { creationTimestamp?: Date };
}

const config = "kind: ConfigMap";
const inputs: Input[] = [config, new Uint8Array(), manifest, new Model(), [{ op: "remove", path: "/a" }], { a: 1n }];
const map: JsonObject = { a: [null, true, 1, 1n, "a", { b: [] }], absent: undefined };
const object: KubernetesObject = {
  apiVersion: "v1",
  kind: "A",
  metadata: { name: "a", labels: { a: "b" } },
  spec: map,
};
object.metadata.namespace = "prod";
is<Json>()(object);
is<string[]>()([object.apiVersion, object.kind]);
is<Maybe<string>[]>()([object.metadata.name, object.metadata.namespace, object.metadata.resourceVersion]);
is<Maybe<Json>>()(object.spec);
is<Maybe<Json>>()(object.metadata.labels);

export function leaves(value: Maybe<Json>): (boolean | number | bigint | string | null | undefined)[] {
  if (Array.isArray(value)) return value.flatMap(leaves);
  return typeof value === "object" && value !== null ? Object.values(value).flatMap(leaves) : [value];
}

// Fixed words. A `Record` literal needs every word, and no other.

export const formats: Record<Format, number> = { object: 0, json: 1, yaml: 2 };
export const patchTypes: Record<PatchType, number> = { merge: 0, json: 1, strategic: 2 };
export const methods: Record<Method, number> = {
  apply: 0,
  kubectlApply: 1,
  strategicPatch: 2,
  mergePatch: 3,
  kubectlReplace: 4,
};
export const operations: Record<Owner["operation"], number> = { Apply: 0, Update: 1 };
export const inputNames: Record<InputName, number> = {
  schema: 0,
  live: 1,
  config: 2,
  object: 3,
  patch: 4,
  scenario: 5,
  input: 6,
  request: 7,
};
export const subresources: Request["subresource"][] = ["status", "scale"];
export const validations: Request["fieldValidation"][] = ["Ignore", "Warn", "Strict"];
export const effects: Change["effect"][] = ["added", "changed", "removed", "reset", "taken-over", "shared", "kept"];

export function rank({ severity }: Finding): number {
  switch (severity) {
    case "error":
      return 2;
    case "warning":
      return 1;
    case "note":
      return 0;
    default:
      return severity satisfies never;
  }
}

// Requests

is<Promise<void>>()(init());
const schema: Schema = loadSchema(config);
const frozen: readonly Input[] = inputs;
loadSchema(frozen);

const request: Request<"object"> = {
  schema,
  live: object,
  manager: "helm",
  namespace: "prod",
  subresource: "status",
  fieldValidation: "Strict",
  force: true,
  now: new Date(),
  format: "object",
  explain: true,
};
export const requests: Request[] = [
  request,
  {},
  { schema: config, live: null, now: "2025-01-01T00:00:00Z", format: "yaml" },
  { schema: frozen, live: new Uint8Array(), format: "json" },
  { schema: undefined, live: undefined, manager: undefined, namespace: undefined, subresource: undefined },
  { fieldValidation: undefined, force: undefined, now: undefined, format: undefined, explain: undefined },
];
request.force = false;
is<Maybe<string>[]>()([
  request.manager,
  request.namespace,
  request.subresource,
  request.fieldValidation,
  request.format,
]);
is<Maybe<boolean>[]>()([request.force, request.explain]);

export interface Job extends Request<"yaml"> {
  config: Input;
}

// @ts-expect-error An apply needs a config.
apply({ manager: "helm" });
// @ts-expect-error A patch needs a type.
patch({ patch: {} });
// @ts-expect-error There is no such format.
apply({ config, format: "xml" });

// Outcomes

is<Outcome[]>()([
  apply({ ...request, config: manifest }),
  create({ object }),
  update({ live: object, object: config }),
  patch({ live: object, type: "json", patch: [] }),
  kubectlApply({ config, serverSide: undefined }),
  kubectlReplace({ object, format: "object" }),
  ...replay(config),
  ...replay(manifest, { explain: true }),
]);
is<Outcome<"yaml">[]>()([
  apply({ config, format: "yaml" }),
  apply<"yaml">({ config, format: "yaml" }),
  create<"yaml">({ object, format: "yaml" }),
  update<"yaml">({ object, format: "yaml" }),
  patch<"yaml">({ patch: {}, type: "merge", format: "yaml" }),
  kubectlApply<"yaml">({ config, serverSide: true, format: "yaml" }),
  kubectlReplace<"yaml">({ object, format: "yaml" }),
  compare<"yaml">({ config, format: "yaml" }).outcomes.apply,
  ...replay<"yaml">(config, { format: "yaml" }),
]);

const outcome = apply({ config });
// @ts-expect-error Only an accepted write has an object.
outcome.object;
if (outcome.ok) {
  is<KubernetesObject>()(outcome.object);
  apply<"object">({ live: outcome.object, config });
} else is<Status>()(outcome.status);
is<string[]>()(outcome.warnings);
is<Maybe<Change[]>>()(outcome.changes);
is<Maybe<Finding[]>>()(outcome.findings);
outcome.findings?.sort((a, b) => rank(a) - rank(b));

const asJson = apply({ config, format: "json" });
is<string>()(asJson.ok ? asJson.text : asJson.status.message);
export const show = (any: Outcome<Format>): string =>
  !any.ok ? any.status.message : "text" in any ? any.text : any.object.kind;
export const send = <F extends Format>(request: Request<F>): Outcome<F> => apply({ ...request, config });
export const writes: ((request: Request<"object"> & { object: Input }) => Outcome)[] = [create, update, kubectlReplace];
is<Outcome[]>()([{ config }].map((one) => apply(one)));
is<KubernetesObject>()({} as Extract<Outcome, { ok: true }>["object"]);
export const parameter: Parameters<typeof apply>[0] = { config };
export const returned: ReturnType<typeof apply> = outcome;

// What a caller reads

export function readStatus({ code, reason, message, details }: Status) {
  is<number>()(code);
  is<string>()(message);
  is<Maybe<string>[]>()([reason, details?.name, details?.group, details?.kind]);
  for (const cause of details?.causes ?? []) is<string[]>()([cause.reason, cause.message, cause.field]);
}

export function readOwner({ manager, operation, apiVersion, subresource, time }: Owner) {
  is<string[]>()([manager, operation, apiVersion]);
  is<Maybe<string>[]>()([subresource, time]);
}

export function readChange({ path, effect, reason, message, before, after, ownersBefore, ownersAfter }: Change) {
  is<string[]>()([path, effect, reason, message]);
  is<Maybe<Json>[]>()([before, after]);
  is<Owner[][]>()([ownersBefore, ownersAfter]);
  return effect === "a later effect" || reason === "a later reason";
}

export function readFinding(finding: Finding) {
  is<Partial<Place>>()(finding);
  is<string[]>()([finding.code, finding.message]);
  is<Maybe<string>>()(finding.path);
  is<Maybe<InputName>>()(finding.input);
  is<Maybe<number>[]>()([finding.line, finding.column, finding.endLine, finding.endColumn]);
  is<Maybe<Json>[]>()([finding.current, finding.wanted]);
  is<Maybe<Owner[]>>()(finding.owners);
  is<Maybe<string[]>>()(finding.causes);
  is<Fix[]>()(finding.fixes);
  for (const place of finding.related ?? []) {
    is<Place & { input: InputName; message: string }>()(place);
    is<number[]>()([place.line, place.column, place.endLine, place.endColumn]);
  }
  return finding.code === "a later code" || finding.causes?.includes("a later cause");
}

export function retry({ title, command, request: change }: Fix): Outcome[] {
  is<string>()(title);
  is<Maybe<string>[]>()([command, change.manager]);
  is<Maybe<Input>[]>()([change.config, change.object, change.patch, change.live, change.schema]);
  is<Maybe<boolean>[]>()([change.force, change.serverSide]);
  is<Maybe<PatchType>>()(change.type);
  if (change.schema) lint(change.schema);
  return [
    apply({ ...request, config, ...change }),
    kubectlApply({ ...request, config, ...change }),
    update({ ...request, object, ...change }),
    patch({ ...request, type: "strategic", patch: {}, ...change }),
  ];
}

const comparison: Comparison = compare({ config });
is<Comparison<"json">>()(compare({ config, format: "json" }));
is<Record<Method, Outcome>>()(comparison.outcomes);
for (const { path, message, before, values, lostBy } of comparison.differences) {
  is<string[]>()([path, message]);
  is<Maybe<Json>[]>()([before, values.kubectlReplace]);
  is<Partial<Record<Method, Json>>>()(values);
  is<Outcome[]>()(lostBy.map((method) => comparison.outcomes[method]));
}

const inspection: Inspection = { live: object, schema };
is<OwnedField[]>()(owners(inspection));
is<{ path: string; owners: Owner[] }[]>()(owners({ live: config, schema: frozen }));
is<string>()(annotate({ live: config, schema: undefined }));
is<KubernetesObject>()(extract({ ...inspection, manager: "helm" }));
is<JsonObject[]>()(read(config).objects);
is<Finding[][]>()([read(manifest).findings, lint(schema), lint(config), lint(frozen)]);
is<HTMLElement>()(document.createElement("fieldlens-playground"));
export const tag: keyof HTMLElementTagNameMap = "fieldlens-playground";

export function readError(error: unknown) {
  if (!(error instanceof InputError)) return false;
  is<Error & { name: "InputError"; input: InputName }>()(error);
  is<string[]>()([error.code, error.message, error.detail]);
  is<Maybe<number>[]>()([error.line, error.column]);
  return error.code === "a later code";
}

// What a caller builds, as in a mock or a check of its own: each with the fewest members, and with all

const owner: Owner = { manager: "helm", operation: "Apply", apiVersion: "v1" };
const field: OwnedField = { path: ".a", owners: [{ ...owner, subresource: "status", time: "2025-01-01T00:00:00Z" }] };
const place: Place = { input: "config", line: 1, column: 1, endLine: 1, endColumn: 2 };
const fixes: Fix[] = [
  { title: "", request: {} },
  { title: "", command: "", request: { config, object, patch: [], type: "json", live: manifest, schema: inputs } },
  { title: "", request: { schema: config, force: true, serverSide: true, manager: "helm" } },
];
const finding: Finding = { code: "my-own-code", severity: "note", message: "", fixes: [] };
const findings: Finding[] = [
  { ...finding, ...place, path: ".a", related: [{ ...place, message: "" }], owners: field.owners },
  { ...finding, current: null, wanted: 1n, causes: ["my-own-cause"], fixes },
];
const change: Change = {
  path: ".a",
  effect: "my-own-effect",
  reason: "my-own-reason",
  message: "",
  ownersBefore: [],
  ownersAfter: [owner],
};
const status: Status = { code: 500, message: "" };
export const statuses: Status[] = [
  { ...status, reason: "Invalid", details: {} },
  { ...status, details: { name: "a", group: "apps", kind: "A", causes: [{ reason: "", message: "", field: "" }] } },
];
const refused: Outcome = { ok: false, status, warnings: [] };
const accepted: Outcome = {
  ok: true,
  object,
  warnings: [""],
  changes: [{ ...change, before: 1, after: map }],
  findings,
};
export const asText: Outcome<"yaml"> = { ok: true, text: "", warnings: [] };
const difference: Difference = { path: ".a", message: "", values: {}, lostBy: [] };
export const compared: Comparison = {
  outcomes: {
    apply: refused,
    kubectlApply: accepted,
    strategicPatch: accepted,
    mergePatch: accepted,
    kubectlReplace: accepted,
  },
  differences: [{ ...difference, before: 1, values: { mergePatch: null }, lostBy: ["kubectlReplace"] }],
};
export const reading: ReturnType<typeof read> = { objects: [map], findings };

export interface FindingInFile extends Finding {
  file: string;
}
