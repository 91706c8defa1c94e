// Requests on their way into the engine, and outcomes on their way out.

import type { Reply } from "./engine.js";
import { InputError } from "./error.js";
import { parse } from "./json.js";
import { Schema } from "./schema.js";
import { toSource } from "./source.js";
import type { Change, Finding, Fix, Format, Input, Outcome, PatchType, Request, Status } from "./types.js";

export type BodyName = "config" | "object" | "patch";

/** The engine's name for each type of patch. */
export const PATCH_METHODS: Record<PatchType, string> = {
  merge: "mergePatch",
  json: "jsonPatch",
  strategic: "strategicPatch",
};

interface Head {
  status: Status | null;
  warnings: string[];
  changes: Change[] | null;
  findings: Finding[] | null;
}

const TYPES = {
  manager: "string",
  namespace: "string",
  fieldValidation: "string",
  force: "boolean",
  explain: "boolean",
  serverSide: "boolean",
};

/** What kubectl and the API call some options. Ignored, they would change the answer in silence. */
const MISNAMED = { fieldManager: "manager", forceConflicts: "force", liveObject: "live" };

export function badOption(name: string, expected: string): InputError {
  return new InputError({ code: "bad-option", input: "request", message: `\`${name}\` must be ${expected}.` });
}

/** An option's value, which must be one of a few words. */
export function oneOf<T extends string>(name: string, value: T | undefined, allowed: readonly string[]): T {
  if (value !== undefined && allowed.includes(value)) return value;
  throw badOption(name, `one of ${allowed.map((word) => `"${word}"`).join(", ")}`);
}

export function formatOptions({ format, explain }: Pick<Request, "format" | "explain">): object {
  return {
    yaml: oneOf("format", format ?? "object", ["object", "json", "yaml"]) === "yaml",
    explain: explain ?? false,
  };
}

function timestamp(now: string | Date): string {
  if (typeof now === "string") return now;
  if (typeof now.getTime !== "function" || Number.isNaN(now.getTime()))
    throw badOption("now", "an RFC 3339 time or a valid Date");
  return now.toISOString();
}

export function send(operation: string, method: string, request: Request, name: BodyName): Reply {
  if (typeof request !== "object" || request === null) throw badOption("request", "an object");
  const given: Record<string, unknown> = { ...request };
  for (const [option, type] of Object.entries(TYPES)) {
    if (given[option] != null && typeof given[option] !== type) throw badOption(option, `a ${type}`);
  }
  for (const [wrong, right] of Object.entries(MISNAMED)) {
    if (given[wrong] != null && !(right in given)) throw badOption(wrong, `given as \`${right}\``);
  }
  const { manager, namespace, fieldValidation, subresource, live } = request;
  const options = {
    ...formatOptions(request),
    method,
    manager,
    namespace,
    fieldValidation,
    subresource: subresource ? oneOf("subresource", subresource, ["status", "scale"]) : undefined,
    force: request.force ?? false,
    now: timestamp(request.now ?? new Date()),
  };
  return Schema.call(
    request.schema,
    operation,
    options,
    live == null ? undefined : toSource(live, "live"),
    toSource(given[name], name),
  );
}

/** Gives a fix's members the names that a request has for them. */
export function nameFixes(findings: Finding[]): Finding[] {
  for (const fix of findings.flatMap((finding) => finding.fixes)) {
    const { method, schema, ...rest } = fix.request as Fix["request"] & { method?: string; schema?: Input[] };
    const type = Object.entries(PATCH_METHODS).find(([, name]) => name === method)?.[0] as PatchType | undefined;
    fix.request = {
      ...rest,
      ...(type && { type }),
      ...(method === "kubectlServerSideApply" && { serverSide: true }),
      ...(schema && { schema: schema.length === 1 ? (schema[0] as Input) : schema }),
    };
  }
  return findings;
}

/** The outcomes in a reply, and whatever else it holds. */
export function outcomes<F extends Format>({ value, texts }: Reply, format: F | undefined): [Outcome<F>[], unknown] {
  const [heads, rest] = value as [Head[], unknown];
  const objects = texts.values();
  const all = heads.map(({ status, warnings, changes, findings }) => {
    const explained = changes && findings ? { changes, findings: nameFixes(findings) } : {};
    if (status) return { ok: false, status, warnings, ...explained };
    const object = objects.next().value ?? "";
    return {
      ok: true,
      ...(format === "json" || format === "yaml" ? { text: object } : { object: parse(object) }),
      warnings,
      ...explained,
    };
  });
  return [all as Outcome<F>[], rest];
}

export function write<F extends Format>(method: string, request: Request<F>, name: BodyName): Outcome<F> {
  return outcomes(send("write", method, request, name), request.format)[0][0] as Outcome<F>;
}
