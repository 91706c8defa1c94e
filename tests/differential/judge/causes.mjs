// Compares the causes of a 422, and the server's warnings. Both must agree in both directions.

const DUMPED = /^(?:Invalid|Duplicate|Unsupported) value: (?=[\w.*]*[[{(])/;

/** Where the dump that starts at `start` ends: outside all its brackets and quotes, before the detail. */
function endOfDump(text, start) {
  let depth = 0;
  for (const { 0: token, index } of text.slice(start).matchAll(/"(?:[^"\\]|\\.)*"|[[\]{}()]|: /g)) {
    if (token === ": " && depth === 0) return start + index;
    if ("[{(".includes(token)) depth++;
    if ("]})".includes(token)) depth--;
  }
  return text.length;
}

/** A cause's message without Go's dump of a struct, list or map, its decoder's words, or the diff or excerpt on later lines. */
export function wordsOf(message = "") {
  // CEL names the type of `self` after the nanosecond in which it is compiled.
  const [line] = message.replace(/selfType\d+/g, "selfType").split(/\n|(?<=json: cannot unmarshal)/);
  const head = DUMPED.exec(line)?.[0];
  return head ? `${head}…${line.slice(endOfDump(line, head.length))}` : line;
}

/** A patch that cannot be decoded is shown as Go holds it, before the words of Go's decoder. */
const wordsOfPatch = (message) => /strict decoding error.*/.exec(message)?.[0] ?? "cannot be decoded";

export const causesOf = (status) =>
  (status.details?.causes ?? []).map(({ field = "", reason, message }) => ({
    field,
    text: `${field}: ${field === "patch" ? wordsOfPatch(message) : wordsOf(message)} (${reason})`,
  }));

/** kubectl prints the causes only as text, in which their fields can be told. */
export function fieldsIn(stderr) {
  const CAUSE =
    /(?:is invalid: \[?|^\* |, )([\w<][^\s:]*(?:\[[^\]]*\][^\s:]*)*): (?:(?:Invalid|Required|Duplicate|Unsupported) value|Forbidden|Not found|Too (?:long|many|short|few)|Internal error)/gm;
  return [...stderr.matchAll(CAUSE)].map(([, field]) => ({ field, text: field }));
}

export const without = (some, others) => some.filter(({ text }) => !others.some((other) => other.text === text));

/** What is left of a cause or warning without indexes, values and the way to a Pod's spec, so that like ones group. */
export const gistOf = (text) =>
  text
    .replace(/^(spec\.)?(jobTemplate\.spec\.)?template\.(?=spec|metadata)/, "")
    .replace(/^spec\.(initC|ephemeralC)ontainers/, "spec.containers")
    .replace(/"(?:[^"\\]|\\.)*"/g, '"…"')
    .replace(/(?<=\w)\[[^\]]*\]/g, "[]")
    .replace(/value: -?\d+/, "value: N")
    .slice(0, 150);

/** Whether the engine says, of this field or one that holds it, that it was not checked. */
export function isDisclaimed({ field }, { caveats = [] }) {
  const general = (path) => path.replace(/\[\d*\]/g, "");
  const holds = (path) => general(field) === path || [".", "["].some((next) => general(field).startsWith(path + next));
  const disclaimers = caveats.filter(({ code, message }) => code === "not-checked" || /not checked/.test(message));
  const pathsIn = ({ message }) => general(message).match(/\w+(\.\w+)+|\bwebhooks\b/g) ?? [];
  return disclaimers.flatMap(pathsIn).some(holds);
}

/** An outcome's `warnings` also hold its caveats, which are not the server's. */
export const serverWarningsOf = ({ warnings = [], caveats = [] }) =>
  warnings.filter((warning) => !caveats.some(({ message }) => message === warning));
