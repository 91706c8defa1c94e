// Requests on their way into the engine, and outcomes on their way out.

import { call } from "./engine.js";
import type { Amendment, AnyMethod, Change, OutcomeReport, Wanted, WriteCall } from "./generated.js";
import { parse, parseInt64 } from "./json.js";
import { checkTypes, oneOf, server, timestamp } from "./options.js";
import { Schema } from "./schema.js";
import { encoded } from "./source.js";
import type { Answer, Finding, Fix, Format, Input, PatchType, Request, Write } from "./types.js";
import { SERVER_OPTIONS, warnOfUnknown, withCaveats } from "./unknown.js";

type BodyName = "config" | "object" | "patch";

export const PATCH_METHODS: Record<PatchType, AnyMethod> = {
  merge: "mergePatch",
  json: "jsonPatch",
  strategic: "strategicPatch",
};
export const PATCH_TYPES = Object.keys(PATCH_METHODS) as PatchType[];

const TYPES = {
  manager: "string",
  namespace: "string",
  fieldValidation: "string",
  force: "boolean",
  explain: "boolean",
  serverSide: "boolean",
} as const;

const MISNAMED = { fieldManager: "manager", forceConflicts: "force", liveObject: "live" };

/** The members of any function's request, since programs hand one request to several. */
export const REQUEST_OPTIONS = [
  ...["live", "schema", "config", "object", "patch", "type", "subresource", "now", "format"],
  ...Object.keys(TYPES),
  ...SERVER_OPTIONS,
];

export function wanted({ format, explain }: Pick<Request, "format" | "explain">): Wanted {
  const isYaml = oneOf("format", format ?? "object", ["object", "json", "yaml"]) === "yaml";
  return { format: isYaml ? "yaml" : "json", explain: explain === true };
}

/** Hands `operation` the call for a request. */
export function send<T>(method: AnyMethod, request: Request, name: BodyName, operation: (call: WriteCall) => T): T {
  checkTypes(request, TYPES, MISNAMED);
  const { manager = null, namespace = null, fieldValidation = null, subresource, live } = request;
  const rest = {
    method,
    wanted: wanted(request),
    options: {
      manager,
      namespace,
      fieldValidation,
      subresource: subresource ? oneOf("subresource", subresource, ["status", "scale"]) : null,
      force: request.force ?? false,
      now: timestamp(request.now),
    },
    kubernetes: server(request),
    live: live == null ? null : encoded(live, "live"),
    body: encoded((request as Partial<Record<BodyName, Input>>)[name], name),
  };
  return Schema.withAny(request.schema, (schema) => operation({ ...rest, schema }));
}

/** Gives each fix's members the names that a request has for them. */
export function nameFixes(findings: Finding[]): Finding[] {
  for (const { fixes } of findings) fixes.forEach(nameFix);
  return findings;
}

function nameFix(fix: Fix): void {
  const amendment = fix.request as Amendment;
  if (!amendment.method && !amendment.schema && !amendment.dump) return;
  const { method, schema, dump, ...rest } = amendment;
  const type = PATCH_TYPES.find((type) => PATCH_METHODS[type] === method);
  fix.request = {
    ...rest,
    ...(dump && { live: dump }),
    ...(type && { type }),
    ...(method === "kubectlServerSideApply" && { serverSide: true }),
    ...(schema && { schema: schema.length === 1 ? (schema[0] as Input) : schema }),
  };
}

export function answer<F extends Format>(report: OutcomeReport, format: F | undefined): Answer<F> {
  const { text, values, status, effect, kubernetes, warnings, caveats, changes, findings } = report;
  const pairs = (values ? parseInt64(values) : []) as [Change["before"], Change["after"]][];
  changes?.forEach((change, index) => {
    if ("before" in change) change.before = pairs[index]?.[0] ?? null;
    if ("after" in change) change.after = pairs[index]?.[1] ?? null;
  });
  const ok = text !== undefined;
  const isText = format === "json" || format === "yaml";
  const result = ok ? (isText ? { ok, text } : { ok, object: parse(text) }) : { ok, status };
  const explanation = findings && { changes, findings: nameFixes(findings) };
  return Object.assign(result, { effect, kubernetes, warnings, caveats }, explanation) as Answer<F>;
}

export function write<F extends Format>(method: AnyMethod, request: Request<F>, name: BodyName): Answer<F> {
  const report = send(method, request, name, (one) => call((engine) => engine.write(one)));
  return answer(withCaveats(report, warnOfUnknown(request, REQUEST_OPTIONS)), request.format);
}

/** Only a caller knows the type of its object, so that type is taken on trust. */
export function writer<Body>(send: (request: Request & Body) => Answer<Format>): Write<Body> {
  return send as Write<Body>;
}
