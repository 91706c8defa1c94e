// Every export but `init`, which differs between Node and browsers.

import { call } from "./engine.js";
import { InputError } from "./error.js";
import type { InspectCall } from "./generated.js";
import { parseInt64 } from "./json.js";
import { mustBe, oneOf, optionalServer, server } from "./options.js";
import { Schema } from "./schema.js";
import { encoded } from "./source.js";
import type {
  Answer,
  Comparison,
  Finding,
  Format,
  Input,
  Inspection,
  JsonObject,
  KubernetesObject,
  Method,
  OwnedField,
  PatchType,
  Redaction,
  Request,
  Server,
} from "./types.js";
import { SERVER_OPTIONS, warnOfUnknown, withCaveats } from "./unknown.js";
import { answer, PATCH_METHODS, PATCH_TYPES, REQUEST_OPTIONS, send, wanted, write, writer } from "./write.js";

export { audit } from "./audit.js";
/** @internal */
export { Session } from "./cluster/session.js";
export { lint } from "./lint.js";
export { rehearse } from "./rehearse.js";
export type * from "./types.js";
export type { Schema };
export { InputError };

/** Reads YAML or JSON as people paste it: several documents, a `List`, a Markdown fence, UTF-16. */
export function read(input: Input): { objects: JsonObject[]; findings: Finding[] } {
  const source = encoded(input, "input");
  const { objects, findings } = call((engine) => engine.read(source));
  return { objects: parseInt64(objects) as JsonObject[], findings };
}

/** Parses CRDs, a bare `openAPIV3Schema`, OpenAPI v2 or v3 documents or a structured-merge-diff schema, for reuse. */
export function loadSchema(input: Input | readonly Input[]): Schema {
  return Schema.from(input);
}

/** Server-side apply. */
export const apply = writer<{ config: Input }>((request) => write("apply", request, "config"));

/** Creates the object, as a POST does. */
export const create = writer<{ object: Input }>((request) => write("create", request, "object"));

/** Replaces the object, as a PUT does. */
export const update = writer<{ object: Input }>((request) => write("update", request, "object"));

/** Patches the live object. */
export const patch = writer<{ patch: Input; type: PatchType }>((request) =>
  write(PATCH_METHODS[oneOf("type", request?.type, PATCH_TYPES)], request, "patch"),
);

/** `kubectl apply`: client-side, or with `serverSide` a server-side apply that first takes over from client-side apply. */
export const kubectlApply = writer<{ config: Input; serverSide?: boolean | undefined }>((request) =>
  write(request?.serverSide ? "kubectlServerSideApply" : "kubectlApply", request, "config"),
);

/** `kubectl replace`: an update with the current `resourceVersion` filled in. */
export const kubectlReplace = writer<{ object: Input }>((request) => write("kubectlReplace", request, "object"));

/**
 * Plays a scenario file, and returns one outcome for each step. A step that only changes the schema reads the object.
 * A server among the options outranks the file's.
 */
export function replay<F extends Format = "object">(
  scenario: Input,
  options: Pick<Request<F>, "explain" | "format" | keyof Server> = {},
): Answer<F>[] {
  const [how, kubernetes, source] = [wanted(options ?? {}), optionalServer(options), encoded(scenario, "scenario")];
  const unknown = warnOfUnknown(options, ["explain", "format", ...SERVER_OPTIONS]);
  const reports = call((engine) => engine.replay(source, how, kubernetes));
  return reports.map((report) => answer(withCaveats(report, unknown), options?.format));
}

/** Sends one manifest by server-side apply, client-side apply, strategic patch, merge patch and replace. */
export function compare<F extends Format = "object">(
  request: Request<F> & { config: Input },
): Comparison<F> & { outcomes: Record<Method, Answer<F>> } {
  const { outcomes, differences } = send("apply", request, "config", (one) => call((engine) => engine.compare(one)));
  const unknown = warnOfUnknown(request, REQUEST_OPTIONS);
  const entries = outcomes.map(([method, report]) => [method, answer(withCaveats(report, unknown), request.format)]);
  return { outcomes: Object.fromEntries(entries), differences };
}

/**
 * Replaces whatever may be a Secret's value, and each copy of one, so that the inputs can be shared and still get the
 * same verdict. Give all the inputs of a request together. Text stays text, and bytes become text.
 */
export function redact(inputs: Input | readonly Input[]): Redaction {
  const sources = (Array.isArray(inputs) ? inputs : [inputs]).map((input) => encoded(input, "input"));
  return call((engine) => engine.redact(sources));
}

function inspect<T>(inspection: Inspection, operation: (call: InspectCall) => T): T {
  warnOfUnknown(inspection, REQUEST_OPTIONS);
  const live = encoded(inspection?.live, "live");
  return Schema.withAny(inspection.schema, (schema) => operation({ live, schema, kubernetes: server(inspection) }));
}

/** Every owned field of a live object, sorted by path. */
export function owners(inspection: Inspection): OwnedField[] {
  return inspect(inspection, (one) => call((engine) => engine.owners(one)));
}

/** The live object as YAML, with a comment on each owned line in place of its managedFields. */
export function annotate(inspection: Inspection): string {
  return inspect(inspection, (one) => call((engine) => engine.annotate(one)));
}

/** The config that would apply again what a manager owns. */
export function extract(inspection: Inspection & { manager: string }): KubernetesObject {
  if (typeof inspection?.manager !== "string") throw mustBe("manager", "a string");
  const json = inspect(inspection, (one) => call((engine) => engine.extract(one, inspection.manager)));
  return parseInt64(json) as KubernetesObject;
}
