// Findings, laid out for reading.

import { count, type Failure, type Place } from "./command.js";
import type { Excerpt, Finding, Fix } from "./engine.js";
import { type Colour, escapeControls, type Line, paint, type Terminal, wrap } from "./terminal.js";

const COLOURS: Record<Finding["severity"], Colour> = { error: "red", warning: "yellow", note: "cyan" };

/** For `-o json`, which has no excerpts. */
export function findingJson({ excerpt, covers, related, ...finding }: Finding): object {
  return { ...finding, related: related?.map(({ excerpt, ...place }) => place) };
}

export function faultOf({ code, message, place }: Failure): Finding {
  return { code: code ?? (place ? "unreadable-file" : "bad-option"), severity: "error", message, ...place, fixes: [] };
}

export function tally(findings: Finding[]): { errors: number; warnings: number; notes: number } {
  const of = (severity: string) => findings.filter((finding) => finding.severity === severity).length;
  return { errors: of("error"), warnings: of("warning"), notes: of("note") };
}

export function describeTally(findings: Finding[]): string {
  const { errors, warnings, notes } = tally(findings);
  return `${count(errors, "error")}, ${count(warnings, "warning")}, ${count(notes, "note")}`;
}

function renderExcerpt({ before, meant, after }: Excerpt, line: number | undefined, colour: Colour): Line[] {
  // Escapes are wider than what they stand for, and a tab has no known width.
  const shown = (part: string) => escapeControls(part).replaceAll("\t", " ");
  const width = (part: string) => [...shown(part)].length;
  const gutter = `${line} |`.padStart(8);
  const carets = " ".repeat(width(before)) + "^".repeat(Math.max(width(meant), 1));
  return [
    [paint("dim", gutter), ` ${shown(before + meant + after)}`],
    [paint("dim", "|".padStart(gutter.length)), " ", paint(colour, carets)],
  ];
}

function renderPlace(place: Place | undefined, colour: Colour, remark = ""): Line[] {
  if (!place?.file) return [];
  const where = [place.file, place.line, place.column].filter((part) => part !== undefined).join(":");
  const excerpt = place.excerpt ? renderExcerpt(place.excerpt, place.line, colour) : [];
  return [[paint("dim", "  --> "), where, remark && `: ${remark}`], ...excerpt];
}

/** Prose after a coloured label, with its later lines indented. */
export function labelled(label: string, colour: Colour, text: string, terminal: Terminal, indent = ""): Line[] {
  const [first = "", ...rest] = wrap(`${label} ${text}`, terminal.width - indent.length - 2);
  return [[indent, paint(colour, label), first.slice(label.length)], ...rest.map((line) => `${indent}  ${line}`)];
}

/** `flagsFor` names the options that carry a fix out, where the command has some. */
export function renderFinding(finding: Finding, terminal: Terminal, flagsFor?: (fix: Fix) => string): Line[] {
  const colour = COLOURS[finding.severity];
  const fixes = finding.fixes.flatMap((fix) => {
    const flags = flagsFor?.(fix);
    const lines = labelled("fix:", "green", flags ? `${fix.title} (${flags})` : fix.title, terminal, "  ");
    return fix.command ? [...lines, `    $ ${fix.command}`] : lines;
  });
  return [
    ...labelled(`${finding.severity}[${finding.code}]:`, colour, finding.message, terminal),
    ...renderPlace(finding, colour),
    ...(finding.related ?? []).flatMap((place) => renderPlace(place, "cyan", place.message)),
    ...fixes,
  ];
}

export function renderFailure({ code, message, place }: Failure, terminal: Terminal): Line[] {
  return [...labelled(code ? `error[${code}]:` : "error:", "red", message, terminal), ...renderPlace(place, "red")];
}
