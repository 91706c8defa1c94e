// SARIF 2.1.0, for code scanning.

import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { version } from "../../../package.json";
import type { Finding } from "../engine.js";
import { projectPath } from "../patterns.js";
import { type Entry, isFile, linesOf, type Report } from "./report.js";

/** SARIF reads `{0}` in a message as a placeholder, and `[text](target)` as a link. */
function message(text: string): { text: string } {
  const plain = text.replace(/[{}]/g, "$&$&");
  return { text: plain.includes("](") ? plain.replace(/[[\]\\]/g, "\\$&") : plain };
}

function uriOf(file: string): string {
  const path = isFile(file) ? projectPath(file) : file;
  if (path.startsWith("../") || /^[A-Za-z]:\//.test(path)) return pathToFileURL(resolve(file)).href;
  return path.split("/").map(encodeURIComponent).join("/");
}

function physicalLocation(file: string, place: Pick<Finding, "line" | "column" | "endLine" | "endColumn">): object {
  const { line: startLine = 1, column: startColumn, endLine, endColumn } = place;
  return { artifactLocation: { uri: uriOf(file) }, region: { startLine, startColumn, endLine, endColumn } };
}

/** GitHub refuses a result that is in no file. */
function resultOf(entry: Entry, ruleIndex: number | undefined, firstFile: string | undefined): object {
  const { finding, object } = entry;
  const file = finding.file ?? entry.file ?? firstFile ?? "<cluster>";
  const name = object && [object.kind, object.namespace, object.name].filter(Boolean).join("/");
  const related = (finding.related ?? []).flatMap((place, id) =>
    place.file ? { id, physicalLocation: physicalLocation(place.file, place), message: message(place.message) } : [],
  );
  return {
    ruleId: finding.code,
    ruleIndex,
    level: finding.severity,
    message: message(linesOf(entry).join("\n")),
    locations: [
      {
        physicalLocation: physicalLocation(file, finding.file ? finding : {}),
        logicalLocations: name ? [{ fullyQualifiedName: name, kind: "resource" }] : undefined,
      },
    ],
    relatedLocations: related.length > 0 ? related : undefined,
    properties: finding.path ? { path: finding.path } : undefined,
  };
}

export function sarif({ command, entries, kubernetes, isComplete, firstFile }: Report): string[] {
  const codes = [...new Set(entries.map(({ finding }) => finding.code))];
  const rules = codes.map((id) => ({ id, shortDescription: { text: id.replaceAll("-", " ") } }));
  const run = {
    tool: { driver: { name: "fieldlens", version, rules } },
    invocations: [{ executionSuccessful: isComplete }],
    columnKind: "utf16CodeUnits",
    results: entries.map((entry) => resultOf(entry, codes.indexOf(entry.finding.code), firstFile)),
    properties: { command, kubernetes },
  };
  return [JSON.stringify({ $schema: "https://json.schemastore.org/sarif-2.1.0.json", version: "2.1.0", runs: [run] })];
}
