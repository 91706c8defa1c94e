// Findings, placed in the user's files and laid out for reading.

import { count, type Failure } from "./command.js";
import type { Finding, Fix, InputError, InputName } from "./engine.js";
import type { Entry } from "./objects.js";
import { describe, type Excerpt, type Place, placeIn } from "./place.js";
import { type Colour, escapeControls, type Line, paint, type Terminal, wrap } from "./terminal.js";

type Positions = "line" | "column" | "endLine" | "endColumn";

/** A finding whose lines and columns are those of a file. */
export interface Located extends Omit<Finding, Positions | "related"> {
  place?: Place | undefined;
  related?: { message: string; place: Place }[];
}

/** The objects that a call's inputs were. */
export type Origins = Partial<Record<InputName, Entry | undefined>>;

const COLOURS: Record<Finding["severity"], Colour> = { error: "red", warning: "yellow", note: "cyan" };

export function locate(finding: Finding, origins: Origins, showSecrets: boolean): Located {
  const { line, column, endLine, endColumn, related = [], ...rest } = finding;
  const entry = finding.input && origins[finding.input];
  const others = related.flatMap((other) => {
    const entry = origins[other.input];
    return entry ? [{ message: other.message, place: placeIn(entry, other, showSecrets) }] : [];
  });
  return { ...rest, place: entry && placeIn(entry, finding, showSecrets), ...(others[0] && { related: others }) };
}

export function asFinding({ code, detail, input, line, column }: InputError): Finding {
  return { code, severity: "error", message: detail, input, ...(line && column && { line, column }), fixes: [] };
}

/** For `-o json`: the package's finding, with `file` beside its lines and columns. */
export function findingJson({ place, related, ...finding }: Located): object {
  const bare = (place: Place | undefined) => ({ ...place, excerpt: undefined });
  return { ...finding, ...bare(place), related: related?.map(({ message, place }) => ({ message, ...bare(place) })) };
}

export function tally(findings: Located[]): { errors: number; warnings: number; notes: number } {
  const of = (severity: string) => findings.filter((finding) => finding.severity === severity).length;
  return { errors: of("error"), warnings: of("warning"), notes: of("note") };
}

export function describeTally(findings: Located[]): string {
  const { errors, warnings, notes } = tally(findings);
  return `${count(errors, "error")}, ${count(warnings, "warning")}, ${count(notes, "note")}`;
}

function renderExcerpt({ text, from, to }: Excerpt, line: number | undefined, colour: Colour): Line[] {
  // Escapes are wider than what they stand for, and a tab has no known width.
  const shown = (part: string) => escapeControls(part).replaceAll("\t", " ");
  const width = (part: string) => [...shown(part)].length;
  const gutter = `${line} |`.padStart(8);
  const carets = " ".repeat(width(text.slice(0, from))) + "^".repeat(Math.max(width(text.slice(from, to)), 1));
  return [
    [paint("dim", gutter), ` ${shown(text)}`],
    [paint("dim", "|".padStart(gutter.length)), " ", paint(colour, carets)],
  ];
}

function renderPlace(place: Place | undefined, colour: Colour, remark = ""): Line[] {
  if (!place) return [];
  const excerpt = place.excerpt ? renderExcerpt(place.excerpt, place.line, colour) : [];
  return [[paint("dim", "  --> "), describe(place), remark && `: ${remark}`], ...excerpt];
}

/** Prose after a coloured label, with its later lines indented. */
export function labelled(label: string, colour: Colour, text: string, terminal: Terminal, indent = ""): Line[] {
  const [first = "", ...rest] = wrap(`${label} ${text}`, terminal.width - indent.length - 2);
  return [[indent, paint(colour, label), first.slice(label.length)], ...rest.map((line) => `${indent}  ${line}`)];
}

/** `flagsFor` names the options that carry a fix out, where the command has some. */
export function renderFinding(finding: Located, terminal: Terminal, flagsFor?: (fix: Fix) => string): Line[] {
  const colour = COLOURS[finding.severity];
  const fixes = finding.fixes.flatMap((fix) => {
    const flags = flagsFor?.(fix);
    const lines = labelled("fix:", "green", flags ? `${fix.title} (${flags})` : fix.title, terminal, "  ");
    return fix.command ? [...lines, `    $ ${fix.command}`] : lines;
  });
  return [
    ...labelled(`${finding.severity}[${finding.code}]:`, colour, finding.message, terminal),
    ...renderPlace(finding.place, colour),
    ...(finding.related ?? []).flatMap(({ message, place }) => renderPlace(place, "cyan", message)),
    ...fixes,
  ];
}

export function renderFailure({ code, message, place }: Failure, terminal: Terminal): Line[] {
  return [...labelled(code ? `error[${code}]:` : "error:", "red", message, terminal), ...renderPlace(place, "red")];
}
