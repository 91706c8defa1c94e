// A recording is gzipped JSON lines, one case a line: { name, namespace, schemas, steps }.
// A step is a request, the `live` object before it, the time `now`, and the server's answer in `expect`.
import { appendFileSync, readFileSync } from "node:fs";
import { gunzipSync, gzipSync } from "node:zlib";

/** Gzip members can be joined, so a recording is readable while it grows and after an interrupted run. */
export function appendRecording(file, cases) {
  appendFileSync(file, gzipSync(cases.map((recorded) => `${JSON.stringify(recorded)}\n`).join("")));
}

/** Yields the cases one at a time: a long recording is larger than a string can be. */
export function* readRecording(file) {
  const bytes = gunzipSync(readFileSync(file));
  for (let start = 0; start < bytes.length; ) {
    const newline = bytes.indexOf("\n", start);
    const end = newline < 0 ? bytes.length : newline;
    if (end > start) yield JSON.parse(bytes.toString("utf8", start, end));
    start = end + 1;
  }
}
