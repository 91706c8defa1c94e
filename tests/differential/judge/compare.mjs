// Decides whether the engine's outcome is the server's answer.
// A disagreement is `{ kind, server, engine }`; its kind is shared by all that probably have the same cause.
import { isDeepStrictEqual } from "node:util";
import { isMap, isNested, places } from "../json.mjs";

const ALLOCATED = new Set([
  "uid",
  "resourceVersion",
  "creationTimestamp",
  "clusterIP",
  "clusterIPs",
  "nodePort",
  "healthCheckNodePort",
]);
const isAllocated = (key) => ALLOCATED.has(key) || key.endsWith("controller-uid") || /^last.*Time$/.test(key);

/** Fields that the server checks for every kind alike. */
const GENERIC_FIELDS = /^(patch|force|fieldManager|metadata\.(uid|resourceVersion|annotations$|managedFields))/;

const unless = (agrees, kind, server, engine) => (agrees ? undefined : { kind, server, engine });
const same = (kind, server, engine) => unless(isDeepStrictEqual(server, engine), kind, server, engine);
const sortedSet = (items) => [...new Set(items)].sort();
const causesOf = (status) => status.details?.causes ?? [];
const byKubectl = (step) => step.op.startsWith("kubectl");

/** The first place at which the values differ. `ignores(key, value)` is asked about each field of the server's. */
function mismatch(server, engine, ignores, path = []) {
  const comparable = isMap(server) ? isMap(engine) : Array.isArray(server) && Array.isArray(engine);
  if (!comparable)
    return server === (typeof engine === "bigint" ? Number(engine) : engine) ? undefined : { path, server, engine };
  for (const key of Object.keys({ ...server, ...engine })) {
    if (ignores(key, server[key])) continue;
    const found = mismatch(server[key], engine[key], ignores, [...path, key]);
    if (found) return found;
  }
  return undefined;
}

function describe(kind, found, step) {
  if (!found) return undefined;
  const how = found.engine === undefined ? "lacks" : found.server === undefined ? "has extra" : "differs at";
  // The last fields of a built-in path name the rule at fault; a generated schema's names say nothing.
  const fields = found.path.filter((key) => !/^(\d+|[kv]:.*|fieldsV1)$/.test(key));
  const telling = step.schema === undefined || /metadata/.test(fields[0]) ? fields.slice(-2) : fields.slice(0, 1);
  return { ...found, kind: `${kind} ${how} ${telling.join(".") || "the list"}`, path: `/${found.path.join("/")}` };
}

function compareOwners(step, object) {
  const entriesOf = ({ metadata }) => {
    if (!byKubectl(step)) return metadata?.managedFields;
    // One kubectl command is several requests, at times that we cannot know and that decide the order.
    const key = (entry) => `${entry.manager} ${entry.operation} ${entry.apiVersion} ${entry.subresource}`;
    return metadata?.managedFields?.map(({ time, ...rest }) => rest).sort((a, b) => (key(a) < key(b) ? -1 : 1));
  };
  const [server, engine] = [entriesOf(step.expect.object), entriesOf(object)];
  const names = (entries) =>
    entries?.map(({ manager, operation, subresource }) => [manager, operation, subresource].join(" ").trim());
  return (
    same("managedFields has other managers", names(server)?.sort(), names(engine)?.sort()) ??
    same("managedFields is in another order", names(server), names(engine)) ??
    describe(
      "managedFields",
      mismatch(server, engine, () => false),
      step,
    )
  );
}

function compareContent(step, object) {
  const given = places([step.live, step.body, step.text && JSON.parse(step.text)].map((part) => part ?? null));
  const known = new Set(given.map(({ value }) => value).filter((value) => !isNested(value)));
  const isUnknowable = (key, value) =>
    isAllocated(key) && value != null && ![value].flat().every((part) => known.has(part));
  const ignores = (key, value) => key === "managedFields" || key === "resourceVersion" || isUnknowable(key, value);
  return describe("object", mismatch(step.expect.object, object, ignores), step);
}

function compareWritten({ live, expect }, object) {
  const isWritten = ({ metadata }) => metadata?.resourceVersion !== live?.metadata.resourceVersion;
  // The stored bytes can change while the object as served does not, and nothing in the request tells when.
  const looksUnchanged = live && !mismatch(expect.object, live, (key) => key === "resourceVersion");
  if (looksUnchanged && isWritten(expect.object)) return undefined;
  return same("whether the object was written", isWritten(expect.object), isWritten(object));
}

