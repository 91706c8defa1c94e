// From positions in one object's text to positions in the user's files.

import { Failure } from "./command.js";
import type { InputError } from "./engine.js";
import type { File } from "./files.js";
import { cutOf, type Entry } from "./objects.js";
import { isSecret } from "./secrets.js";

export interface Place {
  file: string;
  line?: number;
  column?: number;
  endLine?: number;
  endColumn?: number;
  excerpt?: Excerpt | undefined;
}

/** A line of the source, and the stretch of it that is meant. */
export interface Excerpt {
  text: string;
  from: number;
  to: number;
}

interface Position {
  line?: number | undefined;
  column?: number | undefined;
  endLine?: number | undefined;
  endColumn?: number | undefined;
}

/** How much is shown on each side of the place, in a long line. */
const CONTEXT = 60;

/** Findings come object by object, so one text's lines are all that is worth keeping. */
let recent = { text: "", lines: [""] };

function excerptOf(text: string, { line = 1, column = 1, endLine, endColumn }: Position): Excerpt | undefined {
  if (recent.text !== text) recent = { text, lines: text.replace(/^\ufeff/, "").split(/\r\n?|\n/) };
  const whole = recent.lines[line - 1];
  if (!whole) return undefined;
  const from = column - 1;
  const end = endLine === line && endColumn ? endColumn - 1 : from + 1;
  const to = Math.min(end, from + CONTEXT);
  const before = from > CONTEXT ? `…${whole.slice(from - CONTEXT, from)}` : whole.slice(0, from);
  const after = whole.length > to + CONTEXT ? `${whole.slice(from, to + CONTEXT)}…` : whole.slice(from);
  return { text: before + after, from: before.length, to: before.length + to - from };
}

/** Where a position in an object's own text is. With none, where the object starts. */
export function placeIn(entry: Entry, position: Position = {}, showSecrets = false): Place {
  const { line, column, endLine, endColumn } = position;
  const cut = line && column ? cutOf(entry) : null;
  if (!cut || !line || !column) return { file: entry.file, line: entry.line, column: entry.column };
  const [text, firstLine, firstColumn] = cut;
  const inFile = (line: number, column: number) =>
    [firstLine + line - 1, line === 1 ? firstColumn + column - 1 : column] as const;
  const start = inFile(line, column);
  const end = endLine && endColumn ? inFile(endLine, endColumn) : undefined;
  return {
    file: entry.file,
    line: start[0],
    column: start[1],
    ...(end && { endLine: end[0], endColumn: end[1] }),
    // The object's own text, and not the file's line, which in compact JSON may hold a Secret as well.
    excerpt: isSecret(entry.value) && !showSecrets ? undefined : excerptOf(text, position),
  };
}

/** A file that cannot be read may be at fault in the middle of a Secret, and nothing can tell. */
export function failureInFile(error: InputError, { name, text }: File, showSecrets = false): Failure {
  const { line, column, code, detail } = error;
  if (!line || !column) return new Failure(detail, { file: name }, code);
  const place = { file: name, line, column };
  if (showSecrets || !/\bSecret\b/.test(text)) {
    return new Failure(detail, { ...place, excerpt: excerptOf(text, place) }, code);
  }
  // This message would name the alias, which may be an unquoted password that starts with `*`.
  const alias = "YAML reads what starts with `*` as an alias, and this one cannot be resolved. Put text in quotes.";
  return new Failure(code === "bad-alias" ? alias : detail, place, code);
}

export function describe({ file, line, column }: Place): string {
  return [file, line, column].filter((part) => part !== undefined).join(":");
}
