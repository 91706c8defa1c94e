// Decides whether the engine's outcome is the server's answer.
// A disagreement is `{ kind, server, engine }`; its kind is shared by all that probably have the same cause.
// It has a `sort` if the verdict itself is wrong, and `isDisclaimed` if a caveat names all that the engine missed.
import { isDeepStrictEqual } from "node:util";
import { isMap, isNested, places } from "../json.mjs";
import { causesOf, fieldsIn, gistOf, isDisclaimed, serverWarningsOf, without } from "./causes.mjs";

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

const unless = (agrees, kind, server, engine) => (agrees ? undefined : { kind, server, engine });
const same = (kind, server, engine) => unless(isDeepStrictEqual(server, engine), kind, server, engine);
const sortedSet = (items) => [...new Set(items)].sort();
const byKubectl = (step) => step.op.startsWith("kubectl");

/** The first place at which the values differ. `ignores(key, server, engine)` is asked about each field. */
function mismatch(server, engine, ignores, path = []) {
  const comparable = isMap(server) ? isMap(engine) : Array.isArray(server) && Array.isArray(engine);
  if (!comparable)
    return server === (typeof engine === "bigint" ? Number(engine) : engine) ? undefined : { path, server, engine };
  for (const key of Object.keys({ ...server, ...engine })) {
    if (ignores(key, server[key], engine[key])) continue;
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
  // A dry run allocates small numbers, which the request may well have elsewhere.
  const isPretended = (key, ours) => step.dryRun && /odePort$/.test(key) && ours === undefined;
  // A LimitRange with no name gets a random one.
  const isInvented = (key, value) =>
    object.kind === "LimitRange" && key === "name" && !known.has(value) && /^[\da-f-]{36}$/.test(value);
  const ignores = (key, value, ours) =>
    isInvented(key, value) ||
    key === "managedFields" ||
    key === "resourceVersion" ||
    isUnknowable(key, value) ||
    isPretended(key, ours);
  return describe("object", mismatch(step.expect.object, object, ignores), step);
}

function compareWritten({ live, expect, dryRun }, object) {
  if (dryRun) return undefined;
  const isWritten = ({ metadata }) => metadata?.resourceVersion !== live?.metadata.resourceVersion;
  // The stored bytes can change while the object as served does not, and nothing in the request tells when.
  const looksUnchanged = live && !mismatch(expect.object, live, (key) => key === "resourceVersion");
  if (looksUnchanged && isWritten(expect.object)) return undefined;
  return same("whether the object was written", isWritten(expect.object), isWritten(object));
}

/** The items of which only one side has any, if there are some. */
function compareLists(what, server, engine) {
  const [missed, invented] = [without(server, engine), without(engine, server)];
  if (!missed.length && !invented.length) return undefined;
  const kind = missed.length
    ? `${what} missed: ${gistOf(missed[0].text)}`
    : `${what} invented: ${gistOf(invented[0].text)}`;
  const texts = (items) => sortedSet(items.map(({ text }) => text));
  return { kind, server: texts(missed), engine: texts(invented) };
}

function compareWarnings(step, outcome) {
  if (byKubectl(step)) return undefined;
  const listed = (warnings = []) => warnings.map((text) => ({ text }));
  return compareLists("warning", listed(step.expect.warnings), listed(serverWarningsOf(outcome)));
}

function compareCauses(server, engine, outcome) {
  const found = compareLists("cause", server, engine);
  const isExcused =
    found && !found.engine.length && without(server, engine).every((cause) => isDisclaimed(cause, outcome));
  return isExcused ? { ...found, isDisclaimed: true } : found;
}

/** A message's lines without what depends on Go: the order of errors, dumps of values, and decoders' own words. */
function gist(message) {
  const upToDump = (line) => line.split(/(?<=, got|to proper version:|strconv\.)/)[0].trim();
  return message.split("\n").map(upToDump).sort();
}

/** The engine answers as to a real write. A dry run stops short of etcd, so a key in its message lacks etcd's prefix. */
const asIfStored = (status) => ({
  ...status,
  message: status.message.replace(/(?<=StorageError: invalid object, Code: 4, Key: )/, "/registry"),
});

function compareStatus(server, outcome) {
  const [{ code }, engine] = [server, outcome.status];
  const verdict = same(`${code} refused as ${engine.code}`, [code, server.reason], [engine.code, engine.reason]);
  if (verdict)
    return { ...verdict, server: `${server.reason}: ${server.message}`, engine: `${engine.reason}: ${engine.message}` };
  if (code === 400 || code === 404) return undefined;
  if (code === 422) return compareCauses(causesOf(server), causesOf(engine), outcome);
  if (code !== 409) return same(`${code} message`, gist(server.message), gist(engine.message));
  const conflicts = (status) => sortedSet(causesOf(status).map(({ text }) => text));
  return (
    same("409 causes", conflicts(server), conflicts(engine)) ?? same("409 message", server.message, engine.message)
  );
}

/** kubectl rewords most refusals, but passes on the causes of a 422, and refusals about conflicts and types. */
function compareStderr(stderr, outcome) {
  const { message } = outcome.status;
  const fields = fieldsIn(stderr);
  if (fields.length) {
    const given = causesOf(outcome.status).map(({ field }) => ({ field, text: field }));
    return compareCauses(fields, given, outcome);
  }
  const isQuoted = ["Apply failed", "typed", "has been modified"].some((words) => stderr.includes(words));
  return unless(!isQuoted || stderr.includes(message.split(", got ")[0]), "kubectl's message", stderr, message);
}

function falseAcceptance({ status, stderr }, outcome) {
  const causes = status ? causesOf(status) : fieldsIn(stderr);
  const isInvalid = causes.length > 0 && (!status || status.code === 422);
  const said = status?.message ?? stderr;
  return {
    sort: "false acceptance",
    kind: `false acceptance: ${gistOf(isInvalid ? causes[0].text : `${status?.code ?? "kubectl"} ${said}`)}`,
    server: said,
    engine: "accepted",
    isDisclaimed: isInvalid && causes.every((cause) => isDisclaimed(cause, outcome)),
  };
}

function falseRefusal({ status }) {
  const [first] = status.code === 422 ? causesOf(status) : [];
  const kind = `false refusal: ${gistOf(first?.text ?? `${status.code} ${status.message}`)}`;
  return { sort: "false refusal", kind, server: "accepted", engine: status.message };
}

export function disagreement(step, outcome) {
  const { expect } = step;
  if (expect.ok !== outcome.ok) return expect.ok ? falseRefusal(outcome) : falseAcceptance(expect, outcome);
  if (expect.ok) {
    const { object } = outcome;
    return (
      compareWarnings(step, outcome) ??
      compareContent(step, object) ??
      compareOwners(step, object) ??
      compareWritten(step, object)
    );
  }
  if (!outcome.status.message)
    return { kind: "a refusal without a message", server: expect.status, engine: outcome.status };
  if (!expect.status) return compareStderr(expect.stderr, outcome);
  return (
    compareStatus(step.dryRun ? asIfStored(expect.status) : expect.status, outcome) ?? compareWarnings(step, outcome)
  );
}