function compareWarnings(step, warnings) {
  const aboutFields = (all = []) => all.filter((text) => /^(duplicate|unknown) field/.test(text)).sort();
  return byKubectl(step) ? undefined : same("warnings", aboutFields(step.expect.warnings), aboutFields(warnings));
}

/** A message's lines without what depends on Go: the order of errors, dumps of values, and decoders' own words. */
function gist(message) {
  const upToDump = (line) => line.split(/(?<=, got|to proper version:|strconv\.)/)[0].trim();
  return message.split("\n").map(upToDump).sort();
}

const fieldsAndReasons = (status) =>
  sortedSet(causesOf(status).flatMap(({ field, reason }) => (field === "<nil>" ? [] : `${field} ${reason}`)));

function compareStatus(server, engine) {
  const { code } = server;
  const verdict = same(`${code} refused as ${engine.code}`, [code, server.reason], [engine.code, engine.reason]);
  if (verdict)
    return { ...verdict, server: `${server.reason}: ${server.message}`, engine: `${engine.reason}: ${engine.message}` };
  if (code === 400 || code === 404) return undefined;
  if (code === 422) return same("422 causes", fieldsAndReasons(server), fieldsAndReasons(engine));
  if (code !== 409) return same(`${code} message`, gist(server.message), gist(engine.message));
  const conflicts = (status) =>
    sortedSet(causesOf(status).map(({ field, reason, message }) => `${field} ${reason} ${message}`));
  return (
    same("409 causes", conflicts(server), conflicts(engine)) ?? same("409 message", server.message, engine.message)
  );
}

/** kubectl rewords most refusals, but passes on those about conflicts and types. */
function compareStderr(stderr, { message }) {
  const isQuoted = ["Apply failed", "typed", "has been modified"].some((words) => stderr.includes(words));
  return unless(!isQuoted || stderr.includes(message.split(", got ")[0]), "kubectl's message", stderr, message);
}

/** The `field reason` pairs of a refusal by a built-in kind's own validation, of which the engine models only part. */
export function kindValidationCauses({ schema, expect: { ok, status, stderr } }) {
  if (ok || schema !== undefined) return undefined;
  if (status) {
    const isOwn = status.code === 422 && causesOf(status).some(({ field }) => !GENERIC_FIELDS.test(field));
    return isOwn ? fieldsAndReasons(status) : undefined;
  }
  const causes = [...stderr.matchAll(/(?:is invalid: |^\* )([^\s[]\S*): ([A-Z][a-z]+(?: value)?)/gm)];
  const isOwn = causes.some(([, field]) => !GENERIC_FIELDS.test(field));
  return isOwn ? sortedSet(causes.map(([, field, reason]) => `${field} ${reason} (kubectl)`)) : undefined;
}

function compareKindValidation({ status, stderr }, engine) {
  const said = status?.message ?? stderr;
  if (engine.code !== 422) return { kind: `422 refused as ${engine.code}`, server: said, engine: engine.message };
  const isGiven = (cause) =>
    status ? fieldsAndReasons(status).includes(cause) : stderr.includes(`${cause.split(" ")[0]}: `);
  const invented = fieldsAndReasons(engine).find((cause) => !isGiven(cause));
  return unless(
    !invented,
    `422 with a cause that the server lacks: ${invented?.replace(/\[.*?\]/g, "[]")}`,
    said,
    engine.message,
  );
}

export function disagreement(step, outcome) {
  const { expect } = step;
  if (expect.ok && !outcome.ok) {
    return {
      kind: `accepted, but the engine refuses with ${outcome.status.code}`,
      server: "accepted",
      engine: outcome.status.message,
    };
  }
  if (expect.ok) {
    const { object, warnings } = outcome;
    return (
      compareContent(step, object) ??
      compareOwners(step, object) ??
      compareWritten(step, object) ??
      compareWarnings(step, warnings)
    );
  }
  if (outcome.ok) {
    const kind = `refused ${expect.status ? `with ${expect.status.code}` : "by kubectl"}, but the engine accepts`;
    return { kind, server: expect.status?.message ?? expect.stderr, engine: "accepted" };
  }
  if (!outcome.status.message)
    return { kind: "a refusal without a message", server: expect.status, engine: outcome.status };
  if (kindValidationCauses(step)) return compareKindValidation(expect, outcome.status);
  return expect.status ? compareStatus(expect.status, outcome.status) : compareStderr(expect.stderr, outcome.status);
}
