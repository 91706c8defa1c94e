// The workflow commands by which a step of GitHub Actions annotates files.

import { projectPath } from "../patterns.js";
import { type Entry, isFile, linesOf, type Report } from "./report.js";

const COMMANDS = { error: "error", warning: "warning", note: "notice" };

/** A line break would end the command, and let the text that follows be one. */
const data = (text: string) => text.replace(/[%\r\n]/g, encodeURIComponent);
const property = (text: string) => text.replace(/[%\r\n:,]/g, encodeURIComponent);

function annotation(entry: Entry): string {
  const { severity, code, line, column, endLine = line, endColumn } = entry.finding;
  const file = entry.finding.file ?? entry.file;
  // GitHub takes columns only within one line, and its last one is inclusive.
  const columns = line === endLine && column && { col: column, endColumn: Math.max(column, (endColumn ?? 0) - 1) };
  const lines = entry.finding.file && line && { line, endLine, ...columns };
  const place = isFile(file) && { file: projectPath(file), ...lines };
  const properties = Object.entries({ ...place, title: `fieldlens ${code}` });
  const listed = properties.map(([name, value]) => `${name}=${property(String(value))}`).join(",");
  return `::${COMMANDS[severity]} ${listed}::${data(linesOf(entry).join("\n"))}`;
}

export function annotations({ entries, headline, tally }: Report): string[] {
  return [...entries.map(annotation), `${headline}. ${tally}.`];
}
