// Every export but `init`, which differs between Node and browsers.

import { call } from "./engine.js";
import { Schema } from "./schema.js";
import { toSource } from "./source.js";
import type {
  Comparison,
  Difference,
  Finding,
  Format,
  Input,
  Inspection,
  JsonObject,
  KubernetesObject,
  Method,
  Outcome,
  OwnedField,
  PatchType,
  Request,
} from "./types.js";
import { badOption, formatOptions, nameFixes, oneOf, outcomes, PATCH_METHODS, send, write } from "./write.js";

export { InputError } from "./error.js";
export type * from "./types.js";
export type { Schema };

/** Reads YAML or JSON as people paste it: several documents, a `List`, a Markdown fence, UTF-16. */
export function read(input: Input): { objects: JsonObject[]; findings: Finding[] } {
  return call("read", {}, undefined, toSource(input, "input")).value as { objects: JsonObject[]; findings: Finding[] };
}

/** Parses CRDs, a bare `openAPIV3Schema`, OpenAPI v2 or v3 documents or a structured-merge-diff schema, for reuse. */
export function loadSchema(input: Input | readonly Input[]): Schema {
  return Schema.from(input);
}

/** Server-side apply. */
export function apply<F extends Format = "object">(request: Request<F> & { config: Input }): Outcome<F> {
  return write("apply", request, "config");
}

/** Creates the object, as a POST does. */
export function create<F extends Format = "object">(request: Request<F> & { object: Input }): Outcome<F> {
  return write("create", request, "object");
}

/** Replaces the object, as a PUT does. */
export function update<F extends Format = "object">(request: Request<F> & { object: Input }): Outcome<F> {
  return write("update", request, "object");
}

/** Patches the live object. */
export function patch<F extends Format = "object">(
  request: Request<F> & { patch: Input; type: PatchType },
): Outcome<F> {
  return write(PATCH_METHODS[oneOf("type", request?.type, Object.keys(PATCH_METHODS))], request, "patch");
}

/** `kubectl apply`: client-side, or with `serverSide` a server-side apply that first takes over from client-side apply. */
export function kubectlApply<F extends Format = "object">(
  request: Request<F> & { config: Input; serverSide?: boolean | undefined },
): Outcome<F> {
  return write(request?.serverSide ? "kubectlServerSideApply" : "kubectlApply", request, "config");
}

/** `kubectl replace`: an update with the current `resourceVersion` filled in. */
export function kubectlReplace<F extends Format = "object">(request: Request<F> & { object: Input }): Outcome<F> {
  return write("kubectlReplace", request, "object");
}

/** Plays a scenario file, and returns one outcome for each step. A step that only changes the schema reads the object. */
export function replay<F extends Format = "object">(
  scenario: Input,
  options: Pick<Request<F>, "explain" | "format"> = {},
): Outcome<F>[] {
  const reply = call("replay", formatOptions(options ?? {}), undefined, toSource(scenario, "scenario"));
  return outcomes(reply, options?.format)[0];
}

/** Sends one manifest by server-side apply, client-side apply, strategic patch, merge patch and replace. */
export function compare<F extends Format = "object">(request: Request<F> & { config: Input }): Comparison<F> {
  const [all, rest] = outcomes(send("compare", "apply", request, "config"), request.format);
  const [methods, differences] = rest as [Method[], Difference[]];
  const entries = methods.map((method, index) => [method, all[index]]);
  return { outcomes: Object.fromEntries(entries) as Comparison<F>["outcomes"], differences };
}

/** Checks a schema's lists and its conversion webhook. Each fix has the mended schema in `request.schema`. */
export function lint(schema: Schema | Input | readonly Input[]): Finding[] {
  return nameFixes(Schema.call(Schema.from(schema), "lint", {}).value as Finding[]);
}

function inspect(operation: string, inspection: Inspection, options: object = {}): unknown {
  return Schema.call(inspection?.schema, operation, options, toSource(inspection?.live, "live")).value;
}

/** Every owned field of a live object, sorted by path. */
export function owners(inspection: Inspection): OwnedField[] {
  return inspect("owners", inspection) as OwnedField[];
}

/** The live object as YAML, with a comment on each owned line in place of its managedFields. */
export function annotate(inspection: Inspection): string {
  return inspect("annotate", inspection) as string;
}

/** The config that would apply again what a manager owns. */
export function extract(inspection: Inspection & { manager: string }): KubernetesObject {
  if (typeof inspection?.manager !== "string") throw badOption("manager", "a string");
  return inspect("extract", inspection, { manager: inspection.manager }) as KubernetesObject;
}
